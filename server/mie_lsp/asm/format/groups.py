"""The directives that hold others: a choice, and a repetition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from mie_lsp.asm.cursor import Mismatch
from mie_lsp.asm.format.directive import (
    Directive,
    Format,
    PrintedParameters,
    SnippetWriter,
    Spelling,
    describe_all,
    directives_in,
    print_all_parameters,
    snippet_of,
    written_names,
)
from mie_lsp.asm.format.graph import FormatGraph, GraphNode
from mie_lsp.asm.format.keyword import ARROW, COMMA, Keyword
from mie_lsp.asm.format.matched import given_in
from mie_lsp.asm.format.matcher import Matcher
from mie_lsp.asm.format.placeholders import Placeholders

if TYPE_CHECKING:
    from mie_lsp.asm.format.fitting import Way

_SEPARATORS = (":", ",", "->", "(", ")")


class Choice(Directive):
    """`(a | b)`, or with `?` after it, a part that may be left out. The first fit is taken."""

    options: tuple[Format, ...]
    is_optional: bool

    @property
    def nested(self) -> tuple[Format, ...]:
        return self.options

    def with_nested(self, change: Callable[[Format], Format]) -> Directive:
        return Choice(tuple(map(change, self.options)), self.is_optional)

    @cached_property
    def _with_rivals(self) -> list[_Option]:
        ways = (*self.options, ()) if self.is_optional else self.options
        return [
            _Option(option, rivals=ways[:index] + ways[index + 1 :])
            for index, option in enumerate(self.options)
        ]

    def may_start_with_arrow(self, is_before_arrow: bool) -> bool:
        if any(option[:1] == (ARROW,) for option in self.options):
            return True
        return is_before_arrow and self.is_optional

    def errors_in_parameters(self) -> Iterator[str]:
        for option in self._with_rivals:
            if option.words and option.needs_words(set(written_names(option.format))):
                yield (
                    f"no parameter tells whether `{option.words[0]}` was written; make it one, "
                    'with `kind = "flag"` or `values`'
                )

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        if len(self.options) > 1:
            advice = "put the longer option first, or start each with a keyword of its own"
        else:
            advice = "start the optional part with a keyword of its own"
        *earlier, last = (*self.options, ()) if self.is_optional else self.options
        start = graph.sequence(last, after)
        for option in reversed(earlier):
            start = graph.decide(option, after, start, advice)
        return start

    def parse(self, matcher: Matcher) -> None:
        start = len(matcher.cursor.notes)
        for option in self._with_rivals:
            if matcher.attempt(option.format):
                option.note_words(matcher, start)
                return
        if not self.is_optional:
            raise Mismatch

    def print(self, way: Way) -> list[Way]:
        telling = [way.then_telling(option) for option in self.options]
        silent = [way.then_silent(option) for option in self.options]
        return [*telling, way, *silent] if self.is_optional else [*telling, *silent]

    def print_parameters(
        self, items: Mapping[str, list[str]], needed: set[str]
    ) -> PrintedParameters | None:
        options = ((), *self.options) if self.is_optional else self.options
        ways = filter(None, (print_all_parameters(option, items, needed) for option in options))
        return max(ways, key=lambda way: (len(way.names & needed), -len(way.names)), default=None)

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        opener, closer = ("[", "]") if self.is_optional else ("( ", " )")
        return [_described(opener, self.options, closer, placeholders)]

    def snippet(self, writer: SnippetWriter) -> list[str]:
        first = self.options[0]
        if self.is_optional and not any(map(writer.is_called_for, directives_in(first))):
            return []
        return snippet_of(first, writer)


class Repeat(Directive):
    """`(a)*`, or `list(a)`: one or more with commas between them."""

    body: Format
    with_commas: bool

    @property
    def nested(self) -> tuple[Format, ...]:
        return (self.body,)

    def with_nested(self, change: Callable[[Format], Format]) -> Directive:
        return Repeat(change(self.body), self.with_commas)

    @cached_property
    def _again(self) -> _Option:
        """A round that may be left out."""
        return _Option((COMMA, *self.body) if self.with_commas else self.body, rivals=[()])

    def errors_in_parameters(self) -> Iterator[str]:
        if any(isinstance(each, Choice) for each in self.body) or not written_names(self.body):
            yield "a repetition holds parameters and keywords, and no group; move it out"

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        loop = GraphNode()
        loop.skips.append(graph.decide_round(self._again.format, loop, after))
        return graph.sequence(self.body, loop) if self.with_commas else loop

    def parse(self, matcher: Matcher) -> None:
        cursor, again = matcher.cursor, self._again
        if self.with_commas:
            matcher.match(self.body)
        first = None
        while cursor.token is not first:
            first, start = cursor.token, len(cursor.notes)
            if not matcher.attempt(again.format):
                return
            again.note_words(matcher, start)

    def print(self, way: Way) -> list[Way]:
        if self.with_commas:
            return [way.then(*self.body, Repeat((COMMA, *self.body), with_commas=False))]
        return [way.then(self).then_telling(self.body), way]

    def print_parameters(
        self, items: Mapping[str, list[str]], needed: set[str]
    ) -> PrintedParameters | None:
        names = written_names(self.body)
        counts = {len(items[name]) for name in names}
        if len(counts) != 1 or (self.with_commas and counts == {0}):
            return None
        pieces: list[str] = []
        for index in range(counts.pop()):
            own = {name: [items[name][index]] for name in names}
            printed = print_all_parameters(self._again.format if index else self.body, own, needed)
            assert printed
            pieces += printed.pieces
        return PrintedParameters(pieces, set(names))

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        opener, closer = ("", ", ...") if self.with_commas else ("[", "] ...")
        return [_described(opener, [self.body], closer, placeholders)]

    def snippet(self, writer: SnippetWriter) -> list[str]:
        pieces: list[str] = []
        if self.with_commas:
            for _ in range(writer.usual_count(written_names(self.body))):
                pieces += [",", *snippet_of(self.body, writer)]
        return pieces[1:]


def lone_choice(directives: Sequence[Directive]) -> Choice | None:
    """The group of options, if they are only that."""
    match directives:
        case [Choice() as choice]:
            return choice
    return None


def repeated_together(format_: Format) -> list[list[str]]:
    """For each repetition, the parts that have one item in every round."""
    bodies = (each.body for each in directives_in(format_) if isinstance(each, Repeat))
    return [[name for directive in body for name in directive.required] for body in bodies]


class _Option:
    """A way through a group. Its keywords count if nothing else shows that it was the one taken."""

    def __init__(self, format_: Format, rivals: Sequence[Format]) -> None:
        """A group that may be left out has the rival `()`."""
        self.format = format_
        self.words = _telling_words(format_) or _telling_words(directives_in(format_))
        if _may_give(format_):
            # Punctuation that only sets parts apart tells nothing.
            self.words = tuple(word for word in self.words if word not in _SEPARATORS)
        self._rivals = [(_must_give(rival), _may_give(rival)) for rival in rivals if self.words]

    def needs_words(self, given: set[str]) -> bool:
        """Whether a rival could have given the same parts and types."""
        return any(least <= given <= most for least, most in self._rivals)

    def note_words(self, matcher: Matcher, first_note: int) -> None:
        if self.words and self.needs_words(given_in(matcher.cursor.notes[first_note:])):
            matcher.note_words(self.words)


def _telling_words(directives: Iterable[Directive]) -> tuple[str, ...]:
    keywords = (each for each in directives if isinstance(each, Keyword))
    return tuple(each.text for each in keywords if each.text and each.is_telling)


def _may_give(format_: Format) -> set[str]:
    """In the terms of `given_in`."""
    given: set[str] = set()
    for directive in directives_in(format_):
        given.update(directive.written)
        given.update(f"type({name})" for name in (*directive.typed, *directive.partly_written))
    return given


def _must_give(format_: Format) -> set[str]:
    return {name for directive in format_ for name in directive.required}


def _described(
    opener: str, options: Sequence[Format], closer: str, placeholders: Placeholders
) -> Spelling:
    pieces = []
    for option in options:
        pieces += [Spelling(" | "), Spelling.spaced(describe_all(option, placeholders))]
    return Spelling.joined([Spelling(opener), *pieces[1:], Spelling(closer)])
