"""Rewrites legacy spellings as the preferred ones, keeping their meaning."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from mie_lsp.analysis.surroundings import reread
from mie_lsp.asm.op_names import look_up
from mie_lsp.asm.type_rules import typing_with
from mie_lsp.base.diagnostics import LEGACY
from mie_lsp.base.text import Edit, Span
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.rewrite.rewriter import without_overlaps
from mie_lsp.workspace.document import Document


def modernise(analysis: Analysis) -> list[Edit]:
    """Edits that mend every legacy spelling. They are in order, and do not overlap."""
    edits: list[Edit] = []
    for finding in analysis.findings(LEGACY):
        statement = finding.statement
        if finding.replacement is not None:
            edits.append(
                Edit(statement.syntax.span_of(finding.token, finding.last), finding.replacement)
            )
        elif isinstance(statement, Op):
            edits += without_type_prefix(analysis, statement)
    # A type that goes takes its own legacy spelling with it.
    return without_overlaps(edits)


def modernise_document(document: Document) -> list[Edit]:
    """A legacy spelling stays if the project allows it, or a mark says that it is intended."""
    if document.project.severities[LEGACY] is None:
        return []
    marks = (mark for mark in document.expectations.marks if mark.code == LEGACY)
    intended = {row for mark in marks for row in range(mark.first_row, mark.last_row + 1)}
    return [edit for edit in modernise(document.analyse()) if edit.span.start.row not in intended]


def without_type_prefix(analysis: Analysis, op: Op) -> list[Edit]:
    """`i32.constant 3` as `arith.constant 3 : i32`. Nothing if the op's meaning is in doubt."""
    syntax = op.syntax
    assert syntax.name
    following = next((t for t in syntax.tokens if t.order > syntax.name.order), None)
    type_ = look_up(syntax.name, following, analysis.registry).prefix_type
    if op.definition is None or type_ is None or type_ is UNKNOWN:
        return []
    is_generic = syntax.style == "generic"
    name = f"~{op.definition.name}" if is_generic else op.definition.name
    edits = [Edit(op.syntax.span_of(syntax.name), name)]
    edits += _state_numbers(op, type_)
    if not is_generic:
        edits += _drop_result_type(op)
    return edits if _gives(op, edits, type_) else []


def _state_numbers(op: Op, type_: Type) -> Iterator[Edit]:
    """State the type of each number that had it from the op's name."""
    syntax = op.syntax
    stated = {token for token, following in pairwise(syntax.tokens) if following.text == ":"}
    for number in syntax.numbers:
        if number.type is type_ and number.token not in stated:
            end = op.syntax.span_of(number.token).end
            yield Edit(Span(end, end), f" : {type_}")


def _drop_result_type(op: Op) -> Iterator[Edit]:
    syntax = op.syntax
    if not syntax.result_mentions:
        return
    tokens, mention = syntax.tokens, syntax.result_mentions[-1]
    first, last = tokens.index(syntax.result_mentions[0].first), tokens.index(mention.last)
    if tokens[first - 1].text == "(":
        first, last = first - 1, last + 1
    if tokens[first - 1].text == "->":
        yield Edit(
            Span(op.syntax.span_of(tokens[first - 2]).end, op.syntax.span_of(tokens[last]).end), ""
        )


def _gives(op: Op, edits: list[Edit], type_: Type) -> bool:
    """Whether the op gives that type both before and after the edits."""
    if typing_with(op, (UNKNOWN,) * len(op.uses)).error:
        return False
    new = reread(op, edits)
    return new.definition is op.definition and new.result_types == op.result_types == (type_,)
