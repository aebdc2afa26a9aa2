"""Turns a compiler's output into FileCheck's patterns, a group for each function.

    func.func @f(%a: i8) {        CHECK-LABEL: {{^}}func.func @f(
                                  CHECK-SAME:  [[ARG_0:%...]]: i8) {
      %b = x.y %a                 CHECK-NEXT:    [[VAL_0:%.+]] = x.y [[ARG_0]]{{$}}

A variable stands for one definition, not for one name, and is called by its number, so no renaming
changes a pattern. Each pattern is tied to the line before it or to the start of a line, and so
cannot match a comment, such as itself. Only what LLVM's FileCheck and PyPI's read alike is written.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from mie_lsp.base.text import Position
from mie_lsp.ir.definitions import SYMBOL_TABLE
from mie_lsp.ir.nodes import Block, Module, Op, Region, Register
from mie_lsp.ir.walk import ops_in, regions_around, statements_in
from mie_lsp.syntax.lines import code_of
from mie_lsp.syntax.skeleton import split_at_lexemes

_NAME = "[-.[:alnum:]_]+"
_MOST_GROUPS = 7
"""LLVM's FileCheck can repeat only the first nine groups of a pattern within that pattern."""
_LIT_KEYWORDS = ("RUN", "XFAIL", "REQUIRES", "UNSUPPORTED", "ALLOW_RETRIES", "DEFINE")
_blanks = re.compile(r"[ \t]+").sub


class Pattern(NamedTuple):
    suffix: str
    """As in `-NEXT`."""
    text: str


class PatternStyle(NamedTuple):
    prefixes: Sequence[str]
    """All of the test's. No pattern may seem to hold one more directive."""
    path: str
    """The test's, which is another on each machine."""
    matches_full_lines: bool = False
    has_strict_whitespace: bool = False


def checked_ops(region: Region) -> Iterator[Op]:
    """The functions, and each op beside them. A module's own lines are left out."""
    for op in (op for block in region.blocks for op in block.ops):
        if _is_module(op):
            for inner in op.regions:
                yield from checked_ops(inner)
        else:
            yield op


def _is_module(op: Op) -> bool:
    if op.is_function or op.uses or op.results or not op.regions:
        return False
    # A function of a dialect that has no definition still has a name and a body.
    functions = (x.is_function or (x.regions and x.names_symbol) for x in ops_in(op.regions))
    return SYMBOL_TABLE in op.traits or any(functions)


def patterns_of(module: Module, style: PatternStyle) -> Iterator[tuple[Op, list[Pattern]]]:
    writer = _Writer(module, style)
    for chunk in module.chunks:
        variables = _Variables()
        for op in checked_ops(chunk):
            variables.enter(op)
            yield op, writer.write(op, variables)


class _Variables:
    """Names the registers and blocks of one `; -----` part."""

    def __init__(self) -> None:
        self._globals: dict[Hashable, str] = {}

    def enter(self, op: Op) -> None:
        """Only what is defined outside the functions lives on."""
        self._op, self._meanings = op, dict(_meanings(op))
        self._locals: dict[Hashable, str] = {}
        self._counts = Counter({"$GLOBAL": len(self._globals)})
        self._latest: dict[str, Hashable] = {}

    def at(self, position: Position, spelling: str) -> tuple[str, bool]:
        """The variable, and whether this is its first use."""
        # A name in a type, or one that nothing defines, is known only by its spelling.
        meaning = self._meanings.get(position) or self._latest.get(spelling, spelling)
        self._latest[spelling] = meaning
        if known := self._locals.get(meaning) or self._globals.get(meaning):
            return known, False
        stem = "BB" if spelling[0] == "^" else "VAL"
        if isinstance(meaning, Register):
            if meaning.defining_op is None:
                stem = "ARG"
            elif meaning.owner.region is self._op.region:
                stem = "$GLOBAL"
        names = self._globals if stem == "$GLOBAL" else self._locals
        names[meaning] = f"{stem}_{self._counts[stem]}"
        self._counts[stem] += 1
        return names[meaning], True


def _meanings(root: Op) -> Iterator[tuple[Position, Register | Block | None]]:
    for statement in [root, *statements_in(root.regions)]:
        syntax = statement.syntax
        if isinstance(statement, Block):
            defined = statement.label_parameters
            if syntax.label:
                yield syntax.span_of(syntax.label.name).start, statement
        else:
            headers = (each for region in statement.regions for each in region.header_parameters)
            defined = (*statement.results, *headers)
            for use, register in zip(syntax.uses, statement.uses, strict=False):
                yield syntax.span_of(use.token).start, register
            for successor in syntax.successors:
                name, around = syntax.text_of(successor.token), regions_around(statement.region)
                blocks = (region.labels[name] for region in around if name in region.labels)
                yield syntax.span_of(successor.token).start, next(blocks, None)
        yield from ((register.span.start, register) for register in defined)


