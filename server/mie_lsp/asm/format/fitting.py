"""Prints an op by its format, by finding the ways through it that use up all that the op holds.

The generic form lists operands, successors and regions in the order of the custom form, but does
not say which part each belongs to. A way through the format does. Each directive tells how a way
may go on past it, and the search tries those in turn.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeAlias

from mie_lsp.asm.format.spacing import GLUE, spaced
from mie_lsp.asm.printer.attribute_text import dictionary, in_format
from mie_lsp.asm.printer.op_text import REGION, spelled_item
from mie_lsp.ir.attributes import Attribute, TypeAttribute
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.meaning import Meaning, PartItem
from mie_lsp.ir.types import UNKNOWN, Type

_STEPS_FOR_EACH_ITEM = 200
"""A user's format may have exponentially many ways, so the search gives up."""

_Text: TypeAlias = "str | Callable[[Page], str | None]"
"""A function is called once the way is complete, and may give no text."""
_Rest: TypeAlias = "tuple[Printable, _Rest] | None"
_Trail: TypeAlias = "tuple[_Step, _Trail] | None"


class Printable(Protocol):
    def print(self, way: Way) -> list[Way]: ...


class _Step(NamedTuple):
    text: _Text
    items: tuple[PartItem, ...] = ()
    is_keyword: bool = False


class FormatFit(NamedTuple):
    """A way to the end of a format."""

    steps: list[_Step]
    counts: Mapping[str, int]
    """How many items each part took."""


def fits(
    meaning: Meaning, format_: Sequence[Printable], quotas: Mapping[str, int]
) -> Iterator[FormatFit]:
    """Earlier parts take the most first. `quotas` fixes the counts of some parts."""
    goal = _Goal(meaning, quotas)
    ways = [Way(goal, rest=None, trail=None, counts={}, taken={}, told=0).then(*format_)]
    for _ in range(goal.size * _STEPS_FOR_EACH_ITEM):
        if not ways:
            return
        way = ways.pop()
        if way.rest:
            directive, way.rest = way.rest
            ways += reversed(directive.print(way))
        elif goal.is_reached_by(way):
            steps, trail = [], way.trail
            while trail:
                step, trail = trail
                steps.append(step)
            yield FormatFit(steps[::-1], way.counts)


def leftovers(meaning: Meaning, fit: FormatFit) -> dict[str, Attribute]:
    """The attributes that need a dictionary. A format may spread a function's type over itself."""
    assert meaning.definition
    spelled = {*fit.counts, meaning.definition.signature}
    return {name: value for name, value in meaning.attributes.items() if name not in spelled}


def custom_text(name: str, meaning: Meaning, fit: FormatFit) -> str:
    """From the op's name on."""
    page = Page(name, meaning, fit)
    for step in fit.steps:
        page.add(step)
    pieces = page.pieces
    while pieces[-1] == GLUE:
        pieces.pop()
    if _starts_with_clause(fit, pieces):
        clause = pieces.index(REGION) - 1
        pieces[clause:clause] = [GLUE, "\n", GLUE]
    if unnamed := page.take_dictionary():
        pieces.append(unnamed)
    return spaced(pieces)


class _Goal:
    """All that has to be printed."""

    def __init__(self, meaning: Meaning, quotas: Mapping[str, int]) -> None:
        self.meaning, self.quotas = meaning, quotas
        self.by_attribute = {
            name: [PartItem(text) for text in in_format(value, meaning.parts.get(name))]
            for name, value in meaning.attributes.items()
        }
        self.by_role = {
            "operand": meaning.operands,
            "successor": meaning.successors,
            "region": [
                PartItem("{}" if region.is_inline else REGION, part=region.part)
                for region in meaning.regions
            ],
        }
        self.size = 10 + sum(map(len, [*self.by_role.values(), *self.by_attribute.values()]))
        self.size += sum(len(region.parameters) for region in meaning.regions)

    def is_reached_by(self, way: Way) -> bool:
        return (
            all(way.taken.get(role, 0) == len(items) for role, items in self.by_role.items())
            and all(way.counts.get(name, 0) == count for name, count in self.quotas.items())
            and all(
                way.counts.get(name, 0) in (0, len(items) or 1)
                for name, items in self.by_attribute.items()
            )
        )


