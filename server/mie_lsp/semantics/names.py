"""What a function is called in a report, whether or not it has a symbol."""

from __future__ import annotations

from mie_lsp.ir.attributes import MessageAttribute, StringAttribute
from mie_lsp.ir.nodes import Op


def function_name(function: Op) -> str:
    """Its symbol, the message that a method answers, a property's word, or else its op's name."""
    return function.symbol or message_of(function) or _word_of(function) or function.name


def message_of(op: Op) -> str | None:
    messages = (each for each in op.attributes.values() if isinstance(each, MessageAttribute))
    return next((str(each.value) for each in messages), None)


def _word_of(op: Op) -> str | None:
    for part in op.definition.with_role("attribute") if op.definition else ():
        attribute = op.attributes.get(part.name)
        if part.kind == "word" and isinstance(attribute, StringAttribute):
            return str(attribute.value)
    return None
