"""Replaces an op whose value is known by a constant."""

from __future__ import annotations

from mie_lsp.base.text import Edit
from mie_lsp.ir.nodes import Op
from mie_lsp.passes.effects import is_expression
from mie_lsp.passes.known_values import KnownValues
from mie_lsp.passes.scope import Scope
from mie_lsp.rewrite.builder import CONSTANT, OpBuilder
from mie_lsp.rewrite.rewriter import Rewriter


def run(scope: Scope) -> list[Edit]:
    rewriter, builder = Rewriter(scope.module), OpBuilder(scope.registry)
    values = KnownValues(scope.regions)
    for op in filter(_may_fold, scope.ops):
        constant = values.of(op.results[0])
        if constant and (text := builder.constant(op, constant)):
            rewriter.replace_op(op, text)
    return rewriter.edits()


def _may_fold(op: Op) -> bool:
    rule = op.definition and op.definition.fold
    return rule not in (None, CONSTANT) and len(op.results) == 1 and is_expression(op)
