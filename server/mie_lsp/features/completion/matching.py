"""Which items a half-typed word means, and when the word is finished.

The server filters and ranks, since an editor's own fuzzy score knows nothing of Mie: it would take
`ret` for `*risc-v.RET`, and keep `%ab` on offer for a finished `%a`.
"""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from mie_lsp.features.completion.items import Candidate
from mie_lsp.features.completion.typed import sigil_of

_PART_START = r"(?<![^._-])"
"""A name's parts are set apart by dots, dashes and underscores."""
_ends_part = re.compile(r"[._-]|$").match


class Fit(IntEnum):
    """How a label holds what is typed, the best first."""

    WHOLE = 0
    START = 1
    START_WITHOUT_SIGIL = 2
    LAST_PART = 3
    START_OF_PART = 4
    OTHER_CASE = 5
    SCATTERED = 6


class Match(NamedTuple):
    fit: Fit
    rest: str
    """What the label has after the letters that are typed."""


def match(typed: str, item: Candidate) -> Match | None:
    label = item.label
    if label.startswith(typed):
        return Match(Fit.WHOLE if label == typed else Fit.START, label.removeprefix(typed))
    name, letters = _bare(label), _bare(typed)
    if name.startswith(letters):
        return Match(Fit.START_WITHOUT_SIGIL, name.removeprefix(letters))
    if name.endswith(f".{letters}"):
        return Match(Fit.LAST_PART, "")
    part = _PART_START + re.escape(letters)
    patterns = {Fit.START_OF_PART: part, Fit.OTHER_CASE: f"(?i){part}"}
    # Any other word may be a name of the user's own, which a loose match would replace.
    if item.kind == "op":
        skips = (f"[^{letter}]*{letter}" for letter in map(re.escape, letters[1:]))
        patterns[Fit.SCATTERED] = _PART_START + re.escape(letters[0]) + "".join(skips)
    for fit, pattern in patterns.items():
        if found := re.search(pattern, name):
            return Match(fit, name[found.end() :])
    return None


def rank(typed: str, item: Candidate, found: Match) -> tuple[Fit, bool]:
    """The lowest first. `fu` starts both parts of `func.func`, but only one of `func.call`."""
    is_op_name = item.kind == "op" and item.label.partition(".")[2].startswith(typed)
    return found.fit, not is_op_name


def is_finished(typed: str, item: Candidate, found: Match) -> bool:
    """Whether the item shows that the word needs nothing more."""
    if item.kind == "block":
        # A label may still be to write: `^loop` beside `^loop.body`, or `^end` beside `^if.end`.
        has_whole_parts = typed[-1].isalnum() and _ends_part(found.rest) is not None
        return found.fit == Fit.WHOLE or (typed[0] == "^" and has_whole_parts)
    inserted = item.template.plain() if item.template else item.text or item.label
    return found.fit == Fit.WHOLE and (item.stands_alone or inserted == typed)


def filter_text(typed: str, item: Candidate) -> str:
    """What an editor matches the word against. It scores all items of one fit alike, and so keeps
    their order: each has the typed letters in one run, at the start or else after a dot."""
    found = match(typed, item)
    if found is None or not typed:
        return item.label
    if found.fit <= Fit.START_WITHOUT_SIGIL:
        return typed + found.rest
    return f"{sigil_of(typed)}.{_bare(typed)}{found.rest}"


def _bare(text: str) -> str:
    return text.removeprefix(sigil_of(text))
