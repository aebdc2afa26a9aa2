"""Reads an op in generic form, and assigns what it holds to the parts of its definition."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from mie_lsp.asm.attribute_parser import read_dictionary
from mie_lsp.asm.cursor import Cursor
from mie_lsp.asm.generic_layout import leaders, turns, untold
from mie_lsp.asm.matcher import A_REGION, A_REGISTER, read_successor
from mie_lsp.asm.parsed_op import Reading, describe_count, share_out
from mie_lsp.asm.type_parser import read_parenthesized, read_type_list
from mie_lsp.base.spelling import counted
from mie_lsp.ir.definitions import OpDefinition, Part, Role
from mie_lsp.ir.syntax_nodes import Operand, RegionForm
from mie_lsp.ir.types import Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token


def read_generic(cursor: Cursor, named_results: int, number_type: Type | None = None) -> Reading:
    """Raises `Mismatch` if the op is malformed."""
    reading = Reading()
    registers: list[Token] = []
    if cursor.peek().kind not in kinds.REGIONS and cursor.accept("("):
        registers = _read_listed(cursor, kinds.REGISTERS, A_REGISTER)
    reading.operands = [Operand(token) for token in registers]
    if cursor.accept("["):
        while not cursor.accept("]"):
            if reading.successors:
                cursor.expect(",")
            reading.add_successor(read_successor(cursor))
    if cursor.accept("("):
        reading.regions = [RegionForm(t) for t in _read_listed(cursor, kinds.REGIONS, A_REGION)]
    if cursor.sees("{"):
        reading.add_entries(read_dictionary(cursor, number_type), cursor)
    cursor.expect(":")
    inputs = (read_type_list if cursor.sees("void") else read_parenthesized)(cursor).mentions
    cursor.expect("->")
    reading.result_mentions = read_type_list(cursor).mentions
    cursor.expect_end()

    if len(inputs) == len(registers):
        reading.operands[: len(inputs)] = map(Operand, registers, [None] * len(inputs), inputs)
    else:
        expected = counted(len(registers), "operand type")
        reading.note_miscount(f"expected {expected}, one for each operand, found {len(inputs)}")
    if named_results not in (0, len(reading.result_mentions)):
        expected = counted(len(reading.result_mentions), "result")
        reading.note_miscount(f"expected {expected}, found {counted(named_results, 'name')}")
    return reading


def assign_parts(reading: Reading, definition: OpDefinition) -> None:
    results = reading.result_mentions
    owners = _parts(reading, definition, "result", len(results))
    for result in definition.with_role("result"):
        own = (each.type for each, owner in zip(results, owners, strict=False) if owner is result)
        reading.stated_results[result.name] = tuple(own)
    for index, part in enumerate(_parts(reading, definition, "successor", len(reading.successors))):
        reading.successors[index] = reading.successors[index]._replace(part=part)
    for index, part in enumerate(_parts(reading, definition, "region", len(reading.regions))):
        reading.regions[index] = reading.regions[index]._replace(part=part)
    # Operands come last, since the other parts may tell how many each has.
    own_operands = len(reading.operands) - sum(len(s.arguments) for s in reading.successors)
    for index, part in enumerate(_parts(reading, definition, "operand", own_operands)):
        reading.operands[index] = reading.operands[index]._replace(part=part)


def _read_listed(cursor: Cursor, token_kinds: Sequence[str], description: str) -> list[Token]:
    listed: list[Token] = []
    while not cursor.accept(")"):
        if listed:
            cursor.expect(",")
        listed.append(cursor.take(token_kinds, description))
    return listed


def _parts(reading: Reading, definition: OpDefinition, role: Role, count: int) -> list[Part | None]:
    """The part that each item belongs to. None where the count alone cannot tell."""
    parts = definition.with_role(role)
    shares = share_out(count, parts)
    if shares is None:
        expected = describe_count(parts, role)
        reading.note_miscount(f"expected {expected} for `{definition.name}`, found {count}")
        return []
    has_several = role in ("operand", "successor") and sum(not p.is_fixed for p in parts) > 1
    if has_several and len(untold(definition, role)) <= 1:
        return [*_counted_parts(reading, definition, role, count)]
    from_front = _spread(parts, shares)
    if role == "result":
        return [*from_front]
    from_back = _spread(parts[::-1], share_out(count, parts[::-1]) or [])[::-1]
    return [a if a is b else None for a, b in zip(from_front, from_back, strict=True)]


def _counted_parts(
    reading: Reading, definition: OpDefinition, role: Role, count: int
) -> list[Part]:
    """For an op with several parts whose number varies. At most one number is not told."""
    parts, led_by = definition.with_role(role), leaders(definition, role)
    sizes = {part.name: 1 for part in parts if part.is_fixed}
    sizes |= {
        name: _size(reading, leader) for name, leader in led_by.items() if leader.role != role
    }
    free, told = len(parts) - len(sizes), sum(sizes.values())
    each = max(0, count - told) // free if free else 0
    shares = [sizes.get(part.name, each) for part in parts]
    shares = [n if part.is_variadic else min(n, 1) for part, n in zip(parts, shares, strict=True)]
    if sum(shares) != count:
        split = ", ".join(f"{n} for `{part.name}`" for part, n in zip(parts, shares, strict=True))
        reading.note_miscount(f"expected {counted(sum(shares), role)} ({split}), found {count}")
        return []
    owners = _spread(parts, shares)
    for members in turns(definition, role):
        places = [index for index, part in enumerate(owners) if part in members]
        for index, part in zip(places, cycle(members)):
            owners[index] = part
    return owners


def _size(reading: Reading, part: Part) -> int:
    if part.role == "attribute":
        attribute = reading.attributes.get(part.name)
        return 0 if attribute is None else len(attribute.items) if part.is_variadic else 1
    if part.role == "result":
        return len(reading.stated_results[part.name])
    return sum(successor.part is part for successor in reading.successors)


def _spread(parts: Sequence[Part], shares: list[int]) -> list[Part]:
    return [part for part, share in zip(parts, shares, strict=True) for _ in range(share)]
