"""Parses one statement with the tree-sitter grammar, and flattens its tree to tokens.

A statement is a label, an op or both. Its text is the skeleton of the op's own lines: the bodies
of its regions are left out, and are parsed statement by statement in their turn.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from tree_sitter import Language, Node, Parser

from mie_lsp.base import limits
from mie_lsp.base.text import BLANKS
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax._binding import language
from mie_lsp.syntax.as_meant import SLASHES, WRAPPED, WRAPPED_ABOVE, as_meant
from mie_lsp.syntax.errors import ParseError, syntax_error
from mie_lsp.syntax.lines import code_of
from mie_lsp.syntax.skeleton import split_at_lexemes
from mie_lsp.syntax.tokens import Token, new_token

_parser = Parser(Language(language()))

_CLOSERS = {
    "parentheses": ")",
    "operand_list": ")",
    "region_list": ")",
    "parameter_list": ")",
    "argument_list": ")",
    "brackets": "]",
    "successor_list": "]",
    "dictionary": "}",
}
_KINDS = {
    "builtin_type": kinds.WORD,
    "custom_name": kinds.OP_NAME,
    "generic_name": kinds.OP_NAME,
    "graph_name": kinds.OP_NAME,
    "instruction_name": kinds.OP_NAME,
    "unmatched": kinds.PUNCTUATION,
}
_TOKENS = {
    *_KINDS,
    *(kinds.WORD, kinds.NAME, kinds.BLOCK, kinds.SYMBOL, *kinds.REGISTERS),
    *(kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE),
}
"""Nodes that are one token, though they may have children: a name's trailing dashes, for one."""
_EXTRAS = ("comment", "continuation")
_NOT_OPERATIONS = ("invalid_line", "clause", "ERROR")
_unusual_characters = re.compile(r"[^\x01-\x7f]").sub
_leading_dashes = re.compile(r"(?<=[\r\n])-(?![>0-9]|inf|nan|INF|NaN)").sub
_line_ends = re.compile(r"\r\n?|\n").finditer


class Parsed:
    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.lexeme_count = 0
        self.label_end = 0
        """The tokens before this index are a label."""
        self.is_operation = False
        self.results: list[Token] = []
        self.name: Token | None = None
        self.body_start = 0
        """The index of the first token after the results and the op name."""
        self.regions: list[Token] = []
        self.errors: list[ParseError] = []
        """The one to report comes first."""
        self.foreign_lines: list[Token] = []
        """The first token of each line between an op and its clause that belongs to neither."""
        self.forgiven: list[ParseError] = []
        """Syntax errors that were read as they were meant, and so break nothing."""


def parse(skeleton: str) -> Parsed:
    # With ASCII stand-ins, tree-sitter's byte offsets are offsets in the skeleton.
    source = _unusual_characters(lambda match: " " if match[0] in BLANKS else "`", skeleton)
    # The grammar would add such a dash to a name before a continuation. `?` is punctuation too.
    source = _leading_dashes("?", source)
    # A statement is never a banner, though the grammar takes a line that starts as one for one.
    source = source.replace("IR Dump ", "IR dump ")
    source, slashes, wraps = as_meant(source)
    flattener = _Flattener(skeleton)
    for node in _parser.parse(f"{source}\n".encode()).root_node.children:
        if node.type not in _EXTRAS:
            flattener.add_line(node)
    parsed = flattener.parsed
    parsed.errors += flattener.unclosed_errors()
    for offset in slashes:
        flattener.add_slashes(offset)
    if wraps:
        flattener.add_wrap(*wraps[0])
    return parsed


