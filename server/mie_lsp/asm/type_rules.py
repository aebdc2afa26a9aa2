"""Applies an op's type constraints: finds the first one that is broken, and infers the rest."""

from __future__ import annotations

from mie_lsp.asm.computed_types import with_computed_types
from mie_lsp.base import limits
from mie_lsp.base.pausing import paced
from mie_lsp.base.spelling import counted, one_of
from mie_lsp.ir import types
from mie_lsp.ir.attributes import FloatAttribute, IntegerAttribute, TypeAttribute
from mie_lsp.ir.definitions import Constraint, OpDefinition, PartDefinition, TypeReference
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.template import StatementTemplate, TemplateTypes
from mie_lsp.ir.types import UNKNOWN, Type, TypeParameter
from mie_lsp.ir.typing import Typing
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token


def typing_of(op: Op) -> Typing:
    return typing_with(op, tuple([register.type if register else UNKNOWN for register in op.uses]))


def typing_with(op: Op, actual: tuple[Type, ...]) -> Typing:
    """As if the registers that the op uses had these types."""
    instance = op._template
    shape, filled = instance.shape, instance.types
    typing = filled.typing(actual) or _apply(shape, filled, actual)
    if typing.error:
        # An error points at a token, and a shape's tokens have no place.
        whole = instance.without_holes
        return whole.types.typing(actual) or _apply(whole.shape, whole.types, actual)
    if shape.computes_types:
        # A computed type may depend on the op's literals, so only the rest is remembered.
        effective = [stated or own for stated, own in zip(filled.stated, actual)]
        return with_computed_types(op, typing, effective)
    return typing


def ill_typed(ops: list[Op]) -> list[tuple[Op, Typing]]:
    """Those that misstate a type or break a rule."""
    found = []
    for op in paced(ops):
        typing = typing_of(op)
        if typing.error or typing.misstated:
            found.append((op, typing))
    return found


def effective_types(op: Op) -> list[Type]:
    """Of each operand: the type stated for it, else its register's."""
    effective = []
    for stated, register in zip(op._template.types.stated, op.uses):
        effective.append(stated or (register.type if register else UNKNOWN))
    return effective


def apply_rules(template: StatementTemplate, actual: tuple[Type, ...]) -> Typing:
    """For a template with no holes. `actual` holds the type of each operand's register."""
    return _apply(template, TemplateTypes(template, {}, ()), actual)


def solve_shape(shape: StatementTemplate, filled: TemplateTypes) -> bool:
    """Work out the results' types. False if the types show a wrong count."""
    if shape.definition is None:
        filled.results = tuple([filled.actual(each) for each in shape.result_types])
        return True
    # These tell no more than the op's own text does, and they are what most uses will have.
    expected = [
        stated or (use.part.constraint.exact if use.part else None) or UNKNOWN
        for stated, use in zip(filled.stated, shape.uses)
    ]
    typing = _apply(shape, filled, tuple(expected))
    filled.results = typing.results
    return typing.error is None or typing.error.code != "arity"


def _apply(template: StatementTemplate, filled: TemplateTypes, actual: tuple[Type, ...]) -> Typing:
    wrong = []
    for index, stated in enumerate(filled.stated):
        if stated and stated is not actual[index] and not types.matches(stated, actual[index]):
            wrong.append(index)
    misstated = tuple(wrong)
    if template.definition is None:
        nothing = (None,) * len(template.regions)
        typing = Typing(misstated, None, filled.results, ((),) * len(nothing), nothing)
    else:
        typing = _Solver(template, template.definition, filled, actual).solve(misstated)
    return filled.remember_typing(actual, typing)


def describe(constraint: Constraint) -> str:
    names = {"integer": "an integer", "float": "a float", types.MEMREF: "a memref"}
    return one_of(
        f"`{option}`" if isinstance(option, Type) else names.get(option, f"`!{option}<...>`")
        for option in constraint.options
    )


