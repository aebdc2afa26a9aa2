"""One run under a client's control: a method for each request."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mie_lsp.dap.debugger import Breakpoint, Debugger, Halt, Motion, op_for_breakpoint
from mie_lsp.dap.expressions import BadExpression, read_expression
from mie_lsp.dap.messages import Arguments, Body, Outbox, Refusal
from mie_lsp.dap.sources import Sources
from mie_lsp.dap.variables import Variables
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.semantics.arguments import ArgumentMemory, BadCall, find_function, read_arguments
from mie_lsp.semantics.machine import Frame, Machine
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits, name_span

_THREAD = 1
_CAPABILITIES = (
    "supportsConfigurationDoneRequest",
    "supportsConditionalBreakpoints",
    "supportsEvaluateForHovers",
    "supportsExceptionInfoRequest",
    "supportsDelayedStackTraceLoading",
    "supportsTerminateRequest",
)


class _Launch(NamedTuple):
    path: Path
    analysis: Analysis
    debugger: Debugger
    memory: ArgumentMemory
    stops_on_entry: bool
    is_debugged: bool


class Session:
    def __init__(self, outbox: Outbox) -> None:
        self.is_running = False
        """Whether `advance` has work to do."""
        self.is_over = False
        self._outbox = outbox
        self._sources = Sources(Arguments(None))
        self._variables = Variables()
        self._launch: _Launch | None = None
        self._is_configured = self._is_halted = self._has_ended = False
        self._breakpoints: dict[Analysis, list[Breakpoint]] = {}
        self._breakpoint_ids = count(1)
        self.handlers: Mapping[str, Callable[[Arguments], Body | None]] = {
            "initialize": self._initialize,
            "launch": self._load,
            "setBreakpoints": self._set_breakpoints,
            # Every fault halts the run, so there is nothing to choose.
            "setExceptionBreakpoints": lambda _: None,
            "configurationDone": self._configuration_done,
            "threads": lambda _: {"threads": [{"id": _THREAD, "name": "main"}]},
            "stackTrace": self._stack_trace,
            "scopes": self._scopes,
            "variables": self._children,
            "evaluate": self._evaluate,
            "exceptionInfo": self._exception_info,
            "continue": partial(self._resume, "continue"),
            "next": partial(self._resume, "over"),
            "stepIn": partial(self._resume, "in"),
            "stepOut": partial(self._resume, "out"),
            "pause": self._pause,
            "terminate": lambda _: self._end(),
            "disconnect": self._disconnect,
        }

    def advance(self) -> None:
        launch = self._launched
        halt = launch.debugger.advance()
        if halt and launch.is_debugged:
            self._halt(halt)
        elif not launch.debugger.machine.is_running:
            self._finish()

    # Starting and ending

    def _initialize(self, arguments: Arguments) -> Body:
        self._sources = Sources(arguments)
        self._outbox.event("initialized")
        return dict.fromkeys(_CAPABILITIES, True)

    def _load(self, arguments: Arguments) -> None:
        if self._launch:
            raise Refusal("a function is launched already")
        path = self._sources.path(arguments.get("program", str))
        analysis = self._sources.analysis(path)
        program, line = Program(analysis), arguments.count("line")
        given = Limits()._asdict().items()
        limits = Limits(*(arguments.count(f"max{name.title()}") or most for name, most in given))
        texts = [str(each) for each in arguments.get("args", list, [])]
        try:
            function = find_function(
                program,
                arguments.get("function", str, "@" if line else None),
                line - 1 if line else None,
            )
            values = read_arguments(function, texts, limits.memory)
        except BadCall as error:
            raise Refusal(str(error)) from error
        self._launch = _Launch(
            path,
            analysis,
            Debugger(Machine(program, function, values, limits)),
            ArgumentMemory(function, values),
            stops_on_entry=arguments.get("stopOnEntry", bool, False),
            is_debugged=not arguments.get("noDebug", bool, False),
        )
        self._start_if_ready()

    def _configuration_done(self, _: Arguments) -> None:
        if not self._is_configured:
            self._is_configured = True
            self._start_if_ready()

    def _start_if_ready(self) -> None:
        launch = self._launch
        if launch is None or not self._is_configured or self._has_ended:
            return
        self._apply_breakpoints()
        self.is_running = True
        halt = Halt("entry") if launch.stops_on_entry else launch.debugger.halt_here()
        if halt and launch.is_debugged:
            self._halt(halt)

    def _finish(self) -> None:
        launch = self._launched
        machine = launch.debugger.machine
        for line in launch.memory.changes():
            self._outbox.event("output", category="stderr", output=f"{line}\n")
        for line in machine.spelled_results():
            self._outbox.event("output", category="stdout", output=f"{line}\n")
        if machine.stop:
            error = machine.stop.diagnostic()
            for span, message in [(error.span, f"{error.message} [{error.code}]"), *error.related]:
                place = self._sources.place(launch.analysis, span.start)
                place["source"] = self._sources.source(launch.path)
                self._outbox.event("output", category="stderr", output=f"{message}\n", **place)
        elif not machine.results:
            output = f"`{machine.function.symbol}` returned\n"
            self._outbox.event("output", category="console", output=output)
        self._outbox.event("exited", exitCode=int(machine.stop is not None))
        self._end()

    def _end(self) -> None:
        if not self._has_ended:
            self._outbox.event("terminated")
        self.is_running, self._is_halted, self._has_ended = False, False, True

    def _disconnect(self, _: Arguments) -> None:
        self._end()
        self.is_over = True

    # Breakpoints and stepping

    def _set_breakpoints(self, arguments: Arguments) -> Body:
        name = Arguments(arguments.get("source", dict)).get("path", str, "")
        wanted = [Arguments(each) for each in arguments.get("breakpoints", list, [])]
        try:
            analysis = self._sources.analysis(self._sources.path(name))
        except Refusal as refusal:
            return {"breakpoints": [{"verified": False, "message": str(refusal)} for _ in wanted]}
        self._breakpoints[analysis] = []
        answers = [self._add_breakpoint(analysis, each) for each in wanted]
        self._apply_breakpoints()
        return {"breakpoints": answers}

    def _add_breakpoint(self, analysis: Analysis, wanted: Arguments) -> Body:
        number, first_line = next(self._breakpoint_ids), self._sources.first_line
        op = op_for_breakpoint(analysis.module, max(0, wanted.get("line", int) - first_line))
        if op is None:
            return {"id": number, "verified": False, "message": "no function has an op below this"}
        answer, text = {"id": number, "line": op.row + first_line}, wanted.get("condition", str, "")
        try:
            condition = read_expression(text, op) if text.strip() else None
        except BadExpression as error:
            return {**answer, "verified": False, "message": str(error)}
        self._breakpoints[analysis].append(Breakpoint(number, op, condition))
        return {**answer, "verified": True}

    def _apply_breakpoints(self) -> None:
        if self._launch and self._launch.is_debugged:
            self._launch.debugger.set_breakpoints(self._breakpoints.get(self._launch.analysis, ()))

    def _resume(self, motion: Motion, _: Arguments) -> Body:
        if not self.is_running:
            debugger = self._halted.debugger
            self._variables, self._is_halted, self.is_running = Variables(), False, True
            debugger.aim(motion)
            if debugger.machine.stop:
                self._finish()
        return {"allThreadsContinued": True} if motion == "continue" else {}

    def _pause(self, _: Arguments) -> None:
        if self.is_running:
            self._halt(Halt("pause"))

    def _halt(self, halt: Halt) -> None:
        self.is_running, self._is_halted = False, True
        if halt.reason == "breakpoint" and halt.text:
            self._outbox.event("output", category="console", output=f"{halt.text}\n")
        self._outbox.event(
            "stopped",
            reason=halt.reason,
            text=halt.text,
            threadId=_THREAD,
            allThreadsStopped=True,
            hitBreakpointIds=halt.breakpoints or None,
        )

    # Looking at a halted run

    def _stack_trace(self, arguments: Arguments) -> Body:
        launch = self._halted
        frames = launch.debugger.machine.frames
        start, levels = arguments.count("startFrame"), arguments.count("levels") or len(frames)
        source = self._sources.source(launch.path)
        listed = [
            {
                "id": depth,
                "name": frames[depth - 1].code.function.symbol,
                "source": source,
                **self._sources.place(launch.analysis, name_span(frames[depth - 1].op).start),
            }
            for depth in range(len(frames), 0, -1)[start : start + levels]
        ]
        return {"stackFrames": listed, "totalFrames": len(frames)}

    def _scopes(self, arguments: Arguments) -> Body:
        reference = self._variables.reference(self._frame(arguments))
        scope = {"name": "Registers", "presentationHint": "locals", "expensive": False}
        return {"scopes": [{**scope, "variablesReference": reference}]}

    def _children(self, arguments: Arguments) -> Body:
        reference, kind = arguments.get("variablesReference", int), arguments.get("filter", str, "")
        if reference not in self._variables:
            raise Refusal("the run has gone on since this value was shown")
        page = arguments.count("start"), arguments.count("count")
        return {"variables": self._variables.children(reference, kind, *page)}

    def _evaluate(self, arguments: Arguments) -> Body:
        frame, text = self._frame(arguments), arguments.get("expression", str).strip()
        if arguments.get("context", str, "") == "hover":
            # An editor may take the word under the pointer without its sigil.
            with suppress(BadExpression):
                read_expression(f"%{text}", frame.op)
                text = f"%{text}"
        try:
            value = read_expression(text, frame.op)(frame)
        except BadExpression as error:
            raise Refusal(str(error)) from error
        return self._variables.describe(value, text, "result")

    def _exception_info(self, _: Arguments) -> Body:
        if (stop := self._halted.debugger.machine.stop) is None:
            raise Refusal("the run has met no fault")
        return {"exceptionId": stop.code, "description": stop.message, "breakMode": "always"}

    def _frame(self, arguments: Arguments) -> Frame:
        frames = self._halted.debugger.machine.frames
        depth = arguments.get("frameId", int, len(frames))
        if not 0 < depth <= len(frames):
            raise Refusal(f"there is no frame {depth}")
        return frames[depth - 1]

    @property
    def _launched(self) -> _Launch:
        assert self._launch
        return self._launch

    @property
    def _halted(self) -> _Launch:
        if not self._is_halted:
            raise Refusal("no run is stopped")
        return self._launched
