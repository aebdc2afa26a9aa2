"""Checks what a part's `type(...)` and `count` refer to."""

from __future__ import annotations

from collections.abc import Mapping

from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.base.record import replace
from mie_lsp.base.spelling import hint
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.ir import types
from mie_lsp.ir.definitions import PartDefinition, TypeReference
from mie_lsp.ir.types import Type

_KINDS_WITH_A_TYPE = ("any", "integer", "float", "number", "type", "function-type")


def with_root_references(
    part: PartDefinition, parts: Mapping[str, PartDefinition], vocabulary: Vocabulary, key: Key
) -> PartDefinition:
    """The part, tied straight to one that is not tied itself."""
    reference, count = part.constraint.reference, part.count
    if count and count.part:
        count = _root(count, part, parts, (*key, "count"))
        _check_parameter(count, parts[count.source], vocabulary, key, is_count=True)
    elif count:
        _check_count(count, part, parts, (*key, "count"))
    if reference:
        reference = _root(reference, part, parts, key)
        _check_parameter(reference, parts[reference.source], vocabulary, key, is_count=False)
    if not (reference or count):
        return part
    return replace(part, constraint=replace(part.constraint, reference=reference), count=count)


def _root(
    reference: TypeReference, part: PartDefinition, parts: Mapping[str, PartDefinition], key: Key
) -> TypeReference:
    seen = {part.name}
    while True:
        source = parts.get(reference.source)
        if source is None or not _has_type(source):
            typed = [name for name, each in parts.items() if _has_type(each) and each is not part]
            lack = (
                f"`{reference.source}` has no type"
                if source
                else f"the op has no `{reference.source}`"
            )
            raise DefinitionError(key, lack + hint(reference.source, typed))
        if reference.source in seen:
            raise DefinitionError(key, f"`{part.name}` is tied to itself; give it a type")
        if source.is_variadic and (reference.part or source.takes_integer):
            raise DefinitionError(key, f"`{source.name}` has no one list of types; give a type")
        if source.is_variadic and not part.is_variadic:
            message = f"`{source.name}` is variadic, so give `{part.name}` `variadic = true` too"
            raise DefinitionError(key, message)
        if (further := source.constraint.reference) is None:
            return reference
        if reference.part and further.part:
            raise DefinitionError(key, f"`{source.name}` is itself a part of a type; give a type")
        seen.add(reference.source)
        reference = TypeReference(further.source, reference.part or further.part)


def _has_type(part: PartDefinition) -> bool:
    if part.role == "attribute":
        return part.kind in _KINDS_WITH_A_TYPE
    return part.role not in ("successor", "region")


def _check_count(
    count: TypeReference, part: PartDefinition, parts: Mapping[str, PartDefinition], key: Key
) -> None:
    countable = [
        name
        for name, each in parts.items()
        if (each.kind == "flag" or not each.is_fixed)
        and each is not part
        and not each.takes_integer
    ]
    if count.source not in countable:
        message = "expected the name of another part that is variadic, optional or a flag"
        raise DefinitionError(key, message + hint(count.source, countable))


def _check_parameter(
    reference: TypeReference,
    source: PartDefinition,
    vocabulary: Vocabulary,
    key: Key,
    is_count: bool,
) -> None:
    """One of the types that the source may have must have the parameter."""
    options = (types.FUNCTION,) if source.kind == "function-type" else source.constraint.options
    if reference.part is None or not options:
        return
    names: list[str] = []
    for name in (option.name if isinstance(option, Type) else option for option in options):
        if definition := vocabulary.types.get(name):
            names += [
                each.name
                for each in definition.parameters
                if (
                    each.is_variadic or each.kind in ("integer", "shape")
                    if is_count
                    else each.kind == "type"
                )
            ]
        names += {types.FUNCTION: ["inputs", "results"], types.STORAGE: ["members"]}.get(name, [])
    if reference.part not in names:
        holds = "a number or a list" if is_count else "a type"
        message = f"the type of `{source.name}` has no parameter `{reference.part}` that is {holds}"
        raise DefinitionError(key, message + (hint(reference.part, names) or "; give a type"))
