import pytest

from tests.logs.support import function, slow_log
from tests.lsp.wire import Wire, at
from tests.support import ROOT

LOG = (ROOT / "examples" / "distance.mie.log").read_text("utf-8")


@pytest.fixture(scope="module")
def wire():
    with Wire(options={"blameView": True}) as wire:
        yield wire


def opened(wire, name, text):
    wire.open(uri := f"file:///{name}", text)
    return {"textDocument": {"uri": uri}}


def test_the_lens_at_the_top_leads_to_the_changed_op(wire):
    params = opened(wire, "a.mie.log", LOG)
    [lens] = wire.request("textDocument/codeLens", params)["result"]
    assert (lens["range"]["start"]["line"], lens["command"]["command"]) == (0, "mie.blame")
    answer = wire.request("mie/blame", params)["result"]
    assert answer["report"][0]["text"] == "culprit: dump 4: After BlockLayout (layout)"
    assert [each["line"] for each in answer["report"] if each["run"]] == [35, 50]
    changes = answer["changes"]
    assert changes["after"]["lines"][changes["focus"]] == 54


def test_the_log_is_served_during_a_search_which_can_be_cancelled(wire):
    params = opened(wire, "slow.mie.log", slow_log())

    def progress(kind):
        wire.wait(
            lambda m: m.get("method") == "$/progress" and m["params"]["value"]["kind"] == kind
        )

    wire.send({"id": "search", "method": "mie/blame", "params": {**params, "workDoneToken": "t"}})
    progress("report")
    assert wire.request("textDocument/hover", at("file:///slow.mie.log", 3, 8))["result"]
    wire.notify("$/cancelRequest", {"id": "search"})
    progress("end")
    assert wire.response("search")["error"]["code"] == -32800


def test_a_text_that_is_no_log_has_no_lens_and_is_refused(wire):
    params = opened(wire, "a.mie", function("f"))
    assert not wire.request("textDocument/codeLens", params)["result"]
    assert "no banner" in wire.request("mie/blame", params)["error"]["message"]
