"""Binds a client's breakpoints to ops, and says why one cannot stop the run."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from mie_lsp.base.spelling import shortened
from mie_lsp.dap.debugger import Breakpoint
from mie_lsp.dap.expressions import BadExpression, read_expression, read_message
from mie_lsp.dap.launch import Launch, title_of
from mie_lsp.dap.line_map import LineMap
from mie_lsp.dap.messages import Arguments, Body, Outbox, Refusal
from mie_lsp.dap.sources import Snapshot, Sources
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.ir.walk import statements_between
from mie_lsp.semantics.functions import function_at

_SUFFIXES = (".mie", ".mie.log")
_CHANGED = "this line has changed since the run began; restart to stop at it"
_HIT_TESTS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "%": lambda hits, every: hits % every == 0,
}
_hit_condition = re.compile(r"\s*(==|>=?|<=?|%)?\s*([0-9]{1,18})\s*").fullmatch


class _Request(NamedTuple):
    id: int
    line: int
    """As the client counts."""
    condition: str
    hit_condition: str
    log_message: str


class _Binding(NamedTuple):
    request: _Request
    line: int | None = None
    """That of the op, if there is one."""
    breakpoint: Breakpoint | None = None
    problem: str | None = None

    def as_json(self) -> Body:
        answer = {"id": self.request.id, "line": self.line, "message": self.problem}
        given = {key: value for key, value in answer.items() if value is not None}
        return {**given, "verified": self.problem is None}


class Breakpoints:
    def __init__(self, sources: Sources, outbox: Outbox) -> None:
        self._sources, self._outbox = sources, outbox
        self._launch: Launch | None = None
        self._ids = count(1)
        self._by_source: dict[str, tuple[Arguments, list[_Binding]]] = {}
        self._known: dict[tuple[Op, str, str, str], Breakpoint] = {}
        """A client sends all of a file's breakpoints when one changes; the rest keep their hits."""

    @property
    def are_all_refused(self) -> bool:
        """Whether the file that runs has breakpoints, and none of them will do anything."""
        own = [
            binding
            for source, bindings in self._by_source.values()
            for binding in bindings
            if self._is_running(source)
        ]
        return bool(own) and all(each.problem for each in own)

    def set(self, arguments: Arguments) -> Body:
        if arguments.has("edited"):
            self._sources.note_edit(Arguments(arguments.get("edited", dict)))
        source = Arguments(arguments.get("source", dict))
        requests = [self._request(Arguments(e)) for e in arguments.get("breakpoints", list, [])]
        bindings = self._bind(source, requests)
        self._by_source[source.get("path", str, "")] = source, bindings
        self._apply()
        return {"breakpoints": [each.as_json() for each in bindings]}

    def attach(self, launch: Launch) -> None:
        """Those that came before the launch are judged again, now that the function is known."""
        self._launch = launch
        for name, (source, earlier) in self._by_source.items():
            bindings = self._bind(source, [each.request for each in earlier])
            self._by_source[name] = source, bindings
            for old, new in zip(earlier, bindings, strict=True):
                if old.as_json() != new.as_json():
                    self._outbox.event("breakpoint", reason="changed", breakpoint=new.as_json())
        self._apply()

    def clear(self) -> None:
        self._by_source.clear()
        self._known.clear()

    def _apply(self) -> None:
        if self._launch and self._launch.is_debugged:
            bound = (each for _, bindings in self._by_source.values() for each in bindings)
            self._launch.debugger.set_breakpoints(
                [(each.request.id, each.breakpoint) for each in bound if each.breakpoint]
            )

    def _request(self, given: Arguments) -> _Request:
        texts = (given.get(key, str, "") for key in ("condition", "hitCondition", "logMessage"))
        return _Request(next(self._ids), given.get("line", int), *(each.strip() for each in texts))

    def _is_running(self, source: Arguments) -> bool:
        if self._launch is None:
            return False
        snapshot, path = self._launch.snapshot, self._sources.path(source.get("path", str, ""))
        return snapshot.is_named_by(source) or snapshot.is_of(path)

    def _bind(self, source: Arguments, requests: list[_Request]) -> list[_Binding]:
        name, launch = source.get("path", str, ""), self._launch
        if launch and self._is_running(source):
            snapshot = launch.snapshot
            is_snapshot = snapshot.is_named_by(source)
            edits = None if is_snapshot else self._sources.edits_since(snapshot)
            bindings = [self._bind_one(snapshot, edits, each) for each in requests]
            self._report(bindings)
            return bindings
        if not name.lower().endswith(_SUFFIXES):
            # Some clients send every language's breakpoints, and mark those that we refuse.
            return [_Binding(each, each.line) for each in requests]
        if launch:
            problem = f"the run is of {launch.snapshot.path.name}, and stays in it"
            return [_Binding(each, each.line, problem=problem) for each in requests]
        try:
            snapshot = self._sources.snapshot(name)
        except Refusal as refusal:
            return [_Binding(each, problem=str(refusal)) for each in requests]
        return [self._bind_one(snapshot, None, each) for each in requests]

    def _bind_one(self, snapshot: Snapshot, edits: LineMap | None, request: _Request) -> _Binding:
        module, first_line = snapshot.analysis.module, self._sources.first_line
        shown_row = max(0, request.line - first_line)
        row = edits.old_row(shown_row) if edits else shown_row
        if row is None:
            return _Binding(request, request.line, problem=_CHANGED)
        op = _op_from(module, row)
        if op is None:
            return _Binding(request, problem="the function has no op from this line on")
        op_row = edits.new_row(op.row) if edits else op.row
        if op_row is None:
            return _Binding(request, request.line, problem=_CHANGED)
        line, launch = op_row + first_line, self._launch
        if launch and not launch.may_reach(op):
            problem = f"the run of {title_of(launch.function)} never comes here"
            return _Binding(request, line, problem=problem)
        key = (op, request.condition, request.hit_condition, request.log_message)
        try:
            if key not in self._known:
                self._known[key] = _breakpoint(op, request)
        except BadExpression as error:
            return _Binding(request, line, problem=str(error))
        return _Binding(request, line, self._known[key])

    def _report(self, bindings: list[_Binding]) -> None:
        """An editor shows the reason only under the pointer, if at all."""
        if not (self._launch and self._launch.is_debugged):
            return
        for each in bindings:
            if each.problem:
                line = each.request.line - self._sources.first_line + 1
                self._outbox.say_once(f"the breakpoint on line {line} is off: {each.problem}")


def _op_from(module: Module, row: int) -> Op | None:
    """The op on that row or else the next, in the function there or else the next."""
    around = function_at(module, row)
    last_row = around.row + around.height - 1 if around else len(module.text.lines)
    for op in statements_between(module, row, last_row):
        if isinstance(op, Op) and function_at(module, op.row) not in (None, op):
            header = op.regions[0].offset if op.regions else op.height
            if op.row + max(header, 1) > row:
                return op
    return None


def _breakpoint(op: Op, request: _Request) -> Breakpoint:
    return Breakpoint(
        op,
        read_expression(request.condition, op) if request.condition else None,
        _hit_test(request.hit_condition) if request.hit_condition else None,
        read_message(request.log_message, op) if request.log_message else None,
    )


def _hit_test(text: str) -> Callable[[int], bool]:
    if match := _hit_condition(text):
        relation, number = match[1] or "==", int(match[2])
        if number or relation in (">", ">="):
            return lambda hits: _HIT_TESTS[relation](hits, number)
    expected = "a count of hits such as `3`, `>= 3` or `% 3`"
    raise BadExpression(f"expected {expected}, but found `{shortened(text)}`")
