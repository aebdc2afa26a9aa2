"""Reads an op that has no definition to go by, or is broken: takes what its tokens show."""

from __future__ import annotations

from contextlib import suppress

from mie_lsp.asm.attribute_parser import read_attribute, read_dictionary
from mie_lsp.asm.cursor import Cursor, Mismatch
from mie_lsp.asm.parsed_op import ParsedOp
from mie_lsp.asm.successor_parser import read_successor
from mie_lsp.asm.type_parser import is_short_type_start, is_sized, read_type, read_type_list
from mie_lsp.asm.verbatim import BRACKET_STEPS, angle_step
from mie_lsp.ir.definitions import SYMBOL_NAME
from mie_lsp.ir.syntax_nodes import AttributeSyntax, OperandSyntax, RegionSyntax, SuccessorSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError

_SYMBOL_KEYS = (SYMBOL_NAME, "callee")
_DIALECT_NAMES = (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE)


def read_unknown(cursor: Cursor, has_header: bool) -> ParsedOp:
    """`has_header` is whether its registers may be parameters of its regions."""
    parsed_op = ParsedOp()
    parsed_op.regions = [RegionSyntax(t) for t in cursor.tokens if t.kind in kinds.REGIONS]
    may_define = has_header and bool(parsed_op.regions)
    final_arrow = _final_arrow(cursor)
    among_types = False
    while (token := cursor.token).kind != kinds.END:
        start = cursor.mark()
        among_types = token.text in (":", "->") or (among_types and token.text not in ("{", "["))
        try:
            if token.kind in kinds.REGISTERS:
                is_candidate = may_define and token.kind == kinds.REGISTER
                as_parameter = _declared_type(cursor) if is_candidate else None
                parsed_op.operands.append(
                    OperandSyntax(cursor.advance(), as_parameter=as_parameter)
                )
            elif cursor.index == final_arrow:
                _read_results(cursor, parsed_op)
            else:
                _read_other(cursor, parsed_op, among_types)
        except Mismatch:
            cursor.back_up(start)
            cursor.advance()
            if token.kind == kinds.BLOCK:
                parsed_op.successors.append(SuccessorSyntax(token, (), token))
    # A bare word in a form that we do not know need not be a type.
    cursor.notes[:] = [note for note in cursor.notes if not _blames_word(note)]
    return parsed_op


def _read_other(cursor: Cursor, parsed_op: ParsedOp, among_types: bool) -> None:
    token = cursor.token
    if token.kind == kinds.BLOCK:
        parsed_op.add_successor(read_successor(cursor))
    elif token.kind == kinds.SYMBOL:
        parsed_op.references.append(cursor.advance())
    elif token.text in _SYMBOL_KEYS and cursor.peek().text == "=":
        cursor.index += 2
        attribute = read_attribute(cursor)
        if attribute.kind not in ("string", "symbol"):
            raise Mismatch
        parsed_op.attributes[token.text] = attribute
    elif token.kind == kinds.DIALECT_ATTRIBUTE and not (among_types and _is_type_expected(cursor)):
        _skip_no_name(cursor, read_attribute(cursor))
    elif token.kind in _DIALECT_NAMES:
        mention = read_type(cursor)
        _skip_no_name(cursor, AttributeSyntax("type", mention.first, mention.first, mention.last))
    elif is_short_type_start(token) and cursor.previous.text in (":", "->", "(", ","):
        if read_type(cursor).type is UNKNOWN:
            raise Mismatch
    else:
        if cursor.sees("{"):
            parsed_op.loose_attributes |= _look_at_dictionary(cursor)
        cursor.advance()


def _is_type_expected(cursor: Cursor) -> bool:
    """Whether a `#name`, somewhere after a `:` or `->`, is the earlier spelling of a type."""
    if cursor.previous.text == "(" and "." not in cursor.token.text:
        return False  # It is rather MLIR's `loc(#loc3)`.
    if cursor.previous.text == ",":
        return cursor.token.text[1:] not in cursor.vocabulary.attributes
    return cursor.previous.text in (":", "->", "(")


def _look_at_dictionary(cursor: Cursor) -> dict[str, AttributeSyntax]:
    """Only its keys are judged: the dialect may have spellings of its own for values."""
    start, entries = cursor.mark(), []
    with suppress(Mismatch):
        entries = read_dictionary(cursor)
    cursor.back_up(start)
    dictionary = ParsedOp()
    dictionary.add_entries(entries, cursor)
    return dictionary.attributes


def _skip_no_name(cursor: Cursor, read: AttributeSyntax) -> None:
    """Go back to any register or symbol inside `<...>`, so that it still resolves."""
    index = cursor.index
    while cursor.tokens[index - 1] is not read.first:
        index -= 1
        if cursor.tokens[index].kind in (kinds.REGISTER, kinds.SYMBOL):
            cursor.index = index


def _final_arrow(cursor: Cursor) -> int:
    """The last `->` outside all brackets; of a chain `-> (a) -> b`, that is the second."""
    found, depth, angles = -1, 0, 0
    for index, token in enumerate(cursor.tokens):
        if token.kind == kinds.PUNCTUATION:
            depth += BRACKET_STEPS.get(token.text, 0)
            # Only the angles of a dialect's type or attribute must balance.
            if angles or cursor.tokens[index - 1].kind in _DIALECT_NAMES:
                angles = max(0, angles + angle_step(cursor, index))
            if token.text == "->" and depth == angles == 0:
                found = index
    return found


def _read_results(cursor: Cursor, parsed_op: ParsedOp) -> None:
    cursor.advance()
    mentions = read_type_list(cursor, commas=True).mentions
    if cursor.token.kind == kinds.END or cursor.token.kind in kinds.REGIONS or cursor.sees("{"):
        parsed_op.result_mentions = mentions


def _declared_type(cursor: Cursor) -> Type:
    """The `T` of an item `%a: T` in parentheses, if the cursor is at one."""
    start = cursor.mark()
    before = cursor.tokens[max(0, cursor.index - 2)]
    starts_item = cursor.previous.text == "(" or (
        cursor.previous.text == "," and before.kind not in kinds.REGISTERS
    )
    type_ = UNKNOWN
    if starts_item and cursor.peek().text == ":":
        cursor.index += 2
        with suppress(Mismatch):
            found = read_type(cursor).type
            if cursor.sees(")") or (cursor.sees(",") and cursor.peek().kind == kinds.REGISTER):
                type_ = found
    cursor.back_up(start)
    return type_


def _blames_word(note: object) -> bool:
    return (
        isinstance(note, ParseError)
        and note.code == "unknown-type"
        and note.first.kind == kinds.WORD
        and not is_sized(note.first.text)
    )
