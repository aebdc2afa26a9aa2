"""A message without its registers, as the generic form holds it: `at:3 put:`, `init(name:, _:)`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

_WORD = r"[A-Za-z_][A-Za-z0-9_-]*+"
_KEY = rf"\s*+({_WORD})\s*+:\s*+(-?(?:0[xX][0-9A-Fa-f]++|[0-9]++))?+\s*+"
_keys = re.compile(_KEY).findall
_is_word = re.compile(_WORD).fullmatch
_is_keyed = re.compile(f"(?:{_KEY})++").fullmatch
_call = re.compile(rf"({_WORD})\s*+\((\s*+|{_KEY}(?:,{_KEY})*+)\)").fullmatch


@dataclass(frozen=True)
class Selector:
    word: str = ""
    keys: tuple[tuple[str, str], ...] = ()
    """Each key, with its argument if that is an integer."""
    has_parentheses: bool = False

    def __str__(self) -> str:
        return self.spelled([""] * self.register_count)

    @property
    def register_count(self) -> int:
        return sum(not integer for _, integer in self.keys)

    def spelled(self, registers: Iterable[str]) -> str:
        remaining = iter(registers)
        pairs = [f"{key}:{integer or next(remaining)}" for key, integer in self.keys]
        if self.has_parentheses:
            return f"{self.word}({', '.join(pairs)})"
        return self.word or " ".join(pairs)


def parse_selector(text: str) -> Selector | None:
    if call := _call(text):
        return Selector(call[1], tuple(_keys(call[2])), has_parentheses=True)
    if _is_keyed(text):
        return Selector(keys=tuple(_keys(text)))
    return Selector(text) if _is_word(text) else None
