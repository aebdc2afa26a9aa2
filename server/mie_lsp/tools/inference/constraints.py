"""Works out, for the draft of an op, whose types its text states and what they may be."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

from mie_lsp.dialects.parts import MOST_PARTS
from mie_lsp.ir import types
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.tools.inference.layout import Column
from mie_lsp.tools.inference.uses import Use

Entry: TypeAlias = dict[str, Any]
"""The table of one part."""
_Found: TypeAlias = Mapping[Use, list[Type]]
_Namer: TypeAlias = Callable[[str], str]


@dataclass(eq=False)
class _Typed:
    name: str
    role: str
    entry: Entry
    found: _Found
    option: int
    """Which option of the format it is in."""
    is_stated: bool = False


class ConstraintInference:
    def __init__(self, uses: list[Use], is_strict: bool, is_function: bool) -> None:
        self.uses, self.is_strict = uses, is_strict
        self.is_function = is_function and is_strict
        self.parts: dict[str, _Typed] = {}
        self.results = {use: list(use.results) for use in uses if use.results is not None}
        self.stating_results: set[Use] = {use for use in uses if use.is_generic}
        self.places: dict[Column, tuple[int, int]] = {}
        """For a column of types: its option, and how many parts stand before it."""
        self.option = 0

    @property
    def has_signature(self) -> bool:
        parameters = [part for part in self.parts.values() if part.role == "parameter"]
        return self.is_function and [p.entry.get("variadic") for p in parameters] in ([], [True])

    def start_option(self) -> None:
        self.option += 1

    def add(self, name: str, role: str, entry: Entry, found: _Found) -> None:
        self.parts[name] = _Typed(name, role, entry, found, self.option)

    def state(self, name: str) -> None:
        self.parts[name].is_stated = True

    def expect(self, column: Column) -> None:
        self.places[column] = self.option, len(self.parts)
        if column.kind == "results":
            self.stating_results.update(column.found)

    def directive(self, column: Column) -> str | None:
        """The directive for a column of types. None if they are those of no operand or result."""
        if column.kind == "results":
            return "returns($function_type)" if self.has_signature else "type(results)"
        listed = {use: list(pieces[0].types) for use, pieces in column.found.items()}
        option, before = self.places[column]
        operands = [
            part
            for part in list(self.parts.values())[:before]
            if part.role == "operand" and part.option == option and not part.is_stated
        ]
        # An operand whose type is not known fits anything, so it is the last to be tried alone.
        alone = sorted(
            operands, key=lambda part: all(UNKNOWN in each for each in part.found.values())
        )
        for group in [operands, *([part] for part in alone)] if self.is_strict else ():
            seen = {use: [t for part in group for t in part.found.get(use, ())] for use in listed}
            if group and all(types.matches(tuple(seen[u]), tuple(listed[u])) for u in listed):
                for part in group:
                    part.is_stated = True
                self._learn(group, listed)
                return self._listing(column, ", ".join(f"${part.name}" for part in group))
        is_open = self.is_strict and self.stating_results.isdisjoint(listed)
        named = {use: tuple(self.results[use]) for use in listed if use in self.results}
        if is_open and named and all(types.matches(named[u], tuple(listed[u])) for u in named):
            self.results |= listed
            self.stating_results.update(listed)
            return "type(results)"
        is_empty = not any(listed.values()) and not any(p.found for p in self.parts.values())
        return "type-list(operands)" if is_empty else None

    def _listing(self, column: Column, names: str) -> str:
        is_wrapped = all(pieces[0].text == "(" for pieces in column.found.values())
        return f"type-list({names})" if is_wrapped else f"type({names})"

    def _learn(self, group: list[_Typed], listed: _Found) -> None:
        """What is stated says more than the registers, whose types may not be known."""
        remaining = {use: iter(each) for use, each in listed.items()}
        for part in group:
            part.found = {
                use: [next(remaining[use]) for _ in own] if use in listed else own
                for use, own in part.found.items()
            }

    def finish(self, namer: _Namer) -> dict[str, Entry]:
        """Give each part its `type`. Returns the results."""
        for part in self.parts.values():
            if part.role == "operand":
                part.entry["type"] = self._constraint(part.found, part.is_stated, "any")
            else:
                part.entry["type"] = "type(function_type).inputs" if self.has_signature else "any"
        counts = {len(each) for each in self.results.values()}
        if self.has_signature or not any(counts):
            return {}
        is_stated = self.stating_results.issuperset(self.uses)
        if len(counts) > 1:
            return {namer("results"): {"type": "any" if is_stated else "?", "variadic": True}}
        founds = ({u: each[i : i + 1] for u, each in self.results.items()} for i in range(*counts))
        loosest = "any" if is_stated else "?"
        return {namer("result"): {"type": self._constraint(f, is_stated, loosest)} for f in founds}

    def _constraint(self, found: _Found, is_stated: bool, loosest: str) -> str:
        """A type that is stated may vary within its family. Any other is tied, or exact."""
        seen = {type_ for each in found.values() for type_ in each} - {UNKNOWN}
        if not self.is_strict or not seen:
            return loosest
        # A draft with more parts than that will not load, and is drafted again with fewer.
        for source in () if is_stated else islice(self.parts.values(), MOST_PARTS):
            is_fixed = not source.entry.keys() & {"optional", "variadic"}
            pairs = ((a, b) for u in found for a in found[u] for b in source.found.get(u, ()))
            is_operand = source.role == "operand"
            if (
                source.is_stated
                and is_fixed
                and is_operand
                and all(types.matches(*p) for p in pairs)
            ):
                return f"type({source.name})"
        texts = set(map(_family, seen) if is_stated else map(str, seen))
        return texts.pop() if len(texts) == 1 and "|" not in next(iter(texts)) else loosest


def _family(type_: Type) -> str:
    if type_.is_integer or type_.is_float:
        return "integer" if type_.is_integer else "float"
    if type_.name in (types.FUNCTION, types.STORAGE):
        return "any"
    short = types.SHORT_NAMES | {types.MEMREF: "memref"}
    return short.get(type_.name, f"!{type_.name}")
