"""Values for what a run cannot work out. The same seed always gives the same one."""

from __future__ import annotations

import math
from hashlib import blake2b

from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.semantics.builder import CalleeFinder
from mie_lsp.semantics.rules import holder, is_number
from mie_lsp.semantics.stops import LIMIT, Fault
from mie_lsp.semantics.values import (
    Buffer,
    Cell,
    TokenValue,
    Value,
    element_of,
    is_pointer,
    size_of,
    sizes_of,
)

_OPEN_SIZE = 8
_MOST_ELEMENTS = 1 << 16
_MOST_INDIRECTIONS = 3


def seed_of(*parts: object) -> int:
    """Unlike `hash`, it is the same in every process."""
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest())


def make_up(type_: Type, seed: int, pointee: Type = UNKNOWN) -> Value:
    """Numbers are small, so that they can serve as sizes, indices and bounds."""
    if type_ is types.INDEX:
        return seed % _OPEN_SIZE
    if is_number(type_):
        number = (seed >> 8) % 7 - 2 if seed % 4 == 0 else (seed >> 8) % 1000
        held: Value = holder(type_)(number / 4 if type_.is_float else number)
        return held
    if is_pointer(type_):
        return Cell() if pointee is UNKNOWN else Cell(make_up(pointee, seed_of(seed)), pointee)
    if type_.name != types.MEMREF:
        return TokenValue(f"t{seed % (1 << 24):06x}")
    sizes, element = sizes_of(type_), element_of(type_)
    shape = tuple(_OPEN_SIZE if size is None else size for size in sizes or ())
    if size_of(shape) > _MOST_ELEMENTS:
        raise Fault(LIMIT, f"a memref that is made up has at most {_MOST_ELEMENTS:,} elements")
    items = [make_up(element, seed_of(seed, n)) for n in range(math.prod(shape))]
    return Buffer(shape, element, list(items))


def type_in_use(register: Register) -> Type:
    """Its own, or else the first that a use states."""
    if register.type is not UNKNOWN:
        return register.type
    stated = (
        type_
        for user in _users(register)
        for each, type_ in zip(user.uses, effective_types(user), strict=True)
        if each is register and type_ is not UNKNOWN
    )
    return next(stated, UNKNOWN)


def pointee_of(pointer: Register, find_callee: CalleeFinder, depth: int = 0) -> Type:
    """A `ptr` does not say what it points to, so this is the first type that is loaded from it."""
    passed_to: list[Register] = []
    for user in _users(pointer):
        if user.definition and user.definition.run == "load":
            return next(iter(typing_of(user).results), UNKNOWN)
        pairs = [(each.arguments, each.block.parameters) for each in user.successors if each.block]
        if (callee := find_callee(user)) and callee.regions:
            pairs.append((user.operands, callee.regions[0].parameters))
        passed_to += [
            new
            for given, taken in pairs
            for old, new in zip(given, taken, strict=False)
            if old is pointer
        ]
        passed_to += [each for each in user.results if is_pointer(each.type)]
    further = passed_to if depth < _MOST_INDIRECTIONS else []
    found = (pointee_of(each, find_callee, depth + 1) for each in dict.fromkeys(further))
    return next((each for each in found if each is not UNKNOWN), UNKNOWN)


def _users(register: Register) -> list[Op]:
    return sorted(set(register.users), key=lambda op: op.row)
