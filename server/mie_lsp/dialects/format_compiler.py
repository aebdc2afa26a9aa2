"""Compiles an op's `format` string into the elements of `ir.formats`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.dialects.table import hint
from mie_lsp.ir.definitions import Part, Role
from mie_lsp.ir.formats import (
    Choice,
    Dictionary,
    Element,
    Format,
    Keyword,
    Message,
    Repeat,
    Returns,
    Types,
    Variable,
)

_DEEPEST_GROUP = 20
_DIRECTIVES = ("type", "type-list", "functional-type", "returns", "message", "list", "attr-dict")
_GROUPS: dict[str, Role] = {"operands": "operand", "results": "result"}

_pieces = re.compile(r"`[^`]*`|\$?[\w-]+|\S").findall
_is_keyword = re.compile(r"(?:[A-Za-z_][A-Za-z0-9_-]*|->|<<|[-:=,*+?()\[\]<>])?").fullmatch


def compile_format(text: str, parts: Mapping[str, Part], key: Key) -> Format:
    compiler = _Compiler(text, parts, key)
    format_ = compiler.sequence(is_repeated=False, depth=0)
    if compiler.pieces:
        raise compiler.error(f"unexpected `{compiler.pieces[-1]}`; put punctuation in backticks")
    return _mark_arrows(format_, is_before_arrow=False)


class _Compiler:
    def __init__(self, text: str, parts: Mapping[str, Part], key: Key) -> None:
        # `^` marks the anchor of an optional group in MLIR. Any variable in the group serves here.
        self.pieces: list[str] = [piece for piece in reversed(_pieces(text)) if piece != "^"]
        self.parts = parts
        self.key = key

    def error(self, message: str) -> DefinitionError:
        return DefinitionError(self.key, message)

    def accept(self, piece: str) -> bool:
        return bool(self.pieces and self.pieces[-1] == piece and self.pieces.pop())

    def expect(self, piece: str) -> None:
        if not self.accept(piece):
            found = f"`{self.pieces[-1]}`" if self.pieces else "the end of the format"
            raise self.error(f"expected `{piece}`, found {found}")

    def sequence(self, is_repeated: bool, depth: int) -> Format:
        if depth > _DEEPEST_GROUP:
            raise self.error(f"groups nest more than {_DEEPEST_GROUP} deep")
        elements: list[Element] = []
        while self.pieces and self.pieces[-1] not in (")", "|"):
            elements += self.elements(self.pieces.pop(), is_repeated, depth)
        return tuple(elements)

    def elements(self, piece: str, is_repeated: bool, depth: int) -> Format:
        if len(piece) > 1 and piece[0] == "`":
            if not _is_keyword(piece[1:-1]):
                raise self.error(f"{piece} must be one word or one piece of punctuation")
            return (Keyword(piece[1:-1]),)
        if len(piece) > 1 and piece[0] == "$":
            part = self.part(piece, "operand", "attribute", "successor", "region", "parameter")
            if is_repeated and not part.is_variadic:
                raise self.error(f"`{piece}` is repeated, so give it `variadic = true`")
            return (Variable(part.name, is_list=part.is_variadic and not is_repeated),)
        if piece == "(":
            return self.group(is_repeated, depth + 1)
        if piece == "attr-dict":
            return (Dictionary(),)
        if piece not in _DIRECTIVES:
            raise self.error(
                f"unexpected `{piece}`; put words and punctuation in backticks, `$` before names"
            )
        self.expect("(")
        elements = self.directive(piece, is_repeated, depth + 1)
        self.expect(")")
        return elements

    def group(self, is_repeated: bool, depth: int) -> Format:
        repeats = self.suffix_of_group() == "*"
        options = [self.sequence(is_repeated or repeats, depth)]
        while self.accept("|"):
            options.append(self.sequence(is_repeated or repeats, depth))
        self.expect(")")
        is_optional = self.accept("?")
        alone = len(options) == 1 and not is_optional
        body = options[0] if alone else (Choice(tuple(options), is_optional),)
        return (Repeat(body, with_commas=False),) if self.accept("*") else body

    def suffix_of_group(self) -> str:
        depth = 1
        for index in range(len(self.pieces) - 1, 0, -1):
            depth += (self.pieces[index] == "(") - (self.pieces[index] == ")")
            if not depth:
                return self.pieces[index - 1]
        return ""

    def directive(self, name: str, is_repeated: bool, depth: int) -> Format:
        if name == "list":
            return (Repeat(self.sequence(is_repeated=True, depth=depth), with_commas=True),)
        if name == "returns":
            return (Returns(self.attribute("function-type")),)
        if name == "message":
            values = self.part(self.argument(), "operand", "parameter")
            if not values.is_variadic:
                raise self.error(f"`${values.name}` holds a message's values: make it variadic")
            self.expect(",")
            return (Message(values.name, self.attribute("message")),)
        if name == "functional-type":
            inputs = self.types([self.argument()], parenthesized=True, is_repeated=is_repeated)
            self.expect(",")
            return (inputs, Keyword("->"), self.types([self.argument()], False, is_repeated))
        arguments = [self.argument()]
        while self.accept(","):
            arguments.append(self.argument())
        return (self.types(arguments, name == "type-list", is_repeated),)

    def types(self, arguments: list[str], parenthesized: bool, is_repeated: bool) -> Types:
        parts: list[Part] = []
        for argument in arguments:
            if role := _GROUPS.get(argument):
                parts += [part for part in self.parts.values() if part.role == role]
            else:
                roles: tuple[Role, ...] = ("operand", "result", "parameter", "attribute")
                parts.append(self.part(argument.rstrip("?"), *roles))
        if any(part.role == "attribute" and part.kind != "type" for part in parts):
            raise self.error('an attribute in `type(...)` must have `kind = "type"`')
        if is_repeated and (len(parts) != 1 or not parts[0].is_variadic or parenthesized):
            raise self.error("a repeated `type(...)` takes one variadic operand or parameter")
        is_one = len(parts) == 1 and (is_repeated or not parts[0].is_variadic)
        return Types(
            tuple(part.name for part in parts),
            is_list=not is_one,
            is_item=is_one and (is_repeated or parts[0].role == "parameter"),
            parenthesized=parenthesized,
            optional_names=tuple(a[1:-1] for a in arguments if a.endswith("?")),
        )

    def argument(self) -> str:
        if not self.pieces:
            raise self.error("expected a name such as `$input`, found the end of the format")
        piece = self.pieces.pop()
        return f"{piece}?" if self.accept("?") else piece

    def attribute(self, kind: str) -> str:
        part = self.part(self.argument(), "attribute")
        if part.kind != kind:
            raise self.error(f'`${part.name}` must have `kind = "{kind}"`')
        return part.name

    def part(self, piece: str, *roles: Role) -> Part:
        names = [f"${part.name}" for part in self.parts.values() if part.role in roles]
        if piece in names:
            return self.parts[piece[1:]]
        if other := self.parts.get(piece[1:]):
            advice = f"; write `type({piece})`" if other.role == "result" else ""
            raise self.error(f"the {other.role} `{piece}` cannot stand here{advice}")
        raise self.error(f"the op has no `{piece}`{hint(piece, names)}")


def _mark_arrows(format_: Format, is_before_arrow: bool) -> Format:
    """Tell each type directive whether a `->` of the format may follow, and so is not its own."""
    marked: list[Element] = []
    for element in reversed(format_):
        if isinstance(element, Types):
            element = replace(element, before_arrow=is_before_arrow)
        elif isinstance(element, Choice):
            options = tuple(_mark_arrows(option, is_before_arrow) for option in element.options)
            element = replace(element, options=options)
        elif isinstance(element, Repeat):
            element = replace(element, body=_mark_arrows(element.body, is_before_arrow))
        marked.append(element)
        if isinstance(element, Choice):
            starts = any(option[:1] == (Keyword("->"),) for option in element.options)
            is_before_arrow = starts or (is_before_arrow and element.is_optional)
        elif element not in (Dictionary(), Keyword("")):
            is_before_arrow = element == Keyword("->")
    return tuple(reversed(marked))
