"""Finds the ways through an op's format that use up all that the op holds.

The generic form lists operands, successors and regions in the order of the custom form, but does
not say which part each belongs to. A way through the format does.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from mie_lsp.asm.printer.attribute_text import in_format
from mie_lsp.ir.attributes import MessageAttribute, TypeAttribute
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.formats import (
    Choice,
    Element,
    Format,
    Keyword,
    Message,
    Repeat,
    Returns,
    Types,
    Variable,
)
from mie_lsp.ir.meaning import Meaning, PartItem
from mie_lsp.ir.types import UNKNOWN

_STEPS_FOR_EACH_ITEM = 200
"""A user's format may have exponentially many ways, so the search gives up."""


class Step(NamedTuple):
    """An element that is printed, with the items that it took."""

    element: Element
    items: tuple[PartItem, ...] = ()


class Fit(NamedTuple):
    steps: list[Step]
    counts: Mapping[str, int]
    """How many items each part took."""


class _GroupEnd(NamedTuple):
    """Lets a way pass only if its group said something, or only if it did not."""

    said_before: int
    is_telling: bool = True


_Rest: TypeAlias = "tuple[Element | _GroupEnd, _Rest] | None"
_Trail: TypeAlias = "tuple[Step, _Trail] | None"


@dataclass(slots=True)
class _Way:
    rest: _Rest
    trail: _Trail = None
    counts: dict[str, int] = field(default_factory=dict)
    taken: dict[str, int] = field(default_factory=dict)
    """By role. Parameters are counted anew for each region."""
    said: int = 0

    def then(self, *elements: Element | _GroupEnd) -> _Way:
        rest = self.rest
        for element in reversed(elements):
            rest = (element, rest)
        return _Way(rest, self.trail, self.counts, self.taken, self.said)

    def after(self, step: Step, says: bool = True) -> _Way:
        return _Way(self.rest, (step, self.trail), self.counts, self.taken, self.said + says)

    def taking(self, part: PartDefinition, count: int = 1) -> _Way:
        counts = {**self.counts, part.name: self.counts.get(part.name, 0) + count}
        taken = {**self.taken, part.role: self.taken.get(part.role, 0) + count}
        if part.role == "region":
            taken["parameter"] = 0
        return replace(self, counts=counts, taken=taken)


def fits(meaning: Meaning, format_: Format, quotas: Mapping[str, int]) -> Iterator[Fit]:
    """Earlier parts take the most first. `quotas` fixes the counts of some parts."""
    search = _Search(meaning, quotas)
    size = 10 + len(meaning.operands) + len(meaning.successors)
    size += sum(1 + len(body.parameters) for body in meaning.regions)
    size += sum(map(len, search.texts.values()))
    ways = [_Way(None).then(*format_)]
    for _ in range(size * _STEPS_FOR_EACH_ITEM):
        if not ways:
            return
        way = ways.pop()
        if way.rest:
            element, way.rest = way.rest
            ways += reversed(search.ways_past(element, way))
        elif search.is_complete(way):
            steps, trail = [], way.trail
            while trail:
                step, trail = trail
                steps.append(step)
            yield Fit(steps[::-1], way.counts)


class _Search:
    def __init__(self, meaning: Meaning, quotas: Mapping[str, int]) -> None:
        self.meaning, self.quotas = meaning, quotas
        self.parts = meaning.parts
        self.texts = {
            name: in_format(value, self.parts.get(name))
            for name, value in meaning.attributes.items()
        }
        self.lists = {
            "operand": meaning.operands,
            "successor": meaning.successors,
            "region": [PartItem("", part=body.part) for body in meaning.regions],
        }

    def is_complete(self, way: _Way) -> bool:
        return (
            all(way.taken.get(role, 0) == len(items) for role, items in self.lists.items())
            and all(way.counts.get(name, 0) == count for name, count in self.quotas.items())
            and all(
                way.counts.get(name, 0) in (0, len(texts) or 1)
                for name, texts in self.texts.items()
            )
        )

    def ways_past(self, element: Element | _GroupEnd, way: _Way) -> list[_Way]:
        """The likeliest comes first."""
        match element:
            case _GroupEnd(said_before, is_telling):
                return [way] if (way.said > said_before) == is_telling else []
            case Choice(options, is_optional):
                telling = [way.then(*option, _GroupEnd(way.said)) for option in options]
                silent = [way.then(*option, _GroupEnd(way.said, False)) for option in options]
                return [*telling, *[way] * is_optional, *silent]
            case Repeat(body, with_commas=True):
                return [way.then(*body, Repeat((Keyword(","), *body), with_commas=False))]
            case Repeat(body):
                return [way.then(*body, _GroupEnd(way.said), element), way]
            case Variable(name, is_list=True):
                return [way.then(Repeat((Variable(name, False),), with_commas=True)), way]
            case Variable(name):
                return self._take(element, self.parts[name], 1, way)
            case Message(values, attribute):
                value = self.meaning.attributes.get(attribute)
                if not isinstance(value, MessageAttribute):
                    return []
                way = way.taking(self.parts[attribute])
                return self._take(element, self.parts[values], value.value.register_count, way)
            case Returns(name):
                value = self.meaning.attributes.get(name)
                if not isinstance(value, TypeAttribute):
                    return []
                return [way.after(Step(element), says=bool(value.value.part("results")))]
            case Types():
                return self._types(element, way)
        return [way.after(Step(element), says=False)]

    def _take(self, element: Element, part: PartDefinition, count: int, way: _Way) -> list[_Way]:
        done, start = way.counts.get(part.name, 0), way.taken.get(part.role, 0)
        if part.role == "attribute":
            items = [PartItem(text) for text in self.texts.get(part.name, ())[done : done + 1]]
        elif part.role == "parameter":
            items = [*self._parameters(way)[start : start + count]]
        else:
            items = [*self.lists[part.role][start : start + count]]
        if (
            len(items) < count
            or done + count > self.quotas.get(part.name, done + count)
            or any(item.part and item.part.name != part.name for item in items)
            or (
                part.role == "region" and way.taken.get("parameter", 0) < len(self._parameters(way))
            )
        ):
            return []
        taken = tuple(item._replace(part=part) for item in items)
        return [way.taking(part, count).after(Step(element, taken))]

    def _parameters(self, way: _Way) -> tuple[PartItem, ...]:
        """Those of the region that comes next."""
        bodies, index = self.meaning.regions, way.taken.get("region", 0)
        return bodies[index].parameters if index < len(bodies) else ()

    def _types(self, element: Types, way: _Way) -> list[_Way]:
        says = False
        for part in map(self.parts.__getitem__, element.names):
            if part.role == "attribute":
                if part.name in self.meaning.attributes:
                    way, says = way.taking(part), True
                elif part.name not in element.optional_names:
                    return []
            elif part.role == "result":
                says |= any(item.part is part for item in self.meaning.results)
            elif part.role == "parameter":
                says |= part.name in way.counts
            elif not element.is_item and part.name in way.counts:
                says |= any(item.type is not UNKNOWN for item in self.meaning.operands)
        return [way.after(Step(element), says)]
