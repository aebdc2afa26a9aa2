"""Rewrites MLIR's `%r:2 = ...` as `%r.0, %r.1 = ...`, and each `%r#1` as `%r.1`."""

from __future__ import annotations

from mie_lsp.analysis.target import meaning_of
from mie_lsp.base.text import Edit
from mie_lsp.checks.habits.line import Line
from mie_lsp.checks.habits.names import member_names
from mie_lsp.ir.literals import integer_value
from mie_lsp.ir.nodes import Register
from mie_lsp.ir.walk import regions_around

_MOST_RESULTS = 1000


def ungroup(line: Line, index: int) -> list[Edit]:
    """`index` is of a group's register. Nothing if a use is past the group, or a name taken."""
    register = meaning_of(line.statement, line.tokens[index])
    if not isinstance(register, Register):
        return []
    home = Line(register.owner)
    at = home.index_of(register.token)
    is_group = register.defining_op is not None and home.text(at + 1) == ":"
    count = integer_value(home.text(at + 2)) if is_group else 1
    if not count or not 0 < count <= _MOST_RESULTS:
        return []
    names = member_names(register.name, count) if is_group else [register.name]
    if is_group and _is_taken(register, names):
        return []
    edits = [_replace(home, at, 3, ", ".join(names))] if is_group else []
    for user in dict.fromkeys(register.users):
        used = Line(user)
        for use, bound in zip(user.syntax.uses, user.uses, strict=True):
            if bound is not register:
                continue
            at = used.index_of(use.token)
            is_numbered = used.text(at + 1) == "#"
            # With no number, MLIR means the first.
            number = integer_value(used.text(at + 2)) if is_numbered else 0
            if number is None or not 0 <= number < count:
                return []
            if is_numbered or is_group:
                edits.append(_replace(used, at, 3 if is_numbered else 1, names[number]))
    return sorted(edits)


def _is_taken(register: Register, names: list[str]) -> bool:
    homes = {statement.region for statement in (register.owner, *register.users)}
    regions = {region for home in homes for region in regions_around(home)}
    return any(name in region.registers for region in regions for name in names)


def _replace(line: Line, start: int, length: int, text: str) -> Edit:
    return Edit(line.syntax.span_of(line.tokens[start], line.tokens[start + length - 1]), text)