@dataclass(slots=True)
class Way:
    """A start of a way through a format. Each method leaves it as it is, and gives a new one."""

    goal: _Goal
    rest: _Rest
    trail: _Trail
    counts: dict[str, int]
    """By part, how many items are printed."""
    taken: dict[str, int]
    """The same by role. Parameters are counted anew for each region."""
    told: int
    """How many steps told something about the op. A group is printed only for those."""

    @property
    def meaning(self) -> Meaning:
        return self.goal.meaning

    def then(self, *directives: Printable) -> Way:
        """With those to print first."""
        rest = self.rest
        for directive in reversed(directives):
            rest = (directive, rest)
        return Way(self.goal, rest, self.trail, self.counts, self.taken, self.told)

    def then_telling(self, directives: Sequence[Printable]) -> Way:
        """Ends there unless they tell something."""
        return self.then(*directives, _GroupEnd(self.told, must_tell=True))

    def then_silent(self, directives: Sequence[Printable]) -> Way:
        return self.then(*directives, _GroupEnd(self.told, must_tell=False))

    def with_keyword(self, text: str) -> Way:
        return self._after(_Step(text, is_keyword=True), is_telling=False)

    def with_text(self, text: _Text, is_telling: bool) -> Way:
        return self._after(_Step(text), is_telling)

    def with_items(self, name: str, count: int, join: Callable[[list[str]], str]) -> list[Way]:
        """With the text of the next items as those of that part. Empty if they cannot be."""
        part = self.meaning.parts[name]
        items, total = self._next_items(part, count), self.counts.get(name, 0) + count
        if len(items) < count or total > self.goal.quotas.get(name, total):
            return []
        if any(item.part and item.part.name != name for item in items):
            return []
        if part.role == "region" and self.taken.get("parameter", 0) < len(self._parameters()):
            return []
        text = join([spelled_item(item) for item in items])
        step = _Step(text, tuple(item._replace(part=part) for item in items))
        return [self.having_printed(name, count)._after(step, is_telling=True)]

    def having_printed(self, name: str, count: int = 1) -> Way:
        """With items of that part counted, whose text the caller adds."""
        role = self.meaning.parts[name].role
        counts = {**self.counts, name: self.counts.get(name, 0) + count}
        taken = {**self.taken, role: self.taken.get(role, 0) + count}
        if role == "region":
            taken["parameter"] = 0
        return replace(self, counts=counts, taken=taken)

    def _after(self, step: _Step, is_telling: bool) -> Way:
        told = self.told + 1 if is_telling else self.told
        return Way(self.goal, self.rest, (step, self.trail), self.counts, self.taken, told)

    def _next_items(self, part: PartDefinition, count: int) -> Sequence[PartItem]:
        if part.role == "attribute":
            start = self.counts.get(part.name, 0)
            return self.goal.by_attribute.get(part.name, [])[start : start + count]
        items = self._parameters() if part.role == "parameter" else self.goal.by_role[part.role]
        start = self.taken.get(part.role, 0)
        return items[start : start + count]

    def _parameters(self) -> Sequence[PartItem]:
        """Those of the region that comes next."""
        regions, index = self.meaning.regions, self.taken.get("region", 0)
        return regions[index].parameters if index < len(regions) else ()


class _GroupEnd(NamedTuple):
    told_before: int
    must_tell: bool

    def print(self, way: Way) -> list[Way]:
        has_told = way.told > self.told_before
        return [way] if has_told == self.must_tell else []


class Page:
    """An op's text as it is written out, when each item is known to belong to a part."""

    def __init__(self, name: str, meaning: Meaning, fit: FormatFit) -> None:
        self.pieces = [name]
        self.types: dict[str, list[Type]] = defaultdict(list)
        """By part, for all of the op."""
        self.latest_types: dict[str, Type] = defaultdict(lambda: UNKNOWN)
        """By part, that of the last item so far."""
        for item in (*meaning.results, *(item for step in fit.steps for item in step.items)):
            if item.part and item.part.role != "attribute":
                self.types[item.part.name].append(item.type)
        for key, value in meaning.attributes.items():
            if isinstance(value, TypeAttribute):
                self.types[key] = [value.value]
        self._leftovers = leftovers(meaning, fit)

    def add(self, step: _Step) -> None:
        self.latest_types.update({item.part.name: item.type for item in step.items if item.part})
        text = step.text if isinstance(step.text, str) else step.text(self)
        if text is not None:
            self.pieces.append(text)

    def take_dictionary(self) -> str | None:
        """The attributes that the format does not name, unless they have been printed."""
        unnamed, self._leftovers = self._leftovers, {}
        return dictionary(unnamed) if unnamed else None


def _starts_with_clause(fit: FormatFit, pieces: list[str]) -> bool:
    """Whether the first region is one of many like `case {`, which people put on a new line."""
    for before, step in pairwise(fit.steps):
        if step.items and (part := step.items[0].part) and part.role == "region":
            follows_word = before.is_keyword and str(before.text)[:1].isalpha()
            has_body = REGION in pieces and "{}" not in pieces[: pieces.index(REGION)]
            return part.is_variadic and follows_word and has_body
    return False
