"""Works out, for the draft of an op, whose types its text states and what they may be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from mie_lsp.dialect_gen.infer.layout import MOST_FIXED, Column
from mie_lsp.dialect_gen.infer.uses import Use
from mie_lsp.ir import types
from mie_lsp.ir.types import UNKNOWN, Type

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
        # An operand whose type is not known fits anything, so it is tried late.
        is_select = all(
            types.matches(type_, listed[use][0])
            for part in operands[1:]
            for use in listed
            for type_ in part.found.get(use, ())
            if listed[use]
        )
        alone = sorted(
            operands,
            key=lambda part: (
                is_select and self._may_be_condition(part),
                all(UNKNOWN in each for each in part.found.values()),
            ),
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

    def _may_be_condition(self, part: _Typed) -> bool:
        """As that of a `select` is, which has the type of the others only by chance."""
        operands = [each for each in self.parts.values() if each.role == "operand"]
        seen = {type_ for each in part.found.values() for type_ in each}
        return len(operands) > 2 and part is operands[0] and seen <= {UNKNOWN, types.BIT}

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
        has_signature = self.has_signature
        for part in self.parts.values():
            if part.role == "operand":
                part.entry["type"] = self._of_operand(part)
            else:
                part.entry["type"] = "type(function_type).inputs" if has_signature else "any"
        counts = {len(each) for each in self.results.values()}
        if has_signature or not any(counts):
            return {}
        is_stated = self.stating_results.issuperset(self.uses)
        if len(counts) > 1 or max(counts) > MOST_FIXED:
            return {namer("results"): {"type": "any" if is_stated else "?", "variadic": True}}
        founds = ({u: each[i : i + 1] for u, each in self.results.items()} for i in range(*counts))
        return {namer("result"): {"type": self._of_result(each, is_stated)} for each in founds}

    def _of_operand(self, part: _Typed) -> str:
        seen = self._seen(part.found)
        if part.is_stated:
            return _only(map(family_of, seen)) or "any"
        stated = (each for each in self.parts.values() if each.is_stated)
        tie = None if self._may_be_condition(part) else self._tie(part.found, stated)
        return tie or _only(map(unstated_family_of, seen)) or "any"

    def _of_result(self, found: _Found, is_stated: bool) -> str:
        """One that is not stated must follow from its constraint."""
        seen = self._seen(found)
        if is_stated:
            return _only(map(family_of, seen)) or "any"
        stated = [part for part in self.parts.values() if part.is_stated]
        # It takes two types to show that a result follows an operand that states none.
        if tie := self._tie(found, [*stated, *(self.parts.values() if len(seen) > 1 else ())]):
            return tie
        # The `f32` that is loaded from a `!a.ptr<f32>` is no constant of the op.
        written = {str(type_) for part in stated for type_ in self._seen(part.found)}
        exact = _only(map(str, seen))
        return exact if exact and not any(exact in each for each in written) else "?"

    def _seen(self, found: _Found) -> set[Type]:
        seen = {type_ for each in found.values() for type_ in each} - {UNKNOWN}
        return seen if self.is_strict else set()

    def _tie(self, found: _Found, sources: Iterable[_Typed]) -> str | None:
        for source in sources if self.is_strict else ():
            if source.role != "operand" or source.entry.keys() & {"optional", "variadic"}:
                continue
            pairs = {(a, b) for u in found for a in found[u] for b in source.found.get(u, ())}
            known = [pair for pair in pairs if UNKNOWN not in pair]
            if known and all(types.matches(*pair) for pair in known):
                return f"type({source.name})"
        return None


def _only(texts: Iterable[str]) -> str | None:
    distinct = set(texts)
    return distinct.pop() if len(distinct) == 1 and "|" not in next(iter(distinct)) else None


def unstated_family_of(type_: Type) -> str:
    """A condition or an index has its type for a reason, and any other number by chance."""
    return str(type_) if type_ in (types.BIT, types.INDEX) else family_of(type_)


def family_of(type_: Type) -> str:
    if type_.is_integer or type_.is_float:
        return "integer" if type_.is_integer else "float"
    if type_.name in (types.FUNCTION, types.STORAGE):
        return "any"
    short = types.SHORT_NAMES | {types.MEMREF: "memref"}
    return short.get(type_.name, f"!{type_.name}")
