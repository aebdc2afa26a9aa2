"""Spells new ops. Which op will do follows from the rules that the dialects name."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence

from mie_lsp.analysis.placement import misplacement
from mie_lsp.asm.meaning_reader import is_sound
from mie_lsp.asm.printer.attribute_text import with_point
from mie_lsp.asm.printer.op_text import spelled_item
from mie_lsp.asm.printer.print_op import print_op
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import PURE, OpDefinition
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.ir.types import DEFAULT_INTEGER, INDEX, Type, floating
from mie_lsp.semantics.rules import Constant
from mie_lsp.semantics.values import spell

CONSTANT, BRANCH, RETURN = "constant", "branch", "return"
"""The names of rules."""


class OpBuilder:
    """Each text starts at the op's name, and is None if no dialect has such an op for that place.

    It has the form of the op `beside` it, and if it can, the dialect.
    """

    def __init__(self, registry: Registry) -> None:
        self._definitions = list(dict.fromkeys(registry.ops.values()))
        self._around_literal: dict[Hashable, tuple[str, str] | None] = {}

    def constant(self, beside: Op, constant: Constant) -> str | None:
        parent = beside.parent
        place = parent.definition or parent.name if parent else None
        key = beside.name, beside.syntax.style, place, constant.type
        if key not in self._around_literal:
            self._around_literal[key] = next(self._constants(beside, constant.type), None)
        around = self._around_literal[key]
        return _literal(constant).join(around) if around else None

    def branch(self, beside: Op, target: PartItem) -> str | None:
        return self._terminator(beside, BRANCH, (), target)

    def return_(self, beside: Op, *operands: PartItem) -> str | None:
        return self._terminator(beside, RETURN, operands, None)

    def _terminator(
        self, beside: Op, rule: str, operands: Sequence[PartItem], target: PartItem | None
    ) -> str | None:
        for definition in self._with_rule(beside, rule):
            if text := terminator(definition, beside.region, is_generic(beside), operands, target):
                return text
        return None

    def _constants(self, beside: Op, type_: Type) -> Iterator[tuple[str, str]]:
        """The text before and after the literal. Printing is too slow to do for each value."""
        plain = floating(64) if type_.is_float else DEFAULT_INTEGER
        literal_types = [type_, plain] if type_.width <= plain.width else [type_]
        if type_ is INDEX and is_generic(beside):
            literal_types.reverse()  # Upstream reads no `1 : index`.
        one = "1.0" if type_.is_float else "1"
        for definition in self._with_rule(beside, CONSTANT):
            takes_any_value = PURE in definition.traits and not definition.rules
            for part in definition.with_role("attribute") if takes_any_value else ():
                for literal_type in () if part.values else literal_types:
                    rest = f"() {{{part.name} = {one} : {literal_type}}} : () -> {type_}"
                    if text := _spelled(definition, beside.region, is_generic(beside), rest):
                        syntax = _parsed(beside.region, text).syntax
                        start, end = syntax.span_of(syntax.attributes[part.name].token)
                        yield text[: start.column], text[end.column :]

    def _with_rule(self, beside: Op, rule: str) -> list[OpDefinition]:
        dialect = beside.name.partition(".")[0]
        found = [
            each
            for each in self._definitions
            if each.run == rule and not misplacement(each, beside.region)
        ]
        return sorted(found, key=lambda each: each.name.partition(".")[0] != dialect)


def is_generic(op: Op) -> bool:
    return op.syntax.style == "generic"


def terminator(
    definition: OpDefinition,
    region: Region,
    generic: bool,
    operands: Sequence[PartItem],
    target: PartItem | None,
) -> str | None:
    """None if the op needs anything more, or does not take these."""
    names = ", ".join(each.name for each in operands)
    types = ", ".join(str(each.type) for each in operands)
    successors = f" [ {spelled_item(target, ':')} ]" if target else ""
    return _spelled(definition, region, generic, f"({names}){successors} : ({types}) -> ()")


def _spelled(definition: OpDefinition, region: Region, generic: bool, rest: str) -> str | None:
    """`rest` is the generic form after the name."""
    op = _parsed(region, f"~{definition.name}{rest}")
    if op.definition is not definition or not is_sound(op) or typing_of(op).error:
        return None
    printed = print_op(op, "generic" if generic or definition.format is None else "custom")
    return printed.text if printed else None


def _parsed(region: Region, text: str) -> Op:
    op = region.module.parser.parse_op(text)
    op.region, op.uses = region, (None,) * len(op.use_names)
    return op


def _literal(constant: Constant) -> str:
    value = constant.value
    is_minus_nan = isinstance(value, float) and math.isnan(value) and math.copysign(1, value) < 0
    text = "-nan" if is_minus_nan else spell(value, constant.type)
    return with_point(text) if constant.type.is_float else text
