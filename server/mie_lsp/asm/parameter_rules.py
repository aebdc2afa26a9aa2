"""Holds the parameters of a type or an attribute to the `rules` of its definition."""

from __future__ import annotations

from mie_lsp.ir.definitions import ParametrizedDefinition, PartDefinition
from mie_lsp.ir.expressions import Inputs, Value, first_broken, of_parameter
from mie_lsp.ir.types import TypeParameter


def broken_rule(definition: ParametrizedDefinition, values: dict[str, TypeParameter]) -> str | None:
    """The message of the first of its rules that the parameters break."""
    if not definition.rules:
        return None
    inputs: Inputs = {
        each: values[each.name] != ()
        if each.aspect == "has"
        else parameter_value(definition.parts[each.name], values[each.name])
        for rule in definition.rules
        for each in rule.inputs
    }
    rule = first_broken(definition.rules, inputs)
    return rule.explain(inputs) if rule else None


def parameter_value(part: PartDefinition, held: TypeParameter) -> Value:
    """As an expression sees it: an optional one is its item, or unknown."""
    if part.is_optional and part.default_parameter is None:
        assert isinstance(held, tuple)
        if part.kind == "flag":
            return bool(held)
        return of_parameter(held[0]) if held else None
    return of_parameter(held)
