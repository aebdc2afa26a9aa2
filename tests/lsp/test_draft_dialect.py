from tests.lsp.wire import Wire, between
from tests.projects import write

LITERALS = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}


def drafts(wire, uri, row=0):
    place = {"textDocument": {"uri": uri}, "range": between((row, 0), (row, 0))}
    found = wire.request("textDocument/codeAction", {**place, "context": {"diagnostics": []}})
    return [each["command"] for each in found["result"] if each["title"].startswith("Draft")]


def messages(wire):
    return [m["params"]["message"] for m in wire.seen if m.get("method") == "window/showMessage"]


def test_the_fix_is_offered_on_every_op_of_the_dialect(tmp_path):
    uri = (tmp_path / "a.mie").as_uri()
    with Wire(textDocument=LITERALS) as wire:
        wire.open(uri, "toy.first\ntoy.second\n%c = arith.constant 1 : i32\ntoy.op : !wave.t")
        offered = [[each["arguments"][1] for each in drafts(wire, uri, row)] for row in range(4)]
        assert offered == [["toy"], ["toy"], [], ["wave", "toy"]]


def test_the_fix_drafts_the_unsaved_text_and_runs_nothing_of_the_project(tmp_path):
    write(tmp_path, {"mie_lsp.py": "raise SystemExit(9)", "mie.toml": "["})
    uri = (tmp_path / "a.mie").as_uri()
    with Wire(textDocument=LITERALS) as wire:
        wire.open("untitled:a", "toy.op")
        assert drafts(wire, "untitled:a") == []

        wire.open(uri, '~toy.op() {s = "é"} : () -> ()\nother.op')
        [command] = drafts(wire, uri)
        wire.request("workspace/executeCommand", command)
        assert "cannot draft `toy`: mie.toml:1:" in messages(wire)[-1]

        write(tmp_path, {"mie.toml": ""})
        assert wire.request("workspace/executeCommand", command)["result"] is None
        assert "now has `toy.toml`" in messages(wire)[-1]
        assert drafts(wire, uri) == []
        assert "other" not in (tmp_path / "toy.toml").read_text("utf-8")

        outside = {**command, "arguments": [uri, "../toy"]}
        assert wire.request("workspace/executeCommand", outside)["error"]["code"] == -32602
