"""The kinds of cuts, from coarse to fine. A step lists those that a text allows, in its order.

A cut need not give valid IR: a candidate with a new kind of error is never tested.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from mie_lsp.analysis.control_flow import edges_into
from mie_lsp.analysis.placement import enclosing_function
from mie_lsp.base.text import BLANKS, Position, Span
from mie_lsp.ir.definitions import RETURN, TERMINATOR
from mie_lsp.ir.nodes import Block, Op, Region
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.ir.walk import ops_in
from mie_lsp.passes import dce
from mie_lsp.reduce.draft import Draft, StandIn
from mie_lsp.reduce.headers import FunctionHeader
from mie_lsp.reduce.survey import Survey
from mie_lsp.rewrite.lists import ListItem, Lists
from mie_lsp.rewrite.rewriter import rows_of
from mie_lsp.syntax.lines import COMMENT_STARTS, end_of_code
from mie_lsp.syntax.tokens import REGION

Cut = Callable[[Draft], None]
Step = Callable[[Survey], Iterator[Cut]]


def chunks(survey: Survey) -> Iterator[Cut]:
    """The parts between `; -----` lines, or the dumps of a log; each with the line above it."""
    for chunk in survey.module.chunks if len(survey.module.chunks) > 1 else ():
        yield partial(_erase_rows, range(max(0, chunk.offset - 1), chunk.offset + chunk.height))


def symbols(survey: Survey) -> Iterator[Cut]:
    """Those that nothing names; and functions with no symbol, such as methods."""
    for op in survey.ops:
        is_item = op.symbol or op.is_function or op in survey.headers
        if is_item and not survey.callers(op):
            yield partial(Draft.remove, op=op)


def bodies(survey: Survey) -> Iterator[Cut]:
    """A function with none is a declaration."""
    for op in survey.ops:
        for index, region in enumerate(op.regions):
            part = op.syntax.regions[index].part
            gives_results = part and part.terminator == "with-results" and op.result_types
            if region.blocks and not gives_results:
                yield partial(_empty, op, index)


def results(survey: Survey) -> Iterator[Cut]:
    for op, header in survey.headers.items():
        if header.without_results() and not any(each.callee for each in survey.callers(op)):
            yield partial(_drop_results, header)


def intermediate_values(needs_results: bool, survey: Survey) -> Iterator[Cut]:
    """A function returns a value as soon as it has it, which keeps a wrong one in sight."""
    for function, header in survey.headers.items():
        if needs_results and not header.without_results():
            continue
        for block in function.regions[0].blocks:
            if block.ops and block.ops[-1].syntax.name and not block.ops[-1].results:
                for value in (each for op in block.ops for each in op.results):
                    if value.type is not UNKNOWN:
                        yield partial(Draft.return_early, function=function, value=value)


def branches(survey: Survey) -> Iterator[Cut]:
    """Each makes a branch always go to one of its successors: first ones, then second ones."""
    ends = [block.ops[-1] for region in survey.regions for block in region.blocks if block.ops]
    edges = [each for op in ends for each in enumerate(op.successors)]
    for _, edge in sorted(edges, key=lambda each: each[0]):
        if edge.block and edge.is_branch and edge.op.syntax.name:
            yield partial(Draft.take, edge=edge)


def exits(survey: Survey) -> Iterator[Cut]:
    """A return takes the place of a branch, which may be all that is left of a loop."""
    for op in survey.ops:
        function = enclosing_function(op.region) if op.successors and op.syntax.name else None
        if function and function.signature and not function.signature.part("results"):
            yield partial(_return_instead, op)


def blocks(survey: Survey) -> Iterator[Cut]:
    """Those that no known op branches to. The unknown ops that do go with them."""
    for region in survey.regions:
        for block, edges in list(edges_into(region).items())[1:]:
            naming = [edge.op for edge in edges if edge.op.block is not block]
            if not any(op.definition for op in naming):
                yield partial(_remove_block, block, naming)


def ops(stand_in: StandIn, survey: Survey) -> Iterator[Cut]:
    for op in survey.ops:
        is_called = op.symbol and any(each.callee for each in survey.callers(op))
        is_new = stand_in is StandIn.NOTHING or any(result.users for result in op.results)
        if is_new and not is_called and TERMINATOR not in op.traits:
            yield partial(Draft.remove, op=op, stand_in=stand_in)


def regions(stand_in: StandIn, survey: Survey) -> Iterator[Cut]:
    """What a region holds takes the place of its op."""
    for op in survey.ops:
        for region in op.regions:
            if len(region.blocks) == 1 and not op.syntax.label:
                yield partial(_unwrap, op, region, stand_in)


def block_parameters(survey: Survey) -> Iterator[Cut]:
    """One goes with what branches pass for it. If it is used, the function takes it instead."""
    for parameter, passed in dce.removable_parameters(survey.regions).items():
        yield partial(Draft.drop_block_parameter, parameter=parameter, passed=passed)


def parameters(survey: Survey) -> Iterator[Cut]:
    """An unused one goes, with what calls pass for it."""
    for header in survey.headers.values():
        known = header.parameters
        for index in range(len(header.lists.bracketed(header.opener))):
            if not (known and known[index].users):
                yield partial(_drop_parameter, header, index)


def operands(survey: Survey) -> Iterator[Cut]:
    """Of unknown ops, and those of known ones that may be left out."""
    for op in survey.ops:
        if TERMINATOR not in op.traits and not (op.callee or op in survey.headers):
            for index, use in enumerate(op.syntax.uses):
                if op.definition is None or (use.part and not use.part.is_fixed):
                    yield partial(_drop_operand, op, index)


def attributes(survey: Survey) -> Iterator[Cut]:
    for op in survey.ops:
        syntax = op.syntax
        for name, written in (*syntax.attributes.items(), *syntax.loose_attributes.items()):
            part = op.definition.parts.get(name) if op.definition else None
            if written.key and not (part and part.is_fixed):
                item = Lists(syntax).item(written.key, written.last)
                yield partial(Draft.drop, statement=op, item=item, with_brackets=True)


def comments(survey: Survey) -> Iterator[Cut]:
    """And empty lines."""
    text = survey.module.text
    for row in range(len(text.lines)):
        line = text.line(row)
        code = line[: end_of_code(line)].rstrip(BLANKS)
        if text.lines[row] and not line[: end_of_code(line) + 1].strip(BLANKS + ";/"):
            yield partial(_erase_rows, range(row, row + 1))
        elif line.startswith(COMMENT_STARTS, end_of_code(line)):
            yield partial(_erase, Span.on_row(row, len(code), len(line)))


def lines(survey: Survey) -> Iterator[Cut]:
    """For what no other step can read, such as a stray `}`."""
    for row, line in enumerate(survey.module.text.lines):
        if line:
            yield partial(_erase_rows, range(row, row + 1))


STEPS: tuple[Step, ...] = (
    chunks,
    symbols,
    bodies,
    symbols,
    results,
    partial(intermediate_values, True),
    branches,
    blocks,
    partial(ops, StandIn.NOTHING),
    partial(ops, StandIn.PARAMETER),
    partial(regions, StandIn.PARAMETER),
    partial(ops, StandIn.OPERAND),
    partial(ops, StandIn.ZERO),
    partial(ops, StandIn.ONE),
    partial(regions, StandIn.ZERO),
    exits,
    partial(intermediate_values, False),
    block_parameters,
    parameters,
    operands,
    attributes,
    comments,
    lines,
)


def _erase_rows(rows: range, draft: Draft) -> None:
    draft.rewriter.erase_rows(rows)


def _erase(span: Span, draft: Draft) -> None:
    draft.rewriter.replace(span, "")


def _empty(op: Op, index: int, draft: Draft) -> None:
    region, token = op.regions[index], op.syntax.regions[index].token
    rows = range(region.row, region.row + region.height)
    # After an unknown op, `{}` would be a dictionary.
    is_collapsed = op.definition and len(op.regions) == 1 and token.kind == REGION
    if is_collapsed and (column := draft.rewriter.text.line(rows.stop).find("}")) >= 0:
        _erase(Span(op.syntax.span_of(token).end, Position(rows.stop, column)), draft)
    else:
        _erase_rows(rows, draft)


def _drop_results(header: FunctionHeader, draft: Draft) -> None:
    if edit := header.without_results():
        draft.rewriter.replace(*edit)
    for op in ops_in(header.op.regions):
        if RETURN in op.traits and enclosing_function(op.region) is header.op:
            for index in range(len(op.uses)):
                _drop_operand(op, index, draft)


def _return_instead(op: Op, draft: Draft) -> None:
    if text := draft.survey.builder.return_(op):
        draft.rewriter.replace_op(op, text)


def _remove_block(block: Block, naming: list[Op], draft: Draft) -> None:
    _erase_rows(rows_of(block), draft)
    draft.forget(inner for op in block.ops for inner in (op, *ops_in(op.regions)))
    for op in naming:
        draft.remove(op, StandIn.PARAMETER)
    if block.ops:
        defined = [*block.label_parameters, *(each for op in block.ops for each in op.results)]
        draft.supply(defined, block.ops[0], StandIn.PARAMETER, block.row)


def _unwrap(op: Op, region: Region, stand_in: StandIn, draft: Draft) -> None:
    rewriter, (block,) = draft.rewriter, region.blocks
    inside = range(region.row, region.row + region.height)
    _erase_rows(range(op.row, inside.start), draft)
    _erase_rows(range(inside.stop, op.row + op.height), draft)
    draft.forget([op, *ops_in(each for each in op.regions if each is not region)])
    if block.name:
        rewriter.erase_label(block)
    end = block.ops[-1] if block.ops and TERMINATOR in block.ops[-1].traits else None
    if end:
        draft.remove(end)
    if not (end and draft.forward(op.results, end.operands)):
        draft.supply(op.results, op, stand_in, op.row + op.height - 1)
    draft.supply(region.parameters, op, stand_in, inside.start - 1)
    for register in (each for inner in block.ops for each in inner.results):
        rewriter.replace(register.span, draft.unique_name(register))
    text = rewriter.text
    outer, inner = text.indent(op.row), text.indent(block.ops[-1].row if block.ops else op.row)
    for row in inside if inner.startswith(outer) else ():
        if text.lines[row].startswith(inner):
            _erase(Span.on_row(row, len(outer), len(inner)), draft)


def _drop_parameter(header: FunctionHeader, index: int, draft: Draft) -> None:
    for statement, item in header.items_of(index):
        draft.drop(statement, item, with_brackets=statement is not header.op)
    for call in draft.survey.callers(header.op):
        if len(call.uses) == len(header.lists.bracketed(header.opener)):
            _drop_operand(call, index, draft)


def _drop_operand(op: Op, index: int, draft: Draft) -> None:
    lists, use = Lists(op.syntax), op.syntax.uses[index]
    name = lists.item(use.token)
    type_ = lists.item(use.stated.first, use.stated.last) if use.stated else _type(op, lists, index)
    if type_ and type_.first == name.last + 2:
        name, type_ = ListItem(name.first, type_.last), None
    for item in filter(None, (name, type_)):
        draft.drop(op, item)


def _type(op: Op, lists: Lists, index: int) -> ListItem | None:
    """Of an unknown op's operand, if the op ends in a list that has one for each."""
    colons = [place for place, text in enumerate(lists.texts) if text == ":"]
    listed = (
        lists.bracketed(colons[-1] + 1) if colons and lists.texts[colons[-1] + 1] == "(" else []
    )
    return listed[index] if len(listed) == len(op.uses) else None
