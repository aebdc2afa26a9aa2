from lsprotocol import types

from tests.lsp.editor import corners

BROKEN = """
func.func @f(%count: i32) -> i32 {
    %text = ivy.str.constant "oops
    %sum = arith.adi %count, %gone : i32
    func.return %co‸unt : i32
"""


async def test_definition_works_in_a_file_full_of_errors(editor):
    at = await editor.open_at(BROKEN)
    found = await editor.client.text_document_definition_async(types.DefinitionParams(**at))
    assert (found.uri, corners(found.range)) == (at["text_document"].uri, ((0, 13), (0, 19)))


async def test_hover_is_markdown_for_a_client_that_asks(editor):
    at = await editor.open_at(BROKEN)
    found = await editor.client.text_document_hover_async(types.HoverParams(**at))
    assert found.contents.kind == types.MarkupKind.Markdown
    assert found.contents.value.startswith("```mie\n%count : i32\n```")
    assert corners(found.range) == ((3, 16), (3, 22))


async def test_hover_is_plain_text_otherwise(plain_editor):
    at = await plain_editor.open_at(BROKEN)
    found = await plain_editor.client.text_document_hover_async(types.HoverParams(**at))
    assert found.contents.kind == types.MarkupKind.PlainText
    assert found.contents.value.startswith("%count : i32\n\nDefined on line 1, with 2 uses")
