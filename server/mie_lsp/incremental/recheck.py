"""Analyses a few replaced ops on their own, where the rest of their part cannot tell.

That is so for most keystrokes: no name that is used comes or goes, and control flow stays as it is.
It is what keeps typing quick in one huge function, or in a class of thousands of methods.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence

from mie_lsp.analysis.placement import is_graph, is_opaque, misplacement
from mie_lsp.analysis.resolver import Resolution, resolve_uses
from mie_lsp.analysis.scopes import replace_registers
from mie_lsp.checks import dialects
from mie_lsp.checks.finding import Finding
from mie_lsp.checks.run import check_resolution
from mie_lsp.incremental.bodies import (
    ChunkAnalysis,
    contexts_of,
    forget_uses,
    has_own_body_analysis,
)
from mie_lsp.incremental.body_analysis import BodyAnalysis, may_look_outside, symbol_ops_in
from mie_lsp.incremental.reparse import Replacement
from mie_lsp.ir.definitions import TERMINATOR
from mie_lsp.ir.nodes import Block, Op, Register
from mie_lsp.ir.walk import regions_around

_ABOUT_THE_REGION = ("missing-terminator", "duplicate-register")
"""They point at an op, but checking that op alone does not find them."""


def recheck(chunk: ChunkAnalysis, body: Op | None, change: Replacement) -> bool:
    """Bring a body, or else the item tree, up to date. If that is not safe, do nothing."""
    removed = [each for each in change.removed if isinstance(each, Op)]
    added = [each for each in change.added if isinstance(each, Op)]
    if chunk.is_item_tree_stale or body in chunk.stale_bodies:
        return False
    if len(removed) < len(change.removed) or len(added) < len(change.added):
        return False
    part, block = chunk.bodies[body] if body else chunk.item_tree, (added or removed)[0].block
    if not _keeps_flow(part, block, removed, added, change.end):
        return False
    # Functions that came through an edit whole keep their analyses only by way of the item tree's.
    if not set(removed).isdisjoint(added):
        return False
    if body is None:
        is_safe = all(op in chunk.bodies for op in removed if op.regions) and not any(
            op.results or (op.regions and not has_own_body_analysis(op)) for op in removed + added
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
    forget_uses([(register, op) for op in gone for register in op.uses if register])
    own_regions = set(part.regions)
    resolution = resolve_uses(added + users, own_regions)
    _replace_findings(part, set(removed), gone, resolution)
    part.has_guesses |= resolution.has_guesses
    if body:
        part.outer_uses = [
            use for use in part.outer_uses if use[1] not in gone
        ] + resolution.outer_uses
        part.note_imports(body, resolution.outer_names)
        part.check_unused()
        chunk.note_new_findings(part)
    else:
        _replace_bodies(chunk, removed, added)
    kept = [op for op in part.symbol_ops if op not in gone]
    if len(kept) < len(part.symbol_ops) or symbol_ops_in(resolution):
        part.symbol_ops = kept + symbol_ops_in(resolution)
        if body:
            chunk.recheck_symbols(part)
        else:
            chunk.are_symbols_stale = True
    return True


def _keeps_flow(
    part: BodyAnalysis, block: Block, removed: list[Op], added: list[Op], end: int
) -> bool:
    region = block.region
    if not block.ops or block.ops[-1].offset < end or part.has_early_terminator:
        return False
    if any(op.syntax.successors or TERMINATOR in op.traits for op in removed + added):
        return False
    # A syntax error turns off dominance between blocks, and a cycle may lead through any op.
    was_sound, is_sound = (
        not any(o.syntax.has_syntax_error for o in ops) for ops in (removed, added)
    )
    if len(region.blocks) > 1 and was_sound != is_sound:
        return False
    return not any(map(is_graph, regions_around(region)))


def _users_to_recheck(part: BodyAnalysis, removed: list[Op], added: list[Op]) -> list[Op] | None:
    """The other ops that can tell the new results from the old. None if any op might."""
    old, new = _by_name(removed), _by_name(added)
    if old is None or new is None:
        return None
    if any(name in register.owner.region.duplicates for name, register in old.items()):
        return None
    retyped = [
        each for name, each in old.items() if name in new and each.type is not new[name].type
    ]
    users: dict[object, None] = dict.fromkeys(op for each in retyped for op in each.users)
    if old.keys() != new.keys():
        if not _only_unused_names_differ(part, old, new, removed):
            return None
        # They may have another name to suggest now.
        users.update((each.statement, None) for each in part.by_code.get("undefined-register", ()))
    for findings in part.by_code.values() if old else ():
        for finding in findings:
            if finding.related and finding.related.statement in removed:
                users[finding.statement] = None
    ops = [op for op in users if isinstance(op, Op) and op not in removed]
    return None if any(op.regions for op in ops) else ops


def _stands_alone(op: Op) -> bool:
    """Whether the op's place and result types follow from its own text."""
    if op.infers and op.results:
        return False
    if any(map(is_graph, regions_around(op.region))):
        return False
    return not (op.may_be_misplaced and op.intended and misplacement(op.intended, op.region))


