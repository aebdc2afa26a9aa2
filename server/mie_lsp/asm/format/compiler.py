"""Compiles a `format` string into directives. One that has a name reads its own arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from mie_lsp.asm.format.directive import Directive, Format
from mie_lsp.asm.format.groups import Choice, Repeat
from mie_lsp.asm.format.keyword import COMMA, Keyword
from mie_lsp.asm.format.variable import Variable
from mie_lsp.base.spelling import did_you_mean, hint, nearest
from mie_lsp.ir.definitions import PartDefinition, Role

CompileDirective: TypeAlias = "Callable[[FormatCompiler], Format]"
"""Reads what follows a directive's name."""

_DEEPEST_GROUP = 20
_MOST_PIECES = 400
_LISTS: dict[str, Role] = {"operands": "operand", "successors": "successor", "regions": "region"}
_BLANKS = ("` `", "`\\n`", "`\n`")
_ADVICE = {
    "?": "only a group can be optional: write `(...)?`",
    "*": "only a group can be repeated: write `(...)*`",
    "+": "write `(...)*` for any number, or `list(...)` for one or more with commas",
    "`": "a backtick is not closed",
    "|": "put the options in a group: `(a | b)`",
    ")": "it closes no group; put punctuation in backticks",
    "results": "write `type(results)`",
    "custom": "a dialect file holds no code; spell the form out with keywords and groups",
    "oilist": "write an optional group for each clause: `(...)? (...)?`",
    "prop-dict": "write `attr-dict`",
}

_pieces = re.compile(r"`[^`]*`|\$?[\w-]+|\S").findall
_is_keyword = re.compile(r"(?:[A-Za-z_][A-Za-z0-9_-]*|->|<<|[-:=,*+?()\[\]<>%$^#!~@])?").fullmatch


class FormatError(Exception):
    """The message says what to write instead."""


