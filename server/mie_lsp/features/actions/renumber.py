"""Renumbers the numeric registers of a function in the order of their definitions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from mie_lsp.analysis.surroundings import intended_traits
from mie_lsp.base.pausing import paced, paced_sorted
from mie_lsp.base.text import Edit
from mie_lsp.features.navigation.references import of_register
from mie_lsp.ir.definitions import FUNCTION
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.walk import ancestors, ops_in, regions_around
from mie_lsp.syntax.tokens import REGISTER


def function_around(op: Op) -> Op | None:
    """The op itself or the nearest around it that is meant as a function, be it broken."""
    return next((each for each in (op, *ancestors(op)) if FUNCTION in intended_traits(each)), None)


def renumber(function: Op) -> list[Edit]:
    """Every number is given once, nested regions included, so that no name hides another."""
    ops = [function, *ops_in(function.regions)]
    if any(op.syntax.fatal_error and op.syntax.fatal_error.code == "limit" for op in paced(ops)):
        return []
    groups = paced_sorted(list(_groups(ops)), lambda group: group[0].span)
    taken = _foreign_names(ops, {register for group in groups for register in group})
    names = (name for number in count() if (name := f"%{number}") not in taken)
    return sorted(
        Edit(occurrence.span, name)
        for group, name in zip(paced(groups), names, strict=False)
        for register in group
        if register.name != name
        for occurrence in of_register(register)
    )


def _groups(ops: list[Op]) -> Iterator[list[Register]]:
    """The definitions that get one name: duplicates stay so, for their uses are in doubt."""
    seen: set[Register] = set()
    for region in (region for op in paced(ops) for region in op.regions):
        by_name: dict[str, list[Register]] = {}
        for register in paced(_definitions(region)):
            if register.name[1:].isdigit() and register.name[0] == "%" and register not in seen:
                seen.add(register)
                by_name.setdefault(register.name, []).append(register)
        yield from by_name.values()


def _definitions(region: Region) -> Iterator[Register]:
    yield from region.header_parameters
    for block in region.blocks:
        yield from block.label_parameters
        for op in block.ops:
            yield from op.results


def _foreign_names(ops: list[Op], own: set[Register]) -> set[str]:
    """The names that the function uses and does not define: outer and undefined registers."""
    function, *inner = ops
    names = {
        op.syntax.text_of(operand.token)
        for op in paced(inner)
        for operand, register in zip(op.syntax.uses, op.uses, strict=True)
        if register not in own and operand.token.kind == REGISTER
    }
    # A parameter in an unknown op's header would turn into a use of an outer register of its name.
    if any(op.definition is None and op.regions and op.regions[0].header_parameters for op in ops):
        names.update(name for each in regions_around(function.region) for name in each.registers)
    return names
