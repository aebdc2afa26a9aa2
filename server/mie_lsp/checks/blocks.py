"""Labels, successors and reachability."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.asm.type_rules import effective_types
from mie_lsp.base.spelling import nearest
from mie_lsp.checks.finding import Finding, label_of
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Block, Op


def check(resolution: Resolution) -> Iterator[Finding]:
    for region in resolution.regions:
        for block in region.blocks:
            if block.name is None or (region.labels[block.name] is block and block.is_reachable):
                continue
            first, label = region.labels[block.name], block.syntax.label
            assert label
            if first is not block and not label.is_malformed:
                message = "`{found}` is already a block of this region"
                related = label_of(first, "first defined here")
                yield Finding("duplicate-block", block, label.name, message, related)
            elif not block.is_reachable:
                message = "no path leads from the region's entry to `{found}`"
                yield Finding("unreachable-block", block, label.name, message)
    for op in resolution.each_nontrivial_op():
        for index, successor in enumerate(op.successors):
            if target := successor.block:
                passes = successor.use_indices or target.label_parameters
                if passes and op.definition and successor.is_branch:
                    yield from _check_arguments(op, index, successor.use_indices, target)
            elif op.syntax.style != "invalid":
                message = "`{found}` is not a block of this region"
                suggest = partial(nearest, successor.name, op.region.labels)
                token = op.syntax.successors[index].token
                yield Finding("undefined-block", op, token, message, suggest=suggest)


def _check_arguments(
    op: Op, index: int, arguments: tuple[int, ...], target: Block
) -> Iterator[Finding]:
    effective = effective_types(op)
    given = tuple([effective[each] for each in arguments])
    wanted = tuple([register.type for register in target.parameters])
    if given == wanted:
        return
    names = op.use_names
    if any(op.uses[each] is None and names[each][0] == "%" for each in arguments):
        return
    if not types.matches(given, wanted) and not target.is_malformed:
        expected, found = types.type_list(wanted), types.type_list(given)
        message = f"expected the arguments `{expected}` for `{{found}}`, found `{found}`"
        related = label_of(target, f"takes `{expected}`")
        yield Finding("successor-mismatch", op, op.syntax.successors[index].token, message, related)
