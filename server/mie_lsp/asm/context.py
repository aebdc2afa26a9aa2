"""Gives the form of a statement's text. Each skeleton is parsed and matched once."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal, NamedTuple

from mie_lsp.asm.cursor import NeedsLiterals
from mie_lsp.asm.statement_parser import StatementReader
from mie_lsp.base import limits
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.syntax_nodes import Fault, Form
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.parser import Parsed, parse
from mie_lsp.syntax.skeleton import hollow, split_at_values

_MOST_FORMS = 2048
_LONGEST_SKELETON = 2000

_DEFECTS = {
    "unclosed": ("syntax", "expected a `}` to close this region"),
    "too-deep": ("limit", f"regions nest more than {limits.NESTING} deep"),
    "too-long": ("limit", f"a line holds at most {limits.LINE_CHARACTERS:,} characters"),
}


class Defect(NamedTuple):
    """A breakage that the line scan found, and that the statement's own text does not show."""

    kind: Literal["unclosed", "too-deep", "too-long"]
    body: int = 0
    """Which of the op's regions with a body is at fault."""


class FormCache:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.by_skeleton: dict[str, Form] = {}
        """The forms that depend on nothing else, as most do."""
        self._others: dict[tuple[str, bool, Defect | None], Form | None] = {}
        """By skeleton, whether that has its literals, and defect. None if it needs them."""

    def read(self, text: str, defect: Defect | None = None) -> tuple[Form, list[str]]:
        skeleton, values = hollow(text)
        form = None if defect else self.by_skeleton.get(skeleton)
        form = form or self._form(skeleton, False, defect)
        form = form or self._form(text, True, defect)
        assert form
        return form, values

    def clear(self) -> None:
        self.by_skeleton.clear()
        self._others.clear()

    def _form(self, skeleton: str, has_literals: bool, defect: Defect | None) -> Form | None:
        key = (skeleton, has_literals, defect)
        if key in self._others:
            return self._others[key]
        try:
            form = self._build(skeleton, has_literals, defect)
        except NeedsLiterals:
            form = None
        if len(self.by_skeleton) + len(self._others) >= _MOST_FORMS:
            self.clear()
        if len(skeleton) <= _LONGEST_SKELETON:
            if form and not has_literals and not defect:
                self.by_skeleton[skeleton] = form
            else:
                self._others[key] = form
        return form

    def _build(self, skeleton: str, has_literals: bool, defect: Defect | None) -> Form:
        parsed = parse(skeleton)
        fault = _fault_of(defect, parsed) if defect else None
        form = StatementReader(parsed, self.registry, has_literals, fault).read()
        form.value_count = len(split_at_values(skeleton)) // 2
        return form


@lru_cache(maxsize=16)
def forms_of(registry: Registry) -> FormCache:
    return FormCache(registry)


def _fault_of(defect: Defect, parsed: Parsed) -> Fault | None:
    kind = kinds.STRAY if defect.kind == "too-long" else kinds.REGION
    tokens = [token for token in parsed.tokens if token.kind == kind]
    if defect.body >= len(tokens):
        return None
    code, message = _DEFECTS[defect.kind]
    return Fault(code, tokens[defect.body], tokens[defect.body], message)
