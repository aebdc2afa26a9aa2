"""Loads the parameters of a type or an attribute."""

from __future__ import annotations

from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.base.record import replace
from mie_lsp.dialects.defaults import with_default_parameter
from mie_lsp.dialects.errors import DefinitionError
from mie_lsp.dialects.parts import KEYS, MOST_PARTS, entries, load_cases, load_common, with_kind
from mie_lsp.dialects.table import Table
from mie_lsp.ir.definitions import PartDefinition

PARAMETER_KINDS = ("type", "integer", "string", "word", "enum", "flag", "shape", "any")

_STARTS = {
    "type": {"word", "?"},
    "integer": {"1"},
    "string": {'""'},
    "word": {"word", "case"},
    "shape": {"1", "?"},
    "any": {"word", "case", "?", "1", '""'},
}


def load_parameters(
    entry: Table, vocabulary: Vocabulary, is_list: bool
) -> tuple[PartDefinition, ...]:
    """`is_list` is false if a format, or a reader of the type's own, says how they are written."""
    parameters = []
    for table in entries(entry, "parameters", "attribute"):
        table.allow_only(KEYS["attribute"])
        part = with_kind(load_common(table, "attribute"), table, PARAMETER_KINDS, vocabulary)
        if part.kind == "dialect":
            raise table.error("kind", 'a parameter holds only an enum; write `kind = "any"`')
        _refuse_dots(part, table)
        part = replace(part, is_optional=part.is_optional or part.kind == "flag")
        parameters.append(with_default_parameter(part, table, vocabulary))
    if "format" in entry and len(parameters) > MOST_PARTS:
        raise entry.error("parameters", f"there are at most {MOST_PARTS}; make some variadic")
    for index, part in enumerate(parameters if is_list else ()):
        later = parameters[index + 1 :]
        fixed = next((place for place, each in enumerate(later) if each.is_fixed), -1)
        # Between optional ones the first wins, unless it would take just a piece of a shape.
        rivals = [*later[: fixed + 1], *(each for each in later if each.kind == "shape")]
        rivals = [each for each in rivals if part.is_optional and _overlap(part, each)]
        if rivals := later[:1] if part.is_variadic else rivals:
            message = (
                f"`{part.name}` would take the text of `{rivals[0].name}`; put it last, or write "
                "a `format` with a keyword before it"
            )
            raise DefinitionError((*entry.key, "parameters", part.name), message)
    return tuple(parameters)


def load_enum(entry: Table, name: str) -> PartDefinition:
    """The one parameter of an attribute with `values`."""
    if not (cases := load_cases(entry)):
        raise entry.error("values", 'expected at least one: `values = ["..."]`')
    part = PartDefinition(
        name="value",
        role="attribute",
        kind="enum",
        values=tuple(cases),
        numbers=tuple(cases.values()),
        dialect_attribute=name,
    )
    _refuse_dots(part, entry)
    return part


def _refuse_dots(part: PartDefinition, table: Table) -> None:
    """Only an op's own enum may have dotted cases."""
    if any("." in case for case in part.values):
        raise table.error("values", "each value must be one word, with no dot")


def _overlap(a: PartDefinition, b: PartDefinition) -> bool:
    """Whether an item of the one may start as an item of the other does."""
    ours, theirs = (_STARTS.get(p.kind, {"case"}) for p in (a, b))
    if ours == theirs == {"case"}:
        return not set(a.values or [a.name]).isdisjoint(b.values or [b.name])
    return not ours.isdisjoint(theirs)
