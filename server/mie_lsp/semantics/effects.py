"""Prepares the ops that a run cannot work out: calls out of the program, and ops with no rule.

Such an op is recorded, and its results are made up. Each of its regions then runs once, with
made-up parameters, so that what is in them is seen too. Of its successors, one is picked.
"""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.asm.meaning import meaning_of
from mie_lsp.ir import types
from mie_lsp.ir.attributes import IntegerAttribute
from mie_lsp.ir.definitions import PURE, TERMINATOR
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import ops_in
from mie_lsp.semantics.builder import CodeBuilder, End, runs_regions_once
from mie_lsp.semantics.code import (
    EffectKind,
    EffectSite,
    Instruction,
    Operand,
    OutputSlot,
    Return,
    jump,
    reader,
)
from mie_lsp.semantics.functions import has_body, outer_registers
from mie_lsp.semantics.making_up import pointee_of, seed_of, type_in_use
from mie_lsp.semantics.names import message_of
from mie_lsp.semantics.stops import NO_MEANING, Fault
from mie_lsp.semantics.values import is_pointer
from mie_lsp.syntax.tokens import INTEGER


def send(builder: CodeBuilder, op: Op) -> Instruction:
    if not builder.has_effects:
        raise Fault(NO_MEANING, f"`{op.name}` has no meaning: it sends a message")
    return effect(builder, op)


def effect(builder: CodeBuilder, op: Op) -> Instruction:
    kind, name = _kind_of(builder, op)
    first, result_types = builder.results[op]
    outputs = [_output(builder, each) for each in op.results] or [
        OutputSlot(first + n, each, UNKNOWN) for n, each in enumerate(result_types)
    ]
    operands = _operands(builder, op)
    label = name if kind == "call" else f"{name} {seed_of(_content(op))}"
    exits = [jump(builder.after(op))]
    if runs_regions_once(op):
        outputs += [_output(builder, each) for region in op.regions for each in region.parameters]
        exits = [jump(builder.addresses[op.regions[0]])]
    else:
        captured = (each for region in op.regions for each in outer_registers(region))
        operands += [Operand(each.name, each.type, builder.slots.get(each)) for each in captured]
    if branches := _branches(builder, op, outputs):
        exits = branches if op is op.block.ops[-1] else exits + branches
    guesses_path = bool(branches) or bool(op.regions and not op.is_function)
    request = EffectSite(op, kind, name, label, operands, outputs, exits, guesses_path)
    return builder.request(builder.addresses[op], request)


def end(builder: CodeBuilder, address: int, place: End) -> Instruction | None:
    """What follows a block's last op, if that op or the one that holds the block has no rule."""
    holder, last = place.region.op, place.block.ops[-1] if place.block and place.block.ops else None
    assert holder
    if holder is not builder.function and runs_regions_once(holder):
        later = holder.regions[holder.regions.index(place.region) + 1 :]
        return jump(builder.addresses[later[0]] if later else builder.after(holder))
    request = builder.requests.get(builder.addresses[last]) if last else None
    if holder is not builder.function or last is None or not isinstance(request, EffectSite):
        return None
    if last.definition and not last.definition.is_opaque and TERMINATOR not in last.traits:
        return None
    # It may be a return, a throw, or no terminator at all.
    first, results = builder.reserve((), builder.type.part("results"))
    request.outputs += [OutputSlot(first + n, each, UNKNOWN) for n, each in enumerate(results)]
    request.guesses_path = True
    return builder.request(address, Return(reader(range(first, first + len(results)))))


def is_plain_declaration(function: Op) -> bool:
    """A further attribute may promise something, such as that it has no effect."""
    definition = function.definition
    if definition is None or not function.is_function or has_body(function):
        return False
    return all(name in definition.parts or name.startswith("sym_") for name in function.attributes)


def _kind_of(builder: CodeBuilder, op: Op) -> tuple[EffectKind, str]:
    rule = op.definition.run if op.definition else None
    if rule == "send":
        return "call", message_of(op) or op.name
    if rule == "call" and op.callee:
        callee = builder.find_callee(op)
        is_plain = callee and is_plain_declaration(callee) and len(op.attributes) == 1
        return "call" if is_plain else "unknown", op.callee
    return "pure" if PURE in op.traits else "unknown", op.name


def _content(op: Op) -> list[object]:
    """With the ops in regions that do not run, unless they are a function of their own."""
    inner: Sequence[Region] = () if op.is_function or runs_regions_once(op) else op.regions
    return [meaning_of(each).key for each in (op, *ops_in(inner))]


def _operands(builder: CodeBuilder, op: Op) -> list[Operand]:
    """A number that is written in place of a register counts as one that holds it."""
    syntax = op.syntax
    found = []
    for use, name, register in zip(syntax.uses, op.use_names, op.uses, strict=True):
        type_, slot = (register.type, builder.slots.get(register)) if register else (UNKNOWN, None)
        found.append((use.token.order, Operand(name, type_, slot)))
    if op.definition and any(part.takes_integer for part in op.definition.with_role("operand")):
        tokens = [each for each in syntax.op_tokens if each.kind == INTEGER]
        numbers = [each.value for each in op.literals if isinstance(each, IntegerAttribute)]
        found += [
            (token.order, Operand("", UNKNOWN, None, number))
            for token, number in zip(tokens, numbers, strict=False)
        ]
    return [operand for _, operand in sorted(found, key=lambda each: each[0])]


def _output(builder: CodeBuilder, register: Register) -> OutputSlot:
    type_: Type = type_in_use(register)
    pointee = pointee_of(register, builder.find_callee) if is_pointer(type_) else UNKNOWN
    return OutputSlot(builder.slots[register], type_, pointee)


def _branches(builder: CodeBuilder, op: Op, outputs: list[OutputSlot]) -> list[Instruction]:
    """It adds an output for each parameter of a successor whose arguments do not fit."""
    found = []
    for successor in op.successors:
        if not (successor.is_branch and successor.block):
            continue
        first, wanted = builder.parameters[successor.block]
        given, sources = successor.arguments, []
        fits = types.matches(tuple(each.type for each in given), tuple(wanted))
        if fits and all(each in builder.slots for each in given):
            sources = builder.read_all(given, wanted)
        else:
            outputs += [_output(builder, each) for each in successor.block.parameters]
        found.append(jump(builder.addresses[successor.block], sources, first))
    return found
