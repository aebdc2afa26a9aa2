import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import corners


async def test_prepare_gives_a_string_without_its_quotes(editor):
    at = await editor.open_at('~func.func() ({}) {sym_name = "ma‸in"} : () -> ()')
    found = await editor.client.text_document_prepare_rename_async(types.PrepareRenameParams(**at))
    assert (found.placeholder, corners(found.range)) == ("main", ((0, 31), (0, 35)))


async def test_prepare_declines_what_is_no_name(editor):
    params = types.PrepareRenameParams(**await editor.open_at("func.‸return"))
    assert await editor.client.text_document_prepare_rename_async(params) is None


async def test_a_refusal_says_why(editor):
    params = types.RenameParams(**await editor.open_at("%‸a = a.b\n%b = a.b"), new_name="b")
    with pytest.raises(JsonRpcException, match="`%b` is already defined"):
        await editor.client.text_document_rename_async(params)


async def test_a_file_that_is_not_open(plain_editor, tmp_path):
    path = tmp_path / "closed.mie"
    path.write_bytes('%a = a.b\r\na.c "😀", %a\r\n'.encode())
    document = types.TextDocumentIdentifier(path.as_uri())
    params = types.RenameParams(text_document=document, position=types.Position(0, 1), new_name="x")
    edit = await plain_editor.client.text_document_rename_async(params)
    assert [(corners(each.range), each.new_text) for each in edit.changes[document.uri]] == [
        (((0, 0), (0, 2)), "%x"),
        (((1, 10), (1, 12)), "%x"),
    ]
