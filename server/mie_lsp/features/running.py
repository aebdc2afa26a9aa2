"""For an editor with a debugger: the functions that can run, and the values to show in the text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mie_lsp.analysis.scopes import look_up
from mie_lsp.base.text import Span
from mie_lsp.ir.log import Log, is_long_log
from mie_lsp.ir.nodes import Module, Op, Region, Register
from mie_lsp.ir.walk import ancestors, locate, statements_between
from mie_lsp.semantics.names import function_name


class RunTarget(NamedTuple):
    symbol: str
    rows: range
    parameters: Sequence[str]
    """As `%a: i32`."""


def run_targets(module: Module) -> Iterator[RunTarget]:
    """In the order of the text. In a long log it loads no dump."""
    if isinstance(module, Log) and is_long_log(module):
        for chunk in module.log_chunks:
            for item in chunk.top.symbols():
                if item.parameters is not None:
                    yield RunTarget(item.name, chunk.rows_of(item), item.parameters)
        return
    for op in _functions(module.chunks):
        # A property has a getter and a setter, and each runs alone.
        starts = [op.row, *(each.row - 1 for each in op.regions[1:]), op.row + op.height]
        for body, (start, stop) in zip(op.regions, pairwise(starts), strict=False):
            if body.blocks:
                parameters = [f"{each.name}: {each.type}" for each in body.parameters]
                yield RunTarget(function_name(op), range(start, stop), parameters)


def _functions(regions: Iterable[Region]) -> Iterator[Op]:
    """It looks inside no function, so a long file costs little."""
    for op in (op for region in regions for block in region.blocks for op in block.ops):
        yield from [op] if op.is_function else _functions(op.regions)


def inline_values(module: Module, rows: range, stopped_row: int) -> list[tuple[Span, str]]:
    """The definitions of the registers that have values at the stopped op, and that op's uses."""
    _, _, stopped = locate(module, stopped_row)
    function = (
        next((each for each in ancestors(stopped) if each.is_function), None) if stopped else None
    )
    if stopped is None or function is None:
        return []

    def has_value(register: Register) -> bool:
        binding = look_up(stopped, register.name)
        return binding.register is register and binding.error is None

    first, last = max(rows.start, function.row), min(rows.stop, function.row + function.height) - 1
    found = [
        (register.span, register.name)
        for statement in statements_between(module, first, last)
        for register in (
            _defined_by(statement) if isinstance(statement, Op) else statement.label_parameters
        )
        if has_value(register)
    ]
    syntax = stopped.syntax
    uses = zip(syntax.uses, stopped.uses, strict=True)
    found += [(syntax.span_of(use.token), register.name) for use, register in uses if register]
    return [(span, name) for span, name in found if span.start.row in rows]


def _defined_by(op: Op) -> list[Register]:
    return [*op.results, *(each for region in op.regions for each in region.header_parameters)]
