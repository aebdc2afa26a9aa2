"""Finds the habit that lies behind an error."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.checks.habits import forms, names, values
from mie_lsp.checks.habits.line import Habit, Line, TokenChange
from mie_lsp.ir.nodes import Statement
from mie_lsp.syntax.as_meant import is_wrap
from mie_lsp.syntax.errors import ParseError, syntax_error

HABIT_CODES = (
    *("syntax", "bad-form", "unknown-op", "arity"),
    *("unknown-type", "bad-attribute", "unknown-dialect"),
)
"""Of the errors that a habit may cause."""

_Finder = Callable[[Line], Iterator[Habit]]

# A finder may also match valid Mie, so what it finds counts only where an error lies.
# Of two that cover the error, the earlier wins.
_FINDERS: tuple[_Finder, ...] = (
    names.other_names,
    names.quoted_names,
    names.bare_names,
    names.result_groups,
    names.symbols,
    forms.locations,
    forms.visibilities,
    forms.unnamed_parameters,
    forms.declarations,
    forms.attribute_keywords,
    forms.properties,
    forms.branch_arguments,
    forms.generic_branch_arguments,
    forms.predicate_commas,
    forms.surplus,
    values.shapes,
    values.flags,
    values.other_attributes,
    values.other_types,
    values.dictionaries,
    values.aliases,
)
_UNAMBIGUOUS = (forms.locations, values.shapes, forms.attribute_keywords)
"""In a statement that has one habit, these are habits wherever they stand."""
_MOST_TOKENS = 5000
"""Habits nest, so finding them in a longer statement could take quadratic time."""


class Habits:
    """Those of one statement."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._found: dict[_Finder, list[Habit]] = {}

    @cached_property
    def line(self) -> Line:
        return Line(self._statement)

    @property
    def _is_short(self) -> bool:
        return len(self._statement.syntax.tokens) <= _MOST_TOKENS

    def explain(self, error: ParseError) -> ParseError:
        """The error in terms of its habit, if it has one. It keeps its code and its place."""
        if error.code not in HABIT_CODES or not self._is_short or is_wrap(error):
            return error
        index = self.line.index_of(error.first)
        if index == self.line.end or self.line.tokens[index].order != error.first.order:
            return error  # A `//` is not among the tokens.
        habit = next(self._behind(index), None)
        return error._replace(message=habit.message, replacement=None) if habit else error

    def taken_for_clauses(self, error: ParseError) -> list[ParseError]:
        """Of ops like `module {` that the broken op above them has swallowed, past its error."""
        if not (self._is_short and self._statement.syntax.regions):
            return []
        line = self.line
        return [
            syntax_error(line.tokens[habit.start], habit.message)
            for habit in self._all(names.bare_names)
            if habit.is_certain and line.tokens[habit.start].order > error.last.order
            if line.starts_clause(habit.start)
        ]

    def reported_as(self, diagnostic: Diagnostic) -> Habit | None:
        if diagnostic.code not in HABIT_CODES or not self._is_short:
            return None
        spans = enumerate(map(self.line.syntax.span_of, self.line.tokens))
        index = next((i for i, span in spans if span.start == diagnostic.span.start), None)
        habit = None if index is None else next(self._behind(index), None)
        return habit if habit and habit.message == diagnostic.message else None

    def changes_like(self, habit: Habit) -> list[TokenChange]:
        """For this habit, and for the others of its kind in the statement."""
        kind = next(found for found in self._found.values() if habit in found)
        alike = [habit, *(each for each in kind if each.is_certain and each is not habit)]
        return [change for each in alike for change in each.changes]

    def changes_elsewhere(self) -> list[TokenChange]:
        """For what lies behind a habit that stays, and so never gets an error of its own."""
        habits = (habit for finder in _UNAMBIGUOUS for habit in self._all(finder))
        return [change for habit in habits for change in habit.changes]

    def _behind(self, index: int) -> Iterator[Habit]:
        """Those that may cause an error at the token, the likeliest first."""
        yield from (each for each in self._every() if each.start <= index < each.end)
        # A custom form blames the brace of a dictionary for whatever is wrong inside it.
        if self.line.text(index) == "{":
            inside = (each for each in self._every() if index < each.start < self.line.after(index))
            yield from sorted(inside, key=lambda habit: habit.start)

    def _every(self) -> Iterator[Habit]:
        return (habit for finder in _FINDERS for habit in self._all(finder))

    def _all(self, finder: _Finder) -> list[Habit]:
        if finder not in self._found:
            self._found[finder] = list(finder(self.line))
        return self._found[finder]
