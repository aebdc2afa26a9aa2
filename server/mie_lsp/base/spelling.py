"""Suggests the nearest name for a typo, and words small parts of messages."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from os.path import commonprefix

_SCAN_AT_MOST = 300
_LONGEST = 100
_LONG_WORD = 5
_split_words = re.compile(r"[._-]").split
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"


def nearest(name: str, *tables: Collection[str], excluded: Collection[str] = ()) -> str | None:
    """The closest name in any table, if one is close enough to be a typo. Earlier tables win."""
    if len(name) > _LONGEST:
        return None
    allowed = reach_of(name, None)
    ranked = []
    for depth, table in enumerate(tables):
        small = is_scanned(table)
        for candidate in table if small else filter(table.__contains__, _one_edit(name)):
            if candidate == name or candidate in excluded:
                continue
            if (distance := _distance(name, candidate, allowed)) <= allowed:
                allowed = distance
                # Keys are missed or swapped more often than hit by mistake: `adi` is `addi`.
                needless = (Counter(name) - Counter(candidate)).total()
                is_other_word = candidate.lower() != name.lower()
                ranked.append((distance, depth, is_other_word, needless, candidate))
    return min(ranked)[-1] if ranked else None


def is_scanned(table: Collection[str]) -> bool:
    """A big table is probed instead, for names one edit away, so that many errors stay linear."""
    return len(table) <= _SCAN_AT_MOST


def reach_of(name: str, best: str | None) -> int:
    """The most edits that another name may be away, and still be suggested in place of `best`."""
    allowed = min(3, max(1, len(name) // 3))
    return _distance(name, best, allowed) if best else allowed


def letters_of(name: str) -> frozenset[str]:
    """`aba` has `a`, `aa` and `b`. One edit adds at most one of these, and removes at most one."""
    counts = Counter(name).items()
    return frozenset(letter * n for letter, count in counts for n in range(1, count + 1))


def is_slip(name: str, meant: str, rivals: Iterable[str] = ()) -> bool:
    """Whether `name` is a slip of the keys for `meant` and for no rival, not some other word.

    Short words lie close together: `andi` is one letter from `addi`, and `set` from `get`.
    """
    edits = _slips(name, meant)
    others = (_slips(name, rival) for rival in rivals if rival != meant)
    return edits is not None and all(each is None or each > edits for each in others)


def did_you_mean(name: str | None) -> str:
    return f"; did you mean `{name}`?" if name else ""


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
    if _distance(word, meant, 1) > 1:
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


def _distance(a: str, b: str, allowed: int) -> int:
    """Edits between two different names; swapping neighbours is one. Exact only up to `allowed`."""
    if abs(len(a) - len(b)) > allowed or len(set(a) - set(b)) > allowed:
        return allowed + 1
    shared = len(commonprefix([a, b]))  # noqa: RUF071 (these are not paths)
    a, b = a[shared:], b[shared:]
    if allowed == 1:
        is_swap = a[:2] == b[1::-1] and a[2:] == b[2:]
        return 1 if is_swap or a[1:] in (b, b[1:]) or a == b[1:] else 2
    older = previous = list(range(len(b) + 1))
    for i, left in enumerate(a, 1):
        current = [i]
        for j, right in enumerate(b, 1):
            cost = min(previous[j] + 1, current[-1] + 1, previous[j - 1] + (left != right))
            if i > 1 and j > 1 and left == b[j - 2] and right == a[i - 2]:
                cost = min(cost, older[j - 2] + 1)
            current.append(cost)
        if min(current) > allowed:
            return allowed + 1
        older, previous = previous, current
    return previous[-1]
