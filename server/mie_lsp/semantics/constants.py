"""The values of registers that follow from constants, by the `fold` rules of their ops."""

from __future__ import annotations

from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.pausing import pause
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.semantics import values
from mie_lsp.semantics.computing import signature_of
from mie_lsp.semantics.formulas import FoldInputs, fold
from mie_lsp.semantics.rules import Constant

_WIDEST_SHOWN_UNSIGNED = 128


class Constants:
    """Answers for one state of a document. It remembers them, as a chain of uses may be long."""

    def __init__(self) -> None:
        self._known: dict[Register, Constant | None] = {}

    def of(self, register: Register) -> Constant | None:
        known, begun = self._known, set[Register]()
        pending = [(register, False)]
        while pending:
            pause()
            current, has_operands = pending.pop()
            op = current.owner
            if has_operands:
                assert isinstance(op, Op)
                # A use on a cycle finds nothing.
                known[current] = _evaluate(op, [known.get(each) for each in op.uses if each])
            elif current not in known and current not in begun:
                if isinstance(op, Op) and _may_fold(op, current):
                    begun.add(current)
                    pending.append((current, True))
                    pending += [(each, False) for each in op.uses if each]
                else:
                    known[current] = None
        return known[register]


def spell(constant: Constant) -> str:
    """The value as a paragraph's text."""
    value, type_ = constant
    if isinstance(value, float):
        return f"`{values.spell(value, type_)}`"
    if type_.width == 1:
        return f"`{value}` ({'true' if value else 'false'})"
    if value < 0 and type_.width <= _WIDEST_SHOWN_UNSIGNED:
        return f"`{value}` (`{value + 2**type_.width}` unsigned)"
    return f"`{value}`"


def _may_fold(op: Op, register: Register) -> bool:
    if not (op.definition and op.definition.fold and list(op.results) == [register]):
        return False
    typing = typing_of(op)
    return all(op.uses) and not (typing.error or typing.misstated)


def _evaluate(op: Op, operands: list[Constant | None]) -> Constant | None:
    definition = op.definition
    assert definition
    assert definition.fold
    if None in operands:
        return None
    _, _, literal, case = signature_of(op)
    inputs = FoldInputs(tuple(filter(None, operands)), op.results[0].type, literal, case)
    return fold(definition.fold, inputs)
