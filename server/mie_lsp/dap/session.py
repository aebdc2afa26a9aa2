"""One run under a client's control: a method for each request."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from mie_lsp.dap.breakpoints import Breakpoints
from mie_lsp.dap.debugger import Halt, Motion
from mie_lsp.dap.expressions import BadExpression, read_expression
from mie_lsp.dap.hover import value_at, whose, with_sigil
from mie_lsp.dap.launch import Launch
from mie_lsp.dap.messages import Arguments, Body, Outbox, Refusal
from mie_lsp.dap.sources import Sources
from mie_lsp.dap.variables import Variables
from mie_lsp.semantics.functions import function_at
from mie_lsp.semantics.machine import Frame
from mie_lsp.semantics.names import function_name
from mie_lsp.semantics.stops import name_span
from mie_lsp.semantics.values import first_guess

_THREAD = 1
_CAPABILITIES = (
    "supportsConfigurationDoneRequest",
    "supportsConditionalBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsLogPoints",
    "supportsRestartRequest",
    "supportsEvaluateForHovers",
    "supportsExceptionInfoRequest",
    "supportsDelayedStackTraceLoading",
    "supportsTerminateRequest",
)


class DebugSession:
    def __init__(self, outbox: Outbox) -> None:
        self.is_running = False
        """Whether `advance` has work to do."""
        self.is_over = False
        self._outbox = outbox
        self._sources = Sources(Arguments(None))
        self._variables = Variables()
        self._launch: Launch | None = None
        self._is_configured = self._is_halted = self._has_ended = False
        self._breakpoints = Breakpoints(self._sources, outbox)
        self.handlers: Mapping[str, Callable[[Arguments], Body | None]] = {
            "initialize": self._initialize,
            "launch": self._load,
            "restart": self._restart,
            "mie/edited": lambda arguments: self._sources.note_edit(arguments),
            "source": self._running_text,
            "setBreakpoints": lambda arguments: self._breakpoints.set(arguments),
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
        self._write_log()
        if halt and launch.is_debugged:
            self._halt(halt)
        elif not launch.debugger.machine.is_running:
            self._finish()

    # Starting and ending

    def _initialize(self, arguments: Arguments) -> Body:
        self._sources = Sources(arguments)
        self._breakpoints = Breakpoints(self._sources, self._outbox)
        self._outbox.event("initialized")
        return dict.fromkeys(_CAPABILITIES, True)

    def _load(self, arguments: Arguments) -> None:
        if self._launch:
            raise Refusal("a function is launched already")
        self._launch = Launch(self._sources.snapshot(arguments.get("program", str)), arguments)
        self._breakpoints.attach(self._launch)
        self._start_if_ready()

    def _restart(self, arguments: Arguments) -> None:
        earlier = self._launch
        if earlier is None:
            raise Refusal("no function is launched")
        given = earlier.configuration
        if arguments.has("arguments"):
            given = Arguments(arguments.get("arguments", dict))
        self._sources.forget_snapshots()
        self._launch = Launch(self._sources.snapshot(given.get("program", str)), given, earlier)
        if self._is_halted:
            self._outbox.event("continued", threadId=_THREAD, allThreadsContinued=True)
        self.is_running = self._is_configured = self._is_halted = self._has_ended = False
        self._variables = Variables()
        self._outbox.said.clear()
        # Only the client knows where edits have moved its breakpoints, so it sends them anew.
        self._breakpoints.clear()
        self._breakpoints.attach(self._launch)
        self._outbox.event("initialized")

    def _configuration_done(self, _: Arguments) -> None:
        if not self._is_configured:
            self._is_configured = True
            self._start_if_ready()

    def _start_if_ready(self) -> None:
        launch = self._launch
        if launch is None or not self._is_configured or self._has_ended:
            return
        self.is_running = True
        for line in launch.arguments.assumptions():
            self._outbox.say(line)
        if not launch.is_debugged:
            return
        halt = launch.debugger.arrive()
        self._write_log()
        if self._breakpoints.are_all_refused:
            self._outbox.say("no breakpoint can stop this run, so it waits at its first op")
        if launch.stops_on_entry or self._breakpoints.are_all_refused:
            halt = Halt("entry")
        if halt:
            self._halt(halt)

    def _write_log(self) -> None:
        logged = self._launched.debugger.logged
        if logged:
            self._outbox.say("\n".join(logged))
            logged.clear()

    def _finish(self) -> None:
        launch = self._launched
        machine, snapshot = launch.debugger.machine, launch.snapshot
        ending = "stopped" if machine.stop else "returned"
        guesses = machine.guesses
        if machine.stop:
            guess = guesses.of_fault()
        else:
            guess = guesses.control or first_guess(machine.results or ())
        if guess:
            ending += f", on a guess about `{guess}`"
        self._outbox.say(f"{launch.title} {ending}")
        for line in launch.arguments.changes():
            self._outbox.say(line, "stderr")
        for line in machine.spelled_results():
            self._outbox.say(line, "stdout")
        if machine.stop:
            error = machine.stop.diagnostic()
            for span, message in [(error.span, f"{error.message} [{error.code}]"), *error.related]:
                function = function_at(snapshot.analysis.module, span.start.row) or launch.function
                place = self._sources.place(snapshot, function, span.start)
                self._outbox.say(message, "stderr", **place)
        self._outbox.event("exited", exitCode=int(machine.stop is not None))
        self._end()

    def _end(self) -> None:
        if not self._has_ended:
            self._outbox.event("terminated")
        self.is_running, self._is_halted, self._has_ended = False, False, True

    def _disconnect(self, _: Arguments) -> None:
        self._end()
        self.is_over = True

    # Stepping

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
            self._outbox.say(halt.text)
        self._say_what_is_edited()
        self._outbox.event(
            "stopped",
            reason=halt.reason,
            text=halt.text,
            threadId=_THREAD,
            allThreadsStopped=True,
            hitBreakpointIds=halt.breakpoints or None,
        )

    def _say_what_is_edited(self) -> None:
        snapshot, frames = self._launched.snapshot, self._launched.debugger.machine.frames
        for function in dict.fromkeys(each.code.function for each in frames):
            if self._sources.is_changed(snapshot, function):
                self._outbox.say_once(
                    f"`{function_name(function)}` has been edited since the run began, so the "
                    "text that is running is shown; restart to run the new one"
                )

    # Looking at a halted run

    def _stack_trace(self, arguments: Arguments) -> Body:
        launch = self._halted
        # News of an edit may come after the stop.
        self._say_what_is_edited()
        frames = launch.debugger.machine.frames
        start, levels = arguments.count("startFrame"), arguments.count("levels") or len(frames)
        listed = [
            self._frame_json(frames[depth - 1], depth)
            for depth in range(len(frames), 0, -1)[start : start + levels]
        ]
        return {"stackFrames": listed, "totalFrames": len(frames)}

    def _frame_json(self, frame: Frame, depth: int) -> Body:
        function, position = frame.code.function, name_span(frame.op).start
        place = self._sources.place(self._launched.snapshot, function, position)
        return {"id": depth, "name": function_name(function), **place}

    def _running_text(self, arguments: Arguments) -> Body:
        if self._launch is None or not self._launch.snapshot.is_named_by(arguments):
            raise Refusal("the run of this text is over")
        return {"content": self._launch.snapshot.text}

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
        snapshot, remark = self._launched.snapshot, ""
        if arguments.get("context", str, "") == "hover":
            text = with_sigil(text, frame.op)
            if arguments.has("line") and arguments.has("source"):
                value = value_at(self._sources, snapshot, frame, arguments)
                return self._variables.describe(value, text, "result")
            remark = whose(snapshot, frame, text)
        try:
            value = read_expression(text, frame.op)(frame)
        except BadExpression as error:
            raise Refusal(str(error)) from error
        answer = self._variables.describe(value, text, "result")
        return {**answer, "result": answer["result"] + remark}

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
    def _launched(self) -> Launch:
        assert self._launch
        return self._launch

    @property
    def _halted(self) -> Launch:
        if not self._is_halted:
            raise Refusal("no run is stopped")
        return self._launched
