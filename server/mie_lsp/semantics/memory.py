"""Runs allocations, loads and stores, through pointers and memrefs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from mie_lsp.ir import types
from mie_lsp.ir.attributes import TypeAttribute
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import Type
from mie_lsp.semantics.builder import CodeBuilder, operand_types
from mie_lsp.semantics.code import Allocate, Instruction, Slots, reader
from mie_lsp.semantics.stops import BROKEN_OP, NEVER_STORED, NO_MEANING, OUT_OF_BOUNDS, Fault
from mie_lsp.semantics.values import (
    Buffer,
    Cell,
    element_of,
    has_type,
    is_pointer,
    size_of,
    sizes_of,
)

_FREED = "the function that allocated this has returned"


def allocate(builder: CodeBuilder, op: Op) -> Instruction:
    result, (type_,) = builder.results[op]
    if is_pointer(type_) and not op.operands:
        size = _room_for(op)
        request = Allocate(lambda _: size, lambda _: Cell(), result)
    elif type_.name == types.MEMREF and (sizes := sizes_of(type_)) is not None:
        request = _allocate_buffer(builder, op, sizes, element_of(type_), result)
    else:
        raise Fault(NO_MEANING, f"`{op.name}` cannot allocate a `{type_}`")
    return builder.request(builder.addresses[op], request)


def load(builder: CodeBuilder, op: Op) -> Instruction:
    target, (wanted,) = builder.results[op]
    memory_type = operand_types(op)[0]
    memory, following = builder.read(op.operands[0], memory_type), builder.after(op)

    def load_cell(slots: Slots) -> int:
        cell = slots[memory]
        if cell.type is not wanted or cell.value is None:
            _check_cell(cell, wanted)
        slots[target] = cell.value
        return following

    if is_pointer(memory_type) and len(op.operands) == 1:
        return load_cell
    locate = _locator(builder, memory, memory_type, op.operands[1:])

    def load_element(slots: Slots) -> int:
        buffer = slots[memory]
        value = buffer.items[locate(slots)]
        if value is None:
            raise Fault(NEVER_STORED, "nothing was stored in this element")
        if buffer.element is not wanted and not has_type(value, wanted):
            raise Fault(BROKEN_OP, f"expected `{wanted}`, but the memref holds `{buffer.element}`")
        slots[target] = value
        return following

    return load_element


def store(builder: CodeBuilder, op: Op) -> Instruction:
    given, memory_type = operand_types(op)[:2]
    source, memory = builder.read_all(op.operands[:2], [given, memory_type])
    following = builder.after(op)

    def store_cell(slots: Slots) -> int:
        cell = slots[memory]
        if cell.is_freed:
            raise Fault(OUT_OF_BOUNDS, _FREED)
        cell.value, cell.type = slots[source], given
        return following

    if is_pointer(memory_type) and len(op.operands) == 2:
        return store_cell
    locate = _locator(builder, memory, memory_type, op.operands[2:])

    def store_element(slots: Slots) -> int:
        buffer, value = slots[memory], slots[source]
        if buffer.element is not given and not has_type(value, buffer.element):
            raise Fault(BROKEN_OP, f"the memref holds `{buffer.element}`, not `{given}`")
        buffer.items[locate(slots)] = value
        return following

    return store_element


def _room_for(op: Op) -> int:
    """For a value of the type that an attribute names."""
    for attribute in op.attributes.values():
        if isinstance(attribute, TypeAttribute) and attribute.value.name == types.MEMREF:
            return size_of(tuple(size or 1 for size in sizes_of(attribute.value) or ()))
    return 1


def _allocate_buffer(
    builder: CodeBuilder, op: Op, sizes: Sequence[int | None], element: Type, result: int
) -> Allocate:
    if len(op.operands) != sizes.count(None):
        raise Fault(NO_MEANING, "expected one operand for each `?` among the sizes")
    read = reader(_integers(builder, op.operands))

    def shape(slots: Slots) -> tuple[int, ...]:
        given = iter(read(slots))
        found = tuple(next(given) if size is None else size for size in sizes)
        if any(size < 0 for size in found):
            raise Fault(OUT_OF_BOUNDS, "a size is negative")
        return found

    def make(slots: Slots) -> Buffer:
        return Buffer(shape(slots), element, [None] * math.prod(shape(slots)))

    return Allocate(lambda slots: size_of(shape(slots)), make, result)


def _check_cell(cell: Cell, wanted: Type) -> None:
    if cell.is_freed:
        raise Fault(OUT_OF_BOUNDS, _FREED)
    if cell.value is None:
        raise Fault(NEVER_STORED, "nothing was stored here")
    if not (types.matches(cell.type, wanted) and has_type(cell.value, wanted)):
        raise Fault(NEVER_STORED, f"no `{wanted}` was stored here; it holds `{cell.type}`")


def _locator(
    builder: CodeBuilder, memory: int, type_: Type, registers: Sequence[Register]
) -> Callable[[Slots], int]:
    """It gives the place of an element among its buffer's items."""
    if type_.name != types.MEMREF:
        raise Fault(NO_MEANING, f"expected a `ptr` alone or a memref, found `{type_}`")
    indices = _integers(builder, registers)
    read = reader(indices)

    def locate(slots: Slots) -> int:
        shape, offset = slots[memory].shape, 0
        if len(shape) != len(indices):
            raise Fault(BROKEN_OP, f"the memref has {len(shape)} dimensions, not {len(indices)}")
        for index, size in zip(read(slots), shape, strict=False):
            if not 0 <= index < size:
                raise Fault(OUT_OF_BOUNDS, f"index {index:d} is out of bounds for size {size}")
            offset = offset * size + index
        return offset

    if len(indices) != 1 or len(sizes_of(type_) or ()) != 1:
        return locate
    (only,) = indices
    return lambda slots: slots[only] if 0 <= slots[only] < slots[memory].shape[0] else locate(slots)


def _integers(builder: CodeBuilder, registers: Sequence[Register]) -> list[int]:
    """A size or an index may be of any integer type that is no wider than `index`."""
    wanted = [
        each.type if each.type.is_integer and each.type.width <= 64 else types.INDEX
        for each in registers
    ]
    return builder.read_all(registers, wanted)
