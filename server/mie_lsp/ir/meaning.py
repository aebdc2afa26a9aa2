"""What an op says, whichever form it is written in. `asm/meaning.meaning_of` gives it for an op.

    %x = arith.cmpi slt %a, %b : i32
    %y = ~arith.cmpi(%c, %d) {predicate = 2} : (!builtin.int<32>, i32) -> i1

These two have equal meanings. Which registers and blocks an op uses, and what is in its regions,
is left for the caller to compare.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mie_lsp.ir.attributes import Attribute, EnumAttribute
from mie_lsp.ir.canonical import canonical_attribute, canonical_type
from mie_lsp.ir.definitions import OpDefinition, PartDefinition
from mie_lsp.ir.types import UNKNOWN, Type


class PartItem(NamedTuple):
    """An operand, a result or a parameter; or a successor, with its arguments."""

    name: str
    """Empty for a result that has none."""
    type: Type = UNKNOWN
    part: PartDefinition | None = None
    """None where the op's text does not tell, as the generic form may not."""
    arguments: tuple[PartItem, ...] = ()


class RegionItem(NamedTuple):
    part: PartDefinition | None
    parameters: tuple[PartItem, ...] = ()
    """Those that the op's header lists."""
    is_inline: bool = False
    """Whether it is written `{}`."""


@dataclass(eq=False, slots=True)
class Meaning:
    """It carries names and spellings along for the printer. Only what is in `key` is compared."""

    name: str
    definition: OpDefinition | None = None
    operands: Sequence[PartItem] = ()
    """Without the arguments of successors."""
    results: Sequence[PartItem] = ()
    successors: Sequence[PartItem] = ()
    regions: Sequence[RegionItem] = ()
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    """Those that are written: the symbol, the definition's in its order, and then the rest."""
    tokens: tuple[str, ...] = ()
    """Only of an op that no definition explains in full, which is then compared by them."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Meaning) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def key(self) -> tuple[object, ...]:
        """Made of strings alone, so that it also compares ops of two projects.

        A region's parameters are left out, since the generic form gives them to its entry block.
        """
        return (
            self.name,
            self.tokens,
            _keys(self.operands),
            _keys(self.results),
            _keys(self.successors),
            tuple([part_name(region) for region in self.regions]),
            tuple(self.attribute_texts.items()),
            self.machine_results,
        )

    @property
    def parts(self) -> Mapping[str, PartDefinition]:
        return self.definition.parts if self.definition else {}

    @property
    def uses(self) -> list[PartItem]:
        """The operands, and then the arguments of each successor."""
        return [*self.operands, *[item for each in self.successors for item in each.arguments]]

    @property
    def machine_results(self) -> tuple[tuple[int, str], ...]:
        """The place and name of each result that is a machine register, whose name does count."""
        results = enumerate(self.results)
        return tuple([(index, item.name) for index, item in results if item.name.startswith("$")])

    @property
    def telling_attributes(self) -> dict[str, Attribute]:
        """Sorted, and without those that have their default: to leave one out says the same."""
        defaults = self.definition.defaults if self.definition else {}
        listed = sorted(self.attributes.items())
        return {name: value for name, value in listed if value != defaults.get(name)}

    @property
    def attribute_texts(self) -> dict[str, str]:
        """The one spelling of each telling attribute."""
        if not self.attributes:
            return {}
        return {name: _text_of(value) for name, value in self.telling_attributes.items()}


def part_name(item: PartItem | RegionItem) -> str:
    return item.part.name if item.part else ""


def type_texts(items: Sequence[PartItem]) -> list[str]:
    return [canonical_type(item.type).text for item in items]


def _keys(items: Sequence[PartItem]) -> tuple[object, ...]:
    if not items:
        return ()
    return tuple(
        [(canonical_type(item.type).text, part_name(item), _keys(item.arguments)) for item in items]
    )


def _text_of(attribute: Attribute) -> str:
    if isinstance(attribute, EnumAttribute) and attribute.name is None:
        return attribute.value
    return str(canonical_attribute(attribute))
