"""Runs the ops whose rule works out one result from their operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mie_lsp.asm.type_rules import typing_of
from mie_lsp.ir import types
from mie_lsp.ir.attributes import EnumAttribute, FloatAttribute, IntegerAttribute
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import Type
from mie_lsp.semantics.builder import CodeBuilder, operand_types
from mie_lsp.semantics.code import Instruction, Poison, Slots, reader
from mie_lsp.semantics.formulas import bind_rule
from mie_lsp.semantics.poison import poison_test
from mie_lsp.semantics.rules import Operation, OpSignature, holder
from mie_lsp.semantics.stops import INTEGER_BITS, LIMIT, NO_MEANING, Fault

_SURELY_HELD_BITS = 64


def compute(builder: CodeBuilder, op: Op) -> Instruction:
    assert op.definition
    assert op.definition.run
    signature = signature_of(op)
    operation = bind_rule(op.definition.fold or op.definition.run, signature)
    if operation is None:
        type_ = types.function(signature.operands, [signature.result])
        subject = f"`{type_}`" if signature.operands else f"this `{signature.result}`"
        raise Fault(NO_MEANING, f"`{op.name}` has no meaning for {subject}")
    wanted = signature.operands
    if operation.gives == "operand":
        wanted = (wanted[0], *[signature.result] * (len(wanted) - 1))
    sources = builder.read_all(op.operands, wanted)
    target = builder.results[op].first
    instruction = _instruction(operation, signature, sources, target, builder.after(op))
    is_poison = poison_test(op, signature, operation) if builder.has_effects else None
    if is_poison is None:
        return instruction
    read, request = reader(sources), Poison(instruction, target, op.name)
    ask = builder.request(builder.addresses[op], request)
    return lambda slots: ask(slots) if is_poison(*read(slots)) else instruction(slots)


def _instruction(
    operation: Operation, signature: OpSignature, sources: list[int], target: int, following: int
) -> Instruction:
    function, hold = operation.compute, _holder(operation, signature.result)
    if not (sources or operation.divides):
        return _constant(hold(function()), target, following)
    if len(sources) == 2 and operation.gives != "operand":
        return _binary(function, hold, signature.result, sources, target, following)
    read = reader(sources)

    def general(slots: Slots) -> int:
        slots[target] = hold(function(*read(slots)))
        return following

    return general


def signature_of(op: Op) -> OpSignature:
    """Of a known op with one result."""
    assert op.definition
    literal = case = None
    parts = op.definition.with_role("attribute")
    attributes = op.attributes if parts else {}
    for part in reversed(parts):
        attribute = attributes.get(part.name)
        if isinstance(attribute, EnumAttribute):
            case = attribute.value
        elif isinstance(attribute, IntegerAttribute | FloatAttribute) and not part.values:
            literal = attribute.value
    return OpSignature(operand_types(op), typing_of(op).results[0], literal, case)


def _holder(operation: Operation, type_: Type) -> Callable[[Any], Any]:
    if operation.gives == "operand":
        return lambda value: value
    hold = holder(type_)

    def hold_wide(value: int) -> Any:
        held = hold(value)
        if held.bit_length() > INTEGER_BITS:
            raise Fault(LIMIT, f"the result takes more than {INTEGER_BITS:,} bits")
        return held

    return hold_wide if type_.width > INTEGER_BITS else hold


def _constant(value: Any, target: int, following: int) -> Instruction:
    def constant(slots: Slots) -> int:
        slots[target] = value
        return following

    return constant


def _binary(
    function: Callable[[Any, Any], Any],
    hold: Callable[[Any], Any],
    type_: Type,
    sources: list[int],
    target: int,
    following: int,
) -> Instruction:
    """The commonest case, with as few calls as can be."""
    a, b = sources
    half = 1 << (min(type_.width, _SURELY_HELD_BITS) - 1)
    least, most = (0, 1) if type_.width == 1 else (-half, half - 1)

    def on_integers(slots: Slots) -> int:
        value = function(slots[a], slots[b])
        slots[target] = value if least <= value <= most else hold(value)
        return following

    def on_floats(slots: Slots) -> int:
        slots[target] = hold(function(slots[a], slots[b]))
        return following

    return on_integers if type_.is_integer else on_floats
