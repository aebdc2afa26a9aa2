"""Runs loops, conditions and switches. The op that holds a region says where its end leads."""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.ir.literals import signed
from mie_lsp.ir.nodes import Op, Region, Register
from mie_lsp.ir.types import BIT
from mie_lsp.semantics.builder import CodeBuilder, is_structured, operand_types
from mie_lsp.semantics.code import Instruction, Poison, Slots, failing, jump, reader
from mie_lsp.semantics.control import choose
from mie_lsp.semantics.stops import BAD_STEP, NO_MEANING, Fault


def for_(builder: CodeBuilder, op: Op) -> Instruction:
    operands, type_ = op.operands, operand_types(op)[0]
    if not type_.is_integer:
        raise Fault(NO_MEANING, f"a loop counts with integers, not with `{type_}`")
    lower, upper, step = builder.read_all(operands[:3], [type_] * 3)
    results = builder.results[op]
    initial = builder.read_all(operands[3:], results.types)
    body, counter = op.regions[0], builder.counter(op)
    first, taken = builder.parameters[body]
    # A body in generic form need not name what it does not use.
    if taken and list(taken) != [type_, *results.types]:
        raise Fault(NO_MEANING, "a loop's body takes the counter, then a value for each result")
    enter = jump(builder.addresses[body], [lower, *initial] if taken else [], first)
    skip = jump(builder.after(op), initial, results.first)
    width = type_.width

    def start(slots: Slots) -> int:
        if signed(slots[step], width) <= 0:
            raise Fault(BAD_STEP, "the step is not positive")
        slots[counter] = slots[lower]
        return enter(slots) if slots[lower] < slots[upper] else skip(slots)

    return start


def if_(builder: CodeBuilder, op: Op) -> Instruction:
    starts = _starts(builder, op)
    condition = builder.read(op.operands[0], BIT)
    if len(starts) == 2:
        return choose(condition, *starts)
    return _test(condition, starts[0], _skip(builder, op))


def while_(builder: CodeBuilder, op: Op) -> Instruction:
    test, _ = _starts(builder, op)
    first, results = builder.results[op]
    cleared = [None] * len(results)

    def start(slots: Slots) -> int:
        slots[first : first + len(cleared)] = cleared
        return test

    return start


def switch(builder: CodeBuilder, op: Op) -> Instruction:
    starts = _starts(builder, op)
    return jump(starts[0]) if starts else _skip(builder, op)


def yield_(builder: CodeBuilder, op: Op) -> Instruction:
    return leave_region(builder, builder.addresses[op], op.region, op.operands)


def leave_region(
    builder: CodeBuilder, address: int, region: Region, values: Sequence[Register]
) -> Instruction:
    holder, rule, index = _place(region)
    first, results = builder.results.get(holder, (0, ()))
    if holder is builder.function:
        raise Fault(NO_MEANING, "a function is left by a return")
    if _is_test(holder, rule, index):
        raise Fault(NO_MEANING, "a test must end with its condition")
    if rule == "while":
        sources = builder.read_all(values, results) if results else []
        return jump(builder.addresses[holder.regions[0]], sources, first)
    sources = builder.read_all(values, results)
    leave = jump(builder.after(holder), sources, first)
    if rule != "for":
        return leave
    if builder.has_effects:
        leave = _doubting_overflow(builder, address, holder, leave)
    return _next_round(builder, holder, sources, leave)


def condition(builder: CodeBuilder, op: Op) -> Instruction:
    holder, rule, index = _place(op.region)
    if holder is builder.function or not _is_test(holder, rule, index):
        raise Fault(NO_MEANING, "a condition ends the test of a loop or of a case")
    outcome = builder.read(op.operands[0], BIT)
    body, *rest = (builder.addresses[each] for each in holder.regions[index + 1 : index + 3])
    if rest:
        return choose(outcome, body, rest[0])
    first, results = builder.results[holder]
    if rule == "switch" or not results:
        return _test(outcome, body, _skip(builder, holder))
    following = builder.after(holder)

    def leave(slots: Slots) -> int:
        if slots[first] is None:
            raise Fault(NO_MEANING, "the loop's body never ran, so nothing gives its results")
        return following

    return _test(outcome, body, leave)


def _next_round(
    builder: CodeBuilder, loop: Op, values: list[int], leave: Instruction
) -> Instruction:
    upper, step = (builder.slots.get(each, 0) for each in loop.operands[1:3])
    counter, body = builder.counter(loop), builder.addresses[loop.regions[0]]
    first, taken = builder.parameters[loop.regions[0]]
    parameters, read = slice(first, first + len(taken)), reader([counter, *values] if taken else [])

    def next_round(slots: Slots) -> int:
        # It does not wrap around, so the loop ends even where the bound is the greatest integer.
        slots[counter] = count = slots[counter] + slots[step]
        if count < slots[upper]:
            slots[parameters] = read(slots)
            return body
        return leave(slots)

    return next_round


def _doubting_overflow(
    builder: CodeBuilder, address: int, loop: Op, leave: Instruction
) -> Instruction:
    """Lowered to branches, a loop goes on where its last step overflows."""
    type_, counter = operand_types(loop)[0], builder.counter(loop)
    if not type_.is_integer:
        return leave
    ask = builder.request(address, Poison(leave, None, loop.name))
    width = type_.width
    return lambda slots: (
        ask(slots) if slots[counter] != signed(slots[counter], width) else leave(slots)
    )


def _place(region: Region) -> tuple[Op, str | None, int]:
    """The op that holds the region, its rule, and the region's place among its own."""
    holder = region.op
    assert holder
    rule = holder.definition.run if holder.definition else None
    if not (is_structured(holder) or holder.is_function):
        raise Fault(NO_MEANING, f"`{holder.name}` has no meaning")
    return holder, rule, holder.regions.index(region)


def _is_test(holder: Op, rule: str | None, index: int) -> bool:
    """Tests and bodies take turns. An odd region at the end is a switch's default."""
    return rule in ("while", "switch") and index % 2 == 0 and index + 1 < len(holder.regions)


def _starts(builder: CodeBuilder, op: Op) -> list[int]:
    if any(region.parameters for region in op.regions):
        raise Fault(NO_MEANING, f"nothing gives values to the parameters of `{op.name}`")
    return [builder.addresses[region] for region in op.regions]


def _skip(builder: CodeBuilder, op: Op) -> Instruction:
    """Goes on without running a body."""
    if builder.results[op].types:
        return failing(NO_MEANING, f"no region of `{op.name}` is chosen to give its results")
    return jump(builder.after(op))


def _test(condition: int, if_true: int, otherwise: Instruction) -> Instruction:
    return lambda slots: if_true if slots[condition] else otherwise(slots)
