from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from lsprotocol import types

from tests.lsp.editor import corners

SOURCE = """
    func.func @leaf(%a: i32) {
        toy.say "😀", %a
        cf.br ^exit
    ^exit:
        func.return
    }
    func.func @main(%b: i32) {
        func.call @leaf(%b) : (i32) -> ()
        arith.oops
    }
"""


@pytest.mark.parametrize("with_declaration", [True, False])
async def test_references(plain_editor, with_declaration):
    at = await plain_editor.open_at(SOURCE.replace("%a:", "%‸a:"))
    params = types.ReferenceParams(types.ReferenceContext(with_declaration), **at)
    found = await plain_editor.client.text_document_references_async(params)
    expected = [((0, 16), (0, 18))] * with_declaration + [((1, 18), (1, 20))]
    assert [corners(each.range) for each in found] == expected


async def test_highlights_follow_edits(editor):
    at = await editor.open_at(SOURCE.replace("^exit:", "^‸exit:"))

    async def highlights():
        params = types.DocumentHighlightParams(**at)
        found = await editor.client.text_document_document_highlight_async(params)
        return [(each.range.start.line, each.kind) for each in found]

    kind = types.DocumentHighlightKind
    assert await highlights() == [(2, kind.Read), (3, kind.Write)]
    editor.change(at["text_document"], "cf.br ^exit", (4, 4), (4, 15))
    assert await highlights() == [(2, kind.Read), (3, kind.Write), (4, kind.Read)]


async def test_definition_of_an_op_opens_its_dialect_file(editor):
    at = await editor.open_at("%r = arith.ad‸di %a, %b : i32")
    found = await editor.client.text_document_definition_async(types.DefinitionParams(**at))
    lines = Path(unquote(urlparse(found.uri).path)).read_text("utf-8").splitlines()
    assert lines[found.range.start.line] == "[ops.addi]"


async def test_the_outline_is_nested(editor):
    params = types.DocumentSymbolParams(await editor.open(SOURCE))
    leaf, main = await editor.client.text_document_document_symbol_async(params)
    assert (leaf.name, leaf.detail, corners(leaf.range)) == (
        "@leaf",
        "(i32) -> ()",
        ((0, 0), (5, 1)),
    )
    assert [block.name for block in leaf.children] == ["^exit"]
    assert corners(main.selection_range) == ((6, 10), (6, 15))


async def test_the_outline_is_flat_for_a_client_that_needs_it(plain_editor):
    params = types.DocumentSymbolParams(await plain_editor.open(SOURCE))
    found = await plain_editor.client.text_document_document_symbol_async(params)
    names = [(each.container_name, each.name) for each in found]
    assert names == [(None, "@leaf"), ("@leaf", "^exit"), (None, "@main")]


async def test_call_hierarchy(editor):
    at, client = await editor.open_at(SOURCE.replace("@leaf(%b", "@‸leaf(%b")), editor.client
    (leaf,) = await client.text_document_prepare_call_hierarchy_async(
        types.CallHierarchyPrepareParams(**at)
    )
    (caller,) = await client.call_hierarchy_incoming_calls_async(
        types.CallHierarchyIncomingCallsParams(leaf)
    )
    (callee,) = await client.call_hierarchy_outgoing_calls_async(
        types.CallHierarchyOutgoingCallsParams(caller.from_)
    )
    assert (caller.from_.name, callee.to) == ("@main", leaf)
    assert [corners(each) for each in callee.from_ranges] == [((7, 14), (7, 19))]


async def test_folding_ranges(editor):
    params = types.FoldingRangeParams(await editor.open(SOURCE))
    found = await editor.client.text_document_folding_range_async(params)
    assert [(each.start_line, each.end_line) for each in found] == [(0, 4), (3, 4), (6, 8)]


async def test_selection_ranges(editor):
    params = types.SelectionRangeParams(await editor.open(SOURCE), [types.Position(2, 12)])
    (found,) = await editor.client.text_document_selection_range_async(params)
    assert corners(found.range) == ((2, 10), (2, 15))
    assert corners(found.parent.range) == ((2, 4), (2, 15))
