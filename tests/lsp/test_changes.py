import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mie_lsp.features.log_lenses import MOST_LINES_COMPARED
from mie_lsp.ir.log import MOST_LINES_WALKED
from tests.support import ROOT

LOG = (ROOT / "examples" / "distance.mie.log").read_text("utf-8")
FUNCTION = "func.func @f() {{\n\t%{} = arith.constant {} : i32\n{}\tfunc.return\n}}\n".format


async def ask(editor, method, document, **params):
    params = {"textDocument": {"uri": document.uri}, **params}
    return await editor.client.protocol.send_request_async(method, params)


async def test_a_lens_leads_to_both_versions(editor):
    document = await editor.open(LOG)
    lens = (await editor.client.text_document_code_lens_async(types.CodeLensParams(document)))[4]
    command, (uri, row) = lens.command, lens.command.arguments
    assert (command.title, command.command) == ("1 op changed in @distance", "mie.showChanges")
    assert (uri, row) == (document.uri, lens.range.start.line)
    shown = await ask(editor, "mie/changes", document, line=row)
    assert "%4 = arith.sub %0, %1" in shown.after.text
    assert (await ask(editor, "mie/changedDump", document, line=5, direction="next")).line == 54


async def test_a_lens_is_resolved_later_unless_the_text_has_changed(editor):
    dumps = (FUNCTION("a", value, "\n" * MOST_LINES_COMPARED) for value in (1, 2))
    document = await editor.open("".join(f"*** IR Dump After X ***\n{each}" for each in dumps))
    lens = (await editor.client.text_document_code_lens_async(types.CodeLensParams(document)))[1]
    assert lens.command is None
    resolved = await editor.client.code_lens_resolve_async(lens)
    assert resolved.command.title == "1 op changed in @f"
    editor.change(document, "\n", (0, 0))
    with pytest.raises(JsonRpcException, match="has changed"):
        await editor.client.code_lens_resolve_async(lens)


async def test_a_long_log_has_tokens_only_by_range(editor):
    dump = "*** IR Dump After X ***\n" + FUNCTION("a", 1, "\n" * 1000)
    document, client = await editor.open(dump * (MOST_LINES_WALKED // 1000)), editor.client
    whole = types.SemanticTokensParams(document)
    assert await client.text_document_semantic_tokens_full_async(whole) is None
    rows = types.Range(types.Position(1005, 0), types.Position(1010, 0))
    part = types.SemanticTokensRangeParams(document, rows)
    assert (await client.text_document_semantic_tokens_range_async(part)).data


async def test_a_document_is_compared_with_its_saved_version(editor, tmp_path):
    path = tmp_path / "a.mie"
    path.write_text(FUNCTION("a", 1, ""))
    document = await editor.open(FUNCTION("b", 1, ""), path.as_uri())
    same = await ask(editor, "mie/compare", document, file={"uri": path.as_uri()})
    assert (same.summary, same.before) == ("no change", None)
    editor.change(document, FUNCTION("b", 2, ""))
    shown = await ask(editor, "mie/compare", document, file={"uri": path.as_uri()})
    assert (shown.before.title, shown.after.text) == ("a.mie, as saved", FUNCTION("a", 2, ""))


@pytest.mark.parametrize(
    ("method", "params", "cause"),
    [
        ("mie/changes", {"line": 0}, "no banner"),
        ("mie/changedDump", {"line": "0"}, "whole number"),
        ("mie/compare", {}, "file.uri"),
        ("mie/compare", {"file": {"uri": "untitled:1"}}, "not a file on the disk"),
    ],
)
async def test_a_request_that_cannot_be_answered_says_why(editor, method, params, cause):
    with pytest.raises(JsonRpcException, match=cause):
        await ask(editor, method, await editor.open(FUNCTION("a", 1, "")), **params)
