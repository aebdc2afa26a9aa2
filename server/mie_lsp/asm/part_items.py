"""Sorts what a known op writes by the parts of its definition, for the type rules.

None of it depends on the types, so it is done once for a shape.
"""

from __future__ import annotations

from mie_lsp.ir.attributes import FloatAttribute, IntegerAttribute, TypeAttribute
from mie_lsp.ir.definitions import OpDefinition, PartDefinition, TypeReference
from mie_lsp.ir.template import StatementTemplate
from mie_lsp.ir.types import Type
from mie_lsp.syntax.tokens import Token


class TypedItem:
    """One operand, result, region parameter or attribute."""

    def __init__(
        self, part: WrittenPart, number: int, token: Token, stated: Type | None, use: int
    ) -> None:
        self.part = part
        self.number = number
        """Its place among all the items of the op."""
        self.index = len(part.items)
        """Its place among those of its part."""
        self.token = token
        """The one to blame."""
        self.stated = stated
        """As the shape has it. None for an operand, whose `use` tells."""
        self.use = use
        """Which of the op's uses it is, or -1."""


class WrittenPart:
    """A part with its items. Compiled code reads these fields far sooner than a definition's."""

    def __init__(self, definition: PartDefinition, template: StatementTemplate) -> None:
        constraint = definition.constraint
        self.definition, self.is_variadic = definition, definition.is_variadic
        self.exact, self.default = constraint.exact, definition.default
        self.is_constrained = bool(constraint.options)
        self.items: list[TypedItem] = []
        self.length = 0
        """How many items, successors or regions it has."""
        self.is_told = _is_told(definition, template)
        """Whether the op's own line shows that."""
        self.type_from: Tie | None = None
        self.count_from: Tie | None = None

    def admits(self, type_: Type) -> bool:
        is_sure = not self.is_constrained or type_ is self.exact
        return is_sure or self.definition.constraint.admits(type_)


class Tie:
    """A `TypeReference`, with its part looked up."""

    def __init__(self, source: WrittenPart, parameter: str | None) -> None:
        self.source, self.parameter = source, parameter


class PartItems:
    def __init__(self, template: StatementTemplate, definition: OpDefinition) -> None:
        assert template.name
        self.name = template.name
        self.items: list[TypedItem] = []
        self._parts = {name: WrittenPart(part, template) for name, part in definition.parts.items()}
        for part in self._parts.values():
            part.type_from = self._tie(part.definition.constraint.reference)
            part.count_from = self._tie(part.definition.count)
        self.judged = [self._parts[part.name] for part in definition.typed_parts]
        """In the order of blame."""

        for use, operand in enumerate(template.uses):
            if operand.part:
                self._add(operand.part.name, operand.token, None, use)
        self.results = [
            self._add(part.name, self.name, stated)
            for part in definition.with_role("result")
            for stated in template.stated_results.get(part.name, ())
        ]
        self.parameters = [
            [self._add(each.part.name, each.token, each.stated) for each in listed if each.part]
            for _, _, listed in template.regions
        ]
        """For each region, those in the op's header."""
        self.entries = [self._entry(region.part) for region in template.regions]
        """For each region, the parts that its entry block takes, if the rules say."""
        for attribute in definition.with_role("attribute"):
            self._add_attribute(attribute, template)
        held = [successor.part for successor in template.successors]
        for holder in held + [region.part for region in template.regions]:
            if holder:
                self._parts[holder.name].length += 1

    def _tie(self, reference: TypeReference | None) -> Tie | None:
        return Tie(self._parts[reference.source], reference.part) if reference else None

    def _add(self, name: str, token: Token, stated: Type | None, use: int = -1) -> TypedItem:
        part = self._parts[name]
        item = TypedItem(part, len(self.items), token, stated, use)
        self.items.append(item)
        part.items.append(item)
        part.length += 1
        return item

    def _add_attribute(self, part: PartDefinition, template: StatementTemplate) -> None:
        if attribute := template.attributes.get(part.name):
            for item in attribute.items if part.is_variadic else (attribute,):
                self._add(part.name, item.token, item.type)
        elif isinstance(default := part.default_attribute, TypeAttribute):
            self._add(part.name, self.name, default.value)
        elif isinstance(default, (IntegerAttribute, FloatAttribute)):
            self._add(part.name, self.name, default.type)

    def _entry(self, region: PartDefinition | None) -> list[WrittenPart] | None:
        if region and not region.takes_parameters:
            return []
        if region is None or region.is_variadic:
            return None
        parts = [self._parts[part.name] for part in region.parameters]
        return parts if any(part.type_from for part in parts) else None


def _is_told(part: PartDefinition, template: StatementTemplate) -> bool:
    if part.role == "parameter":
        assert template.definition
        return template.style != "generic" and part.name in template.definition.in_format
    if part.role == "region":
        return all(region.part for region in template.regions)
    if part.role == "successor":
        return all(successor.part for successor in template.successors)
    if part.role == "operand":
        arguments = sum(len(successor.arguments) for successor in template.successors)
        return sum(operand.part is None for operand in template.uses) <= arguments
    attribute = template.attributes.get(part.name) if part.role == "attribute" else None
    return attribute is None or attribute.kind != "error"
