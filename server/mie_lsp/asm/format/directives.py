"""The directives that a format calls by name, as in `type($input)`.

To add one, write its class here, and list its name in `NAMED` at the end.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from mie_lsp.asm.format.compiler import CompileDirective, FormatCompiler, FormatError
from mie_lsp.asm.format.directive import (
    Directive,
    Format,
    SnippetWriter,
    Spelling,
    directives_in,
)
from mie_lsp.asm.format.graph import (
    ANY_WORD,
    TYPE_SEQUEL,
    TYPE_TOKENS,
    Decision,
    FormatGraph,
    GraphNode,
    Sequel,
    bracketed_path,
    token_path,
    type_path,
)
from mie_lsp.asm.format.groups import Choice, Repeat
from mie_lsp.asm.format.keyword import ARROW, Keyword
from mie_lsp.asm.format.matched import MatchedAttribute, MatchedReturns, MatchedTypes
from mie_lsp.asm.format.matcher import Matcher
from mie_lsp.asm.format.placeholders import Placeholders
from mie_lsp.asm.format.spacing import GLUE
from mie_lsp.asm.type_parser import (
    read_parenthesized,
    read_type,
    read_type_before_arrow,
    read_type_list,
)
from mie_lsp.base.record import replace
from mie_lsp.ir import types
from mie_lsp.ir.attributes import MessageAttribute, TypeAttribute
from mie_lsp.ir.definitions import OpDefinition, PartDefinition, Role
from mie_lsp.ir.syntax_nodes import AttributeSyntax
from mie_lsp.ir.types import Type
from mie_lsp.syntax import tokens as kinds

if TYPE_CHECKING:
    from mie_lsp.asm.format.fitting import Page, Way

_ALL_OF_ROLE: dict[str, Role] = {"operands": "operand", "results": "result"}


class Types(Directive):
    """`type(...)` or `type-list(...)`: the types of some operands, results or parameters."""

    names: tuple[str, ...]
    is_list: bool
    """Whether it may stand for another number of types than one."""
    is_item: bool = False
    """Whether it is the type of the parameter, or the item of a repetition, just before it."""
    parenthesized: bool = False
    before_arrow: bool = False
    optional_names: tuple[str, ...] = ()

    @staticmethod
    def compile(compiler: FormatCompiler, parenthesized: bool = False) -> Format:
        with compiler.parentheses():
            arguments = [compiler.argument()]
            while compiler.accept(","):
                arguments.append(compiler.argument())
            return (Types._of(compiler, arguments, parenthesized),)

    @staticmethod
    def compile_functional(compiler: FormatCompiler) -> Format:
        with compiler.parentheses():
            inputs = Types._of(compiler, [compiler.argument()], parenthesized=True)
            compiler.expect(",")
            return inputs, ARROW, Types._of(compiler, [compiler.argument()], parenthesized=False)

    @staticmethod
    def _of(compiler: FormatCompiler, arguments: list[str], parenthesized: bool) -> Types:
        parts: list[PartDefinition] = []
        for argument in arguments:
            if role := _ALL_OF_ROLE.get(argument):
                parts += [part for part in compiler.parts.values() if part.role == role]
            else:
                roles: tuple[Role, ...] = ("operand", "result", "parameter", "attribute")
                parts.append(compiler.part(argument.rstrip("?"), *roles))
        optional_names = tuple(each[1:-1] for each in arguments if each.endswith("?"))
        for part in parts:
            if part.role == "attribute" and (part.kind != "type" or part.is_variadic):
                raise FormatError(
                    f'in `type(...)`, the attribute `${part.name}` must be one `kind = "type"`; '
                    f"for its value, write `${part.name}`"
                )
            if part.name in optional_names and not (part.role == "attribute" and part.is_optional):
                raise FormatError(f"`${part.name}?` is for an optional attribute; drop the `?`")
        if len({part.role == "result" for part in parts}) > 1:
            raise FormatError("give the results a `type(...)` of their own")
        only = parts[0] if len(parts) == 1 else None
        if compiler.is_repeated:
            has_items = only and only.is_variadic and only.role in ("operand", "parameter")
            if parenthesized or not has_items:
                raise FormatError("a repeated `type(...)` takes one variadic operand or parameter")
            return Types((parts[0].name,), is_list=False, is_item=True)
        is_one = only is not None and not only.is_variadic
        return Types(
            tuple(part.name for part in parts),
            is_list=not is_one,
            is_item=is_one and parts[0].role == "parameter" and not parenthesized,
            parenthesized=parenthesized,
            optional_names=optional_names,
        )

    def __str__(self) -> str:
        return f"`type({', '.join(f'${name}' for name in self.names)})`"

    @property
    def typed(self) -> tuple[str, ...]:
        return self.names

    @property
    def follows(self) -> str | None:
        return self.names[0] if self.is_item else None

    def before_an_arrow(self) -> Directive:
        return replace(self, before_arrow=True)

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        if self.parenthesized:
            return bracketed_path(self, "(", TYPE_TOKENS, ")", after)
        if not self.is_list:
            return type_path(self, after)
        loop = GraphNode()
        end = GraphNode(skips=[loop])
        more = token_path(self, [","], type_path(self, end))
        loop.skips = [more, after]
        advice = "write `type-list(...)`, which is in parentheses"
        graph.decisions.append(Decision(more, end, after, advice))
        return type_path(self, loop)

    def sequel(self, parts: Mapping[str, PartDefinition]) -> Sequel:
        return TYPE_SEQUEL

    def parse(self, matcher: Matcher) -> None:
        cursor = matcher.cursor
        if self.is_item:
            mentions = [read_type_before_arrow(cursor) if self.before_arrow else read_type(cursor)]
        elif self.parenthesized and not cursor.sees("void"):
            mentions = read_parenthesized(cursor).mentions
        elif self.is_list and cursor.previous.text + cursor.token.text in ("()", "[]", "<>"):
            mentions = []
        else:
            mentions = read_type_list(cursor, self.is_list, self.before_arrow).mentions
        cursor.notes.append(MatchedTypes(self.names, mentions, self.is_item, self.optional_names))

    def print(self, way: Way) -> list[Way]:
        meaning, is_telling = way.meaning, False
        for name in self.names:
            part = meaning.parts[name]
            if part.role == "result":
                is_telling |= any(item.part is part for item in meaning.results)
            elif part.role == "parameter":
                is_telling |= name in way.counts
            elif part.role == "operand":
                if name in way.counts and not self.is_item:
                    is_telling |= any(item.type is not types.UNKNOWN for item in meaning.operands)
            elif name in meaning.attributes:
                way, is_telling = way.having_printed(name), True
            elif name not in self.optional_names:
                return []
        return [way.with_text(self._text, is_telling)]

    def _text(self, page: Page) -> str:
        if self.is_item:
            return str(page.latest_types[self.names[0]])
        listed = [type_ for name in self.names for type_ in page.types[name]]
        previous = page.pieces[-1]
        if self.parenthesized:
            return types.type_list(listed)
        if previous == "->" or (self.before_arrow and len(listed) > 1):
            return _results(listed)
        if previous in ("(", "[", "<") and not listed:
            return GLUE
        if listed and all(each.name not in (types.FUNCTION, types.STORAGE) for each in listed):
            return ", ".join(map(str, listed))
        return types.type_list(listed)

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        if self.is_item:
            return self.slot("T")
        parts = [placeholders.parts[name] for name in self.names]
        listed = ", ".join("T, ..." if part.is_variadic else "T" for part in parts)
        is_wrapped = self.parenthesized or (len(parts) > 1 and parts[0].role == "result")
        return self.slot(f"({listed})" if is_wrapped or not parts else listed)

    @property
    def summary(self) -> str:
        listed = ", ".join(f"`{name}`" for name in self.names)
        return f"The {'types' if self.is_list else 'type'} of {listed}" if listed else ""

    def snippet(self, writer: SnippetWriter) -> list[str]:
        names = [name for name in self.names if name not in self.optional_names]
        return [writer.types(names, self.is_item, self.parenthesized)]

    @property
    def states_types(self) -> bool:
        return True

    @property
    def takes_void(self) -> bool:
        return self.is_list


class Returns(Directive):
    """`returns($name)`: the results of the function type in an attribute."""

    name: str

    @staticmethod
    def compile(compiler: FormatCompiler) -> Format:
        compiler.refuse_repetition("returns")
        with compiler.parentheses():
            return (Returns(compiler.attribute("function-type")),)

    def __str__(self) -> str:
        return f"`returns(${self.name})`"

    @property
    def partly_written(self) -> tuple[str, ...]:
        return (self.name,)

    def errors(self, format_: Format, op: OpDefinition) -> Iterator[str]:
        if self.name != op.signature:
            yield f'{self} is part of a function\'s type; add `signature = "{self.name}"`'
        elif any(self.name in each.written for each in directives_in(format_)):
            yield f"`${self.name}` already holds its results; drop {self}"

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        return type_path(self, after)

    def sequel(self, parts: Mapping[str, PartDefinition]) -> Sequel:
        return TYPE_SEQUEL

    def parse(self, matcher: Matcher) -> None:
        cursor = matcher.cursor
        cursor.notes.append(MatchedReturns(self.name, read_type_list(cursor).mentions))

    def print(self, way: Way) -> list[Way]:
        signature = way.meaning.attributes.get(self.name)
        if not isinstance(signature, TypeAttribute):
            return []
        results = signature.value.part("results")
        return [way.with_text(_results(results), is_telling=bool(results))]

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        return self.slot("T")

    @property
    def summary(self) -> str:
        return "The types that the function returns"

    def snippet(self, writer: SnippetWriter) -> list[str]:
        return [writer.blank("T")]

    @property
    def takes_void(self) -> bool:
        return True


def _results(listed: Sequence[Type]) -> str:
    return types.result_list(listed) if listed else "void"


class Message(Directive):
    """`message($values, $attribute)`: `word`, `key:%a key:%b` or `word(key:%a, _:%b)`."""

    values: str
    attribute: str

    @staticmethod
    def compile(compiler: FormatCompiler) -> Format:
        compiler.refuse_repetition("message")
        with compiler.parentheses():
            values = compiler.part(compiler.argument(), "operand", "parameter")
            if not values.is_variadic:
                raise FormatError(f"`${values.name}` holds a message's values: make it variadic")
            compiler.expect(",")
            return (Message(values.name, compiler.attribute("message")),)

    def __str__(self) -> str:
        return "`message(...)`"

    @property
    def written(self) -> tuple[str, ...]:
        return self.values, self.attribute

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        return token_path(self, [ANY_WORD], after)

    def sequel(self, parts: Mapping[str, PartDefinition]) -> Sequel:
        return Sequel({"(", ":", ANY_WORD}, "put `,` or `->` after a message")

    def parse(self, matcher: Matcher) -> None:
        cursor = matcher.cursor
        first = cursor.take([kinds.WORD], "a message")
        if cursor.accept("("):
            while not cursor.accept(")"):
                if cursor.previous.text != "(":
                    cursor.expect(",")
                cursor.take([kinds.WORD], "a key")
                cursor.expect(":")
                matcher.item(self.values)
        elif cursor.accept(":"):
            matcher.item(self.values)
            while cursor.token.kind == kinds.WORD:
                cursor.advance()
                cursor.expect(":")
                matcher.item(self.values)
        message = AttributeSyntax("message", first, first, cursor.previous)
        cursor.notes.append(MatchedAttribute(matcher.parts[self.attribute], message))

    def print(self, way: Way) -> list[Way]:
        message = way.meaning.attributes.get(self.attribute)
        if not isinstance(message, MessageAttribute):
            return []
        way = way.having_printed(self.attribute)
        return way.with_items(self.values, message.value.register_count, message.value.spelled)

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        return self.slot("MESSAGE")

    def snippet(self, writer: SnippetWriter) -> list[str]:
        return [writer.blank("message")]


class Dictionary(Directive):
    """`attr-dict`: where attributes that the format does not name are printed."""

    @staticmethod
    def compile(compiler: FormatCompiler) -> Format:
        return (Dictionary(),)

    @staticmethod
    def compile_with_keyword(compiler: FormatCompiler) -> Format:
        keyword = Keyword("attributes", is_telling=False)
        return Choice(((keyword,),), is_optional=True), Dictionary()

    def may_start_with_arrow(self, is_before_arrow: bool) -> bool:
        return is_before_arrow

    def errors(self, format_: Format, op: OpDefinition) -> Iterator[str]:
        if self not in format_ or list(directives_in(format_)).count(self) > 1:
            yield "write `attr-dict` once, outside any group"

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        return after

    def parse(self, matcher: Matcher) -> None:
        """Any op may have a dictionary anywhere, so it is taken out before the match."""

    def print(self, way: Way) -> list[Way]:
        return [way.with_text(lambda page: page.take_dictionary(), is_telling=False)]

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        return []

    def snippet(self, writer: SnippetWriter) -> list[str]:
        return []


def _compile_list(compiler: FormatCompiler) -> Format:
    compiler.refuse_repetition("list")
    with compiler.parentheses():
        return (Repeat(compiler.sequence(is_repeated=True), with_commas=True),)


def _compile_qualified(compiler: FormatCompiler) -> Format:
    """MLIR's way to ask for a type's dialect, which Mie always prints."""
    with compiler.parentheses():
        return compiler.sequence()


NAMED: dict[str, CompileDirective] = {
    "type": Types.compile,
    "type-list": lambda compiler: Types.compile(compiler, parenthesized=True),
    "functional-type": Types.compile_functional,
    "returns": Returns.compile,
    "message": Message.compile,
    "attr-dict": Dictionary.compile,
    "attr-dict-with-keyword": Dictionary.compile_with_keyword,
    "list": _compile_list,
    "qualified": _compile_qualified,
}


def compile_format(text: str, parts: Mapping[str, PartDefinition], owner: str = "the op") -> Format:
    """Raises `FormatError`."""
    return FormatCompiler(text, parts, NAMED, owner).compile()
