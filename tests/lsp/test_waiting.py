"""Long work gives way. Here every pause ends a slice, so that the order depends on no clock."""

import asyncio
import json
import sys
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from benchmarks.varied import varied
from mie_lsp.base import limits
from mie_lsp.base.pausing import pause
from mie_lsp.lsp import json_writer, progress, slices
from mie_lsp.lsp.buffer import EditorBuffer, TextChange
from mie_lsp.lsp.collector import Collector
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.lsp.wire import Wire, at, changing, opening
from tests.properties.budget import share_of_examples

BIG, TINY = "file:///big.mie", "file:///tiny.mie"
SERVER = (
    "from mie_lsp.lsp import slices; slices.SECONDS_OF_A_SLICE = 0\n"
    "from mie_lsp.cli.main import main; main()"
)
DOCUMENT = {"textDocument": {"uri": BIG}}
FORMAT = {
    "method": "textDocument/formatting",
    "params": DOCUMENT | {"options": {"tabSize": 2, "insertSpaces": True}},
}
HOVER = {"method": "textDocument/hover", "params": at(TINY, 0, 1)}


@pytest.fixture(scope="module")
def wire():
    with Wire([sys.executable, "-c", SERVER]) as wire:
        wire.open(TINY, "%a = arith.constant 1 : i32\n")
        wire.open(BIG, varied(1000))
        yield wire


def answers(wire, count):
    return [wire.wait(lambda message: "method" not in message) for _ in range(count)]


def test_a_tiny_file_is_answered_before_a_long_request(wire):
    wire.send({"id": "long", **FORMAT}, {"id": "short", **HOVER})
    assert [each["id"] for each in answers(wire, 2)] == ["short", "long"]


def test_an_edit_that_comes_during_a_request_does_not_change_its_answer(wire):
    expected = wire.request(**FORMAT)["result"]
    edit = changing(BIG, 2, ((0, 0), (0, 0), "\n"))
    wire.send({"id": "before", **FORMAT}, edit, {"id": "after", **FORMAT})
    results = {each["id"]: each["result"] for each in answers(wire, 2)}
    assert results["before"] == expected
    assert results["after"][0]["range"]["start"]["line"] == 2


def test_a_comparison_is_of_the_text_as_it_was_when_asked_for(wire, tmp_path):
    saved, source = tmp_path / "saved.mie", varied(200)
    saved.write_text(source)
    wire.open(uri := saved.as_uri(), source)
    params = {"textDocument": {"uri": uri}, "file": {"uri": uri}}
    edit = changing(uri, 2, ((0, 0), (0, 0), "a.b\n"))
    wire.send({"id": "compare", "method": "mie/compare", "params": params}, edit)
    assert wire.response("compare")["result"]["after"] is None


def test_a_tiny_file_is_answered_while_a_big_one_opens(wire):
    other = "file:///other.mie"
    wire.send(opening(other, varied(1000)), {"id": "short", **HOVER})
    first = wire.wait(lambda each: each.get("id") == "short" or other in json.dumps(each))
    assert first.get("id") == "short"
    wire.diagnostics(other, 1)


async def test_a_cancelled_request_is_unwound_at_its_next_pause():
    buffer = EditorBuffer("untitled:1", 1, Document("a.b\n", Project()), Collector(), "utf-16")
    steps = []

    def endless(view):
        try:
            while True:
                steps.append("step")
                if len(steps) == 3:
                    asked.cancel()
                pause()
        finally:
            steps.append("unwound")

    with mock.patch.object(slices, "SECONDS_OF_A_SLICE", 0):
        asked = buffer.ask(endless)
        buffer.change(2, [TextChange(None, "c.d\n")])
        assert await buffer.ask(lambda view: str(view.text)) == "c.d\n"
    assert steps == ["step", "step", "step", "unwound"]


@pytest.mark.parametrize("is_slow", [True, False])
async def test_only_a_slow_open_shows_progress(is_slow):
    opened, session = asyncio.Event(), mock.Mock()
    session.window_work_done_progress_create_async = mock.AsyncMock()
    session.progress.side_effect = lambda _: opened.set()
    if not is_slow:
        asyncio.get_running_loop().call_soon(opened.set)
    with mock.patch.object(progress, "SECONDS_OF_A_SLOW_OPEN", 0 if is_slow else 60):
        await progress.show_slow_open(session, "big.mie", opened)
    shown = [call.args[0].value for call in session.progress.call_args_list]
    both = [types.WorkDoneProgressBegin("Reading big.mie"), types.WorkDoneProgressEnd()]
    assert shown == (both if is_slow else [])


_keys = st.sampled_from(["range", "children", "a", 'q"'])
_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=6) | st.just("\udcff\U0001f600"),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(_keys, inner),
    max_leaves=15,
)


@share_of_examples(4)
@given(_values)
def test_json_in_pieces_is_the_same_json(value):
    expected = json.loads(json.dumps(value))
    with mock.patch.object(json_writer, "_ITEMS_AT_A_TIME", 2):
        written = json_writer.encode_result(json.loads(json.dumps(value)), repr)
    assert json.loads(written) == expected


def test_the_outline_of_the_deepest_nesting_is_encoded():
    outline = []
    for _ in range(limits.NESTING):
        outline = [{"children": outline}]
    assert json.loads(json_writer.encode_result(outline, repr)) == outline
