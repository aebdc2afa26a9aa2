"""Loads the parameters of a type or an attribute, and the format that they are written in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.dialects.ambiguity import ambiguity
from mie_lsp.dialects.defaults import with_default_parameter
from mie_lsp.dialects.errors import DefinitionError
from mie_lsp.dialects.format_checks import occurrences, unbalanced
from mie_lsp.dialects.format_compiler import compile_format
from mie_lsp.dialects.format_graph import FormatGraph, reached_freely
from mie_lsp.dialects.parts import KEYS, MOST_PARTS, entries, load_cases, load_common, with_kind
from mie_lsp.dialects.table import Table
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.formats import (
    CROSS,
    Choice,
    Element,
    Format,
    Keyword,
    Repeat,
    Variable,
    elements_in,
    names_in,
    telling_words,
    written_names,
)

PARAMETER_KINDS = ("type", "integer", "string", "word", "enum", "flag", "shape", "any")

_PUNCTUATION = ("", ",", ":", "=", "*", "+", "?", "(", ")", "[", "]", "<", ">", "->")
_STARTS = {
    "type": {"word", "?"},
    "integer": {"1"},
    "string": {'""'},
    "word": {"word", "case"},
    "shape": {"1", "?"},
    "any": {"word", "case", "?", "1", '""'},
}


def load_parameters(
    entry: Table, vocabulary: Vocabulary, is_list: bool
) -> tuple[PartDefinition, ...]:
    """`is_list` is false if a format, or a reader of the type's own, says how they are written."""
    parameters = []
    for table in entries(entry, "parameters", "attribute"):
        table.allow_only(KEYS["attribute"])
        part = with_kind(load_common(table, "attribute"), table, PARAMETER_KINDS, vocabulary)
        if part.kind == "dialect":
            raise table.error("kind", 'a parameter holds only an enum; write `kind = "any"`')
        _refuse_dots(part, table)
        part = replace(part, is_optional=part.is_optional or part.kind == "flag")
        parameters.append(with_default_parameter(part, table, vocabulary))
    if "format" in entry and len(parameters) > MOST_PARTS:
        raise entry.error("parameters", f"there are at most {MOST_PARTS}; make some variadic")
    for index, part in enumerate(parameters if is_list else ()):
        later = parameters[index + 1 :]
        fixed = next((place for place, each in enumerate(later) if each.is_fixed), -1)
        # Between optional ones the first wins, unless it would take just a piece of a shape.
        rivals = [*later[: fixed + 1], *(each for each in later if each.kind == "shape")]
        rivals = [each for each in rivals if part.is_optional and _overlap(part, each)]
        if rivals := later[:1] if part.is_variadic else rivals:
            message = (
                f"`{part.name}` would take the text of `{rivals[0].name}`; put it last, or write "
                "a `format` with a keyword before it"
            )
            raise DefinitionError((*entry.key, "parameters", part.name), message)
    return tuple(parameters)


def load_enum(entry: Table, name: str) -> PartDefinition:
    """The one parameter of an attribute with `values`."""
    if not (cases := load_cases(entry)):
        raise entry.error("values", 'expected at least one: `values = ["..."]`')
    part = PartDefinition(
        name="value",
        role="attribute",
        kind="enum",
        values=tuple(cases),
        numbers=tuple(cases.values()),
        dialect_attribute=name,
    )
    _refuse_dots(part, entry)
    return part


def load_format(entry: Table, parameters: tuple[PartDefinition, ...]) -> Format | None:
    if "format" not in entry:
        return None
    # In this role, one that is optional needs no group around it.
    named = {part.name: replace(part, role="parameter") for part in parameters}
    format_ = compile_format(entry.string("format"), named, (*entry.key, "format"), "the entry")
    parts = {part.name: part for part in parameters}
    format_ = _without_crosses(format_, parts)
    if message := next(_format_errors(format_, parts), None):
        raise entry.error("format", message)
    return format_


def _refuse_dots(part: PartDefinition, table: Table) -> None:
    """Only an op's own enum may have dotted cases."""
    if any("." in case for case in part.values):
        raise table.error("values", "each value must be one word, with no dot")


