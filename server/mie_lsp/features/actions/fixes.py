"""The quick fixes of one diagnostic, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from mie_lsp.analysis.target import Target, target_at
from mie_lsp.analysis.visibility import Visible
from mie_lsp.asm.type_parser import SHORT_TYPES
from mie_lsp.base.diagnostics import LEGACY, Diagnostic
from mie_lsp.base.spelling import nearest
from mie_lsp.base.text import Edit, Span
from mie_lsp.features.actions.action import Action
from mie_lsp.features.actions.block_fixes import add_block, add_terminator
from mie_lsp.features.actions.habit_fixes import habit_fix
from mie_lsp.features.actions.legacy import without_type_prefix
from mie_lsp.features.actions.type_fixes import state_right_type
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.ir import types
from mie_lsp.ir.nodes import Block, Op
from mie_lsp.passes.dce import remove_unused
from mie_lsp.syntax import tokens as kinds

_MOST_REGISTERS = 300


def quick_fixes(analysis: Analysis, diagnostic: Diagnostic) -> Iterator[Action]:
    if fix := habit_fix(analysis.module, diagnostic):
        yield from [Action(fix.title, fix.edits)] if fix.edits else []
        return
    target = target_at(analysis.module, diagnostic.span.start)
    code, statement = diagnostic.code, target.statement if target else None
    if target and code == "undefined-register" and isinstance(statement, Op):
        names = _nearest_registers(statement, target, diagnostic.replacement)
        yield from (_replace(diagnostic.span, name) for name in names)
    elif diagnostic.replacement is not None:
        yield _replace(diagnostic.span, diagnostic.replacement)
    elif target and code == "unknown-type":
        yield from _nearest_type(analysis, target)
    if code == "missing-terminator" and isinstance(statement, Op | Block):
        yield from add_terminator(analysis, statement, diagnostic.message.endswith("is empty"))
    elif target and isinstance(statement, Op):
        yield from _op_fixes(analysis, diagnostic, statement, target)


def _op_fixes(
    analysis: Analysis, diagnostic: Diagnostic, op: Op, target: Target
) -> Iterator[Action]:
    code = diagnostic.code
    if code == "type-mismatch":
        yield from state_right_type(op, target.token)
    elif code == "undefined-block":
        successor = next(each for each in op.syntax.successors if each.token == target.token)
        yield from add_block(analysis, op, successor)
    elif code == "unused-register":
        if edits := remove_unused(analysis.module, op):
            yield Action(f"Remove the unused `{op.syntax.spelling}`", edits)
    elif code == LEGACY and diagnostic.replacement is None and op.intended:
        edits = without_type_prefix(analysis, op)
        yield from [Action(f"Rewrite as `{op.intended.name}`", edits)] if edits else []


def _replace(span: Span, text: str) -> Action:
    return Action(f"Change to `{text}`", [Edit(span, text)])


def _nearest_registers(op: Op, target: Target, suggested: str | None) -> list[str]:
    """The message's suggestion may not dominate the use, or may be of another type than stated."""
    visible, name = Visible(op), op.syntax.text_of(target.token)
    stated = next((each.stated for each in op.syntax.uses if each.token == target.token), None)
    near = [suggested or "", *(each.name for each in islice(visible.nearby(), _MOST_REGISTERS))]
    usable = {each: register for each in near if (register := visible.find(each))}
    fitting = [
        each
        for each, register in usable.items()
        if stated is None or types.matches(stated.type, register.type)
    ]
    best = suggested if suggested in fitting else nearest(name, fitting)
    other = suggested if suggested in usable or not best else None
    return list(dict.fromkeys(each for each in (best, other) if each))


def _nearest_type(analysis: Analysis, target: Target) -> Iterator[Action]:
    """For a wrong width, and for a name with parameters, which stay."""
    kind, name, known = target.token.kind, target.token.text, analysis.registry.types
    after = analysis.module.text.line(target.span.end.row)[target.span.end.column :]
    close = None
    if kind == kinds.WORD:
        close = nearest(name, ["memref"] if after.startswith("<") else SHORT_TYPES)
    elif kind in (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE) and name[1:] not in known:
        close = nearest(f"!{name[1:]}", [f"!{each}" for each in known if known[each].parameters])
    if close:
        yield _replace(target.span, close)
