"""What stands for a part where a form is described: `%lhs`, `^target`, `T`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from mie_lsp.ir.definitions import PartDefinition

_ATTRIBUTES = {
    "symbol": "@{}",
    "symbol-name": "@{}",
    "name": "@{}",
    "string": '"{}"',
    "flag": "{}",
    "type": "T",
    "function-type": "(T, ...) -> T",
}
_STRINGS_IN_A_DICTIONARY = ("symbol-name", "word", "message")


class Placeholders(NamedTuple):
    parts: Mapping[str, PartDefinition]
    of_item: Callable[[PartDefinition], str]
    has_glue: bool = True
    """False where pieces are names, which would run together."""


def placeholder(part: PartDefinition, in_dictionary: bool = False) -> str:
    """What stands for one item of an op's part."""
    if part.role != "attribute":
        return {"region": "{}", "successor": f"^{part.name}"}.get(part.role, f"%{part.name}")
    if in_dictionary and part.kind in _STRINGS_IN_A_DICTIONARY:
        return f'"{part.name}"'
    if part.kind == "dialect":
        return f"#{part.dialect_attribute}<...>"
    if part.kind == "number":
        return f"{part.name.upper()} [: T]"
    if part.kind not in _ATTRIBUTES or (in_dictionary and part.kind == "flag"):
        return part.name.upper()
    return _ATTRIBUTES[part.kind].format(part.name)


def listed(text: str, part: PartDefinition) -> str:
    """The placeholder of one item, marked as standing for as many as the part may have."""
    if part.is_variadic:
        return f"{text}, ..."
    return f"[{text}]" if part.is_optional else text
