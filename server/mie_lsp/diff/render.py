"""Shows changes to a person, with the tokens that differ marked, and to a program as JSON."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from mie_lsp.asm.meaning_reader import input_tokens
from mie_lsp.base.terminal import cells, paint, printable
from mie_lsp.diff.compare import Change, Comparison, own_descendants
from mie_lsp.diff.tree import Kind, Node
from mie_lsp.diff.values import Counterparts, inputs_of
from mie_lsp.ir.canonical import spelled_tokens
from mie_lsp.ir.meaning import type_texts
from mie_lsp.ir.nodes import Block, Op
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

_COLOURS = {"-": "31", "+": "32"}
_BOLD, _HEADING, _REVERSE = "1", "1;36", "7"
_MOST_LINES = 8
_WIDEST_LINE = 200
_MOST_TOKENS = 200
"""Comparing two runs of tokens is quadratic."""


def render(comparison: Comparison, coloured: bool = False) -> Iterator[str]:
    """Lines for a terminal, with nothing of the texts in them that could steer it."""
    separator: list[str] = []
    for scope, changes in groupby(comparison.changes, key=lambda change: change.scope):
        yield from separator
        yield paint(printable(f"in {scope}" if scope else "at the top level"), _HEADING, coloured)
        separator = []
        for _, run in groupby(changes, key=_run_key):
            yield from separator
            yield from _run(list(run), comparison.counterparts, coloured)
            separator = [""]


def _run_key(change: Change) -> object:
    """Simple ops that were added to one block, or removed from one, share a heading."""
    node = (change.old or change.new)[0]
    is_simple = node.partner is None and node.kind is Kind.OP and not node.children
    return (change.kind, node.parent) if is_simple else id(change)


def _run(changes: list[Change], counterparts: Counterparts, coloured: bool) -> Iterator[str]:
    first = changes[0]
    message = first.message if len(changes) == 1 else f"{len(changes)} ops {first.kind}"
    yield paint(f"  {printable(message)}", _BOLD, coloured)
    marks: tuple[set[Token], set[Token]] = set(), set()
    if first.kind == "changed":
        marks = _marks(first.old[0], first.new[0], counterparts)
    for change in changes:
        for sign, nodes, marked in zip("-+", (change.old, change.new), marks, strict=True):
            yield from _excerpt(sign, nodes, marked, coloured)


def as_json(change: Change) -> dict[str, Any]:
    before, after = change.before, change.after
    return {
        "kind": change.kind,
        "symbol": change.symbol,
        "before": before and {"line": before.row + 1},
        "after": after and {"line": after.row + 1},
        "message": change.message,
    }


class _Piece(NamedTuple):
    text: str
    is_marked: bool = False


def _excerpt(sign: str, nodes: Sequence[Node], marked: set[Token], coloured: bool) -> Iterator[str]:
    shown = list(nodes)
    if nodes and nodes[0].partner is None:
        shown += own_descendants(nodes[0])
        shown.sort(key=lambda node: node.source.row if node.source else 0)
    shown = [node for node in shown if _tokens(node)]
    for node in shown[:_MOST_LINES]:
        assert isinstance(node.source, Op | Block)
        pieces = _clipped(_pieces(node.source, _tokens(node), marked))
        margin, colour = f"  {sign}{node.source.row + 1:5} | ", _COLOURS[sign]
        painted = (
            paint(text, f"{colour};{_REVERSE}" if is_marked else colour, coloured)
            for text, is_marked in _merged([_Piece(margin), *pieces])
        )
        yield "".join(painted)
        if not coloured and marked:
            carets = "".join(("^" if each.is_marked else " ") * cells(each.text) for each in pieces)
            yield f"{' ' * (len(margin) - 2)}| {carets.rstrip()}"
    if len(shown) > _MOST_LINES:
        yield paint(f"  {sign}  ... | {len(shown) - _MOST_LINES} more", _COLOURS[sign], coloured)


def _tokens(node: Node) -> Sequence[Token]:
    if isinstance(node.source, Op):
        return node.source.syntax.op_tokens
    if isinstance(node.source, Block) and (label := node.source.syntax.label):
        return node.source.syntax.tokens_between(label.name, label.last)
    return ()


def _pieces(statement: Op | Block, tokens: Sequence[Token], marked: set[Token]) -> list[_Piece]:
    """On one line, without comments or the bodies of regions."""
    syntax = statement.syntax
    pieces: list[_Piece] = []
    for token in tokens:
        if pieces and token.is_spaced:
            pieces.append(_Piece(" ", pieces[-1].is_marked and token in marked))
        text = "{...}" if token.kind == kinds.REGION else syntax.text_of(token)
        pieces.append(_Piece(printable(text.replace("\t", " ")), token in marked))
    return pieces


def _clipped(pieces: list[_Piece]) -> list[_Piece]:
    """Of a long line, the part around the first mark."""
    if sum(len(piece.text) for piece in pieces) <= _WIDEST_LINE:
        return pieces
    characters = [_Piece(each, is_marked) for text, is_marked in pieces for each in text]
    first = next((index for index, each in enumerate(characters) if each.is_marked), 0)
    start = max(0, first - _WIDEST_LINE // 2)
    end = start + _WIDEST_LINE
    before = _Piece("..." if start else "")
    after = _Piece("..." if end < len(characters) else "")
    return [each for each in (before, *characters[start:end], after) if each.text]


def _merged(pieces: Sequence[_Piece]) -> Iterator[_Piece]:
    for is_marked, group in groupby(pieces, key=lambda piece: piece.is_marked):
        yield _Piece("".join(piece.text for piece in group), is_marked)


def _marks(x: Node, y: Node, counterparts: Counterparts) -> tuple[set[Token], set[Token]]:
    """A register or a block differs if it stands for another, whatever it is called."""
    old, new = _keys(x, counterparts, is_old=True), _keys(y, counterparts, is_old=False)
    if x.kind is Kind.OP and x.op.syntax.style != y.op.syntax.style:
        return _marks_across_forms(x, old, y, new)
    ours, theirs = list(old.values()), list(new.values())
    if [each.kind for each in old] == [each.kind for each in new] or len(ours) > _MOST_TOKENS:
        same = [(i, i) for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a == b]
    else:
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        same = [(i + step, j + step) for i, j, size in blocks for step in range(size)]
    left, right = list(old), list(new)
    kept = {left[i] for i, _ in same}, {right[j] for _, j in same}
    return _with_parts(x, old, set(left) - kept[0]), _with_parts(y, new, set(right) - kept[1])


def _marks_across_forms(
    x: Node, old: dict[Token, Hashable], y: Node, new: dict[Token, Hashable]
) -> tuple[set[Token], set[Token]]:
    """The two forms share no layout, so inputs, attributes and types are compared as such."""
    ours, theirs = input_tokens(x.op, x.meaning), input_tokens(y.op, y.meaning)
    same = [(a, b) for a, b in zip(ours, theirs, strict=False) if old[a] == new[b]]
    return (
        (set(ours) - {a for a, _ in same}) | _unshared(x, y),
        (set(theirs) - {b for _, b in same}) | _unshared(y, x),
    )


def _unshared(node: Node, other: Node) -> set[Token]:
    syntax, theirs = node.op.syntax, other.meaning
    if node.meaning.name != theirs.name:
        return {syntax.name} if syntax.name else set()
    names = {
        name for name, _ in node.meaning.attribute_texts.items() - theirs.attribute_texts.items()
    }
    written = [syntax.attributes[name] for name in names if name in syntax.attributes]
    spans = [(each.first, each.last) for each in written]
    types = set(type_texts([*node.meaning.uses, *node.meaning.results]))
    types -= set(type_texts([*theirs.uses, *theirs.results]))
    spans += [(each.first, each.last) for each in syntax.mentions if str(each.type) in types]
    return {token for first, last in spans for token in syntax.tokens_between(first, last)}


def _keys(node: Node, counterparts: Counterparts, is_old: bool) -> dict[Token, Hashable]:
    """What each token stands for. The tokens of a long spelling count as its first."""
    assert isinstance(node.source, Op | Block)
    syntax = node.source.syntax
    keys: dict[Token, Hashable] = {
        token: token.kind if token.kind in (kinds.REGISTER, kinds.BLOCK) else text
        for token, text in spelled_tokens(syntax, _tokens(node))
    }
    if node.kind is Kind.OP:
        for token, value in zip(input_tokens(node.op, node.meaning), inputs_of(node), strict=True):
            if token.kind != kinds.MACHINE_REGISTER:
                keys[token] = counterparts.of(value) or value if is_old else value
    return keys


def _with_parts(node: Node, keys: dict[Token, Hashable], marked: set[Token]) -> set[Token]:
    """With the rest of each long spelling."""
    for previous, token in pairwise(_tokens(node)):
        if previous in marked and token not in keys:
            marked.add(token)
    return marked
