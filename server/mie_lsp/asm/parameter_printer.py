"""Spells the `<...>` of a dialect's type or attribute: with its values, or with their names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mie_lsp.asm.usage import GLUE, spaced
from mie_lsp.ir import types
from mie_lsp.ir.definitions import ParametrizedDefinition, PartDefinition, TypeDefinition
from mie_lsp.ir.formats import CROSS, Choice, Format, Keyword, Repeat, Variable, written_names
from mie_lsp.ir.types import TypeParameter


class _Printed(NamedTuple):
    pieces: list[str]
    names: set[str]
    """The parameters that the pieces hold."""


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
        printed = _print(definition.format, items, needed)
        if printed is None or not needed <= printed.names:
            return None
        inner = _joined(printed.pieces)
    return f"<{inner}>" if inner else ""


def describe_parameters(definition: ParametrizedDefinition) -> str:
    """As in `<shape x element>`, or nothing if there are none."""
    if definition.format is not None:
        return f"<{spaced(_described(definition.format, definition))}>"
    names = [
        f"{p.name}, ..." if p.is_variadic else f"[{p.name}]" if p.is_optional else p.name
        for p in definition.parameters
    ]
    return f"<{', '.join(names)}>" if names else ""


def _items(
    part: PartDefinition, value: TypeParameter, definition: ParametrizedDefinition
) -> list[str]:
    is_one = part.is_fixed or part.default_parameter is not None
    items = value if isinstance(value, tuple) and not is_one else (value,)
    if part.kind != "shape":
        return [str(item) for item in items]
    end = [""] * (part.name in definition.shapes_before_types)
    shapes = (item if isinstance(item, tuple) else (types.UNKNOWN_SHAPE,) for item in items)
    return [CROSS.join([*map(str, sizes), *end]) for sizes in shapes]


def _print(format_: Format, items: Mapping[str, list[str]], needed: set[str]) -> _Printed | None:
    pieces: list[str] = []
    names: set[str] = set()
    for element in format_:
        match element:
            case Keyword(text):
                pieces.append(text)
            case Variable(name, is_list):
                if not (is_list or items[name]):
                    return None
                pieces += [", ".join(items[name])] * any(items[name])
                names.add(name)
            case Choice(options, is_optional):
                ways = [_Printed([], set())] * is_optional
                ways += filter(None, (_print(option, items, needed) for option in options))
                if not ways:
                    return None
                best = max(ways, key=lambda way: (len(way.names & needed), -len(way.names)))
                pieces += best.pieces
                names |= best.names
            case Repeat(body, with_commas):
                own = written_names(body)
                counts = {len(items[name]) for name in own}
                if len(counts) != 1 or (with_commas and counts == {0}):
                    return None
                for index in range(counts.pop()):
                    one = _print(body, {name: [items[name][index]] for name in own}, needed)
                    assert one
                    pieces += [","] * (with_commas and index > 0) + one.pieces
                names.update(own)
    return _Printed(pieces, names)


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


def _described(format_: Format, definition: ParametrizedDefinition) -> Iterator[str]:
    for element in format_:
        match element:
            case Keyword(text) if text:
                yield text
            case Variable(name, is_list):
                yield f"{name}, ..." if is_list else name
                yield from [CROSS] * (name in definition.shapes_before_types)
            case Choice(options, is_optional):
                inner = " | ".join(spaced(_described(option, definition)) for option in options)
                yield f"[{inner}]" if is_optional else f"( {inner} )"
            case Repeat(body, with_commas):
                inner = spaced(_described(body, definition))
                yield f"{inner}, ..." if with_commas else f"[{inner}] ..."