def _overlap(a: PartDefinition, b: PartDefinition) -> bool:
    """Whether an item of the one may start as an item of the other does."""
    ours, theirs = (_STARTS.get(p.kind, {"case"}) for p in (a, b))
    if ours == theirs == {"case"}:
        return not set(a.values or [a.name]).isdisjoint(b.values or [b.name])
    return not ours.isdisjoint(theirs)


def _without_crosses(format_: Format, parts: dict[str, PartDefinition]) -> Format:
    """A shape brings the `x` before a type itself, since a shape with no sizes has none."""

    def kind(element: Element) -> str | None:
        return parts[element.name].kind if isinstance(element, Variable) else None

    kept: list[Element] = []
    for element in format_:
        if isinstance(element, Choice):
            options = tuple(_without_crosses(option, parts) for option in element.options)
            element = replace(element, options=options)
        elif isinstance(element, Repeat):
            element = replace(element, body=_without_crosses(element.body, parts))
        elif kind(element) == "type":
            end = len(kept)
            while end and kept[end - 1] in (Keyword(""), Keyword(CROSS)):
                end -= 1
            if end and kind(kept[end - 1]) == "shape":
                del kept[end:]
        kept.append(element)
    return tuple(kept)


def _format_errors(format_: Format, parts: dict[str, PartDefinition]) -> Iterator[str]:
    for element in elements_in(format_):
        yield from _element_errors(element, parts)
    least, most = occurrences(format_, names_in)
    for name, part in parts.items():
        if most[name] != 1:
            yield (
                f"`${name}` is in the format twice; keep one"
                if most[name]
                else f"the format leaves out the parameter `{name}`; add `${name}`"
            )
        elif part.is_fixed and not least[name]:
            yield f"the format lets `${name}` be left out; give it `optional = true`"
    yield from unbalanced(format_, {"(": ")", "[": "]", "<": ">"})
    yield from _shape_errors(format_, parts)
    # The closing `>` is text too, which an element must not take.
    graph = FormatGraph((*format_, Keyword(">")), parts)
    for element, after in graph.leaves:
        kind = parts[element.name].kind if isinstance(element, Variable) else None
        following = {t for n in reached_freely(after) for edge in n.edges for t in edge.tokens}
        if kind == "any" and not following <= {",", ")", "]", ">"}:
            yield f"`${names_in(element)[0]}` takes all up to a `,` or a bracket; put one after it"
        if kind == "shape" and CROSS in following:
            yield f"`${names_in(element)[0]}` would take the `x` after it; put a type after that"

    def is_final(element: Element) -> bool:
        return any(parts[name].kind in ("type", "any") for name in names_in(element))

    if message := ambiguity(graph, is_final):
        yield message


def _element_errors(element: Element, parts: dict[str, PartDefinition]) -> Iterator[str]:
    """What would keep the values from being printed as they were read."""
    match element:
        case Keyword(text) if not (text in _PUNCTUATION or text[0].isalpha() or text[0] == "_"):
            allowed = " ".join(_PUNCTUATION[1:])
            yield f"`{text}` cannot stand here; write a word, or one of `{allowed}`"
        case Choice(options, is_optional):
            ways = (*options, *[()] * is_optional)
            for index, option in enumerate(options):
                rivals = ways[:index] + ways[index + 1 :]
                if words := telling_words(option, rivals, set(written_names(option))):
                    yield (
                        f"no parameter tells whether `{words[0]}` was written; make it one, "
                        'with `kind = "flag"` or `values`'
                    )
        case Repeat(body):
            if any(isinstance(each, Choice) for each in body) or not written_names(body):
                yield "a repetition holds parameters and keywords, and no group; move it out"
        case Keyword() | Variable():
            pass
        case _:
            yield "the format of a type or an attribute has only keywords, parameters and groups"


def _shape_errors(format_: Format, parts: dict[str, PartDefinition]) -> Iterator[str]:
    for first, second in pairwise(
        e for e in elements_in(format_) if not isinstance(e, Choice | Repeat)
    ):
        if isinstance(first, Variable) and isinstance(second, Variable):
            shape, element = parts[first.name], parts[second.name]
            if (
                shape.kind == "shape"
                and element.kind == "type"
                and not (shape.is_fixed and element.is_fixed)
            ):
                yield f"`${shape.name}` and the type after it must each be one, and not optional"
