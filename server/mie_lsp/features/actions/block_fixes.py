"""Quick fixes that add a terminator or a block. The dialect data says which ops will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from mie_lsp.analysis.placement import is_graph, misplacement
from mie_lsp.analysis.surroundings import as_intended
from mie_lsp.analysis.visibility import Visible
from mie_lsp.asm.printer.op_text import label_text
from mie_lsp.asm.type_rules import effective_types
from mie_lsp.features.actions.action import Action
from mie_lsp.features.completion.expected_types import KnownTypes
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.definitions import RETURN, TERMINATOR, OpDefinition
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Block, Op, Region
from mie_lsp.ir.syntax_nodes import SuccessorSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.rewrite.builder import is_generic, terminator
from mie_lsp.rewrite.indentation import label_indent, op_indent
from mie_lsp.rewrite.names import fresh_registers
from mie_lsp.rewrite.rewriter import Rewriter
from mie_lsp.syntax import tokens as kinds


def add_terminator(analysis: Analysis, blamed: Op | Block, is_empty: bool) -> Iterator[Action]:
    """`blamed` is a block's last op, an empty block, or an op with an empty region.

    An op may be both the first and the last, so `is_empty` tells which is meant.
    """
    text = analysis.module.text
    if isinstance(blamed, Op) and is_empty:
        yield from _fill_regions(analysis, blamed, _empty_regions(blamed))
        return
    block = blamed.block if isinstance(blamed, Op) else blamed
    last = block.ops[-1] if block.ops and not block.ops[-1].syntax.label else None
    indent = text.indent(last.row) if last else op_indent(text, block.region)
    ending = _Ending(analysis, block)
    for line in ending.options(_following(block), prefers_branch=True):
        rewriter = Rewriter(analysis.module)
        rewriter.insert_below(block.last_row, indent + line)
        yield Action(f"Add `{line}`", rewriter.edits())


def add_block(analysis: Analysis, op: Op, successor: SuccessorSyntax) -> Iterator[Action]:
    """A block that takes the successor's arguments, after the op's own block."""
    text, region, name = analysis.module.text, op.region, op.syntax.text_of(successor.token)
    if is_graph(region):
        return
    types = effective_types(op)
    free = fresh_registers(region, "%arg")
    parameters = [PartItem(next(free), types[index]) for index in successor.arguments]
    label = label_indent(text, region) + label_text(name, parameters)
    # What the op's block defines does not reach a block that others branch to as well.
    is_shared = any(
        name in o.syntax.lexemes for b in region.blocks if b is not op.block for o in b.ops
    )
    ending = _Ending(analysis, region.blocks[0] if is_shared else op.block, parameters)
    first = ending.options(_following(op.block), prefers_branch=False)[:1]
    rewriter, indent = Rewriter(analysis.module), op_indent(text, region)
    rewriter.insert_below(op.block.last_row, label, *(indent + line for line in first))
    yield Action(f"Add the block `{name}`", rewriter.edits())


class _Ending:
    """The ways to end a block, with the nearest registers of the right types."""

    def __init__(self, analysis: Analysis, block: Block, own: Sequence[PartItem] = ()) -> None:
        self.registry, self.region = analysis.registry, block.region
        self.intended = as_intended(block.region)
        beside = block.ops[-1] if block.ops else block.region.op
        self.is_generic = beside is not None and is_generic(beside)
        visible = Visible(_op_at_end(block))
        nearby = (each for each in visible.nearby() if visible.find(each.name) is each)
        self.values = [*own, *(PartItem(each.name, each.type) for each in nearby)]
        self.missing = next(fresh_registers(block.region, "%todo"))
        """Stands in where no register has the type, so that its error shows what is left to do."""

    def options(self, following: Block | None, prefers_branch: bool) -> list[str]:
        parent = self.intended.op
        dialect = parent.syntax.spelling.lstrip("~").partition(".")[0] if parent else None
        ranked = []
        for definition in dict.fromkeys(self.registry.ops.values()):
            if TERMINATOR not in definition.traits or misplacement(definition, self.intended):
                continue
            is_branch = bool(definition.with_role("successor"))
            is_foreign = definition.name.partition(".")[0] != dialect
            is_exit = bool(definition.parents) or RETURN in definition.traits
            if (is_branch or is_exit or not is_foreign) and (
                line := self._spell(definition, following)
            ):
                is_unfinished = self.missing in line
                rank = is_branch != prefers_branch, not definition.parents, is_foreign, not is_exit
                ranked.append(((is_unfinished and is_branch, *rank, is_unfinished), line))
        return [line for _, line in sorted(ranked, key=lambda each: each[0])]

    def _spell(self, definition: OpDefinition, following: Block | None) -> str | None:
        """None if the op needs more than registers of known types and the following block."""
        known = KnownTypes(definition, self.intended)
        wanted: list[Type] = []
        for part in definition.with_role("operand"):
            types = known.wanted(part)
            if types is None and part.is_fixed:
                return None
            known.items[part.name] = list(types or ())
            wanted += types or ()
        target = None
        if definition.with_role("successor"):
            if wanted or not (following and following.name):
                return None
            arguments = self._pick([each.type for each in following.parameters])
            target = PartItem(following.name, arguments=tuple(arguments))
        return terminator(definition, self.region, self.is_generic, self._pick(wanted), target)

    def _pick(self, types: Sequence[Type]) -> list[PartItem]:
        """A different register for each type, as far as there are any."""
        picked: list[PartItem] = []
        for type_ in types:
            fitting = [each for each in self.values if type_ in (each.type, UNKNOWN)]
            fresh = [each for each in fitting if each not in picked]
            picked.append(next(chain(fresh, fitting), PartItem(self.missing, type_)))
        return picked


def _empty_regions(op: Op) -> list[tuple[Region, int]]:
    """Those that must give the op's results, each with its index."""
    return [
        (region, index)
        for index, (region, form) in enumerate(zip(op.regions, op.syntax.regions, strict=True))
        if not region.blocks and form.part and form.part.terminator == "with-results"
        if op.result_types
    ]


def _fill_regions(analysis: Analysis, op: Op, empty: list[tuple[Region, int]]) -> Iterator[Action]:
    rewriter, text, line = Rewriter(analysis.module), analysis.module.text, ""
    for region, index in empty:
        block = Block()
        block.region = region
        line = next(iter(_Ending(analysis, block).options(None, prefers_branch=False)), "")
        if not line:
            return
        token, indented = op.syntax.regions[index].token, op_indent(text, region) + line
        if token.kind == kinds.REGION:
            rewriter.insert_below(region.row + region.height - 1, indented)
        else:
            body = ["{", indented, f"{text.indent(op.row)}}}"]
            rewriter.replace(op.syntax.span_of(token), text.line_ending(op.row).join(body))
    if edits := rewriter.edits():
        yield Action(f"Add `{line}`", edits)


def _op_at_end(block: Block) -> Op:
    """A stand-in for an op after the block's last."""
    last = block.ops[-1] if block.ops else None
    op = block.region.module.parser.parse_op("")
    op.offset = (last or block).offset + 1
    op.region, op.block, op.index = block.region, block, last.index + 1 if last else 0
    return op


def _following(block: Block) -> Block | None:
    blocks = block.region.blocks
    return next(iter(blocks[blocks.index(block) + 1 :]), None)
