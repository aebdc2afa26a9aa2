"""The life cycle, and messages that break the rules."""

import subprocess
import sys

import pytest

from benchmarks import programs
from tests.lsp.wire import PATIENCE, Wire, at, changing, opening, places

URI = "untitled:protocol"
HOVER = "textDocument/hover"


@pytest.fixture(scope="module")
def wire():
    with Wire() as started:
        started.open(URI, "%p = ptr.alloca i8")
        yield started


@pytest.mark.parametrize(
    "body",
    [
        b'{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": 1}}',
        b'{"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {}}',
        b'{"jsonrpc": "2.0", "method": "textDocument/didClose"}',
        b'{"jsonrpc": "2.0", "method": "textDocument/didSave", "params": []}',
        b'{"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": []}}',
        b'{"jsonrpc": "2.0", "method": "no/such", "params": {}}',
        b'{"jsonrpc": "2.0", "id": 77, "result": null}',
        b'{"jsonrpc": "2.0", "method": 5}',
        b"[]",
        b"{not json",
        b"[" * 100_000,
        b"",
    ],
    ids=lambda body: body[17:60].decode(),
)
def test_the_request_after_a_malformed_message_is_answered(wire, body):
    wire.send_bytes(body)
    assert "%p : ptr" in wire.request(HOVER, at(URI, 0, 1))["result"]["contents"]["value"]


def test_a_malformed_notification_is_logged():
    with Wire() as wire:
        wire.notify("textDocument/didChange", {})
        wire.process.stdin.close()
        assert b"ignored textDocument/didChange" in wire.process.stderr.read()


@pytest.mark.parametrize(
    "params",
    [None, {}, {"textDocument": {"uri": URI}}, at(URI, -1, 0), at(URI, "x", 0), at(5, 0, None)],
)
def test_invalid_params_get_their_error(wire, params):
    assert wire.request(HOVER, params)["error"]["code"] == -32602


def test_an_unknown_method_gets_its_error(wire):
    assert wire.request("no/such", {})["error"]["code"] == -32601


@pytest.mark.parametrize("name", ["no/such", "n" * 300, "n/" * 3000, "a%00b/c", "\ud800"], ids=len)
def test_a_document_that_is_nowhere_has_an_answer_only_while_it_is_open(wire, name):
    uri = f"file:///{name}.mie"
    assert wire.request(HOVER, at(uri, 0, 0))["result"] is None
    assert wire.open(uri, "%p = ptr.alloca i8") == []
    assert wire.request("textDocument/rename", {**at(uri, 0, 1), "newName": "q"})["result"]
    assert wire.request("workspace/symbol", {"query": ""})["result"] == []


def test_the_life_cycle():
    with Wire(initialize=False) as wire:
        wire.send(opening(URI, "oops"))
        assert wire.request(HOVER, at(URI, 0, 0))["error"]["code"] == -32002
        assert wire.request("initialize", {"capabilities": {}})["result"]["serverInfo"]
        assert wire.request("initialize", {"capabilities": {}})["error"]["code"] == -32600
        assert wire.request("shutdown") == {"jsonrpc": "2.0", "id": 4, "result": None}
        assert wire.request(HOVER, at(URI, 0, 0))["error"]["code"] == -32600
        wire.notify("exit", None)
        assert wire.process.wait(PATIENCE) == 0
        assert [message for message in wire.seen if "method" in message] == []


def test_a_request_just_before_shutdown_is_answered():
    with Wire() as wire:
        hover = {"id": "last", "method": HOVER, "params": at(URI, 0, 1)}
        ending = [{"id": "end", "method": "shutdown"}, {"method": "exit"}]
        wire.send(opening(URI, "%p = ptr.alloca i8"), hover, *ending)
        assert wire.response("last")["result"]
        assert wire.process.wait(PATIENCE) == 0


def test_exit_without_shutdown_is_a_failure():
    with Wire() as wire:
        wire.notify("exit", None)
        assert wire.process.wait(PATIENCE) == 1


def test_the_server_exits_in_mid_analysis_when_its_input_closes():
    with Wire() as wire:
        wire.send(opening(URI, programs.one_function(20_000) * 20))
        wire.process.stdin.close()
        assert wire.process.wait(PATIENCE) == 1
        assert wire.inbox.get(timeout=PATIENCE) is None
        assert wire.process.stderr.read() == b""


@pytest.mark.parametrize("is_reaped", [True, False] if sys.platform == "linux" else [True])
def test_the_server_exits_when_the_editor_dies(is_reaped):
    editor = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with editor, Wire(process_id=editor.pid) as wire:
        editor.kill()
        if is_reaped:
            editor.wait()
        assert wire.process.wait(PATIENCE) == 1


def test_an_editor_that_was_never_seen_is_dead_unless_it_goes_on_talking():
    with subprocess.Popen([sys.executable, "-c", ""]) as editor:
        editor.wait()
    with Wire(process_id=editor.pid) as in_container:
        in_container.open(URI, "%p = ptr.alloca i8")
        with Wire(process_id=editor.pid) as orphan:
            assert orphan.process.wait(PATIENCE) == 1
        assert in_container.request(HOVER, at(URI, 0, 1))["result"]


FAULTY = """
import sys
from mie_lsp.checks import literals
from mie_lsp.cli.main import main
from mie_lsp.lsp import reading

def fail(*arguments):
    raise ZeroDivisionError

literals.check = reading.hover = fail
sys.exit(main([]))
"""


def test_an_internal_error_is_logged_and_shown_once_and_the_rest_goes_on():
    with Wire([sys.executable, "-c", FAULTY]) as wire:
        found = wire.open(URI, "%p = ptr.alloca i8\nptr.load %q : ptr -> i8")
        assert places(found) == [("undefined-register", 1, 9, 11)]
        wire.send(changing(URI, 2, ((1, 10), (1, 11), "p")))
        assert wire.diagnostics(URI, 2) == []
        for _ in range(2):
            assert wire.request(HOVER, at(URI, 0, 1))["error"]["code"] == -32603
        assert wire.request("textDocument/definition", at(URI, 1, 10))["result"]
        notices = [
            m["params"]["message"] for m in wire.seen if m.get("method") == "window/showMessage"
        ]
        assert ["check" in notice for notice in notices] == [True, False]
        wire.process.stdin.close()
        assert b"ZeroDivisionError" in wire.process.stderr.read()
