import pytest
from lsprotocol import types

from tests.lsp.editor import corners

MESSY = 'builtin.module {\r\nacme.a "😀" \r\nacme.b\r\nacme.c\r\n}\r\n'
TABS = types.FormattingOptions(4, insert_spaces=False)
SPACES = types.FormattingOptions(2, insert_spaces=True)


async def edits_of(editor, document, options):
    params = types.DocumentFormattingParams(document, options)
    edits = await editor.client.text_document_formatting_async(params)
    return [(*corners(edit.range), edit.new_text) for edit in edits]


@pytest.mark.parametrize(("options", "indent"), [(TABS, "\t"), (SPACES, "  ")])
async def test_the_editors_options_and_encoding_are_used(plain_editor, options, indent):
    edits = await edits_of(plain_editor, await plain_editor.open(MESSY), options)
    assert edits[:2] == [((1, 0), (1, 0), indent), ((1, 11), (1, 12), "")]


async def test_the_projects_setting_wins(editor, tmp_path):
    (tmp_path / "mie.toml").write_text("[format]\nindent = 3\n")
    document = await editor.open(MESSY, (tmp_path / "a.mie").as_uri())
    assert (await edits_of(editor, document, TABS))[0][2] == "   "


@pytest.mark.parametrize(("end", "rows"), [((2, 0), [2]), ((3, 0), [2]), ((3, 1), [2, 3])])
async def test_a_range_formats_the_lines_that_it_touches(editor, end, rows):
    range_ = types.Range(types.Position(2, 0), types.Position(*end))
    params = types.DocumentRangeFormattingParams(await editor.open(MESSY), range_, TABS)
    edits = await editor.client.text_document_range_formatting_async(params)
    assert [edit.range.start.line for edit in edits] == rows