def _by_name(ops: list[Op]) -> dict[str, Register] | None:
    """Their results. None if two have one name."""
    results = [register for op in ops for register in op.results]
    by_name = {register.name: register for register in results}
    return by_name if len(by_name) == len(results) else None


def _only_unused_names_differ(
    part: BodyAnalysis, old: dict[str, Register], new: dict[str, Register], removed: list[Op]
) -> bool:
    """Whether no other op can have meant a name that goes, or mean one that comes."""
    if part.has_guesses:
        return False
    for name, register in (old | new).items():
        op = register.defining_op
        assert op
        if is_opaque(op.region):
            return False
        if name not in new and not all(user in removed for user in register.users):
            return False
        # A new op has no index yet, so `look_up` could not place it.
        tables = [region.registers for region in regions_around(op.region)]
        if name not in old and (name in part.imports or any(name in table for table in tables)):
            return False
    return True


def _hand_over(block: Block, removed: list[Op], added: list[Op]) -> None:
    """Give the new ops the old ones' registers, so that all their uses stay bound."""
    old = {register.name: register for op in removed for register in op.results}
    for op in added:
        kept = tuple([old.get(new.name, new) for new in op.results])
        for register, new in zip(kept, op.results, strict=True):
            register.owner, register.slot, register.type = op, new.slot, new.type
            register.block = block
        op.results = kept
    results = [register for op in added for register in op.results]
    if results != list(old.values()):
        replace_registers(block.region, list(old.values()), results)
    places: Iterable[tuple[int, Op]] = enumerate(block.ops)
    if len(added) <= len(removed):
        places = [(old.index, new) for old, new in zip(removed, added, strict=False)]
    for index, op in places:
        op.index = index
        for register in op.results:
            register.index = index


def _replace_findings(
    part: BodyAnalysis, removed: set[Op], gone: set[Op], resolution: Resolution
) -> None:
    by_code = {}
    for code, findings in part.by_code.items():
        dropped = removed if code in _ABOUT_THE_REGION else gone
        if kept := [finding for finding in findings if finding.statement not in dropped]:
            by_code[code] = kept
    for finding in check_resolution(resolution):
        insort(by_code.setdefault(finding.code, []), finding, key=Finding.order)
    part.by_code, part.unregistered = by_code, None
    part.looks_outside = any(may_look_outside(p) for each in by_code.values() for p in each)
    mentions = [*part.unknown_dialects.items(), *dialects.first_mentions(resolution).items()]
    part.unknown_dialects = dialects.earliest(mentions)


def _replace_bodies(chunk: ChunkAnalysis, removed: Sequence[Op], added: Sequence[Op]) -> None:
    for op in removed:
        if body := chunk.bodies.pop(op, None):
            forget_uses(body.outer_uses)
            chunk.merged = None
            chunk.stale_bodies.pop(op, None)
            chunk.are_symbols_stale |= bool(body.exports)
    new = {
        op: BodyAnalysis(context=context)
        for op, context in contexts_of(o for o in added if o.regions)
    }
    if new:
        chunk.merged = None
        chunk.stale_bodies.update(dict.fromkeys(new))
        bodies = list(chunk.bodies.items())
        index = bisect_left(bodies, added[0].row, key=lambda item: item[0].row)
        chunk.bodies = dict([*bodies[:index], *new.items(), *bodies[index:]])
