"""Loads the `default` of an op's attribute, or of a parameter of a type or an attribute."""

from __future__ import annotations

from mie_lsp.asm.attribute_parser import KINDS
from mie_lsp.asm.attribute_rules import is_valid_for
from mie_lsp.asm.context import Context
from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.base.record import replace
from mie_lsp.dialects.constraints import compile_type
from mie_lsp.dialects.table import Table
from mie_lsp.ir import literals
from mie_lsp.ir.attributes import Attribute, OpaqueAttribute
from mie_lsp.ir.decoding import decode_attribute, enum_case
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.types import DEFAULT_INTEGER, TypeParameter
from mie_lsp.syntax.tokens import is_word

_QUOTED_KINDS = ("string", "word", "message")


def with_default_attribute(
    part: PartDefinition, table: Table, vocabulary: Vocabulary
) -> PartDefinition:
    if not _has_default(part, table):
        return part
    if part.kind == "enum":
        value: Attribute | None = enum_case(part, table.string("default", choices=part.values))
    else:
        value = _attribute(_spelling(table.data["default"], part), part, vocabulary)
    if value is None:
        expected = (
            f"`#{part.dialect_attribute}<...>`" if part.dialect_attribute else KINDS[part.kind][0]
        )
        raise table.error("default", f"expected {expected}, as a dictionary would hold it")
    return replace(part, is_optional=True, default_attribute=value)


def with_default_parameter(
    part: PartDefinition, table: Table, vocabulary: Vocabulary
) -> PartDefinition:
    if not _has_default(part, table):
        return part
    written = table.data["default"]
    value: TypeParameter
    if part.kind == "type":
        value = compile_type(table.string("default"), vocabulary, (*table.key, "default"))
    elif part.kind == "integer":
        if type(written) is not int or not literals.fits(written, DEFAULT_INTEGER):
            raise table.error("default", "expected an integer of 64 bits, with no quotes")
        value = written
    elif part.kind == "string":
        value = f'"{table.string("default")}"'
        if '"' in value[1:-1] or "\\" in value or not value.isprintable():
            raise table.error("default", "expected one line, with no quote and no backslash")
    elif part.kind in ("enum", "word"):
        if not is_word(value := table.string("default", choices=part.values)):
            raise table.error("default", "expected one word")
    else:
        raise table.error("default", f"a parameter of the kind `{part.kind}` has no default")
    return replace(part, is_optional=True, default_parameter=value)


def _has_default(part: PartDefinition, table: Table) -> bool:
    if "default" in table and (part.is_variadic or part.kind == "flag"):
        raise table.error("default", "a flag that is left out is off, and a list empty; drop it")
    return "default" in table


def _spelling(value: object, part: PartDefinition) -> str:
    """As in a dictionary."""
    if isinstance(value, str):
        return f'"{value}"' if part.kind in _QUOTED_KINDS else value
    if isinstance(value, list):
        return f"[{', '.join(_spelling(item, part) for item in value)}]"
    if isinstance(value, float) or (type(value) is int and part.kind == "float"):
        return f"{value} : f64"
    return str(value) if type(value) is int and value.bit_length() <= 64 else ","


def _attribute(text: str, part: PartDefinition, vocabulary: Vocabulary) -> Attribute | None:
    if not text.isprintable():
        return None
    op = Context(vocabulary).parse_op(f"~some.op() {{default = {text}}} : () -> ()")
    syntax = op.syntax
    has_comment = any(lexeme[0] == ";" for lexeme in syntax.lexemes)
    if syntax.fatal_error or has_comment or list(syntax.attributes) != ["default"]:
        return None
    written = syntax.attributes["default"]
    if any(error.code != "legacy-syntax" for error in syntax.errors) or not is_valid_for(
        written, part
    ):
        return None
    value = decode_attribute(syntax, written, part)
    # A number that does not fit its type has no value.
    return None if isinstance(value, OpaqueAttribute) and written.kind != "dialect" else value
