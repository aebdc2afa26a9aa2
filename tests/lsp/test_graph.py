import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from tests.lsp.editor import start_editor

PROGRAM = """
; Two drawings
func.func @f() {
    broken
}
select.graph {
    %e = +select.entry
}
"""


async def lenses_of(editor):
    document = await editor.open(PROGRAM)
    params = types.CodeLensParams(document)
    return document.uri, await editor.client.text_document_code_lens_async(params)


async def test_a_client_with_a_graph_view_gets_lenses():
    async with start_editor(initialization_options={"graphView": True}) as editor:
        uri, lenses = await lenses_of(editor)
    assert [(lens.command.command, *lens.command.arguments) for lens in lenses] == [
        ("mie.showGraph", uri, 1),
        ("mie.showGraph", uri, 4),
    ]


async def test_other_clients_get_none(editor):
    assert not (await lenses_of(editor))[1]


@pytest.mark.parametrize(
    ("line", "drawn"), [({"line": 5}, ["6"]), ({"line": 0}, ["3", "6"]), ({}, ["3", "6"])]
)
async def test_the_request_draws_the_graph_at_a_line_or_all(editor, line, drawn):
    params = {"textDocument": {"uri": (await editor.open(PROGRAM)).uri}, **line}
    answer = await editor.client.protocol.send_request_async("mie/graph", params)
    assert re.findall(r'id="n\d+-line-(\d+)"', answer.dot) == drawn


@pytest.mark.parametrize(("line", "first", "count"), [(2, 1, 1), (0, None, 2)])
async def test_the_request_can_give_each_drawing_apart(editor, line, first, count):
    document = {"uri": (await editor.open(PROGRAM)).uri}
    params = {"textDocument": document, "line": line, "separate": True}
    answer = await editor.client.protocol.send_request_async("mie/graph", params)
    assert (answer.line, [dot.count("digraph") for dot in answer.dots]) == (first, [1] * count)


async def test_the_request_refuses_invalid_params(editor):
    with pytest.raises(JsonRpcInvalidParams):
        await editor.client.protocol.send_request_async("mie/graph", {"line": "one"})
