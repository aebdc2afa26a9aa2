"""Reads an op in generic form, and assigns what it holds to the parts of its definition."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from mie_lsp.asm.attribute_parser import read_dictionary
from mie_lsp.asm.cursor import A_REGION, A_REGISTER, Cursor
from mie_lsp.asm.generic_layout import leaders, turns, untold
from mie_lsp.asm.parsed_op import ParsedOp, describe_count, share_out
from mie_lsp.asm.successor_parser import read_successor
from mie_lsp.asm.type_parser import read_parenthesized, read_type_list
from mie_lsp.base.spelling import counted
from mie_lsp.ir.definitions import OpDefinition, PartDefinition, Role
from mie_lsp.ir.syntax_nodes import OperandSyntax, RegionSyntax
from mie_lsp.ir.types import DEFAULT_INTEGER, INDEX, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token


def read_generic(cursor: Cursor, named_results: int, number_type: Type | None = None) -> ParsedOp:
    """Raises `Mismatch` if the op is malformed."""
    parsed_op = ParsedOp()
    registers: list[Token] = []
    if cursor.peek().kind not in kinds.REGIONS and cursor.accept("("):
        registers = _read_listed(cursor, kinds.REGISTERS, A_REGISTER)
    parsed_op.operands = [OperandSyntax(token) for token in registers]
    if cursor.accept("["):
        while not cursor.accept("]"):
            if parsed_op.successors:
                cursor.expect(",")
            parsed_op.add_successor(read_successor(cursor))
    if cursor.accept("("):
        parsed_op.regions = [RegionSyntax(t) for t in _read_listed(cursor, kinds.REGIONS, A_REGION)]
    if cursor.sees("{"):
        parsed_op.add_entries(read_dictionary(cursor, number_type), cursor)
    cursor.expect(":")
    inputs = (read_type_list if cursor.sees("void") else read_parenthesized)(cursor).mentions
    cursor.expect("->")
    parsed_op.result_mentions = read_type_list(cursor).mentions
    cursor.expect_end()

    if len(inputs) == len(registers):
        parsed_op.operands[: len(inputs)] = map(
            OperandSyntax, registers, [None] * len(inputs), inputs
        )
    else:
        expected = counted(len(registers), "operand type")
        parsed_op.note_miscount(f"expected {expected}, one for each operand, found {len(inputs)}")
    if named_results not in (0, len(parsed_op.result_mentions)):
        expected = counted(len(parsed_op.result_mentions), "result")
        parsed_op.note_miscount(f"expected {expected}, found {counted(named_results, 'name')}")
    return parsed_op


def assign_parts(parsed_op: ParsedOp, definition: OpDefinition) -> None:
    results = parsed_op.result_mentions
    owners = _parts(parsed_op, definition, "result", len(results))
    for result in definition.with_role("result"):
        own = (each.type for each, owner in zip(results, owners, strict=False) if owner is result)
        parsed_op.stated_results[result.name] = tuple(own)
    for index, part in enumerate(
        _parts(parsed_op, definition, "successor", len(parsed_op.successors))
    ):
        parsed_op.successors[index] = parsed_op.successors[index]._replace(part=part)
    for index, part in enumerate(_parts(parsed_op, definition, "region", len(parsed_op.regions))):
        parsed_op.regions[index] = parsed_op.regions[index]._replace(part=part)
    # Operands come last, since the other parts may tell how many each has.
    own_operands = len(parsed_op.operands) - sum(len(s.arguments) for s in parsed_op.successors)
    for index, part in enumerate(_parts(parsed_op, definition, "operand", own_operands)):
        parsed_op.operands[index] = parsed_op.operands[index]._replace(part=part)


def type_indices(parsed_op: ParsedOp, definition: OpDefinition, cursor: Cursor) -> None:
    """Upstream reads no `0 : index`, so an integer with no type serves where a result needs one."""
    for result in definition.with_role("result"):
        reference = result.constraint.reference
        if reference is None or parsed_op.stated_results[result.name] != (INDEX,):
            continue
        value = parsed_op.attributes.get(reference.source)
        if value and value.kind == "integer" and value.type is DEFAULT_INTEGER:
            after = cursor.tokens[cursor.tokens.index(value.token) + 1]
            if after.text != ":":
                parsed_op.attributes[reference.source] = value._replace(type=INDEX)


def _read_listed(cursor: Cursor, token_kinds: Sequence[str], description: str) -> list[Token]:
    listed: list[Token] = []
    while not cursor.accept(")"):
        if listed:
            cursor.expect(",")
        listed.append(cursor.take(token_kinds, description))
    return listed


def _parts(
    parsed_op: ParsedOp, definition: OpDefinition, role: Role, count: int
) -> list[PartDefinition | None]:
    """The part that each item belongs to. None where the count alone cannot tell."""
    parts = definition.with_role(role)
    shares = share_out(count, parts)
    if shares is None:
        expected = describe_count(parts, role)
        parsed_op.note_miscount(f"expected {expected} for `{definition.name}`, found {count}")
        return []
    has_several = role in ("operand", "successor") and sum(not p.is_fixed for p in parts) > 1
    if has_several and len(untold(definition, role)) <= 1:
        return [*_counted_parts(parsed_op, definition, role, count)]
    from_front = _spread(parts, shares)
    if role == "result":
        return [*from_front]
    from_back = _spread(parts[::-1], share_out(count, parts[::-1]) or [])[::-1]
    return [a if a is b else None for a, b in zip(from_front, from_back, strict=True)]


def _counted_parts(
    parsed_op: ParsedOp, definition: OpDefinition, role: Role, count: int
) -> list[PartDefinition]:
    """For an op with several parts whose number varies. At most one number is not told."""
    parts, led_by = definition.with_role(role), leaders(definition, role)
    sizes = {part.name: 1 for part in parts if part.is_fixed}
    sizes |= {
        name: _size(parsed_op, leader) for name, leader in led_by.items() if leader.role != role
    }
    free, told = len(parts) - len(sizes), sum(sizes.values())
    each = max(0, count - told) // free if free else 0
    shares = [sizes.get(part.name, each) for part in parts]
    shares = [n if part.is_variadic else min(n, 1) for part, n in zip(parts, shares, strict=True)]
    if sum(shares) != count:
        split = ", ".join(f"{n} for `{part.name}`" for part, n in zip(parts, shares, strict=True))
        parsed_op.note_miscount(f"expected {counted(sum(shares), role)} ({split}), found {count}")
        return []
    owners = _spread(parts, shares)
    for members in turns(definition, role):
        places = [index for index, part in enumerate(owners) if part in members]
        for index, part in zip(places, cycle(members)):
            owners[index] = part
    return owners


def _size(parsed_op: ParsedOp, part: PartDefinition) -> int:
    if part.role == "attribute":
        attribute = parsed_op.attributes.get(part.name)
        return 0 if attribute is None else len(attribute.items) if part.is_variadic else 1
    if part.role == "result":
        return len(parsed_op.stated_results[part.name])
    return sum(successor.part is part for successor in parsed_op.successors)


def _spread(parts: Sequence[PartDefinition], shares: list[int]) -> list[PartDefinition]:
    return [part for part, share in zip(parts, shares, strict=True) for _ in range(share)]
