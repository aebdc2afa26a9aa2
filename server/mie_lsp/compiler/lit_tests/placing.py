"""Chooses a prefix and a place in the test for each group of patterns.

A group stands above its function, so that it parts no lines of an output that keeps comments.
FileCheck reads in the order of the output, so a group never stands above one that is printed first.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from mie_lsp.compiler.lit_tests.patterns import Pattern, checked_ops
from mie_lsp.compiler.running import CompilerFailure
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.ir.walk import ancestors

_ADVICE = "give each its own `--check-prefix`"
_UNUSED = (Pattern("-NOT", "{{^}}this prefix has no lines of its own"),)
"""LLVM's FileCheck fails on a prefix that nothing uses."""


class RunPatterns(NamedTuple):
    line: int
    prefixes: Sequence[str]
    groups: Sequence[tuple[Op, list[Pattern]]]


class PlacedGroup(NamedTuple):
    row: int
    prefix: str
    patterns: Sequence[Pattern]


class _Key(NamedTuple):
    """The same for one function in the outputs of all runs."""

    row: int | None
    """Of the function in the test, unless the compiler has made it."""
    name: Hashable


_Groups = Mapping[_Key, list[Pattern]]


def place_groups(test: Module, runs: Sequence[RunPatterns], first_row: int) -> list[PlacedGroup]:
    """In order. `first_row` is for a test that has no op. Raises `CompilerFailure`."""
    outputs = [_by_key(test, run) for run in runs]
    users: dict[str, list[int]] = defaultdict(list)
    for index, run in enumerate(runs):
        for prefix in run.prefixes:
            users[prefix].append(index)
    first_row = next((op.row for chunk in test.chunks for op in checked_ops(chunk)), first_row)
    most_shared = sorted(users, key=lambda prefix: -len(users[prefix]))
    # Runs that print their functions in different orders may not be able to share any.
    for preferred in (most_shared, most_shared[::-1]):
        chosen = _choose_prefixes(runs, outputs, {prefix: users[prefix] for prefix in preferred})
        try:
            placed = _in_order(outputs, chosen, first_row)
        except CycleError:
            continue
        used = {group.prefix for group in placed}
        return placed + [PlacedGroup(placed[-1].row, x, _UNUSED) for x in users if x not in used]
    raise CompilerFailure("the `RUN:` lines print functions in different orders; " + _ADVICE)


def _by_key(test: Module, run: RunPatterns) -> _Groups:
    printed = [op for op, _ in run.groups]
    # A compiler may leave out the `; -----` lines.
    has_parts = len(printed[0].region.module.chunks) == len(test.chunks)
    written = [op for chunk in test.chunks for op in checked_ops(chunk)]
    rows = {name: op.row for name, op in zip(_names(written, has_parts), written, strict=True)}
    keys = [
        _Key(rows[name], None) if name in rows else _Key(None, name)
        for name in _names(printed, has_parts)
    ]
    return {key: patterns for key, (_, patterns) in zip(keys, run.groups, strict=True)}


def _names(ops: Sequence[Op], has_parts: bool) -> Iterator[Hashable]:
    seen: Counter[Hashable] = Counter()
    for op in ops:
        part = op.region.module.chunk_index(op.row) if has_parts else 0
        references = (op.syntax.symbol_name(token) for token in op.syntax.references)
        name = part, op.symbol or next(references, op.name), *(x.symbol for x in ancestors(op))
        # A compiler may put a module around everything.
        name = tuple(each for each in name if each is not None)
        seen[name] += 1
        yield name, seen[name]


def _choose_prefixes(
    runs: Sequence[RunPatterns], outputs: Sequence[_Groups], users: Mapping[str, list[int]]
) -> list[dict[_Key, str]]:
    """For each run and function, the first prefix whose runs all print it alike."""
    chosen: list[dict[_Key, str]] = [{} for _ in runs]
    for prefix, indices in users.items():
        for key, patterns in outputs[indices[0]].items():
            if all(outputs[i].get(key) == patterns and key not in chosen[i] for i in indices):
                for index in indices:
                    chosen[index][key] = prefix
    for run, output, prefixes in zip(runs, outputs, chosen, strict=True):
        for key, (op, _) in zip(output, run.groups, strict=True):
            if key not in prefixes:
                what = f"prints `{op.symbol or op.name}` unlike another with the same prefix"
                raise CompilerFailure(f"line {run.line}: this `RUN:` line {what}; {_ADVICE}")
    return chosen


def _in_order(
    outputs: Sequence[_Groups], chosen: Sequence[Mapping[_Key, str]], first_row: int
) -> list[PlacedGroup]:
    """Raises `CycleError`."""
    patterns: dict[tuple[_Key, str], list[Pattern]] = {}
    earlier: dict[tuple[_Key, str], list[tuple[_Key, str]]] = {}
    for output, prefixes in zip(outputs, chosen, strict=True):
        groups = {(key, prefixes[key]): each for key, each in output.items()}
        patterns |= groups
        earlier |= {group: [] for group in groups if group not in earlier}
        for before, after in pairwise(groups):
            earlier[after].append(before)
    placed: dict[tuple[_Key, str], PlacedGroup] = {}
    for group in TopologicalSorter(earlier).static_order():
        key, prefix = group
        row = max([key.row or first_row, *(placed[each].row for each in earlier[group])])
        placed[group] = PlacedGroup(row, prefix, patterns[group])
    return sorted(placed.values(), key=lambda group: group.row)
