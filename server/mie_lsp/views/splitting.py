"""Keeps a drawing quick to lay out, whatever its shape.

Graphviz puts boxes in ranks, and gives an arrow a hidden box in each rank that it crosses. Its time
grows with the square of their number. So a big drawing is split into parts that are laid out apart,
and the longest arrows, which nobody could follow by eye, are cut. A cut arrow leaves a stub at each
end that names the other end.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from mie_lsp.analysis.order import postorder
from mie_lsp.base.pausing import paced
from mie_lsp.views.drawing import Arrow, Box, Drawing

_LARGEST_PART = 300
"""Its boxes and the arrows from them, together."""
_LONGEST_ARROW = 24
"""In ranks."""
_MOST_HIDDEN_BOXES = 300
"""In each part."""
_STUB_LINES = 20


class DrawingPart(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]


def split(drawing: Drawing) -> list[DrawingPart]:
    parts = [DrawingPart(drawing.boxes[start:end], []) for start, end in pairwise(_bounds(drawing))]
    part_of = {box: part for part in paced(parts) for box in part.boxes}
    cut: list[Arrow] = []
    for arrow in paced(drawing.arrows):
        part = part_of[arrow.tail]
        (part.arrows if part is part_of[arrow.head] else cut).append(arrow)
    for part in paced(parts):
        cut += _remove_long_arrows(part)
    stubs: dict[Box, list[Box]] = {}
    for box, stub, arrow in _stubs([each for each in cut if each.role != "spacer"]):
        stubs.setdefault(box, []).append(stub)
        part_of[box].arrows.append(arrow)
    for part in paced(parts):
        part.boxes[:] = [each for box in part.boxes for each in (box, *stubs.get(box, ()))]
    return parts


def _bounds(drawing: Drawing) -> list[int]:
    """The indices at which parts start and end: where the fewest arrows and frames are cut."""
    boxes = drawing.boxes
    index_of = {box: index for index, box in enumerate(paced(boxes))}
    sizes, steps = [1] * len(boxes), [0] * (len(boxes) + 1)
    for arrow in paced(drawing.arrows):
        sizes[index_of[arrow.tail]] += 1
        first, last = sorted((index_of[arrow.tail], index_of[arrow.head]))
        steps[first + 1] += 1
        steps[last + 1] -= 1
    crossing, size_before = list(accumulate(steps)), [0, *accumulate(sizes)]

    bounds = [0]
    while size_before[-1] - (done := size_before[bounds[-1]]) > _LARGEST_PART:
        earliest = bisect_left(size_before, done + _LARGEST_PART // 2)
        latest = min(bisect_left(size_before, done + _LARGEST_PART), len(boxes) - 1)
        if earliest > latest:
            break
        places = paced(range(latest, earliest - 1, -1))
        bounds.append(min(places, key=lambda at: crossing[at] + len(boxes[at].clusters)))
    return [*bounds, len(boxes)]


def _remove_long_arrows(part: DrawingPart) -> list[Arrow]:
    ranks = _ranks(part)
    spans = [(abs(ranks[arrow.head] - ranks[arrow.tail]), arrow) for arrow in part.arrows]
    limit = _span_limit(Counter(span for span, _ in spans))
    part.arrows[:] = [arrow for span, arrow in spans if span <= limit]
    return [arrow for span, arrow in spans if span > limit]


def _ranks(part: DrawingPart) -> dict[Box, int]:
    """Each box is one below the lowest of its sources, cycles aside."""
    heads: dict[Box, list[Box]] = {box: [] for box in part.boxes}
    for arrow in part.arrows:
        if arrow.role == "upward":
            heads[arrow.head].append(arrow.tail)
        else:
            heads[arrow.tail].append(arrow.head)
    ranks = dict.fromkeys(part.boxes, 0)
    done = set()
    for box in postorder(part.boxes, heads.__getitem__, set())[::-1]:
        done.add(box)
        for head in heads[box]:
            if head not in done:
                ranks[head] = max(ranks[head], ranks[box] + 1)
    return ranks


def _span_limit(counts: Counter[int]) -> int:
    """The most ranks that an arrow may span, given how many have each span."""
    hidden = 0
    for span in range(2, _LONGEST_ARROW + 1):
        hidden += counts[span] * (span - 1)
        if hidden > _MOST_HIDDEN_BOXES:
            return span - 1
    return _LONGEST_ARROW


def _stubs(cut: list[Arrow]) -> Iterator[tuple[Box, Box, Arrow]]:
    """Each as a box, a stub beside it, and the arrow between them. Arrows of a style share one."""
    ends: dict[tuple[Box, str, bool], list[tuple[str, int]]] = {}
    for arrow in paced(cut):
        tail, head, style = arrow.tail, arrow.head, arrow.style
        onward = f"{arrow.label} to {head.name}".lstrip(), head.row
        ends.setdefault((tail, style, True), []).append(onward)
        back = f"from {tail.name}", tail.row if arrow.row is None else arrow.row
        ends.setdefault((head, style, False), []).append(back)
    for (box, style, is_outgoing), named in paced(ends.items()):
        for start in range(0, len(named), _STUB_LINES):
            lines, rows = zip(*named[start : start + _STUB_LINES], strict=True)
            stub = Box("", lines, box.row, "", box.clusters, rows)
            tail, head = (box, stub) if is_outgoing else (stub, box)
            yield box, stub, Arrow(tail, head, style=style)
