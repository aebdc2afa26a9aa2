"""Loads where an op's operands go, and holds that to the definitions of the ops that get them.

A flow is declared on the terminator, so a file that replaces its parent keeps the checks.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from mie_lsp.asm.format.directive import Format, directives_in
from mie_lsp.base.spelling import hint
from mie_lsp.dialects.errors import DefinitionError
from mie_lsp.dialects.table import Table
from mie_lsp.ir.definitions import ALL_RESULTS, Flow, OpDefinition, PartDefinition

FLOW_KEYS = ("parent", "region", "operand", "to")
_EXAMPLE = '`flows = [{ parent = "loop", to = ["results"] }]`'


def load_flows(
    op: Table, parts: Mapping[str, PartDefinition], full_name: Callable[[Table, str, str], str]
) -> tuple[Flow, ...]:
    """`full_name` finds the op that a name under a key of a table stands for."""
    flows = [Flow(full_name(op, "yields-to", name)) for name in op.strings("yields-to")]
    listed = op.data.get("flows", [])
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise op.error("flows", f"expected a list of tables: {_EXAMPLE}")
    operands = [part.name for part in parts.values() if part.role == "operand"]
    for each in listed:
        table = Table(each, (*op.key, "flows"))
        table.allow_only(FLOW_KEYS)
        if "parent" not in table or "to" not in table:
            raise op.error("flows", f"a flow has a `parent` and a `to`: {_EXAMPLE}")
        if "operand" in table and not operands:
            raise table.error("operand", "the op has no operands; drop `operand`")
        flows.append(
            Flow(
                full_name(table, "parent", table.string("parent")),
                table.strings("to"),
                table.string("region") or None,
                table.string("operand", choices=operands) or None,
            )
        )
    return tuple(dict.fromkeys(flows))


def load_operand_flows(
    op: Table, name: str, parts: Mapping[str, PartDefinition], format_: Format
) -> tuple[Flow, ...]:
    """Those that it lists, and one for each `$parameter = $operand` in its format."""
    operands = [part.name for part in parts.values() if part.role == "operand"]
    takers = _takers(parts)
    flows = []
    directives = list(directives_in(format_))
    for left, middle, right in zip(directives, directives[1:], directives[2:], strict=False):
        roles = [parts[each].role for each in (*left.required, *right.required)]
        if middle.keywords == ("=",) and roles == ["parameter", "operand"]:
            flows.append(Flow(name, left.required, operand=right.required[0]))
    table = op.table("operand-flows")
    table.allow_only(operands)
    for operand in table:
        for taker in table.strings(operand):
            if taker not in takers:
                message = f"there is no result, region or parameter `{taker}`"
                raise table.error(operand, message + hint(taker, takers))
            flows.append(Flow(name, (taker,), operand=operand))
    return tuple(dict.fromkeys(flows))


def check_flows(op: OpDefinition, ops: Mapping[str, OpDefinition]) -> None:
    """Raises `DefinitionError`. A parent may be defined later than the op, so this comes last."""
    for flow in op.flows:
        if (parent := ops.get(flow.parent)) is None:
            continue
        regions = [part.name for part in parent.with_role("region")]
        if flow.region and flow.region not in regions:
            message = f"`{parent.name}` has no region `{flow.region}`{hint(flow.region, regions)}"
            raise DefinitionError((*op.key, "flows", "region"), message)
        names = _takers(parent.parts)
        for name in flow.destinations:
            if name not in names:
                message = f"`{parent.name}` has no result, region or parameter `{name}`"
                raise DefinitionError((*op.key, "flows", "to"), message + hint(name, names))


def _takers(parts: Mapping[str, PartDefinition]) -> list[str]:
    """The names that values can flow to."""
    roles = ("region", "result", "parameter")
    names = [part.name for role in roles for part in parts.values() if part.role == role]
    return list(dict.fromkeys([ALL_RESULTS, *names]))
