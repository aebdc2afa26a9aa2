"""What an op's form expects at the cursor, for the custom and the generic form alike."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.asm.cursor import A_BLOCK, A_REGISTER, A_SYMBOL, A_TYPE
from mie_lsp.asm.format.matched import MatchedToken
from mie_lsp.asm.format.prediction import Expected, FormatPlace, Prediction, predict, predict_custom
from mie_lsp.asm.format.usage import generic_item, generic_types
from mie_lsp.asm.generic_form import read_generic
from mie_lsp.dialects.registry import Registry
from mie_lsp.features.completion.typed import OpStart, open_bracket
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

BY_SIGIL = {"%": A_REGISTER, "$": A_REGISTER, "^": A_BLOCK, "@": A_SYMBOL, "!": A_TYPE, "#": A_TYPE}
"""What a word with that sigil is."""


def expected_in(header: OpStart, registry: Registry) -> Prediction:
    """Leaves out a successor whose arguments are open, and a custom form's dictionary."""
    definition, format_, tokens = header.named.definition, header.named.format, header.tokens
    if open_successor(tokens):
        tokens = tokens[: max(i for i, token in enumerate(tokens) if token.kind == kinds.BLOCK)]
    if header.named.is_generic:
        expected, is_at_end = predict(tokens, registry, lambda c: read_generic(c, 0))
        if definition and is_at_end:
            expected = [_placed(each, definition, tokens) for each in expected]
        return Prediction(expected, is_at_end)
    if definition is None or format_ is None:
        return Prediction([], is_at_end=False)
    return predict_custom(_without_dictionary(tokens), registry, definition, format_)


def expected_part(expected: Expected, definition: OpDefinition | None) -> PartDefinition | None:
    written = expected.place.directive.written if expected.place else ()
    return definition.parts[written[0]] if definition and written else None


def open_successor(tokens: Sequence[Token]) -> tuple[str, int] | None:
    """The block whose arguments are being typed, and the index of the argument."""
    if bracket := open_bracket(tokens):
        index, commas = bracket
        before = [t for t in tokens[max(0, index - 2) : index] if t.text != ":"]
        if tokens[index].text == "(" and before and before[-1].kind == kinds.BLOCK:
            return before[-1].text, commas
    return None


def open_entry(tokens: Sequence[Token]) -> str | None:
    """The key whose value is being typed in a dictionary."""
    if bracket := open_bracket(tokens, "{"):
        for index in range(len(tokens) - 1, bracket[0], -1):
            if tokens[index].text == "=":
                return tokens[index - 1].text.strip('"')
    return None


def _without_dictionary(tokens: list[Token]) -> list[Token]:
    braces = [i for i, t in enumerate(tokens) if t.kind == kinds.PUNCTUATION and t.text in "{}"]
    if not braces:
        return tokens
    return tokens[: braces[0]] + (tokens[braces[1] + 1 :] if len(braces) > 1 else [])


def _placed(expected: Expected, definition: OpDefinition, tokens: list[Token]) -> Expected:
    """Find the part of a generic op that is expected, as matching a format would have."""
    operands = definition.with_role("operand")
    notes = [
        MatchedToken(part, token)
        for index, token in enumerate(_own_registers(tokens))
        if (part := _nth(operands, index))
    ]
    colon = _outer(tokens, ":")
    if colon is None and (part := _open_part(definition, tokens)):
        return Expected(expected.description, FormatPlace(generic_item(part), 0), notes)
    arrow = _outer(tokens, "->")
    types = generic_types(definition, "operand" if arrow is None else "result")
    start = len(tokens) if colon is None else arrow or colon
    return Expected(expected.description, FormatPlace(types, start + 1), notes)


def _open_part(definition: OpDefinition, tokens: list[Token]) -> PartDefinition | None:
    if open_bracket(tokens, "{"):
        attributes = definition.with_role("attribute")
        return definition.parts.get(open_entry(tokens) or "") or _nth(attributes, 0)
    if bracket := open_bracket(tokens, "["):
        return _nth(definition.with_role("successor"), bracket[1])
    if bracket := open_bracket(tokens):
        return _nth(definition.with_role("region" if bracket[0] else "operand"), bracket[1])
    return None


def _own_registers(tokens: list[Token]) -> list[Token]:
    end = next((i for i, token in enumerate(tokens) if token.text in (")", "[")), len(tokens))
    return [token for token in tokens[:end] if token.kind in kinds.REGISTERS]


def _nth(parts: Sequence[PartDefinition], index: int) -> PartDefinition | None:
    """The part that an item belongs to, if a variadic one takes all the rest."""
    return next((p for i, p in enumerate(parts) if p.is_variadic or i == index), None)


def _outer(tokens: list[Token], text: str) -> int | None:
    """The index of the first such punctuation outside all brackets."""
    depth = 0
    for index, token in enumerate(tokens):
        if token.kind == kinds.PUNCTUATION:
            if token.text == text and depth == 0:
                return index
            if token.text in "([{":
                depth += 1
            elif token.text in ")]}":
                depth -= 1
    return None