class _Solver:
    def __init__(
        self,
        template: StatementTemplate,
        definition: OpDefinition,
        filled: TemplateTypes,
        actual: tuple[Type, ...],
    ) -> None:
        assert template.name
        self._template, self.definition, self.name = template, definition, template.name
        self.items: dict[str, list[tuple[Type | None, Token]]] = {}
        """For each part: the type of each item, if it has one yet, and the token to blame."""
        self.filled = filled
        unassigned = 0
        for index, operand in enumerate(template.uses):
            if operand.part is None:
                unassigned += 1
            else:
                effective = filled.stated[index] or actual[index]
                self.items.setdefault(operand.part.name, []).append((effective, operand.token))
        arguments = sum(len(successor.arguments) for successor in template.successors)
        self.are_operands_told = unassigned <= arguments
        for region in template.regions:
            for token, stated, part in region.parameters:
                assert part
                self.items.setdefault(part.name, []).append((self._real(stated), token))
        for name, stated_types in template.stated_results.items():
            self.items[name] = [(self._real(stated), self.name) for stated in stated_types]
        for part in definition.with_role("attribute"):
            if attribute := template.attributes.get(part.name):
                each = attribute.items if part.is_variadic else (attribute,)
                self.items[part.name] = [(self._real(item.type), item.token) for item in each]
            elif isinstance(default := part.default_attribute, TypeAttribute):
                self.items[part.name] = [(default.value, self.name)]
            elif isinstance(default, (IntegerAttribute, FloatAttribute)):
                self.items[part.name] = [(default.type, self.name)]
        self.bound: dict[str, list[Type]] = {}
        for name, items in self.items.items():
            part = definition.parts[name]
            self.bound[name] = [self._own_type(part, type_) for type_, _ in items]

    def solve(self, misstated: tuple[int, ...]) -> Typing:
        error = culprit = None
        checked = self.definition.typed_parts
        for part in checked:
            if error := self._miscount(part):
                break
        else:
            for part in checked:
                if error := self._violation(part):
                    culprit = part.role
                    break
        if misstated:
            error = culprit = None
        results = [
            UNKNOWN if culprit == "result" else self._final(part, index, error is not None)
            for part in self.definition.with_role("result")
            for index in range(len(self._items(part)))
        ]
        regions = self._template.regions
        entries = tuple(None if error or misstated else self._entry(r.part) for r in regions)
        return Typing(misstated, error, tuple(results), self._parameters(bool(error)), entries)

    def _items(self, part: PartDefinition) -> list[tuple[Type | None, Token]]:
        return self.items.get(part.name) or []

    def _real(self, type_: Type | None) -> Type | None:
        return self.filled.actual(type_) if type_ else None

    def _own_type(self, part: PartDefinition, type_: Type | None) -> Type:
        if type_ is None or type_ is UNKNOWN:
            return (part.default if type_ is None else None) or part.constraint.exact or UNKNOWN
        constraint = part.constraint
        return type_ if not constraint.options or constraint.admits(type_) else UNKNOWN

    def _source(self, reference: TypeReference) -> TypeParameter | list[Type] | None:
        """What a reference stands for. None if it is not known."""
        source, bound = self.definition.parts[reference.source], self.bound.get(reference.source)
        if reference.part is None and source.is_variadic:
            return (bound or []) if self._is_told(source) else None
        if not bound or reference.part is None:
            return bound[0] if bound else None
        return bound[0].parameters.get(reference.part)

    def _is_told(self, part: PartDefinition) -> bool:
        """Whether the op's own line shows how many items the part has."""
        if part.role == "parameter":
            return self._template.style != "generic" and part.name in self.definition.in_format
        if part.role == "region":
            return all(region.part for region in self._template.regions)
        if part.role == "successor":
            return all(successor.part for successor in self._template.successors)
        if part.role == "operand":
            return self.are_operands_told
        attribute = self._template.attributes.get(part.name) if part.role == "attribute" else None
        return attribute is None or attribute.kind != "error"

    def _count(self, part: PartDefinition) -> int:
        if part.role == "successor":
            return sum(successor.part is part for successor in self._template.successors)
        if part.role == "region":
            return sum(region.part is part for region in self._template.regions)
        return len(self._items(part))

    def _expected(self, part: PartDefinition, index: int) -> Type:
        reference = part.constraint.reference
        source = self._source(reference) if reference else None
        if isinstance(source, (tuple, list)):
            source = source[index] if index < len(source) else None
        return source if isinstance(source, Type) else UNKNOWN

    def _wanted_count(self, part: PartDefinition) -> int | None:
        if part.count and part.count.part is None:
            counted_part = self.definition.parts[part.count.source]
            return self._count(counted_part) if self._is_told(counted_part) else None
        reference = part.count or (part.constraint.reference if part.is_variadic else None)
        source = self._source(reference) if reference else None
        if isinstance(source, (tuple, list)):
            return len(source)
        return source if part.count and isinstance(source, int) else None

    def _miscount(self, part: PartDefinition) -> ParseError | None:
        is_counted = part.count or (part.is_variadic and part.constraint.reference)
        if not is_counted or not self._is_told(part):
            return None
        wanted, found = self._wanted_count(part), len(self._items(part))
        if wanted is None or wanted == found:
            return None
        reference = part.count or part.constraint.reference
        assert reference
        source = (
            f"the {reference.part} of `{reference.source}`"
            if reference.part
            else f"`{reference.source}`"
        )
        message = f"expected {counted(wanted, 'item')} in `{part.name}` to match {source}"
        return ParseError("arity", self.name, self.name, f"{message}, found {found}")

    def _violation(self, part: PartDefinition) -> ParseError | None:
        reference = part.constraint.reference
        if reference is None and not part.constraint.options:
            return None
        root = self.definition.parts[reference.source] if reference and not reference.part else part
        for index, (type_, token) in enumerate(self._items(part)):
            if type_ is None or type_ is UNKNOWN:
                continue
            expected = self._expected(part, index)
            if reference and expected is not type_ and not types.matches(expected, type_):
                source = f"the {reference.part or 'type'} of `{reference.source}`"
                return self._error(part, token, f"`{expected}`, {source},", type_)
            if root.constraint.options and not root.constraint.admits(type_):
                return self._error(part, token, describe(root.constraint), type_)
            place = index if root.is_variadic else 0
            if (
                root is not part
                and expected is UNKNOWN
                and place < len(self.bound.get(root.name, ()))
            ):
                self.bound[root.name][place] = type_
        return None

    def _error(self, part: PartDefinition, token: Token, expected: str, found: Type) -> ParseError:
        named = "" if part.name in (part.role, f"{part.role}s") else f" `{part.name}`"
        subject = f"the {part.role}{named} of `{self.name.text}`"
        message = f"expected {expected} for {subject}, found `{found}`"
        return ParseError("type-mismatch", token, token, message)

    def _final(self, part: PartDefinition, index: int, has_error: bool) -> Type:
        stated = self.items[part.name][index][0]
        reference = part.constraint.reference
        if stated is not None and stated is not UNKNOWN:
            return stated
        if reference is None:
            return self.bound[part.name][index]
        # After an error there is no telling which of the tied types was meant.
        if has_error and (part.role == "parameter" or self._template.infers):
            return UNKNOWN
        expected = self._expected(part, index)
        if expected is UNKNOWN and reference.part is None and part.role == "result":
            # The type that is stated for the source is the result's, even if it breaks a rule.
            expected = self._stated_for(reference.source)
        return part.default or UNKNOWN if expected is UNKNOWN and stated is None else expected

    def _stated_for(self, name: str) -> Type:
        for use, stated in zip(self._template.uses, self.filled.stated):
            if use.part and use.part.name == name:
                return stated if stated and use.part.is_fixed else UNKNOWN
        return UNKNOWN

    def _parameters(self, has_error: bool) -> tuple[tuple[Type, ...], ...]:
        seen: dict[str, int] = {}
        regions = []
        for region in self._template.regions:
            found = []
            for _, _, part in region.parameters:
                assert part
                index = seen.get(part.name, 0)
                found.append(self._final(part, index, has_error))
                seen[part.name] = index + 1
            regions.append(tuple(found))
        return tuple(regions)

    def _entry(self, region: PartDefinition | None) -> tuple[Type, ...] | None:
        if region and not region.takes_parameters:
            return ()
        parameters = region.parameters if region else ()
        if (
            region is None
            or region.is_variadic
            or not any(p.constraint.reference for p in parameters)
        ):
            return None
        entry: list[Type] = []
        for part in parameters:
            count = 1 if part.is_fixed else self._wanted_count(part)
            # A type's parameter can ask for any number, but no label can list that many.
            if count is None or count > limits.LINE_CHARACTERS:
                return None
            entry += [part.constraint.exact or self._expected(part, i) for i in range(count)]
        return tuple(entry)
