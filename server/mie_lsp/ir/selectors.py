"""A message without its registers, as the generic form holds it: `at:3 put:`, `init(name:, _:)`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from mie_lsp.base.record import Record

_WORD = r"[A-Za-z_][A-Za-z0-9_-]*+"
_KEY = rf"\s*+({_WORD})\s*+:\s*+(-?(?:0[xX][0-9A-Fa-f]++|[0-9]++))?+\s*+"
_CALL = rf"({_WORD})\s*+\((\s*+|{_KEY}(?:,{_KEY})*+)\)"


class Selector(Record):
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
    if call := re.fullmatch(_CALL, text):
        return Selector(call[1], tuple(re.findall(_KEY, call[2])), has_parentheses=True)
    if re.fullmatch(f"(?:{_KEY})++", text):
        return Selector(keys=tuple(re.findall(_KEY, text)))
    return Selector(text) if re.fullmatch(_WORD, text) else None
