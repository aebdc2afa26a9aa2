"""Spells the `<...>` of a dialect's type or attribute: with its values, or with their names."""

from __future__ import annotations

from collections.abc import Mapping

from mie_lsp.asm.format.directive import describe_all, print_all_parameters
from mie_lsp.asm.format.placeholders import Placeholders, listed
from mie_lsp.asm.format.spacing import GLUE, spaced
from mie_lsp.ir import types
from mie_lsp.ir.definitions import ParametrizedDefinition, PartDefinition, TypeDefinition
from mie_lsp.ir.types import CROSS, TypeParameter


def speller(definition: ParametrizedDefinition) -> types.Speller:
    """For values that the format can hold, as all that were read are."""
    name = sigiled_name(definition)
    return lambda values: f"{name}{print_parameters(definition, values)}"


def sigiled_name(definition: ParametrizedDefinition) -> str:
    return f"{'!' if isinstance(definition, TypeDefinition) else '#'}{definition.name}"


def print_parameters(
    definition: ParametrizedDefinition, values: Mapping[str, TypeParameter]
) -> str | None:
    """The shortest spelling, with its `<` and `>`. None if the format has no way to hold them."""
    parts = definition.parameters
    items = {part.name: _items(part, values[part.name], definition) for part in parts}
    needed = {p.name for p in parts if items[p.name] and values[p.name] != p.default_parameter}
    if definition.format is None:
        last = max((index for index, part in enumerate(parts) if part.name in needed), default=-1)
        inner = ", ".join(item for part in parts[: last + 1] for item in items[part.name])
    else:
        printed = print_all_parameters(definition.format, items, needed)
        if printed is None or not needed <= printed.names:
            return None
        inner = _joined(printed.pieces)
    return f"<{inner}>" if inner else ""


def describe_parameters(definition: ParametrizedDefinition) -> str:
    """As in `<shape x element>`, or nothing if there are none."""
    if definition.format is None:
        names = [listed(part.name, part) for part in definition.parameters]
        return f"<{', '.join(names)}>" if names else ""

    def of_item(part: PartDefinition) -> str:
        has_cross = part.name in definition.shapes_before_types
        return f"{part.name} {CROSS}" if has_cross else part.name

    placeholders = Placeholders(definition.parts, of_item, has_glue=False)
    return f"<{spaced(piece.text for piece in describe_all(definition.format, placeholders))}>"


def _items(
    part: PartDefinition, value: TypeParameter, definition: ParametrizedDefinition
) -> list[str]:
    is_one = part.is_fixed or part.default_parameter is not None
    items = value if isinstance(value, tuple) and not is_one else (value,)
    if part.kind != "shape":
        return [str(item) for item in items]
    end = [""] if part.name in definition.shapes_before_types else []
    shapes = (item if isinstance(item, tuple) else (types.UNKNOWN_SHAPE,) for item in items)
    return [CROSS.join([*map(str, sizes), *end]) for sizes in shapes]


def _joined(pieces: list[str]) -> str:
    """Words stay apart even where the format glues them, but for those around a size's `x`."""
    kept: list[str] = []
    previous, is_glued, after_size = "", False, False
    for piece in pieces:
        if piece == GLUE:
            is_glued = True
            continue
        is_cross = is_glued and piece == CROSS and previous.lstrip("-").isdigit()
        would_merge = _is_wordy(previous[-1:]) and _is_wordy(piece[0]) and piece != "->"
        if after_size or _ends_shape(previous) or (is_glued and (is_cross or not would_merge)):
            kept.append(GLUE)
        kept.append(piece)
        previous, is_glued, after_size = piece, False, is_cross
    return spaced(kept)


def _ends_shape(piece: str) -> bool:
    return piece.endswith(CROSS) and piece[0] in "0123456789?*"


def _is_wordy(character: str) -> bool:
    return character.isalnum() or character in ("_", "-", ".")
