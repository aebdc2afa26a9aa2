from mie_lsp.base.text import Edit, Position, Span, apply_edits
from tests.compiler.lit_tests.support import LIT_CONFIG
from tests.lsp.test_draft_dialect import LITERALS, messages
from tests.lsp.wire import Wire, between
from tests.projects import write

TEST = "; RUN: touch %S/ran && cat %s | filecheck %s\r\ntoy.a 1\r\n; CHECK: é😀"


def start(trusted):
    options = {"trustWorkspace": True, "trustedFolders": [str(trusted)]}
    return Wire(options=options, textDocument=LITERALS)


def updates(wire, uri, row):
    place = {"textDocument": {"uri": uri}, "range": between((row, 3), (row, 3))}
    found = wire.request("textDocument/codeAction", {**place, "context": {"diagnostics": []}})
    return [each["command"] for each in found["result"] if "CHECK" in each["title"]]


def edit_of(sent):
    ends = (sent["range"][end] for end in ("start", "end"))
    return Edit(Span(*(Position(x["line"], x["character"]) for x in ends)), sent["newText"])


def test_the_action_on_a_run_line_updates_the_unsaved_text(tmp_path):
    uri = (write(tmp_path, {"a.mie": "; older"}) / "a.mie").as_uri()
    with start(tmp_path) as wire:
        wire.open(uri, TEST)
        assert updates(wire, uri, 1) == []
        [command] = updates(wire, uri, 0)
        wire.request("workspace/executeCommand", command)
    [asked] = [each for each in wire.seen if each.get("method") == "workspace/applyEdit"]
    text = apply_edits(TEST, map(edit_of, asked["params"]["edit"]["changes"][uri]))
    assert text.split("\r\n")[1:] == ["; CHECK:       {{^}}toy.a 1{{$}}", "toy.a 1", ""]
    assert (tmp_path / "a.mie").read_text("utf-8") == "; older"


def test_nothing_runs_of_a_test_or_a_suite_that_is_not_trusted(tmp_path):
    files = {"lit.cfg": LIT_CONFIG + "open('ran', 'w')", "a.mie": TEST, "in/a.mie": TEST}
    write(tmp_path, files)
    with start(tmp_path / "in") as wire:
        found = wire.request("mie/findTests", {"file": {"uri": tmp_path.as_uri()}})["result"]
        assert len(found) == 2
        for test in found:
            error = wire.request("mie/runTest", {"file": test})["error"]
            assert "outside the trusted folders" in error["message"]
            wire.open(test["uri"], TEST)
            wire.request("workspace/executeCommand", *updates(wire, test["uri"], 0))
            assert "outside the trusted folders" in messages(wire)[-1]
    assert list(tmp_path.rglob("ran")) == []
