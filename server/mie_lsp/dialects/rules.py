"""Loads an entry's `rules`, and the `computed` type of a result."""

from __future__ import annotations

import re
from collections.abc import Mapping

from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.base.record import replace
from mie_lsp.dialects.errors import Key
from mie_lsp.dialects.expression_sorts import ANY, BOOL, TYPE, Sort
from mie_lsp.dialects.table import Table
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.expressions import Expression, Rule

RULE_KEYS = ("require", "message", "at")
MOST_RULES = 100
LONGEST_MESSAGE = 1_000

_message_pieces = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[^{}]+|.", re.DOTALL).findall

Parts = Mapping[str, PartDefinition]


def load_rules(entry: Table, parts: Parts, vocabulary: Vocabulary) -> tuple[Rule, ...]:
    if isinstance(entry.data.get("rules"), list):
        raise entry.error("rules", 'expected each with a name: `rules.positive = "size > 0"`')
    tables = entry.table("rules")
    if len(tables.data) > MOST_RULES:
        raise entry.error("rules", f"an entry has at most {MOST_RULES} rules")
    rules = []
    for name, value in tables.data.items():
        table = Table({"require": value} if isinstance(value, str) else value, (*tables.key, name))
        table.allow_only(RULE_KEYS)
        if "require" not in table:
            raise tables.error(name, 'expected what must hold: `require = "size > 0"`')
        key = (*table.key, "require")
        expression = _compile(table.string("require"), BOOL, parts, vocabulary, key)
        if not expression.inputs:
            raise table.error("require", "the rule names no part, so it says nothing; drop it")
        names = [part.name for part in parts.values() if part.role != "parameter"]
        culprit = table.string("at", expression.inputs[0].name, names)
        rules.append(Rule(name, expression, _message(table, parts, vocabulary), culprit))
    return tuple(rules)


def with_computed_type(
    part: PartDefinition, table: Table, parts: Parts, vocabulary: Vocabulary
) -> PartDefinition:
    if "computed" not in table:
        if "message" in table:
            raise table.error("message", "only a `computed` type has a `message`; drop it")
        return part
    if not part.is_fixed:
        raise table.error("computed", "a `computed` type is that of exactly one result")
    if part.default or part.constraint.reference:
        raise table.error("computed", "the result has its type already; drop one of the two")
    for other in parts.values():
        references = (other.constraint.reference, other.count)
        if any(reference and reference.source == part.name for reference in references):
            message = f"`{other.name}` cannot be tied to a `computed` type; write a rule for it"
            raise table.error("computed", message)
    key = (*table.key, "computed")
    expression = _compile(table.string("computed"), TYPE, parts, vocabulary, key)
    rule = Rule(part.name, expression, _message(table, parts, vocabulary))
    for name, _ in rule.inputs:
        if parts[name].role == "result":
            message = f"a `computed` type cannot follow from the result `{name}`; write a rule"
            raise table.error("computed", message)
    return replace(part, computed=rule)


def _message(table: Table, parts: Parts, vocabulary: Vocabulary) -> tuple[str | Expression, ...]:
    text = " ".join(table.string("message").split())
    if len(text) > LONGEST_MESSAGE:
        raise table.error("message", f"a message has at most {LONGEST_MESSAGE:,} characters")
    pieces: list[str | Expression] = []
    for piece in _message_pieces(text):
        if piece in ("{", "}"):
            advice = f"write `{{expression}}` for a value, or `{piece * 2}` for the brace itself"
            raise table.error("message", f"a `{piece}` stands alone; {advice}")
        if piece in ("{{", "}}"):
            pieces.append(piece[0])
        elif piece[0] == "{":
            key = (*table.key, "message")
            pieces.append(_compile(piece[1:-1], ANY, parts, vocabulary, key))
        else:
            pieces.append(piece)
    return tuple(pieces)


def _compile(text: str, sort: Sort, parts: Parts, vocabulary: Vocabulary, key: Key) -> Expression:
    # No built-in entry has a rule, so most commands start without the compiler.
    from mie_lsp.dialects.expression_compiler import compile_expression

    return compile_expression(text, sort, parts, vocabulary, key)
