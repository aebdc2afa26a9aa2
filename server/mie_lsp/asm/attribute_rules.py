"""Holds an op's attributes to its definition, as far as its skeleton shows."""

from __future__ import annotations

from mie_lsp.asm.attribute_parser import KINDS, is_of_kind, wrong_kind
from mie_lsp.asm.cursor import Cursor
from mie_lsp.base.spelling import one_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.ir.syntax_nodes import AttributeSyntax, NumberSyntax
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import FLOAT, WORD, Token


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
            if part.kind == "numbers":
                attribute = attributes[part.name] = _with_untyped_floats(cursor, attribute)
            if part.is_variadic and attribute.kind != "array":
                _reject(cursor, attribute, part, "an array")
            elif all(
                _accepts(cursor, item, part)
                for item in (attribute.items if part.is_variadic else (attribute,))
            ):
                continue
            attributes[part.name] = attribute._replace(kind="error", type=None, items=())


def describe_numbers(part: PartDefinition) -> str:
    """The numbers of an enum's cases, with the cases."""
    if part.numbers == tuple(range(len(part.values))):
        return f"0 to {len(part.values) - 1} ({' '.join(part.values)})"
    return one_of(
        f"{number} ({case})" for case, number in zip(part.values, part.numbers, strict=True)
    )


def _with_untyped_floats(cursor: Cursor, attribute: AttributeSyntax) -> AttributeSyntax:
    """A dictionary is read before its keys mean anything, so they were taken for errors."""
    untyped: set[Token] = set()

    def typed(each: AttributeSyntax) -> AttributeSyntax:
        if each.kind == "error" and each.token.kind in (FLOAT, WORD) and each.first is each.last:
            untyped.add(each.token)
            return each._replace(kind="float", type=types.floating(64))
        return each._replace(items=tuple(map(typed, each.items)))

    attribute = typed(attribute)
    cursor.notes[:] = [
        NumberSyntax(note.first, types.floating(64))
        if isinstance(note, ParseError) and note.first in untyped
        else note
        for note in cursor.notes
    ]
    return attribute


def is_valid_for(attribute: AttributeSyntax, part: PartDefinition) -> bool:
    if part.dialect_attribute and attribute.kind == "dialect":
        return attribute.first.text[1:] == part.dialect_attribute
    if part.kind == "numbers" and attribute.kind == "array":
        return all(is_valid_for(item, part) for item in attribute.items)
    return is_of_kind(attribute, part.kind)


def _accepts(cursor: Cursor, attribute: AttributeSyntax, part: PartDefinition) -> bool:
    if not is_valid_for(attribute, part):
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
        case, name = attribute.first.text, part.dialect_attribute
        error = error._replace(
            replacement=f"#{name}<{case}>" if name else str(part.number_of(case))
        )
    cursor.notes.append(error)


def _describe(part: PartDefinition) -> str:
    if part.dialect_attribute:
        return f"`#{part.dialect_attribute}<{' | '.join(part.values) or '...'}>`"
    if part.kind == "enum":
        is_counted = part.numbers == tuple(range(len(part.values)))
        return (
            f"an integer from 0 to {len(part.values) - 1}" if is_counted else describe_numbers(part)
        )
    return KINDS[part.kind][0]
