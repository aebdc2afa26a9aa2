"""Drives `mie-lsp debug` as an editor does."""

import json
import signal

import pytest

from tests.lsp.wire import Wire
from tests.support import COMMAND, snippet

SOURCE = snippet("""
    func.func @ratio(%a: i32, %b: i32) -> i32 {
        %r = arith.div %a, %b : (i32, i32) -> i32
        func.return %r : i32
    }
    func.func @f(%m: memref<2*3*i32>, %n: index, %by: i32) -> i32 {
        %zero = arith.constant 0 : index
        %one = arith.constant 1 : index
        scf.for %i = %zero to %n step %one {
            ; Divides the first row.
            %v = memref.load %m[%zero, %i] : memref<2*3*i32>
            %q = func.call @ratio(%v, %by) : (i32, i32) -> i32
            memref.store %q, %m[%zero, %i] : memref<2*3*i32>
        }
        func.return %by : i32
    }
    func.func @forever() {
    ^again:
        cf.br ^again
    }
""")
GRID = "[[10,20,30],[4,5,6]]"


class Client(Wire):
    def __init__(self, path, **capabilities):
        super().__init__([*COMMAND, "debug"], initialize=False)
        self.path = str(path)
        self.ask("initialize", adapterID="mie", **capabilities)
        self.event("initialized")

    def reply(self, command, /, **arguments):
        self.last_id += 1
        request = {"seq": self.last_id, "type": "request", "command": command}
        self.send_bytes(json.dumps({**request, "arguments": arguments}).encode())
        return self.wait(lambda message: message.get("request_seq") == self.last_id)

    def ask(self, command, /, **arguments):
        reply = self.reply(command, **arguments)
        assert reply["success"], reply
        return reply["body"]

    def event(self, name):
        return self.wait(lambda message: message.get("event") == name)["body"]

    def launch(self, *args, function="@f", **more):
        self.ask("launch", program=self.path, function=function, args=args, **more)

    def breakpoints(self, *wanted):
        listed = [each if isinstance(each, dict) else {"line": each} for each in wanted]
        answer = self.ask("setBreakpoints", source={"path": self.path}, breakpoints=listed)
        return answer["breakpoints"]

    def go(self, command):
        """The reason of the next stop, and the stack there."""
        self.ask(command, threadId=1)
        reason = self.event("stopped")["reason"]
        self.frames = self.ask("stackTrace", threadId=1)["stackFrames"]
        return reason, *(f"{each['name']}:{each['line']}" for each in self.frames)

    def registers(self, depth=0):
        (scope,) = self.ask("scopes", frameId=self.frames[depth]["id"])["scopes"]
        return self.children(scope)

    def children(self, parent, **page):
        answer = self.ask("variables", variablesReference=parent["variablesReference"], **page)
        return {each["name"]: each for each in answer["variables"]}

    def ending(self):
        self.event("terminated")
        events = [each for each in self.seen if each.get("event") in ("output", "exited")]
        return [each["body"].get("output", each["body"].get("exitCode")) for each in events]


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "é {a}.mie").write_text(SOURCE, newline="\r\n")
    return path


@pytest.fixture
def client(path):
    with Client(path) as client:
        yield client
        assert [each["seq"] for each in client.seen] == list(range(1, len(client.seen) + 1))


def test_effects_are_listed_and_a_guessed_result_says_so(client, path):
    path.write_text(
        "func.func @f(%a: i8) -> i8 {\n%r = x.mix %a : i8 -> i8\nfunc.return %r : i8\n}"
    )
    client.launch("4")
    client.ask("configurationDone")
    effect, title, result, _ = client.ending()
    assert effect == f"    2 | %r = x.mix %a : i8 -> i8  ; %a = 4 -> %r = {result}"
    assert title == "`@f(4)` returned, on a guess about `x.mix`\n"


def test_stepping(client):
    client.launch(GRID, "2", "10", stopOnEntry=True)
    assert client.go("configurationDone") == ("entry", "@f:6")
    assert [client.go("next")[1] for _ in range(4)] == ["@f:7", "@f:8", "@f:10", "@f:11"]
    assert client.go("stepIn") == ("step", "@ratio:2", "@f:11")
    assert client.go("stepOut") == ("step", "@f:12")
    assert client.go("next") == ("step", "@f:10")
    # `%v` and `%q` still hold the values of the last round, but are not yet defined in this one.
    assert list(client.registers()) == ["%m", "%n", "%by", "%zero", "%one", "%i"]
    assert [client.go("next")[1] for _ in range(3)] == ["@f:11", "@f:12", "@f:14"]
    client.ask("next", threadId=1)
    title, *ending = client.ending()
    assert title == "`@f([[10,20,30],[4,5,6]], 2, 10)` returned\n"
    assert ending == ["%m = [[1,2,30],[4,5,6]]\n", "10\n", 0]
    client.ask("disconnect")
    assert client.process.wait(60) == 0


