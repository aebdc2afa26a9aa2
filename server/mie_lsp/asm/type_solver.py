"""Applies an op's type constraints: finds the first one that is broken, and infers the rest."""

from __future__ import annotations

from typing import Final

from mie_lsp.asm.part_items import PartItems, Tie, TypedItem, WrittenPart
from mie_lsp.base import limits
from mie_lsp.base.spelling import counted, one_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import Constraint
from mie_lsp.ir.template import StatementTemplate, TemplateTypes
from mie_lsp.ir.types import Type
from mie_lsp.ir.typing import Typing
from mie_lsp.syntax.errors import ParseError

_UNKNOWN: Final = types.UNKNOWN


def describe(constraint: Constraint) -> str:
    names = {"integer": "an integer", "float": "a float", types.MEMREF: "a memref"}
    return one_of(
        f"`{option}`" if isinstance(option, Type) else names.get(option, f"`!{option}<...>`")
        for option in constraint.options
    )


class TypeSolver:
    def __init__(
        self, template: StatementTemplate, filled: TemplateTypes, actual: tuple[Type, ...]
    ) -> None:
        """For a known op. `actual` holds the type of each register that it uses."""
        self.template, self.filled, self.op = template, filled, _items_of(template)
        self.given: list[Type | None] = []
        """For each item, the type that its text or its register has."""
        self.bound: list[Type] = []
        """For each item, the type that others are tied to. One that breaks a rule is unknown."""
        for item in self.op.items:
            if item.use >= 0:
                given: Type | None = filled.stated[item.use] or actual[item.use]
            elif item.stated is template.signature:
                given = filled.signature
            else:
                given = filled.actual(item.stated) if item.stated else None
            self.given.append(given)
            self.bound.append(_own_type(item.part, given))

    def solve(self, misstated: tuple[int, ...]) -> Typing:
        error, is_result_at_fault = self._first_error()
        if misstated:
            error, is_result_at_fault = None, False
        has_error = error is not None
        results = [
            _UNKNOWN if is_result_at_fault else self._final(item, has_error)
            for item in self.op.results
        ]
        parameters = [
            tuple([self._final(item, has_error) for item in items]) for items in self.op.parameters
        ]
        entries = [
            None if has_error or misstated or parts is None else self._entry(parts)
            for parts in self.op.entries
        ]
        return Typing(misstated, error, tuple(results), tuple(parameters), tuple(entries))

    def _first_error(self) -> tuple[ParseError | None, bool]:
        for part in self.op.judged:
            if error := self._miscount(part):
                return error, False
        for part in self.op.judged:
            if error := self._violation(part):
                return error, part.definition.role == "result"
        return None, False

    def _parameter(self, tie: Tie) -> object:
        """The parameter of its source's type that a tie names. None if it is not known."""
        items = tie.source.items
        if tie.parameter is None or not items:
            return None
        return self.bound[items[0].number].parameters.get(tie.parameter)

    def _expected(self, part: WrittenPart, index: int) -> Type:
        tie = part.type_from
        if tie is None:
            return _UNKNOWN
        if tie.parameter is None:
            source = tie.source
            place = index if source.is_variadic else 0
            is_known = place < len(source.items) and (source.is_told or not source.is_variadic)
            return self.bound[source.items[place].number] if is_known else _UNKNOWN
        value = self._parameter(tie)
        if isinstance(value, tuple):
            value = value[index] if index < len(value) else None
        return value if isinstance(value, Type) else _UNKNOWN

    def _wanted_count(self, part: WrittenPart) -> int | None:
        tie = part.count_from or (part.type_from if part.is_variadic else None)
        if tie is None:
            return None
        if tie.parameter is None:
            has_count = tie is part.count_from or tie.source.is_variadic
            return tie.source.length if has_count and tie.source.is_told else None
        value = self._parameter(tie)
        if isinstance(value, tuple):
            return len(value)
        return value if tie is part.count_from and isinstance(value, int) else None

    def _miscount(self, part: WrittenPart) -> ParseError | None:
        wanted, found = self._wanted_count(part) if part.is_told else None, len(part.items)
        if wanted is None or wanted == found:
            return None
        tie, name = part.count_from or part.type_from, self.op.name
        assert tie
        source = f"`{tie.source.definition.name}`"
        source = f"the {tie.parameter} of {source}" if tie.parameter else source
        message = (
            f"expected {counted(wanted, 'item')} in `{part.definition.name}` to match {source}"
        )
        return ParseError("arity", name, name, f"{message}, found {found}")

    def _violation(self, part: WrittenPart) -> ParseError | None:
        tie = part.type_from
        root = tie.source if tie and tie.parameter is None else part
        for item in part.items:
            type_ = self.given[item.number]
            if type_ is None or type_ is _UNKNOWN:
                continue
            expected = self._expected(part, item.index)
            if tie and expected is not type_ and not types.matches(expected, type_):
                source = f"the {tie.parameter or 'type'} of `{tie.source.definition.name}`"
                return self._error(item, f"`{expected}`, {source},", type_)
            is_admitted = root is part and self.bound[item.number] is type_
            if not (is_admitted or root.admits(type_)):
                return self._error(item, describe(root.definition.constraint), type_)
            place = item.index if root.is_variadic else 0
            if root is not part and expected is _UNKNOWN and place < len(root.items):
                self.bound[root.items[place].number] = type_
        return None

    def _error(self, item: TypedItem, expected: str, found: Type) -> ParseError:
        part = item.part.definition
        named = "" if part.name in (part.role, f"{part.role}s") else f" `{part.name}`"
        subject = f"the {part.role}{named} of `{self.op.name.text}`"
        message = f"expected {expected} for {subject}, found `{found}`"
        return ParseError("type-mismatch", item.token, item.token, message)

    def _final(self, item: TypedItem, has_error: bool) -> Type:
        part, stated = item.part, self.given[item.number]
        if stated is not None and stated is not _UNKNOWN:
            return stated
        if (tie := part.type_from) is None:
            return self.bound[item.number]
        # After an error there is no telling which of the tied types was meant.
        if has_error and (part.definition.role == "parameter" or self.template.infers):
            return _UNKNOWN
        expected = self._expected(part, item.index)
        if expected is _UNKNOWN and tie.parameter is None and part.definition.role == "result":
            # The type that is stated for the source is the result's, even if it breaks a rule.
            expected = self._stated_for(tie.source)
        return part.default or _UNKNOWN if expected is _UNKNOWN and stated is None else expected

    def _stated_for(self, part: WrittenPart) -> Type:
        use = part.items[0].use if part.items and part.definition.is_fixed else -1
        return (self.filled.stated[use] if use >= 0 else None) or _UNKNOWN

    def _entry(self, parts: list[WrittenPart]) -> tuple[Type, ...] | None:
        entry: list[Type] = []
        for part in parts:
            count = 1 if part.definition.is_fixed else self._wanted_count(part)
            # A type's parameter can ask for any number, but no label can list that many.
            if count is None or count > limits.LINE_CHARACTERS:
                return None
            for index in range(count):
                entry.append(part.exact or self._expected(part, index))
        return tuple(entry)


def _items_of(template: StatementTemplate) -> PartItems:
    items = template.part_items
    if not isinstance(items, PartItems):
        assert template.definition
        items = template.part_items = PartItems(template, template.definition)
    return items


def _own_type(part: WrittenPart, given: Type | None) -> Type:
    if given is None or given is _UNKNOWN:
        return (part.default if given is None else None) or part.exact or _UNKNOWN
    return given if part.admits(given) else _UNKNOWN