class _Writer:
    def __init__(self, module: Module, style: PatternStyle) -> None:
        self._text, self._style = module.text, style
        self._label_row = -1
        prefixes = "|".join(map(re.escape, style.prefixes))
        keywords = "|".join(_LIT_KEYWORDS)
        self._special = re.compile(
            rf"(?P<path>{re.escape(style.path)}(?:\"?:\d+)?)"
            # At the end of a literal, a variable or a regex may follow.
            r"|(?P<bracket>\[(?=\[|\Z)|\{(?=\{|\Z))"
            rf"|(?:{prefixes}|{keywords})[-A-Z0-9{{}}]*:|END\.|(?:COM|RUN)(?=.*(?:{prefixes}))"
        )

    def write(self, op: Op, variables: _Variables) -> list[Pattern]:
        patterns: list[Pattern] = []
        gap: list[str] = []
        for row in range(op.row, op.row + op.height):
            line = self._text.line(row)
            if not code_of(line):
                gap.append(line)
                continue
            if not patterns:
                suffix = "-LABEL" if op.regions or op.is_function else ""
            elif any(gap):
                suffix = ""
            else:
                suffix = "-NEXT"
                patterns += [Pattern("-EMPTY", "")] * len(gap)
            gap = []
            patterns += self._patterns(row, suffix, variables)
        return patterns

    def _patterns(self, row: int, suffix: str, variables: _Variables) -> list[Pattern]:
        line = self._text.line(row)
        code = code_of(line)
        indent, _, rest = line.partition(code)
        literals, names = _split_at_names(code, len(indent))
        if suffix == "-LABEL" and not self._takes_label(row, literals[0], bool(names)):
            suffix = ""
        start = self._start(indent, suffix, has_comment=bool(rest.strip()))
        patterns = [Pattern(suffix, start + self._literal(literals[0], bool(names)))]
        captured: set[str] = set()
        for index, ((column, name), literal) in enumerate(zip(names, literals[1:], strict=True), 1):
            variable, is_new = variables.at(Position(row, column), name)
            is_far_repeat = variable in captured and len(captured) > _MOST_GROUPS
            if is_far_repeat or patterns[-1].suffix == "-LABEL":
                patterns.append(Pattern("-SAME", ""))
                captured = set()
            if is_new:
                captured.add(variable)
                is_sole_result = code.startswith(f"{name} = ") and not rest
                sigil = name[0].replace("^", r"\^")
                variable += ":%.+" if is_sole_result else f":{sigil}{_NAME}"
            text = f"{patterns[-1].text}[[{variable}]]{self._literal(literal, index < len(names))}"
            patterns[-1] = patterns[-1]._replace(text=text)
        patterns[-1] = patterns[-1]._replace(text=patterns[-1].text + self._end(code, rest))
        return [each._replace(text=each.text.rstrip(" \t")) for each in patterns]

    def _takes_label(self, row: int, literal: str, has_names: bool) -> bool:
        """A label holds no variable, and FileCheck takes the first line that starts as it does."""
        if not literal or (has_names and self._style.matches_full_lines):
            return False
        wanted = _blanks(" ", literal).rstrip()
        between = self._text.lines[self._label_row + 1 : row]
        if any(_blanks(" ", line).lstrip().startswith(wanted) for line in between):
            return False
        self._label_row = row
        return True

    def _start(self, indent: str, suffix: str, has_comment: bool) -> str:
        if self._style.matches_full_lines or (suffix == "-NEXT" and not has_comment):
            # FileCheck skips these blanks. They show the nesting.
            return " " * len(indent.expandtabs(2))
        return "{{^}}" + self._literal(indent, is_followed=True)

    def _end(self, code: str, rest: str) -> str:
        """Without it, `%1` would match `%10`, and `4` would match `42`."""
        if self._style.matches_full_lines:
            return "{{.*}}" if rest.strip() else ""
        if split_at_lexemes(code)[-1] or code.endswith('"'):
            return ""
        return "{{[[:space:];/]}}" if rest else "{{$}}"

    def _literal(self, text: str, is_followed: bool) -> str:
        def escaped(match: re.Match[str]) -> str:
            if match["path"]:
                return "{{.+}}"
            if match["bracket"]:
                is_last = match.end() == len(text) and not is_followed
                return match[0] if is_last else "{{\\" + match[0] + "}}"
            return "{{" + re.escape(match[0][0]) + "}}" + match[0][1:]

        text = text if self._style.has_strict_whitespace else _blanks(" ", text)
        return self._special.sub(escaped, text)


def _split_at_names(code: str, column: int) -> tuple[list[str], list[tuple[int, str]]]:
    """The texts around the registers and blocks, and those with their columns."""
    literals, names = [""], []
    for index, piece in enumerate(split_at_lexemes(code)):
        if index % 2 and piece[0] in "%^":
            names.append((column, piece))
            literals.append("")
        else:
            literals[-1] += piece
        column += len(piece)
    return literals, names
