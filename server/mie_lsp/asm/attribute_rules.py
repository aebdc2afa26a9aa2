"""Holds an op's attributes to its definition, as far as its skeleton shows."""

from __future__ import annotations

from mie_lsp.asm.attribute_parser import KINDS, is_of_kind, wrong_kind
from mie_lsp.asm.cursor import Cursor
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.ir.syntax_nodes import AttributeSyntax, NumberSyntax
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import WORD, Token


def check_attributes(
    attributes: dict[str, AttributeSyntax],
    definition: OpDefinition,
    name: Token,
    cursor: Cursor,
    is_generic: bool,
) -> None:
    """Notes the errors on the cursor. An attribute of the wrong kind becomes an `error` one."""
    for part in definition.with_role("attribute"):
        attribute = attributes.get(part.name)
        if attribute is None:
            # The custom form has matched, so it lacks only what it leaves to its dictionary.
            is_expected = is_generic or part.name not in definition.in_format
            if is_expected and part.is_fixed and part.kind != "flag":
                message = f"expected the attribute `{part.name}`, {_describe(part)}"
                cursor.notes.append(ParseError("missing-attribute", name, name, message))
        elif attribute.key is not None or part.kind == "number":
            if part.is_variadic and attribute.kind != "array":
                _reject(cursor, attribute, part, "an array")
            elif all(
                _accepts(cursor, item, part)
                for item in (attribute.items if part.is_variadic else (attribute,))
            ):
                continue
            attributes[part.name] = attribute._replace(kind="error", type=None, items=())


def _accepts(cursor: Cursor, attribute: AttributeSyntax, part: PartDefinition) -> bool:
    if not is_of_kind(attribute, part.kind):
        _reject(cursor, attribute, part, _describe(part))
        return False
    if part.kind == "enum" and attribute.type and attribute.kind == "integer":
        index = cursor.notes.index(NumberSyntax(attribute.token, attribute.type))
        cursor.notes[index] = NumberSyntax(attribute.token, attribute.type, part)
    return True


def _reject(
    cursor: Cursor, attribute: AttributeSyntax, part: PartDefinition, expected: str
) -> None:
    if attribute.kind == "error":
        return
    # `{predicate = slt}` reads as a type that does not exist, but is one mistake.
    cursor.notes[:] = [
        note
        for note in cursor.notes
        if not (isinstance(note, ParseError) and note.first is attribute.first)
        and not (isinstance(note, NumberSyntax) and note.token is attribute.token)
    ]
    error = wrong_kind(attribute, f"`{part.name}`", expected)
    if attribute.first.kind == WORD and attribute.first.text in part.values:
        error = error._replace(replacement=str(part.values.index(attribute.first.text)))
    cursor.notes.append(error)


def _describe(part: PartDefinition) -> str:
    if part.kind == "enum":
        return f"an integer from 0 to {len(part.values) - 1}"
    return KINDS[part.kind][0]
