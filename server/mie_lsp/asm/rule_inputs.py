"""What the expressions of an op's definition read of the op. It is the same in both forms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.expressions import (
    ExpressionInput,
    Inputs,
    Rule,
    Value,
    first_broken,
    of_attribute,
    of_parameter,
)
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import Type


def broken_rule_of(
    op: Op, uses: Sequence[Type], results: Sequence[Type]
) -> tuple[Rule, Inputs] | None:
    """The first of its definition's rules that an op with these types breaks."""
    if op.definition is None:
        return None
    inputs = inputs_of(op, op.definition.rule_inputs, uses, results)
    rule = first_broken(op.definition.rules, inputs)
    return (rule, inputs) if rule else None


def inputs_of(
    op: Op, wanted: Iterable[ExpressionInput], uses: Sequence[Type], results: Sequence[Type] = ()
) -> dict[ExpressionInput, Value]:
    """`uses` and `results` have the type of each."""
    assert op.definition
    parts, attributes = op.definition.parts, None
    inputs: dict[ExpressionInput, Value] = {}
    for each in wanted:
        part = parts[each.name]
        if part.role == "attribute":
            attributes = op.attributes if attributes is None else attributes
            attribute = attributes.get(part.name)
            if each.aspect == "has" or part.kind == "flag":
                inputs[each] = attribute is not None
            elif attribute is None:
                inputs[each] = () if part.is_variadic else None
            else:
                inputs[each] = of_attribute(attribute)
        elif (items := _items(op, part, each.aspect == "type", uses, results)) is None:
            inputs[each] = None
        elif each.aspect == "has":
            inputs[each] = bool(items)
        else:
            inputs[each] = tuple(items) if part.is_variadic else items[0] if items else None
    return inputs


def _items(
    op: Op, part: PartDefinition, as_types: bool, uses: Sequence[Type], results: Sequence[Type]
) -> list[Value] | None:
    """Types, or else names. None if the generic form does not tell which are the part's."""
    shape = op._template.shape
    if part.role == "result":
        assert op.definition
        before = op.definition.with_role("result")
        start = sum(len(shape.stated_results[p.name]) for p in before[: before.index(part)])
        own = results[start : start + len(shape.stated_results[part.name])]
        return [of_parameter(type_) if as_types else None for type_ in own]
    if part.role == "operand":
        passed = sum(len(successor.arguments) for successor in shape.successors)
        if not part.is_fixed and (
            part.takes_integer or sum(use.part is None for use in shape.uses) > passed
        ):
            return None
        return [
            of_parameter(type_) if as_types else op._text_of(use.token)
            for use, type_ in zip(shape.uses, uses, strict=True)
            if use.part is part
        ]
    written = shape.successors if part.role == "successor" else shape.regions
    if any(each.part is None for each in written):
        return None
    tokens = [each.token for each in written if each.part is part]
    return [op._text_of(token) if part.role == "successor" else None for token in tokens]
