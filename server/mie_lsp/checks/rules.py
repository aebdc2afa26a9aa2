"""The rules between an op's parts that its definition states."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.asm.rule_inputs import broken_rule_of
from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.checks.finding import Finding
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.nodes import Op


def check(resolution: Resolution) -> Iterator[Finding]:
    for op in resolution.each_nontrivial_op():
        definition = op.definition
        if definition is None or not definition.rules:
            continue
        typing = typing_of(op)
        if typing.error or typing.misstated or _lacks_an_attribute(op):
            continue
        if broken := broken_rule_of(op, effective_types(op), typing.results):
            rule, inputs = broken
            assert rule.culprit
            yield _blame(op, definition.parts[rule.culprit], rule.explain(inputs))


def _lacks_an_attribute(op: Op) -> bool:
    return any(error.code in ("missing-attribute", "bad-attribute") for error in op.syntax.errors)


def _blame(op: Op, part: PartDefinition, message: str) -> Finding:
    syntax = op.syntax
    if part.role == "attribute":
        if attribute := syntax.attributes.get(part.name):
            return Finding("bad-attribute", op, attribute.first, message, last=attribute.last)
        return Finding.at_name("bad-attribute", op, message)
    code = {"successor": "successor-mismatch", "region": "arity"}.get(part.role, "type-mismatch")
    written = syntax.successors if part.role == "successor" else syntax.uses
    token = next((each.token for each in written if each.part is part), None)
    return Finding(code, op, token, message) if token else Finding.at_name(code, op, message)
