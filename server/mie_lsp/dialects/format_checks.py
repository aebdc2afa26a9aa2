"""Holds a format to its op: it names each part as often as it must, and leaves no type open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from operator import and_, eq, or_

from mie_lsp.dialects.ambiguity import ambiguity
from mie_lsp.dialects.format_graph import FormatGraph, nodes_before
from mie_lsp.ir.definitions import OpDefinition, PartDefinition, TypeReference
from mie_lsp.ir.formats import (
    Choice,
    Dictionary,
    Element,
    Format,
    Keyword,
    Repeat,
    Returns,
    Types,
    Variable,
    elements_in,
    names_in,
)

_CLOSERS = {"(": ")", "[": "]"}
_Names = Callable[[Element], Iterable[str]]


def format_errors(format_: Format, op: OpDefinition) -> Iterator[str]:
    """Each says what to write. Only the first is sure to be a mistake of its own."""

    def written(element: Element) -> Iterable[str]:
        attributes = (name for name in _typed(element) if op.parts[name].role == "attribute")
        return (*names_in(element), *attributes)

    least, most = occurrences(format_, written)
    yield from _coverage(format_, op, least, most)
    always_typed, ever_typed = occurrences(format_, _typed)
    for name, count in ever_typed.items():
        if count > 1:
            yield f"the type of `${name}` is in the format twice; keep one"
    for result in op.with_role("result"):
        is_settled = always_typed if result.is_fixed else ever_typed
        if result.name not in is_settled and not _is_inferable(result, op, least):
            yield (
                f"the type of the result `{result.name}` cannot be inferred; put "
                f"`type(${result.name})` in the format, outside any optional group, or give the "
                'result one type, such as "i32" or "type(input)", a `default` or a `computed` one'
            )
    yield from unbalanced(format_, _CLOSERS)
    graph = FormatGraph(format_, op.parts)
    yield from _misplaced_parameters(graph, op, most)
    yield from _early_types(format_, set())
    if message := ambiguity(graph):
        yield message


def _typed(element: Element) -> Iterable[str]:
    return element.names if isinstance(element, Types) else ()


def occurrences(format_: Format, names: _Names) -> tuple[Counter[str], Counter[str]]:
    """The least and the most times that each name is met. A repetition counts as one round."""
    least: Counter[str] = Counter()
    most: Counter[str] = Counter()
    for element in format_:
        if isinstance(element, Choice):
            lows, highs = zip(*(occurrences(each, names) for each in element.options), strict=True)
            low, high = Counter() if element.is_optional else reduce(and_, lows), reduce(or_, highs)
        elif isinstance(element, Repeat):
            low, high = occurrences(element.body, names)
        else:
            low = high = Counter(names(element))
        least += low
        most += high
    return least, most


def _coverage(
    format_: Format, op: OpDefinition, least: Counter[str], most: Counter[str]
) -> Iterator[str]:
    elements = list(elements_in(format_))
    has_dictionary = Dictionary() in elements
    if elements.count(Dictionary()) != min(1, format_.count(Dictionary())):
        yield "write `attr-dict` once, outside any group"
    for name in (element.name for element in elements if isinstance(element, Returns)):
        if name != op.signature:
            yield f'`returns(${name})` is part of a function\'s type; add `signature = "{name}"`'
        elif name in most:
            yield f"`${name}` already holds its results; drop `returns(${name})`"
    for name, part in op.parts.items():
        is_attribute = part.role == "attribute"
        is_required = part.is_fixed and not (is_attribute and part.kind == "flag")
        if most[name] > 1:
            yield f"`${name}` is in the format twice; keep one"
        elif part.role in ("result", "parameter") or (name == op.signature and not most[name]):
            continue
        elif not most[name] and not is_attribute:
            yield f"the format leaves out the {part.role} `{name}`; add `${name}`"
        elif not most[name] and is_required and not has_dictionary:
            yield f"the format leaves out the attribute `{name}`; add `${name}` or `attr-dict`"
        elif most[name] and is_required and not least[name]:
            yield (
                f"the format lets the {part.role} `{name}` be left out; move `${name}` out of its "
                "group, or give it `optional = true`"
            )
    signature = op.signature
    if isinstance(signature, str) and not most[signature] and Returns(signature) not in elements:
        inputs = TypeReference(signature, "inputs")
        if not any(
            part.constraint.reference == inputs and most[part.name] for part in op.parts.values()
        ):
            yield f"the format leaves out the signature; add `returns(${signature})`"


def _is_inferable(result: PartDefinition, op: OpDefinition, always_written: Counter[str]) -> bool:
    reference = result.constraint.reference
    if result.computed:
        return True
    if result.default or reference is None:
        return bool(result.default or result.constraint.exact)
    source = op.parts[reference.source]
    if source.role == "parameter":
        return False
    is_there = source.is_fixed or source.default_attribute is not None
    return is_there or source.name in always_written or not result.is_fixed


def unbalanced(format_: Format, pairs: Mapping[str, str]) -> Iterator[str]:
    """Text whose brackets do not balance is a syntax error, whatever the format says."""
    closers: list[str] = []
    for element in format_:
        match element:
            case Choice(options):
                yield from (error for option in options for error in unbalanced(option, pairs))
            case Repeat(body):
                yield from unbalanced(body, pairs)
            case Keyword(text) if text in pairs:
                closers.append(pairs[text])
            case Keyword(text) if text in pairs.values() and (not closers or closers.pop() != text):
                yield f"`{text}` closes nothing; open and close a bracket in the same group"
    if closers:
        yield f"a bracket is not closed; add `{closers[-1]}` in the same group"


def _misplaced_parameters(
    graph: FormatGraph, op: OpDefinition, written: Counter[str]
) -> Iterator[str]:
    """A parameter belongs to the next region of the text, so that must be its own."""

    def is_region(element: Element) -> bool:
        return isinstance(element, Variable) and op.parts[element.name].role == "region"

    for region in op.with_role("region"):
        own = Variable(region.name, is_list=False)
        # With none of them in the header, the entry block's label lists the parameters.
        if not any(written[part.name] for part in region.parameters):
            continue
        for part in region.parameters:
            name = part.name
            if not written[name]:
                yield f"the format leaves out the parameter `{name}`; add `${name}`"
            for after in (after for element, after in graph.leaves if name in names_in(element)):
                nodes = list(nodes_before(after, is_region))
                following = {
                    e.element for node in nodes for e in node.edges if is_region(e.element)
                }
                if graph.end in nodes or following != {own}:
                    yield (
                        f"the parameter `${name}` must be followed by its region `${region.name}`, "
                        "before any other; put the two in one group"
                    )
            bypass = nodes_before(graph.start, partial(eq, Variable(name, is_list=False)))
            if part.is_fixed and any(e.element == own for node in bypass for e in node.edges):
                yield f"the format lets `${name}` be left out; give it `optional = true`"


def _early_types(format_: Format, before: set[str]) -> Iterator[str]:
    """The type of one item belongs to the item just before it."""
    for element in format_:
        if isinstance(element, Choice):
            for option in element.options:
                yield from _early_types(option, set(before))
        elif isinstance(element, Repeat):
            yield from _early_types(element.body, set())
        elif isinstance(element, Types) and element.is_item and element.names[0] not in before:
            name = element.names[0]
            yield f"`type(${name})` must come after `${name}`, in the same group"
        before.update(names_in(element))
