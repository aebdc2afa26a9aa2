"""Works out the types of the results that a definition computes.

They may depend on an op's literals, which the rest of its typing never does.
"""

from __future__ import annotations

from collections.abc import Sequence

from mie_lsp.asm.rule_inputs import inputs_of
from mie_lsp.ir.expressions import Inputs, Value, equal
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.typing import Typing
from mie_lsp.syntax.errors import ParseError


def with_computed_types(op: Op, typing: Typing, uses: Sequence[Type]) -> Typing:
    """`uses` has the type of each: the stated one, else its register's."""
    shape = op._template.shape
    if shape.definition is None or typing.error:
        return typing
    results, error, index = list(typing.results), None, 0
    for part in shape.definition.with_role("result"):
        written = shape.stated_results[part.name]
        place, index = index, index + len(written)
        if (rule := part.computed) is None:
            continue
        inputs = inputs_of(op, rule.inputs, uses)
        type_, stated = rule.expression.evaluate(inputs), results[place]
        if not isinstance(type_, Type) or _lacks_a_type(inputs):
            continue
        if written[0] in (None, UNKNOWN) or stated is UNKNOWN:
            results[place] = type_
        elif type_ is not stated and equal(type_, stated) is False and not typing.misstated:
            name = op.syntax.name
            assert name
            subject = f"the result `{part.name}` of `{op.syntax.spelling}`"
            reason = f": {rule.explain(inputs)}" if rule.message else ""
            message = f"expected `{type_}` for {subject}, found `{stated}`{reason}"
            error = error or ParseError("type-mismatch", name, name, message)
            results[place] = UNKNOWN
    return Typing(typing.misstated, error, tuple(results), typing.parameters, typing.entries)


def _lacks_a_type(inputs: Inputs) -> bool:
    """What follows from an unknown type is unknown, and not a type with `?` for its sizes."""
    return any(each.aspect == "type" and _has_unknown(value) for each, value in inputs.items())


def _has_unknown(value: Value) -> bool:
    return value is None or (isinstance(value, tuple) and None in value)