class FormatCompiler:
    def __init__(
        self,
        text: str,
        parts: Mapping[str, PartDefinition],
        named: Mapping[str, CompileDirective],
        owner: str,
    ) -> None:
        self.parts = parts
        self.is_repeated = False
        # `^` marks the anchor of an optional group in MLIR. Any variable in the group serves here.
        self._pieces: list[str] = [piece for piece in reversed(_pieces(text)) if piece != "^"]
        self._named = named
        self._owner = owner
        self._in_choice = False
        self._depth = 0

    def compile(self) -> Format:
        if len(self._pieces) > _MOST_PIECES:
            raise FormatError(f"a format has at most {_MOST_PIECES} pieces; split the op")
        format_ = self.sequence()
        if self._pieces:
            raise self._unexpected(self._pieces[-1])
        return _mark_arrows(format_, is_before_arrow=False)

    def accept(self, piece: str) -> bool:
        if self._pieces[-1:] != [piece]:
            return False
        self._pieces.pop()
        return True

    def expect(self, piece: str) -> None:
        if not self.accept(piece):
            found = f"`{self._pieces[-1]}`" if self._pieces else "the end of the format"
            raise FormatError(f"expected `{piece}`, found {found}")

    @contextmanager
    def parentheses(self) -> Iterator[None]:
        self.expect("(")
        yield
        self.expect(")")

    def refuse_repetition(self, name: str) -> None:
        if self.is_repeated:
            raise FormatError(f"`{name}(...)` cannot be repeated; move it out of the group")

    def sequence(self, is_repeated: bool = False) -> Format:
        """The directives up to the end of a group's option."""
        if self._depth > _DEEPEST_GROUP:
            raise FormatError(f"groups nest more than {_DEEPEST_GROUP} deep")
        was_repeated = self.is_repeated
        self.is_repeated |= is_repeated
        self._depth += 1
        directives: list[Directive] = []
        while self._pieces and self._pieces[-1] not in (")", "|"):
            new = self._directives(self._pieces.pop())
            # MLIR spells a flag with a keyword before it. Here a flag is its own name.
            if directives and len(new) == 1 and self._is_flag(new[0], directives[-1]):
                directives.pop()
            directives += new
        self._depth -= 1
        self.is_repeated = was_repeated
        return tuple(directives)

    def argument(self) -> str:
        if not self._pieces:
            raise FormatError("expected a name such as `$input`, found the end of the format")
        piece = self._pieces.pop()
        return f"{piece}?" if self.accept("?") else piece

    def attribute(self, kind: str) -> str:
        """The name of the next argument, which is one attribute of that kind."""
        part = self.part(self.argument(), "attribute")
        if part.kind != kind or part.is_variadic:
            raise FormatError(f'`${part.name}` must be one attribute with `kind = "{kind}"`')
        return part.name

    def part(self, piece: str, *roles: Role) -> PartDefinition:
        names = [f"${part.name}" for part in self.parts.values() if part.role in roles]
        if piece in names:
            return self.parts[piece[1:]]
        if f"${piece}" in names:
            raise FormatError(f"write `${piece}`, with a `$`")
        if piece[:1] == "$" and (other := self.parts.get(piece[1:])):
            advice = f"; write `type({piece})`" if other.role == "result" else ""
            raise FormatError(f"the {other.role} `{piece}` cannot stand here{advice}")
        advice = hint(piece, names) or "; declare it in `operands`, `attributes` or another table"
        raise FormatError(f"{self._owner} has no `{piece}`{advice}")

    def _directives(self, piece: str) -> Format:
        if len(piece) > 1 and piece[0] == "`":
            return _keyword(piece)
        if len(piece) > 1 and piece[0] == "$":
            part = self.part(piece, "operand", "attribute", "successor", "region", "parameter")
            return (self._variable(part),)
        if piece == "(":
            return self._group()
        if piece in _LISTS and not self.is_repeated:
            return self._all_of(_LISTS[piece])
        if piece not in self._named:
            raise self._unexpected(piece)
        return self._named[piece](self)

    def _unexpected(self, piece: str) -> FormatError:
        if piece in self.parts and piece not in _ADVICE:
            return FormatError(f"unexpected `{piece}`; write `${piece}`, or a keyword in backticks")
        close = None if piece in _ADVICE else nearest(piece, self._named)
        advice = _ADVICE.get(piece, "put words and punctuation in backticks, and `$` before names")
        found = "backtick" if piece == "`" else f"`{piece}`"
        return FormatError(f"unexpected {found}{did_you_mean(close) or f'; {advice}'}")

    def _is_flag(self, directive: Directive, keyword: Directive) -> bool:
        if not isinstance(directive, Variable):
            return False
        return self.parts[directive.name].kind == "flag" and keyword == Keyword(directive.name)

    def _variable(self, part: PartDefinition) -> Directive:
        if self.is_repeated and not part.is_variadic:
            raise FormatError(f"`${part.name}` is repeated, so give it `variadic = true`")
        variable = Variable(part.name, is_list=part.is_variadic and not self.is_repeated)
        may_lack = part.kind == "flag" if part.role == "attribute" else part.is_optional
        if may_lack and not self._in_choice:
            return Choice(((variable,),), is_optional=True)
        return variable

    def _all_of(self, role: Role) -> Format:
        """MLIR's `operands`, `successors` and `regions`: each of them, with commas between."""
        directives: list[Directive] = []
        for part in (part for part in self.parts.values() if part.role == role):
            item = (COMMA, Variable(part.name, is_list=False))
            if not directives:
                directives.append(self._variable(part))
            elif part.is_fixed:
                directives += item
            elif part.is_variadic:
                directives.append(Repeat(item, with_commas=False))
            else:
                directives.append(Choice((item,), is_optional=True))
        return tuple(directives)

    def _group(self) -> Format:
        repeats = self._suffix_of_group() == "*"
        if repeats and self.is_repeated:
            raise FormatError("a repetition cannot hold another; move one out of the other")
        was_in_choice, self._in_choice = self._in_choice, True
        options = [self.sequence(repeats)]
        while self.accept("|"):
            options.append(self.sequence(repeats))
        self.expect(")")
        # MLIR's `(a):(b)?` is one or the other.
        has_else = self._pieces[-2:] == ["(", ":"]
        if has_else:
            self.expect(":")
            with self.parentheses():
                options.append(self.sequence())
            self.expect("?")
        self._in_choice = was_in_choice
        is_optional = not has_else and self.accept("?")
        alone = len(options) == 1 and not is_optional
        body = options[0] if alone else (Choice(tuple(options), is_optional),)
        return (Repeat(body, with_commas=False),) if repeats and self.accept("*") else body

    def _suffix_of_group(self) -> str:
        depth = 1
        for index in range(len(self._pieces) - 1, 0, -1):
            depth += {"(": 1, ")": -1}.get(self._pieces[index], 0)
            if not depth:
                return self._pieces[index - 1]
        return ""


def _keyword(piece: str) -> Format:
    if piece in _BLANKS:
        return ()
    if piece in ("`{`", "`}`"):
        raise FormatError(f"drop {piece}: a region and `attr-dict` bring their own braces")
    if not _is_keyword(piece[1:-1]):
        raise FormatError(
            f"{piece} is not a keyword; write one word, or one of "
            "`: = , - * + ? ( ) [ ] < > ->`, in each pair of backticks"
        )
    return (Keyword(piece[1:-1]),)


def _mark_arrows(format_: Format, is_before_arrow: bool) -> Format:
    """Tell each directive whether a `->` of the format may follow, and so is not its own."""
    marked: list[Directive] = []
    for directive in reversed(format_):
        directive = directive.with_nested(partial(_mark_arrows, is_before_arrow=is_before_arrow))
        marked.append(directive.before_an_arrow() if is_before_arrow else directive)
        is_before_arrow = directive.may_start_with_arrow(is_before_arrow)
    return tuple(reversed(marked))
