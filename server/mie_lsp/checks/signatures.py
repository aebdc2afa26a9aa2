"""Returns and entry blocks against the op around them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mie_lsp.analysis.placement import enclosing_function
from mie_lsp.analysis.resolver import Resolution
from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.checks.finding import Finding, label_of, name_of
from mie_lsp.ir import types
from mie_lsp.ir.definitions import RETURN
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.ir.types import Type


def check(resolution: Resolution) -> Iterator[Finding]:
    for op in resolution.each_nontrivial_op():
        definition = op.definition
        if definition is None:
            continue
        if RETURN in definition.traits:
            function = enclosing_function(op.region)
            if function and function.signature:
                yield from _compare(op, function, function.signature.part("results"))
    for holder in dict.fromkeys(region.op for region in resolution.regions):
        if holder:
            for region, wanted in zip(holder.regions, typing_of(holder).entries):
                if wanted is not None and region.blocks:
                    yield from _check_entry(holder, region, wanted)


def own_operand_types(op: Op) -> tuple[Type, ...]:
    """Without the arguments of its successors."""
    effective, successors = effective_types(op), op.successors
    if not successors:
        return tuple(effective)
    arguments = {index for successor in successors for index in successor.use_indices}
    return tuple([type_ for index, type_ in enumerate(effective) if index not in arguments])


def _compare(op: Op, parent: Op, wanted: Sequence[Type]) -> Iterator[Finding]:
    given = own_operand_types(op)
    if not types.matches(given, tuple(wanted)):
        expected, found = types.type_list(wanted), types.type_list(given)
        message = (
            f"expected `{expected}`, the results of `{parent.syntax.spelling}`, found `{found}`"
        )
        related = name_of(parent, f"gives `{expected}`")
        yield Finding.at_name("signature-mismatch", op, message, related)


def _check_entry(op: Op, region: Region, wanted: tuple[Type, ...]) -> Iterator[Finding]:
    entry, is_function = region.blocks[0], op.is_function
    label = entry.name
    # In custom form the header has the parameters, and a label need not list any.
    must_list = op.syntax.style == "generic" and (is_function or label is not None)
    given = tuple(register.type for register in entry.label_parameters)
    # A line that is no op may have been meant as the label.
    is_garbled = entry.is_malformed if label else entry.ops[0].syntax.style == "invalid"
    if is_garbled or not (given or must_list) or types.matches(given, wanted):
        return
    code = "signature-mismatch" if is_function or len(given) != len(wanted) else "type-mismatch"
    expected, found = types.type_list(wanted), types.type_list(given)
    message = f"expected an entry block that takes `{expected}`, found `{found}`"
    yield Finding.at_name(code, op, message, label_of(entry, f"takes `{found}`") if label else None)
