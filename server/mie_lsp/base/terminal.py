"""Users' text as it may be shown: harmless, measured and coloured."""

from __future__ import annotations

import re
import unicodedata

_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """The text with U+FFFD for each character that could steer a terminal or reorder a line."""
    return text if text.isprintable() else re.sub(_CONTROL, "\ufffd", text)


def cells(text: str) -> int:
    """How wide a terminal draws the text."""
    drawn = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if _is_wide(each) else 1 for each in drawn)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def paint(text: str, colour: str, coloured: bool) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m" if coloured else text
