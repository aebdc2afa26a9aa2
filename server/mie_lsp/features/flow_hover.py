"""What hover says about the values that flow into a register, and about a block's place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from mie_lsp.analysis.loops import Loop
from mie_lsp.analysis.region_graph import RegionGraph
from mie_lsp.analysis.value_flow import Transfer, computing_op, incoming, unread_transfers
from mie_lsp.ir.nodes import Block, Register
from mie_lsp.views.drawable import titled_regions
from mie_lsp.views.markup import Bullets, CodeBlock, Paragraph, Section

_MOST_ITEMS = 20


def describe_incoming(register: Register) -> Iterator[Section]:
    transfers = incoming(register)
    if not transfers:
        return
    items = [_transfer(each) for each in transfers[:_MOST_ITEMS]]
    yield Bullets("Incoming values", items + _rest(len(transfers)))
    if not register.defining_op and (op := computing_op(register)):
        yield Paragraph(f"`{op.syntax.spelling}` may give it other values too.")
    if unread := unread_transfers(register):
        lines = _listed([f"line {op.row + 1}" for op in unread])
        yield Paragraph(f"An op that is unknown or has an error may pass another value: {lines}.")


def _transfer(transfer: Transfer) -> str:
    op, successor = transfer.op, transfer.successor
    token = op.syntax.uses[transfer.use].token
    if successor:
        edge = f"from {_name(op.block)}"
        if successor.part and len(op.successors) > 1:
            edge += f" by `{successor.part.name}`"
    elif op.regions:
        skips_regions = transfer.target.defining_op is op
        edge = "if no region runs" if skips_regions else "on entry"
    else:
        titled = titled_regions(op.parent) if op.parent else ()
        title = next((title for title, region in titled if region is op.region), "")
        edge = f"from `{op.syntax.spelling}`" + (f" in `{title}`" if title else "")
    return f"`{op.syntax.text_of(token)}` {edge}, line {op.syntax.row_of(token) + 1}"


def describe_block(block: Block, graph: RegionGraph) -> Iterator[Section]:
    listed = ", ".join(f"{register.name}: {register.type}" for register in block.parameters)
    yield CodeBlock(f"{block.name}({listed})" if listed else f"{block.name}")
    yield Paragraph(_names(block.predecessors), "Predecessors")
    yield Paragraph(_names(block.successors), "Successors")
    if not graph.is_complete:
        yield Paragraph("A mistake in this region may hide an edge, so the rest is not certain.")
    if not graph.is_reachable(block):
        yield Paragraph("No path from the entry block leads here.")
        return
    if loop := graph.loops.get(block):
        yield from _loop(block, loop)
    if dominator := graph.dominators.get(block):
        yield Paragraph(_name(dominator), "Immediate dominator")
    live = sorted(graph.liveness.live_into(block), key=lambda each: (each.owner.row, each.slot))
    yield Paragraph(_listed([f"`{register.name}`" for register in live]), "Live in")


def _loop(block: Block, loop: Loop) -> Iterator[Section]:
    header = _name(loop.header)
    if loop.is_irreducible:
        entries = _names(_entries(loop))
        place = f"Lies in an irreducible loop, which is entered at {entries}"
    else:
        place = "Heads a loop" if loop.header is block else f"Lies in the loop of {header}"
    outer = f", inside the loop of {_name(loop.parent.header)}" if loop.parent else ""
    yield Paragraph(f"{place}, at depth {loop.depth}{outer}.")
    yield Paragraph(_edges((latch, loop.header) for latch in loop.latches), "Back edges")
    yield Paragraph(_edges(loop.exits()), "Exits")


def _entries(loop: Loop) -> list[Block]:
    inside = set(loop.blocks())
    entries = [each for each in inside if not inside.issuperset(each.predecessors)]
    return sorted(entries, key=lambda each: each.offset)


def _edges(edges: Iterable[tuple[Block, Block]]) -> str:
    return _listed([f"{_name(source)} to {_name(target)}" for source, target in edges])


def _names(blocks: Iterable[Block]) -> str:
    return _listed([_name(block) for block in dict.fromkeys(blocks)])


def _name(block: Block) -> str:
    return f"`{block.name}`" if block.name else "the entry block"


def _listed(items: Sequence[str]) -> str:
    return ", ".join([*items[:_MOST_ITEMS], *_rest(len(items))]) or "none"


def _rest(count: int) -> list[str]:
    return [f"and {count - _MOST_ITEMS} more"] if count > _MOST_ITEMS else []
