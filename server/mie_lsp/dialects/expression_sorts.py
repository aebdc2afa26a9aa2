"""What an expression's value is known to be before it runs, so that a mistake is refused early.

They are called sorts to keep them apart from the types of Mie, which are among the values.
"""

from __future__ import annotations

from typing import NamedTuple

from mie_lsp.ir.definitions import Constraint, PartDefinition
from mie_lsp.ir.expressions import Value
from mie_lsp.ir.types import FLOAT, INDEX, INTEGER, Type


class Sort(NamedTuple):
    kind: str
    """A key of `_DESCRIPTIONS`."""
    item: Sort | None = None
    """Of a list."""
    options: tuple[str, ...] = ()
    """The names that a type or an attribute may have, or an enum's cases. Empty: any."""

    def __str__(self) -> str:
        if self.item and self.item.kind in _PLURALS:
            return f"a list of {_PLURALS[self.item.kind]}"
        return _DESCRIPTIONS[self.kind]

    def fits(self, other: Sort) -> bool:
        """Whether a value could be of both."""
        if "any" in (self.kind, other.kind):
            return True
        return self.kind == other.kind and (self.item or ANY).fits(other.item or ANY)


ANY, NUMBER, BOOL, TEXT, TYPE = map(Sort, ("any", "number", "bool", "text", "type"))
NAMED = {
    **{sort.kind: sort for sort in (ANY, NUMBER, BOOL, TEXT, TYPE)},
    "list": Sort("list", ANY),
    "numbers": Sort("list", NUMBER),
    "bools": Sort("list", BOOL),
}

_DESCRIPTIONS = {
    "any": "any value",
    "number": "a number",
    "bool": "a condition",
    "text": "a string",
    "type": "a type",
    "list": "a list",
    "attribute": "a dialect's attribute",
}
_PLURALS = {"number": "numbers", "bool": "conditions", "text": "strings", "type": "types"}
_CLASSES: dict[str, tuple[type, ...]] = {
    "number": (int, float),
    "bool": (bool,),
    "text": (str,),
    "type": (Type,),
    "list": (tuple,),
}
_BY_KIND = {
    **dict.fromkeys(("integer", "float", "number"), NUMBER),
    **dict.fromkeys(("string", "word", "message", "symbol", "symbol-name", "name"), TEXT),
    "type": TYPE,
    "function-type": Sort("type", options=("function",)),
    "flag": BOOL,
    "array": NAMED["list"],
    "shape": NAMED["numbers"],
}


def holds(sort: Sort, value: Value) -> bool:
    """An unknown value is of every sort."""
    if value is None or sort.kind not in _CLASSES:
        return True
    if type(value) not in _CLASSES[sort.kind]:
        return False
    item = sort.item or ANY
    return item is ANY or not isinstance(value, tuple) or all(holds(item, each) for each in value)


def of_value(part: PartDefinition) -> Sort:
    """Of the part's name alone. That of a register or a block is its own name in the text."""
    if part.role != "attribute":
        sort = TEXT
    elif part.kind == "enum":
        sort = Sort("text", options=part.values)
    elif part.dialect_attribute:
        sort = Sort("attribute", options=(part.dialect_attribute,))
    else:
        sort = _BY_KIND.get(part.kind, ANY)
    return Sort("list", sort) if part.is_variadic else sort


def of_type(constraint: Constraint) -> Sort:
    families = {"integer": (INTEGER, INDEX.name), "float": (FLOAT,)}
    names = (each.name if isinstance(each, Type) else each for each in constraint.options)
    options = tuple(name for each in names for name in families.get(each, (each,)))
    return Sort("type", options=() if "?" in options else options)


def common(a: Sort, b: Sort) -> Sort:
    """Of a value that is one or the other."""
    if a.kind != b.kind:
        return ANY
    item = common(a.item, b.item) if a.item and b.item else None
    return Sort(a.kind, item, (*a.options, *b.options) if a.options and b.options else ())
