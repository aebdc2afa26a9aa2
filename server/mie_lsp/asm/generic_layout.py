"""How the one list of a generic op's operands, or successors, is split among an op's parts."""

from __future__ import annotations

from mie_lsp.asm.format.groups import repeated_together
from mie_lsp.ir.definitions import OpDefinition, PartDefinition, Role


def leaders(op: OpDefinition, role: Role) -> dict[str, PartDefinition]:
    """For each part whose number of items varies, the one that stands for all with that number.

    That is an attribute, a successor or a result where one tells the number.
    """
    varying = [part for part in op.with_role(role) if not part.is_fixed]
    groups = {part.name: [part] for part in varying}
    pairs = [(part, source) for part in varying if (source := _counted_by(part, op))]
    pairs += [(each[0], part) for each in turns(op, role) for part in each[1:]]
    for one, other in pairs:
        merged = [*dict.fromkeys([*groups[one.name], *groups.get(other.name, [other])])]
        groups.update({part.name: merged for part in merged})
    return {
        part.name: next((p for p in groups[part.name] if p.role != role), groups[part.name][0])
        for part in varying
    }


def untold(op: OpDefinition, role: Role) -> list[PartDefinition]:
    """One part for each number that nothing tells. The total can settle only one of them."""
    return [part for part in dict.fromkeys(leaders(op, role).values()) if part.role == role]


def turns(op: OpDefinition, role: Role) -> list[list[PartDefinition]]:
    """The parts that take turns in a repetition, as in `list($key `=` $value)`."""
    named = ([op.parts[name] for name in names] for names in repeated_together(op.format or ()))
    return [own for parts in named if len(own := [p for p in parts if p.role == role]) > 1]


def split_error(op: OpDefinition) -> tuple[PartDefinition, str] | None:
    """A part that cannot be told from another in generic form, and what to write."""
    results = [part for part in op.with_role("result") if not part.is_fixed]
    if len(results) > 1:
        first, second = results[:2]
        return second, (
            f"the results `{first.name}` and `{second.name}` cannot be told apart; "
            "let only one be optional or variadic"
        )
    roles: tuple[Role, ...] = ("operand", "successor")
    for role in () if op.name[0] in "+*" or op.allows_unsplit else roles:
        if len(free := untold(op, role)) > 1:
            first, second = free[:2]
            advice = (
                f'give one a `count`: "{first.name}" if they are as many, or a flag, a variadic '
                "attribute or a successor that tells its number"
                if role == "operand"
                else "let only one be optional or variadic"
            )
            return second, (
                f"the generic form cannot tell where `{first.name}` ends and `{second.name}` "
                f"begins; {advice}; or leave that unchecked with `unsplit-generic = true`"
            )
    return None


def _counted_by(part: PartDefinition, op: OpDefinition) -> PartDefinition | None:
    reference = part.count or part.constraint.reference
    if reference is None or reference.part:
        return None
    source = op.parts[reference.source]
    is_told = source.role not in ("parameter", "region") and (part.count or source.is_variadic)
    return source if is_told else None
