"""Suggests the nearest name for a typo, and words small parts of messages."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

_SCAN_AT_MOST = 300
_MOST_EDITS = 3
_LONGEST = 100
_LONG_WORD = 5
_MOST_LISTED = 100
_split_words = re.compile(r"[._-]").split
_NUMBER_SUFFIX = re.compile(r"[._-][0-9]+\Z")
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"


def nearest(name: str, *tables: Collection[str], excluded: Collection[str] = ()) -> str | None:
    """The closest name in any table, if one is close enough to be a typo. Earlier tables win."""
    if len(name) > _LONGEST:
        return None
    stem, allowed = _stem(name), _allowed_edits(name)
    ranked = []
    for depth, table in enumerate(tables):
        for candidate, distance in _similar(name, table):
            # A number that is left off or added, as in `^end.0` for `^end`, is one mistake.
            is_other_stem = _stem(candidate) != stem
            mistakes = 1 if not is_other_stem and stem in (name, candidate) else distance
            if mistakes > allowed or candidate == name or candidate in excluded:
                continue
            if name.startswith(("%", "^")) and _has_other_word(name, candidate):
                continue
            allowed = mistakes
            is_other_case = candidate.lower() == name.lower()
            # Keys are missed or swapped more often than hit by mistake: `adi` is `addi`.
            needless = (Counter(name) - Counter(candidate)).total()
            rank = mistakes, depth, not is_other_case, is_other_stem, distance, needless
            ranked.append((rank, candidate))
    return min(ranked)[1] if ranked else None


def is_scanned(table: Collection[str]) -> bool:
    """A big table is probed instead, for names one edit away, so that many errors stay linear."""
    return len(table) <= _SCAN_AT_MOST


def is_slip(name: str, meant: str, rivals: Iterable[str] = ()) -> bool:
    """Whether `name` is a slip of the keys for `meant` and for no rival, not some other word.

    Short words lie close together: `andi` is one letter from `addi`, and `set` from `get`.
    """
    edits = _slips(name, meant)
    others = (_slips(name, rival) for rival in rivals if rival != meant)
    return edits is not None and all(each is None or each > edits for each in others)


def did_you_mean(name: str | None) -> str:
    return f"; did you mean `{name}`?" if name else ""


def hint(name: str, choices: Collection[str]) -> str:
    """The end of a message: the nearest choice if the name may be a typo, and then all."""
    if not choices:
        return ""
    listed = [f"`{choice}`" for choice in choices]
    if len(listed) > _MOST_LISTED:
        listed[_MOST_LISTED:] = ["another"]
    close = nearest(name, choices) if len(choices) > 1 else None
    # One changed letter in three makes another word, not a typo: `and` is not meant as `add`.
    if close and len(close) == len(name) <= 3 and sorted(close) != sorted(name.lower()):
        close = None
    if close:
        return f"{did_you_mean(close)} The choices are {one_of(listed)}"
    return f"; write {one_of(listed)}"


def counted(count: int, noun: str) -> str:
    plural = "indices" if noun == "index" else f"{noun}s"
    return f"{count} {noun if count == 1 else plural}"


def one_of(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def shortened(text: str, length: int = 80) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def _slips(name: str, meant: str) -> int | None:
    """How many of the name's words are mistyped. None if one is another word."""
    typed, wanted = (_split_words(each.lower()) for each in (name, meant))
    if len(typed) != len(wanted):
        typed, wanted = ["".join(typed)], ["".join(wanted)]
    pairs = [(a, b) for a, b in zip(typed, wanted, strict=True) if a != b]
    return len(pairs) if all(_is_mistyped(*pair) for pair in pairs) else None


def _is_mistyped(word: str, meant: str) -> bool:
    if _metric()(word, meant) > 1:
        return False
    # A letter is missed, swapped or doubled. Only in a long word is any other a slip too.
    return len(meant) >= _LONG_WORD or len(word) < len(meant) or set(word) == set(meant)


def _one_edit(name: str) -> Iterator[str]:
    for cut in range(len(name) + 1):
        head, tail = name[:cut], name[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for character in _NAME_CHARACTERS:
            yield head + character + tail
            yield head + character + tail[1:]


def _similar(name: str, table: Collection[str]) -> list[tuple[str, int]]:
    """Each with its distance."""
    if not is_scanned(table):
        table = [each for each in (_stem(name), *_one_edit(name)) if each in table]
    distance = _metric()
    return [(each, edits) for each in table if (edits := distance(name, each)) <= _MOST_EDITS]


def _stem(name: str) -> str:
    return _NUMBER_SUFFIX.sub("", name)


def _allowed_edits(name: str) -> int:
    return min(_MOST_EDITS, max(1, len(name) // 3))


def _has_other_word(name: str, candidate: str) -> bool:
    """Registers and blocks share long prefixes, yet `^loop.end` is no typo for `^loop.cond`."""
    typed, meant = _split_words(name.lower()), _split_words(candidate.lower())
    if len(typed) == 1 or len(typed) != len(meant):
        return False
    return any(
        _metric()(a, b) > _allowed_edits(max(a, b, key=len))
        for a, b in zip(typed, meant, strict=True)
        if not (a.startswith(b) or b.startswith(a))
    )


@cache
def _metric() -> Callable[[str, str], int]:
    """Counts edits; swapping neighbours is one. Its 12 ms of imports wait for the first typo."""
    from rapidfuzz.distance import OSA

    return OSA.distance
