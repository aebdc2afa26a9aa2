import asyncio

import pytest
from lsprotocol import types

from tests.lsp.editor import start_editor


def decoded(editor, tokens):
    legend = editor.result.capabilities.semantic_tokens_provider.legend
    found, row, column = [], 0, 0
    for index in range(0, len(tokens.data), 5):
        rows, columns, length, type_, _ = tokens.data[index : index + 5]
        row, column = row + rows, columns if rows else column + columns
        found.append((row, column, length, legend.token_types[type_]))
    return found


@pytest.mark.parametrize(("encoding", "length"), [("utf-8", 9), ("utf-16", 5), ("utf-32", 4)])
async def test_token_lengths_are_in_the_clients_units(encoding, length):
    general = types.GeneralClientCapabilities(position_encodings=[encoding])
    async with start_editor(types.ClientCapabilities(general=general)) as editor:
        params = types.SemanticTokensParams(await editor.open('a.b "😀語" 1'))
        tokens = await editor.client.text_document_semantic_tokens_full_async(params)
        assert decoded(editor, tokens)[1:] == [
            (0, 4, length, "string"),
            (0, 5 + length, 1, "number"),
        ]


async def test_the_legend_is_standard(editor):
    legend = editor.result.capabilities.semantic_tokens_provider.legend
    assert set(legend.token_types) <= {each.value for each in types.SemanticTokenTypes}
    assert set(legend.token_modifiers) <= {each.value for each in types.SemanticTokenModifiers}


async def test_the_tokens_of_a_long_file_are_those_of_the_text_when_asked(editor):
    document = await editor.open("func.return\n" * 2500)
    params = types.SemanticTokensParams(document)
    asked = asyncio.wrap_future(editor.client.text_document_semantic_tokens_full(params))
    editor.change(document, "")
    assert decoded(editor, await asked) == [(row, 0, 11, "keyword") for row in range(2500)]


async def test_tokens_by_range(editor):
    document = await editor.open("a.b 1\na.c 2\na.d 3")
    range_ = types.Range(types.Position(1, 4), types.Position(2, 0))
    params = types.SemanticTokensRangeParams(document, range_)
    tokens = await editor.client.text_document_semantic_tokens_range_async(params)
    assert decoded(editor, tokens) == [(1, 4, 1, "number")]


async def test_inlay_hints(editor):
    document = await editor.open("%p = ptr.alloca i32\n%q = ptr.alloca i32 -> ptr")
    range_ = types.Range(types.Position(0, 0), types.Position(9, 0))
    params = types.InlayHintParams(text_document=document, range=range_)
    (hint,) = await editor.client.text_document_inlay_hint_async(params)
    assert (hint.position, hint.label) == (types.Position(0, 2), ": ptr")


async def test_hover_shows_a_constant_that_follows_edits(plain_editor):
    at = await plain_editor.open_at("%a = arith.constant 100 : i8\n%‸b = arith.addi %a, %a : i8")
    hover = plain_editor.client.text_document_hover_async
    assert "Value: -56 (200 unsigned)" in (await hover(types.HoverParams(**at))).contents.value
    plain_editor.change(at["text_document"], "010", (0, 20), (0, 23))
    assert "Value: 20\n" in (await hover(types.HoverParams(**at))).contents.value
