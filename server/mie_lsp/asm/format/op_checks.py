"""Holds a format to its op: it names each part as often as it must, and leaves no type open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from operator import and_, or_

from mie_lsp.asm.format.ambiguity import ambiguity
from mie_lsp.asm.format.directive import Directive, Format, directives_in
from mie_lsp.asm.format.directives import Dictionary
from mie_lsp.asm.format.graph import Edge, FormatGraph, nodes_before
from mie_lsp.asm.format.groups import Choice, Repeat
from mie_lsp.ir.definitions import OpDefinition, PartDefinition, TypeReference

_CLOSERS = {"(": ")", "[": "]"}


def format_errors(format_: Format, op: OpDefinition) -> Iterator[str]:
    """Each says what to write. Only the first is sure to be a mistake of its own."""

    def written(directive: Directive) -> Iterable[str]:
        attributes = (name for name in directive.typed if op.parts[name].role == "attribute")
        return (*directive.written, *attributes)

    for directive in directives_in(format_):
        yield from directive.errors(format_, op)
    least, most = occurrences(format_, written)
    yield from _coverage(format_, op, least, most)
    always_typed, ever_typed = occurrences(format_, lambda directive: directive.typed)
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
    yield from _out_of_order(format_, set())
    if message := ambiguity(graph):
        yield message


def occurrences(
    format_: Format, names: Callable[[Directive], Iterable[str]]
) -> tuple[Counter[str], Counter[str]]:
    """The least and the most times that each name is met. A repetition counts as one round."""
    least: Counter[str] = Counter()
    most: Counter[str] = Counter()
    for directive in format_:
        if isinstance(directive, Choice):
            lows, highs = zip(
                *(occurrences(each, names) for each in directive.options), strict=True
            )
            low, high = (
                Counter() if directive.is_optional else reduce(and_, lows),
                reduce(or_, highs),
            )
        elif isinstance(directive, Repeat):
            low, high = occurrences(directive.body, names)
        else:
            low = high = Counter(names(directive))
        least += low
        most += high
    return least, most


def _coverage(
    format_: Format, op: OpDefinition, least: Counter[str], most: Counter[str]
) -> Iterator[str]:
    has_dictionary = Dictionary() in format_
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
    has_results = any(signature in each.partly_written for each in directives_in(format_))
    if isinstance(signature, str) and not most[signature] and not has_results:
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
    for directive in format_:
        for nested in directive.nested:
            yield from unbalanced(nested, pairs)
        for text in directive.keywords:
            if text in pairs:
                closers.append(pairs[text])
            elif text in pairs.values() and (not closers or closers.pop() != text):
                yield f"`{text}` closes nothing; open and close a bracket in the same group"
    if closers:
        yield f"a bracket is not closed; add `{closers[-1]}` in the same group"


def _misplaced_parameters(
    graph: FormatGraph, op: OpDefinition, written: Counter[str]
) -> Iterator[str]:
    """A parameter belongs to the next region of the text, so that must be its own."""

    def is_region(edge: Edge) -> bool:
        return any(op.parts[name].role == "region" for name in edge.directive.written)

    for region in op.with_role("region"):
        own = (region.name,)
        # With none of them in the header, the entry block's label lists the parameters.
        if not any(written[part.name] for part in region.parameters):
            continue
        for part in region.parameters:
            name = part.name
            if not written[name]:
                yield f"the format leaves out the parameter `{name}`; add `${name}`"
            for after in (after for directive, after in graph.ends if name in directive.written):
                nodes = list(nodes_before(after, is_region))
                edges = (edge for node in nodes for edge in node.edges)
                following = {edge.directive.written for edge in edges if is_region(edge)}
                if graph.end in nodes or following != {own}:
                    yield (
                        f"the parameter `${name}` must be followed by its region `${region.name}`, "
                        "before any other; put the two in one group"
                    )
            bypass = nodes_before(graph.start, partial(_writes, name))
            edges = (edge for node in bypass for edge in node.edges)
            if part.is_fixed and any(_writes(region.name, edge) for edge in edges):
                yield f"the format lets `${name}` be left out; give it `optional = true`"


def _writes(name: str, edge: Edge) -> bool:
    return name in edge.directive.written


def _out_of_order(format_: Format, before: set[str]) -> Iterator[str]:
    """What tells about one item, as its type may, belongs to the item just before it."""
    for directive in format_:
        for nested in directive.nested:
            yield from _out_of_order(nested, set() if isinstance(directive, Repeat) else {*before})
        if directive.follows and directive.follows not in before:
            yield f"{directive} must come after `${directive.follows}`, in the same group"
        before.update(directive.written)