class _Flattener:
    def __init__(self, skeleton: str) -> None:
        self.skeleton = skeleton
        self.parsed = Parsed()
        self.unclosed: list[tuple[Token, str, int]] = []
        parts = split_at_lexemes(skeleton)
        self.parsed.lexeme_count = len(parts) // 2
        offsets = list(accumulate(map(len, parts)))
        self.lexeme_starts, self.lexeme_ends = offsets[0:-1:2], offsets[1::2]
        self.lexeme_lengths = [0, *accumulate(map(len, parts[1::2]))]
        self.line_starts = [0, *(match.end() for match in _line_ends(skeleton))]
        self.region_starts = [(0, -1, 0)]
        """For the text after each region's body: its offset, the region and the row of `}`."""
        self.region_closers: dict[int, Token] = {}
        self.has_statement = self.is_generic = False

    def add_line(self, node: Node) -> None:
        parsed = self.parsed
        if node.type == "label":
            self._add(node)
            parsed.label_end = parsed.body_start = len(parsed.tokens)
        elif not self.has_statement:
            self.has_statement = True
            self._add_statement(node)
        elif any(_line_ends(self.skeleton, *node.byte_range)):
            self._add(node)
        else:
            while node.child_count and node.type not in _TOKENS:
                node = node.children[0]
            parsed.foreign_lines.append(self._token(node))

    def _add_statement(self, node: Node) -> None:
        parsed = self.parsed
        parsed.is_operation = node.type not in _NOT_OPERATIONS
        is_rest_of_label = (
            parsed.label_end and parsed.tokens[-1].text != ":" and not parsed.is_operation
        )
        self.is_generic = node.type == "generic_operation"
        for child in node.children:
            start, kind = len(parsed.tokens), child.type
            self._add(child)
            if kind == "result_list":
                parsed.results = [t for t in parsed.tokens[start:] if t.kind in kinds.REGISTERS]
                parsed.body_start = len(parsed.tokens)
            elif _KINDS.get(kind) == kinds.OP_NAME:
                parsed.name, parsed.body_start = parsed.tokens[start], start + 1
        if is_rest_of_label:
            parsed.label_end = parsed.body_start = len(parsed.tokens)

    def _add(self, root: Node) -> None:
        tokens, errors = self.parsed.tokens, self.parsed.errors
        pending = [(root, 0)]
        while pending:
            node, depth = pending.pop()
            kind = node.type
            if kind == "region" or (kind == "dictionary" and self._is_empty_region(node, depth)):
                self._add_region(node)
            elif node.child_count and kind not in _TOKENS:
                children = node.children
                if closer := _CLOSERS.get(kind):
                    depth += 1
                    if depth > limits.NESTING:
                        message = f"brackets nest more than {limits.NESTING} deep"
                        opener = self._token(children[0])
                        errors.insert(0, ParseError("limit", opener, opener, message))
                        continue
                    if children[-1].type != closer:
                        self._note_unclosed(children, closer)
                pending += [(child, depth) for child in reversed(children)]
            elif kind not in _EXTRAS and node.end_byte > node.start_byte:
                token = self._token(node)
                # Where no block may stand, the grammar reads the one lexeme `^name` as two tokens.
                if token.slot < 0 and self._is_in_lexeme(token):
                    continue
                tokens.append(token)
                if kind == "unmatched":
                    errors.append(syntax_error(token, "`{found}` closes nothing"))
                elif kind == kinds.UNCLOSED_STRING:
                    errors.append(
                        syntax_error(token, 'expected `"` to close this string on its line')
                    )
                elif kind in (kinds.STRAY, "ERROR"):
                    errors.append(
                        syntax_error(token, f"unexpected character {_describe(token.text)}")
                    )

    def _is_empty_region(self, node: Node, depth: int) -> bool:
        if node.child_count != 2 or node.children[1].type != "}":
            return False
        return depth > 0 if self.is_generic else depth == 0 or self._is_starred_generic()

    def _is_starred_generic(self) -> bool:
        name = self.parsed.name
        return name is not None and name.text[0] == "*"

    def _add_region(self, node: Node) -> None:
        parsed, children = self.parsed, node.children
        token = self._token(children[0])._replace(kind=kinds.EMPTY_REGION)
        text = self.skeleton[node.start_byte : node.end_byte]
        line_ends = len(list(_line_ends(text)))
        if children[-1].type != "}":
            parsed.errors.append(
                syntax_error(token, "expected a region's `{` to be last on its line")
            )
        elif not line_ends:
            token = token._replace(text=text)
        elif line_ends > sum(child.type == "continuation" for child in children):
            token = token._replace(kind=kinds.REGION)
            line = bisect_right(self.line_starts, children[-1].start_byte) - 1
            while self._is_only_continuation(line - 1):
                line -= 1
            self.region_starts.append((self.line_starts[line], len(parsed.regions), line))
            self.region_closers[node.start_byte] = self._token(children[-1])
        parsed.tokens.append(token)
        parsed.regions.append(token)

    def _is_only_continuation(self, line: int) -> bool:
        return code_of(self.skeleton[self.line_starts[line] : self.line_starts[line + 1]]) == "\\"

    def _note_unclosed(self, children: list[Node], closer: str) -> None:
        regions = [
            child.start_byte
            for before, child in pairwise(children)
            if child.type == "region" and before.type in ("(", ",", "continuation")
        ]
        self.unclosed.append((self._token(children[0]), closer, regions[-1] if regions else -1))

    def unclosed_errors(self) -> Iterator[ParseError]:
        """Innermost first. A list of regions is at fault on the line of its last `}`."""
        for opener, closer, last_region in reversed(self.unclosed):
            if brace := self.region_closers.get(last_region):
                yield syntax_error(brace, f"expected `{closer}` after this region")
            else:
                yield syntax_error(opener, f"expected `{closer}` to close this `{opener.text}`")

    def add_slashes(self, offset: int) -> None:
        parsed = self.parsed
        token = self._place(kinds.STRAY, offset, offset + 2)
        error = syntax_error(token, SLASHES)
        if parsed.tokens and parsed.tokens[0].order == offset:
            parsed.errors.insert(0, error)
        else:
            parsed.forgiven.append(error)

    def add_wrap(self, rest: int, is_in_brackets: bool) -> None:
        """Outside brackets the line above may be complete, so it is not blamed."""
        tokens = self.parsed.tokens
        index = bisect_left(tokens, rest, key=lambda token: token.order)
        if is_in_brackets and index:
            self.parsed.forgiven.append(syntax_error(tokens[index - 1], WRAPPED))
        elif index < len(tokens):
            self.parsed.forgiven.append(syntax_error(tokens[index], WRAPPED_ABOVE))

    def _is_in_lexeme(self, token: Token) -> bool:
        starts = self.lexeme_starts
        return token.end_slot < len(starts) and starts[token.end_slot] <= token.order

    def _token(self, node: Node) -> Token:
        kind = node.type
        kind = _KINDS.get(kind, kind) if node.is_named else kinds.PUNCTUATION
        return self._place(kind, node.start_byte, node.end_byte)

    def _place(self, kind: str, start: int, end: int) -> Token:
        text = self.skeleton[start:end]
        if text in kinds.NUMBER_WORDS:
            kind = kinds.WORD
        region, line, line_start, first = -1, 0, 0, 0
        if len(self.line_starts) > 1 and start >= self.line_starts[1]:
            after = bisect_right(self.region_starts, start, key=lambda each: each[0]) - 1
            _, region, region_line = self.region_starts[after]
            line = bisect_right(self.line_starts, start) - 1
            line_start = self.line_starts[line]
            first = bisect_right(self.lexeme_ends, line_start)
            line -= region_line
        before = bisect_right(self.lexeme_ends, start)
        is_lexeme = before < len(self.lexeme_starts) and self.lexeme_starts[before] == start
        column = start - line_start - self.lexeme_lengths[before] + self.lexeme_lengths[first]
        slot = before if is_lexeme else -1
        is_spaced = start == line_start or self.skeleton[start - 1] in BLANKS
        return new_token((kind, text, slot, start, region, line, column, first, before, is_spaced))


def _describe(character: str) -> str:
    if character.isprintable() and character != "`":
        return f"`{character}`"
    return f"U+{ord(character[0]):04X}"
