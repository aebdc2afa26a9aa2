"""What every directive of a format does. All that differs between them is behind these methods."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from mie_lsp.asm.format.graph import FormatGraph, GraphNode, Sequel
from mie_lsp.asm.format.matcher import Matcher
from mie_lsp.asm.format.placeholders import Placeholders
from mie_lsp.asm.format.spacing import GLUE, blank_between
from mie_lsp.base.record import Record
from mie_lsp.ir.definitions import OpDefinition, PartDefinition

if TYPE_CHECKING:  # Checking a file prints no op, and need not import that.
    from mie_lsp.asm.format.fitting import Way

Format: TypeAlias = "tuple[Directive, ...]"


class Directive(Record):
    """A piece of a format. `str` gives its spelling there, for messages."""

    # What it stands for

    @property
    def written(self) -> tuple[str, ...]:
        """The parts whose own text it stands for."""
        return ()

    @property
    def required(self) -> tuple[str, ...]:
        """Those of `written` that it has exactly one item of."""
        return ()

    @property
    def typed(self) -> tuple[str, ...]:
        """The parts whose types it stands for."""
        return ()

    @property
    def partly_written(self) -> tuple[str, ...]:
        """The attributes that it spells a piece of, and that the rest of the op completes."""
        return ()

    @property
    def follows(self) -> str | None:
        """The part whose latest item it tells about, and which must therefore come first."""
        return None

    @property
    def keywords(self) -> tuple[str, ...]:
        """Its own words and punctuation. The parser's cache takes any other word for any word."""
        return ()

    @property
    def nested(self) -> tuple[Format, ...]:
        """The formats inside a group."""
        return ()

    def with_nested(self, change: Callable[[Format], Format]) -> Directive:
        return self

    # Loading

    def before_an_arrow(self) -> Directive:
        """The same, where the format may go on with a `->` that is not its own."""
        return self

    def may_start_with_arrow(self, is_before_arrow: bool) -> bool:
        """Whether a `->` of the format may be the first token from here on."""
        return False

    def errors(self, format_: Format, op: OpDefinition) -> Iterator[str]:
        """What is wrong with it in an op's format. Each message says what to write."""
        yield from ()

    def errors_in_parameters(self) -> Iterator[str]:
        """What would keep the parameters of a type from being printed as they were read."""
        yield "the format of a type or an attribute has only keywords, parameters and groups"

    def add_paths(self, graph: FormatGraph, after: GraphNode) -> GraphNode:
        """Add the texts that it accepts, for the check for ambiguity. Gives where they start."""
        raise NotImplementedError

    def sequel(self, parts: Mapping[str, PartDefinition]) -> Sequel | None:
        """What its text may go on with, beyond its paths."""
        return None

    # Parsing and printing

    def parse(self, matcher: Matcher) -> None:
        """Take its tokens and note what they are, or raise `Mismatch`.

        Completion predicts what may come next from what this asks of the cursor.
        """
        raise NotImplementedError

    def print(self, way: Way) -> list[Way]:
        """The ways to go on printing an op past it, the likeliest first."""
        raise NotImplementedError

    def print_parameters(
        self, items: Mapping[str, list[str]], needed: set[str]
    ) -> PrintedParameters | None:
        """Its shortest text that holds the needed parameters. None if it cannot hold the items."""
        raise NotImplementedError

    # Describing

    def describe(self, placeholders: Placeholders) -> list[Spelling]:
        """Its pieces of the form that hover and the reference show."""
        raise NotImplementedError

    def slot(self, text: str) -> list[Spelling]:
        """The description of a directive that the user fills in."""
        return [Spelling(text, (Slot(self, 0, len(text)),))]

    @property
    def summary(self) -> str:
        """For signature help, unless the summary of the part that it writes will do."""
        return ""

    def snippet(self, writer: SnippetWriter) -> list[str]:
        """Its pieces of the text that completion inserts."""
        raise NotImplementedError

    @property
    def states_types(self) -> bool:
        """Whether its text is the types of `typed`, even if those are none."""
        return False

    @property
    def takes_void(self) -> bool:
        return False


class PrintedParameters(NamedTuple):
    pieces: list[str]
    names: set[str]
    """The parameters that the pieces hold."""


class Slot(NamedTuple):
    """Where a directive that the user fills in stands in the spelling of a form."""

    directive: Directive
    start: int
    end: int


class Spelling(NamedTuple):
    text: str
    slots: tuple[Slot, ...] = ()

    @staticmethod
    def joined(pieces: Iterable[Spelling]) -> Spelling:
        text, slots = "", []
        for piece in pieces:
            offset = len(text)
            slots += [Slot(each, offset + start, offset + end) for each, start, end in piece.slots]
            text += piece.text
        return Spelling(text, tuple(slots))

    @staticmethod
    def spaced(pieces: Iterable[Spelling]) -> Spelling:
        with_blanks, previous = [], GLUE
        for piece in pieces:
            with_blanks += [Spelling(blank_between(previous, piece.text)), piece]
            previous = piece.text
        return Spelling.joined(with_blanks)


class SnippetWriter:
    """Spells what is known at the cursor, and makes blanks of the rest."""

    def blank(self, text: str) -> str:
        raise NotImplementedError

    def items(self, name: str, is_list: bool) -> list[str]:
        """The pieces for one item of a part, or for a list of them."""
        raise NotImplementedError

    def types(self, names: Sequence[str], is_item: bool, parenthesized: bool) -> str:
        raise NotImplementedError

    def usual_count(self, names: Sequence[str]) -> int:
        """For a list of those parts, whose items are not known."""
        return 1

    def is_called_for(self, directive: Directive) -> bool:
        """Whether an optional group is worth its place because it holds that directive."""
        return False


def directives_in(format_: Format) -> Iterator[Directive]:
    """Every directive, at any depth, in the order of the text."""
    for directive in format_:
        yield directive
        for nested in directive.nested:
            yield from directives_in(nested)


def written_names(format_: Format) -> list[str]:
    """The parts that a format writes, in the order of its text."""
    return list(dict.fromkeys(name for each in directives_in(format_) for name in each.written))


def keywords_in(format_: Format) -> set[str]:
    return {word for each in directives_in(format_) for word in each.keywords}


def print_all_parameters(
    format_: Format, items: Mapping[str, list[str]], needed: set[str]
) -> PrintedParameters | None:
    whole = PrintedParameters([], set())
    for directive in format_:
        printed = directive.print_parameters(items, needed)
        if printed is None:
            return None
        whole.pieces.extend(printed.pieces)
        whole.names.update(printed.names)
    return whole


def describe_all(format_: Format, placeholders: Placeholders) -> list[Spelling]:
    return [piece for directive in format_ for piece in directive.describe(placeholders)]


def snippet_of(format_: Format, writer: SnippetWriter) -> list[str]:
    return [piece for directive in format_ for piece in directive.snippet(writer)]
