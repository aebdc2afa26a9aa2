"""What the uses of a register show of its type, where its definition does not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mie_lsp.asm.type_rules import effective_types
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import UNKNOWN, Type


def types_from_uses(op: Op, listed: Sequence[Type] = ()) -> Iterator[tuple[Register, Type]]:
    """The type that the op states or requires for each register of unknown type that it uses.

    `listed` has one type for each use, if an unknown op's text gives those.
    """
    if not any(register and register.type is UNKNOWN for register in op.uses):
        return
    uses, effective = op.syntax.uses, listed or effective_types(op)
    required = _required(op, effective)
    for use, register, type_ in zip(uses, op.uses, effective, strict=True):
        if type_ is UNKNOWN and use.part:
            type_ = required.get(use.part.name, UNKNOWN)
        if register and register.type is UNKNOWN and type_ is not UNKNOWN:
            yield register, type_


def _required(op: Op, effective: Sequence[Type]) -> dict[str, Type]:
    """For each operand of a known op, the one type that its constraint leaves."""
    pairs = zip(op.syntax.uses, effective, strict=True)
    fixed = {use.part.name: type_ for use, type_ in pairs if use.part and use.part.is_fixed}
    required = {}
    for part in op.definition.with_role("operand") if op.definition else ():
        found: object = part.constraint.exact
        if reference := part.constraint.reference:
            source = fixed.get(reference.source, UNKNOWN)
            found = source.parameters.get(reference.part) if reference.part else source
        if isinstance(found, Type):
            required[part.name] = found
    return required
