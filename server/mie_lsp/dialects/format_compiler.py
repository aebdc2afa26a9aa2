"""Compiles a `format` string into the elements of `ir.formats`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from mie_lsp.base.spelling import did_you_mean, hint, nearest
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.ir.definitions import PartDefinition, Role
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
_MOST_PIECES = 400
_DIRECTIVES = ("type", "type-list", "functional-type", "returns", "message", "list", "qualified")
_GROUPS: dict[str, Role] = {"operands": "operand", "results": "result"}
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


def compile_format(
    text: str, parts: Mapping[str, PartDefinition], key: Key, owner: str = "the op"
) -> Format:
    compiler = _Compiler(text, parts, key, owner)
    if len(compiler.pieces) > _MOST_PIECES:
        raise compiler.error(f"a format has at most {_MOST_PIECES} pieces; split the op")
    format_ = compiler.sequence(is_repeated=False, depth=0)
    if compiler.pieces:
        raise compiler.unexpected(compiler.pieces[-1])
    return _mark_arrows(format_, is_before_arrow=False)


class _Compiler:
    def __init__(
        self, text: str, parts: Mapping[str, PartDefinition], key: Key, owner: str
    ) -> None:
        # `^` marks the anchor of an optional group in MLIR. Any variable in the group serves here.
        self.pieces: list[str] = [piece for piece in reversed(_pieces(text)) if piece != "^"]
        self.parts = parts
        self.key = key
        self.owner = owner
        self.in_choice = False

    def error(self, message: str) -> DefinitionError:
        return DefinitionError(self.key, message)

    def unexpected(self, piece: str) -> DefinitionError:
        if piece in self.parts and piece not in _ADVICE:
            return self.error(f"unexpected `{piece}`; write `${piece}`, or a keyword in backticks")
        close = None if piece in _ADVICE else nearest(piece, (*_DIRECTIVES, "attr-dict"))
        advice = _ADVICE.get(piece, "put words and punctuation in backticks, and `$` before names")
        found = "backtick" if piece == "`" else f"`{piece}`"
        return self.error(f"unexpected {found}{did_you_mean(close) or f'; {advice}'}")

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
            new = self.elements(self.pieces.pop(), is_repeated, depth)
            # MLIR spells a flag with a keyword before it. Here a flag is its own name.
            if elements and len(new) == 1 and self.is_flag(new[0], elements[-1]):
                elements.pop()
            elements += new
        return tuple(elements)

    def is_flag(self, element: Element, keyword: Element) -> bool:
        name = element.name if isinstance(element, Variable) else None
        return name is not None and self.parts[name].kind == "flag" and keyword == Keyword(name)

    def elements(self, piece: str, is_repeated: bool, depth: int) -> Format:
        if len(piece) > 1 and piece[0] == "`":
            return self.keyword(piece)
        if len(piece) > 1 and piece[0] == "$":
            part = self.part(piece, "operand", "attribute", "successor", "region", "parameter")
            return (self.variable(part, is_repeated),)
        if piece == "(":
            return self.group(is_repeated, depth + 1)
        if piece == "attr-dict":
            return (Dictionary(),)
        if piece == "attr-dict-with-keyword":
            return (Choice(((Keyword("attributes", is_telling=False),),), True), Dictionary())
        if piece in _LISTS and not is_repeated:
            return self.all_of(_LISTS[piece])
        if piece not in _DIRECTIVES:
            raise self.unexpected(piece)
        if is_repeated and piece in ("list", "message", "returns"):
            raise self.error(f"`{piece}(...)` cannot be repeated; move it out of the group")
        self.expect("(")
        elements = self.directive(piece, is_repeated, depth + 1)
        self.expect(")")
        return elements

    def keyword(self, piece: str) -> Format:
        if piece in _BLANKS:
            return ()
        if piece in ("`{`", "`}`"):
            raise self.error(f"drop {piece}: a region and `attr-dict` bring their own braces")
        if not _is_keyword(piece[1:-1]):
            raise self.error(
                f"{piece} is not a keyword; write one word, or one of "
                "`: = , - * + ? ( ) [ ] < > ->`, in each pair of backticks"
            )
        return (Keyword(piece[1:-1]),)

    def variable(self, part: PartDefinition, is_repeated: bool) -> Element:
        if is_repeated and not part.is_variadic:
            raise self.error(f"`${part.name}` is repeated, so give it `variadic = true`")
        variable = Variable(part.name, is_list=part.is_variadic and not is_repeated)
        may_lack = part.kind == "flag" if part.role == "attribute" else part.is_optional
        return Choice(((variable,),), True) if may_lack and not self.in_choice else variable

    def all_of(self, role: Role) -> Format:
        """MLIR's `operands`, `successors` and `regions`: each of them, with commas between."""
        elements: list[Element] = []
        for part in (part for part in self.parts.values() if part.role == role):
            item = Variable(part.name, is_list=False)
            if not elements:
                elements.append(self.variable(part, is_repeated=False))
            elif part.is_fixed:
                elements += [Keyword(","), item]
            elif part.is_variadic:
                elements.append(Repeat((Keyword(","), item), with_commas=False))
            else:
                elements.append(Choice(((Keyword(","), item),), is_optional=True))
        return tuple(elements)

    def group(self, is_repeated: bool, depth: int) -> Format:
        repeats = self.suffix_of_group() == "*"
        if repeats and is_repeated:
            raise self.error("a repetition cannot hold another; move one out of the other")
        was_in_choice, self.in_choice = self.in_choice, True
        options = [self.sequence(is_repeated or repeats, depth)]
        while self.accept("|"):
            options.append(self.sequence(is_repeated or repeats, depth))
        self.expect(")")
        # MLIR's `(a):(b)?` is one or the other.
        has_else = self.pieces[-2:] == ["(", ":"]
        if has_else:
            del self.pieces[-2:]
            options.append(self.sequence(is_repeated, depth))
            self.expect(")")
            self.expect("?")
        self.in_choice = was_in_choice
        is_optional = not has_else and self.accept("?")
        alone = len(options) == 1 and not is_optional
        body = options[0] if alone else (Choice(tuple(options), is_optional),)
        return (Repeat(body, with_commas=False),) if repeats and self.accept("*") else body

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
        if name == "qualified":
            return self.sequence(is_repeated, depth)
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
        parts: list[PartDefinition] = []
        for argument in arguments:
            if role := _GROUPS.get(argument):
                parts += [part for part in self.parts.values() if part.role == role]
            else:
                roles: tuple[Role, ...] = ("operand", "result", "parameter", "attribute")
                parts.append(self.part(argument.rstrip("?"), *roles))
        optional_names = tuple(each[1:-1] for each in arguments if each.endswith("?"))
        for part in parts:
            if part.role == "attribute" and (part.kind != "type" or part.is_variadic):
                raise self.error(
                    f'in `type(...)`, the attribute `${part.name}` must be one `kind = "type"`; '
                    f"for its value, write `${part.name}`"
                )
            if part.name in optional_names and not (part.role == "attribute" and part.is_optional):
                raise self.error(f"`${part.name}?` is for an optional attribute; drop the `?`")
        if len({part.role == "result" for part in parts}) > 1:
            raise self.error("give the results a `type(...)` of their own")
        is_item = len(parts) == 1 and parts[0].role in ("operand", "parameter")
        if is_repeated and not (is_item and parts[0].is_variadic and not parenthesized):
            raise self.error("a repeated `type(...)` takes one variadic operand or parameter")
        is_one = len(parts) == 1 and (is_repeated or not parts[0].is_variadic)
        return Types(
            tuple(part.name for part in parts),
            is_list=not is_one,
            is_item=is_one
            and (is_repeated or (parts[0].role == "parameter" and not parenthesized)),
            parenthesized=parenthesized,
            optional_names=optional_names,
        )

    def argument(self) -> str:
        if not self.pieces:
            raise self.error("expected a name such as `$input`, found the end of the format")
        piece = self.pieces.pop()
        return f"{piece}?" if self.accept("?") else piece

    def attribute(self, kind: str) -> str:
        part = self.part(self.argument(), "attribute")
        if part.kind != kind or part.is_variadic:
            raise self.error(f'`${part.name}` must be one attribute with `kind = "{kind}"`')
        return part.name

    def part(self, piece: str, *roles: Role) -> PartDefinition:
        names = [f"${part.name}" for part in self.parts.values() if part.role in roles]
        if piece in names:
            return self.parts[piece[1:]]
        if f"${piece}" in names:
            raise self.error(f"write `${piece}`, with a `$`")
        if piece[:1] == "$" and (other := self.parts.get(piece[1:])):
            advice = f"; write `type({piece})`" if other.role == "result" else ""
            raise self.error(f"the {other.role} `{piece}` cannot stand here{advice}")
        advice = hint(piece, names) or "; declare it in `operands`, `attributes` or another table"
        raise self.error(f"{self.owner} has no `{piece}`{advice}")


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
