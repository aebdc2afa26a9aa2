"""The ways in which a run stops before it returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from mie_lsp.base.diagnostics import Diagnostic, Related, Severity
from mie_lsp.base.text import Span
from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.names import function_name

DIVISION_BY_ZERO = "division-by-zero"
OUT_OF_BOUNDS = "out-of-bounds"
NEVER_STORED = "never-stored"
BAD_STEP = "bad-step"
NO_MEANING = "no-meaning"
BROKEN_OP = "broken-op"
LIMIT = "limit"

_INCONCLUSIVE = (NO_MEANING, BROKEN_OP, LIMIT)
_CALLS_SHOWN = 5
"""At each end of the stack."""

INTEGER_BITS = 65_536
"""The most that a value may take. One product of the widest type would take seconds."""


class Limits(NamedTuple):
    steps: int = 50_000_000
    depth: int = 250_000
    memory: int = 20_000_000
    """In values: the registers of all frames, what pointers point to, and memrefs' elements."""


class Fault(Exception):
    """Raised for the op that is being prepared or run. The machine adds the place."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message


class StackEntry(NamedTuple):
    """One entry of the call stack."""

    function: Op
    op: Op


@dataclass(frozen=True)
class Stop:
    code: str
    message: str
    """With the values of the op's operands."""
    stack: list[StackEntry]
    """From the op that stopped the run, outwards."""

    @property
    def is_inconclusive(self) -> bool:
        """Whether it tells of the interpreter's reach, and not of what the program does."""
        return self.code in _INCONCLUSIVE

    def diagnostic(self) -> Diagnostic:
        (function, op), *callers = self.stack
        left_out = len(callers) - 2 * _CALLS_SHOWN
        if left_out > 0:
            del callers[_CALLS_SHOWN:-_CALLS_SHOWN]
        notes = [
            Related(name_span(at), f"called from `{function_name(each)}`") for each, at in callers
        ]
        if left_out > 0:
            span, message = notes[_CALLS_SHOWN]
            notes[_CALLS_SHOWN] = Related(span, f"{message}, by way of {left_out:,} more calls")
        message = f"in `{function_name(function)}`: {self.message}"
        return Diagnostic(self.code, Severity.ERROR, name_span(op), message, tuple(notes))


def name_span(op: Op) -> Span:
    syntax = op.syntax
    return syntax.span_of(syntax.name) if syntax.name else op.span
