"""Analyses a few replaced ops on their own, where the rest of their part cannot tell.

That is so for most keystrokes: the ops define the same names as before, and do not bear on control
flow. It is what keeps typing quick in one huge function, or in a class of thousands of methods.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence

from mie_lsp.analysis.placement import is_graph, misplacement
from mie_lsp.analysis.resolver import Scope, resolve_uses
from mie_lsp.checks import dialects
from mie_lsp.checks.finding import Problem
from mie_lsp.checks.run import check_scope
from mie_lsp.incremental.bodies import (
    FileAnalysis,
    Part,
    contexts_of,
    forget_uses,
    is_unit,
    may_look_outside,
    symbol_ops_in,
)
from mie_lsp.incremental.reparse import Change
from mie_lsp.ir.definitions import TERMINATOR
from mie_lsp.ir.nodes import Block, Op, Register
from mie_lsp.ir.walk import regions_around

_ABOUT_THE_REGION = ("missing-terminator", "duplicate-register")
"""They point at an op, but checking that op alone does not find them."""


def patch(file: FileAnalysis, unit: Op | None, change: Change) -> bool:
    """Bring a unit, or else the outline, up to date. If that is not safe, do nothing."""
    removed = [each for each in change.removed if isinstance(each, Op)]
    added = [each for each in change.added if isinstance(each, Op)]
    if file.is_outline_stale or unit in file.stale_units:
        return False
    if len(removed) < len(change.removed) or len(added) < len(change.added):
        return False
    part, block = file.units[unit] if unit else file.outline, (added or removed)[0].block
    if not _keeps_flow(part, block, removed, added, change.end):
        return False
    if unit is None:
        is_safe = all(op in file.units for op in removed if op.regions) and not any(
            op.form.results or (op.regions and not is_unit(op)) for op in removed + added
        )
    else:
        is_safe = not any(op.regions for op in removed + added)
    if not is_safe or any(each.statement in removed for each in part.unknown_dialects.values()):
        return False
    users = _users_to_recheck(part, removed, added)
    if users is None or not all(map(_stands_alone, added + users)):
        return False

    _hand_over(block, removed, added)
    gone = {*removed, *users}
    forget_uses([(register, op) for op in gone for register in op.operands if register])
    own_regions = set(part.regions)
    scope = resolve_uses(added + users, own_regions)
    _replace_problems(part, set(removed), gone, scope)
    if unit:
        part.outer_uses = [use for use in part.outer_uses if use[1] not in gone] + scope.outer_uses
        part.note_imports(unit, scope.outer_names)
        part.check_unused()
    else:
        _replace_units(file, removed, added)
    kept = [op for op in part.symbol_ops if op not in gone]
    if len(kept) < len(part.symbol_ops) or symbol_ops_in(scope):
        part.symbol_ops = kept + symbol_ops_in(scope)
        if unit:
            file.recheck_symbols(part)
        else:
            part.symbol_findings, file.are_symbols_stale = {}, True
    return True


def _keeps_flow(part: Part, block: Block, removed: list[Op], added: list[Op], end: int) -> bool:
    region = block.region
    if not block.ops or block.ops[-1].offset < end or part.has_early_terminator:
        return False
    if any(op.form.successors or TERMINATOR in op.form.traits for op in removed + added):
        return False
    # A syntax error turns off dominance between blocks, and a cycle may lead through any op.
    was_sound, is_sound = (
        not any(o.form.has_syntax_error for o in ops) for ops in (removed, added)
    )
    if len(region.blocks) > 1 and was_sound != is_sound:
        return False
    return not any(map(is_graph, regions_around(region)))


def _users_to_recheck(part: Part, removed: list[Op], added: list[Op]) -> list[Op] | None:
    """The other ops that can tell the new results from the old. None if any op might."""
    old = _results(removed)
    new = [
        (op.text_of(token), type_)
        for op in added
        for token, type_ in zip(op.form.results, op.form.result_types, strict=False)
    ]
    if [register.name for register in old] != [name for name, _ in new]:
        return None
    if any(register.name in register.owner.region.duplicates for register in old):
        return None
    retyped = [each for each, (_, type_) in zip(old, new, strict=True) if each.type is not type_]
    users: dict[object, None] = dict.fromkeys(op for each in retyped for op in each.users)
    for problems in part.findings.values() if old else ():
        for problem in problems:
            if problem.related and problem.related.statement in removed:
                users[problem.statement] = None
    ops = [op for op in users if isinstance(op, Op) and op not in removed]
    return None if any(op.regions for op in ops) else ops


def _stands_alone(op: Op) -> bool:
    """Whether the op's form and result types follow from its own text."""
    form = op.written
    if form.infers and form.results:
        return False
    if any(map(is_graph, regions_around(op.region))):
        return False
    return not (form.as_unknown and form.meant and misplacement(form.meant, op.region))


def _results(ops: Iterable[Op]) -> list[Register]:
    return [register for op in ops for register in op.results]


def _hand_over(block: Block, removed: list[Op], added: list[Op]) -> None:
    """Give the new ops the old ones' registers, so that all their uses stay bound."""
    registers = iter(_results(removed))
    for op in added:
        op.results = [next(registers) for _ in op.form.results]
        for register, token, type_ in zip(
            op.results, op.form.results, op.form.result_types, strict=False
        ):
            register.owner, register.token, register.type = op, token, type_
    places: Iterable[tuple[int, Op]] = enumerate(block.ops)
    if len(added) <= len(removed):
        places = [(old.index, new) for old, new in zip(removed, added, strict=False)]
    for index, op in places:
        op.index = index
        for register in op.results:
            register.index = index


def _replace_problems(part: Part, removed: set[Op], gone: set[Op], scope: Scope) -> None:
    findings = {}
    for code, problems in part.findings.items():
        dropped = removed if code in _ABOUT_THE_REGION else gone
        if kept := [problem for problem in problems if problem.statement not in dropped]:
            findings[code] = kept
    for problem in check_scope(scope):
        insort(findings.setdefault(problem.code, []), problem, key=Problem.order)
    part.findings = findings
    part.looks_outside = any(may_look_outside(p) for each in findings.values() for p in each)
    mentions = [*part.unknown_dialects.items(), *dialects.first_mentions(scope).items()]
    part.unknown_dialects = dialects.earliest(mentions)


def _replace_units(file: FileAnalysis, removed: Sequence[Op], added: Sequence[Op]) -> None:
    for op in removed:
        if unit := file.units.pop(op, None):
            forget_uses(unit.outer_uses)
            file.stale_units.pop(op, None)
            file.are_symbols_stale |= bool(unit.exports)
    new = {op: Part(context=context) for op, context in contexts_of(o for o in added if o.regions)}
    if new:
        file.stale_units.update(dict.fromkeys(new))
        units = list(file.units.items())
        index = bisect_left(units, added[0].row, key=lambda item: item[0].row)
        file.units = dict([*units[:index], *new.items(), *units[index:]])