def test_breakpoints_move_to_the_next_op_and_may_come_before_the_launch(client):
    answers = client.breakpoints(5, {"line": 9, "condition": "%i == 2"}, 13, 19)
    assert [each.get("line") for each in answers] == [6, 10, 14, None]
    assert [each["verified"] for each in answers] == [True, True, True, False]
    client.launch(GRID, "3", "10")
    assert client.go("configurationDone") == ("breakpoint", "@f:6")
    assert client.go("continue") == ("breakpoint", "@f:10")
    assert client.registers()["%i"]["value"] == "2"
    client.breakpoints(3)
    client.go("next")
    assert client.go("next") == ("breakpoint", "@ratio:3", "@f:11")
    assert client.registers()["%r"]["value"] == "3"
    assert client.registers(1)["%v"]["value"] == "30"


def test_a_condition_that_cannot_be_worked_out_says_why(client):
    client.launch(GRID, "3", "10")
    early, _ = client.breakpoints(
        {"line": 10, "condition": "%q > 0"}, {"line": 11, "condition": "%m[%n, 0] > 0"}
    )
    assert (early["verified"], early["message"]) == (False, "`%q` has no value on line 10")
    assert client.go("configurationDone") == ("breakpoint", "@f:11")
    assert any("condition failed" in str(each) for each in client.seen)


def test_values_expand_and_evaluate(client):
    client.launch(GRID, "3", "10")
    client.breakpoints(11)
    client.go("configurationDone")
    grid = client.registers()["%m"]
    assert (grid["value"], grid["type"], grid["indexedVariables"]) == (GRID, "memref<2*3*i32>", 2)
    page = client.children(client.children(grid)["[1]"], filter="indexed", start=1, count=1)
    assert [(each["evaluateName"], each["value"]) for each in page.values()] == [("%m[1, 1]", "5")]
    for expression, context, expected in [
        ("%v", "hover", "10"),
        ("by", "hover", "10"),
        ("%m[1, %one]", "watch", "5"),
        ("%v == 10 && %i > 0 || %n >= 0x3", "repl", "1"),
    ]:
        assert client.ask("evaluate", expression=expression, context=context)["result"] == expected
    for wrong in ("%gone", "%v[0]", "%m < 1", "1 < 2 < 3", "", "__import__('os')"):
        assert "internal" not in client.reply("evaluate", expression=wrong)["message"]


def test_a_fault_halts_at_its_op(client):
    client.launch(GRID, "3", "0")
    assert client.go("configurationDone") == ("exception", "@ratio:2", "@f:11")
    assert client.ask("exceptionInfo", threadId=1)["exceptionId"] == "division-by-zero"
    assert client.registers()["%b"]["value"] == "0"
    client.ask("continue", threadId=1)
    _, fault, caller, status = client.ending()
    assert (fault.split(" (")[0], caller, status) == (
        "in `@ratio`: division by zero",
        "called from `@f`\n",
        1,
    )


def test_without_debugging_nothing_halts(client):
    client.breakpoints(10)
    client.launch(GRID, "4", "1", noDebug=True, stopOnEntry=True)
    client.ask("configurationDone")
    assert client.ending()[-1] == 1


def test_an_endless_run_can_be_paused_and_ends_with_its_client(client):
    client.launch(function="@forever", maxSteps=10**15)
    client.ask("configurationDone")
    assert client.go("pause") == ("pause", "@forever:18")
    client.ask("continue", threadId=1)
    client.process.stdin.close()
    assert client.process.wait(60) == 0


def test_an_interrupt_ends_the_adapter_quietly(client):
    client.process.send_signal(signal.SIGINT)
    assert client.process.wait(60) == 0


@pytest.mark.parametrize("give", [str, str.split])
def test_arguments_may_be_one_line_or_be_split_at_every_blank(client, give):
    client.ask(
        "launch", program=client.path, function="@f", args=give(" [[10, 20, 30], [4,5,6]]  1, 5")
    )
    client.ask("configurationDone")
    assert client.ending()[1:] == ["%m = [[2,20,30],[4,5,6]]\n", "5\n", 0]


def test_a_client_may_count_from_0_and_use_uris(path):
    with Client(path.as_uri(), linesStartAt1=False, columnsStartAt1=False, pathFormat="uri") as c:
        c.launch(GRID, "3", "10")
        assert c.breakpoints(8)[0]["line"] == 9
        assert c.go("configurationDone") == ("breakpoint", "@f:9")
        assert (c.frames[0]["column"], c.frames[0]["source"]["path"]) == (13, path.as_uri())


def test_wrong_requests_are_refused_and_do_no_harm(client):
    client.send_bytes(b"{", b"[]", b'{"type": "request"}')
    launch = {"program": client.path, "function": "@f"}
    for command, arguments, reason in [
        ("stackTrace", {}, "no run is stopped"),
        ("next", {}, "no run is stopped"),
        ("stepBack", {}, "not supported"),
        ("launch", {}, "`program` must be a string"),
        ("launch", {"program": "gone\0.mie"}, "no such file"),
        ("launch", {**launch, "function": "@g"}, "did you mean `@f`?"),
        ("launch", {**launch, "args": [GRID, "x", "1"]}, "argument `%n: index`"),
        ("variables", {"variablesReference": 7}, "gone on"),
    ]:
        assert reason in client.reply(command, **arguments)["message"]
    client.launch(GRID, "1", "5")
    client.ask("configurationDone")
    assert client.ending()[-2:] == ["5\n", 0]
