import pytest
from lsprotocol import types

from tests.lsp.editor import corners, start_editor


async def items_at(editor, source):
    params = types.CompletionParams(**await editor.open_at(source))
    found = await editor.client.text_document_completion_async(params)
    return {item.label: item for item in sorted(found.items, key=lambda item: item.sort_text)}


async def help_at(editor, source):
    params = types.SignatureHelpParams(**await editor.open_at(source))
    found = await editor.client.text_document_signature_help_async(params)
    (signature,) = found.signatures
    # The signature's own index wins in the clients that know it, and older ones read the other.
    assert signature.active_parameter == found.active_parameter
    return signature, signature.parameters[found.active_parameter]


async def test_an_op_comes_with_a_snippet_and_markdown(editor):
    item = (await items_at(editor, "%r = arith.ad‸"))["arith.addi"]
    assert item.insert_text_format == types.InsertTextFormat.Snippet
    assert item.text_edit.new_text == "arith.addi ${1:%lhs}, ${2:%rhs} : ${3:T}"
    assert item.documentation.kind == types.MarkupKind.Markdown
    assert "Add two integers" in item.documentation.value


@pytest.mark.parametrize(
    ("client", "predicate", "types_"),
    [
        ("Visual Studio Code", "${1|eq,", "(${3:T}, ${3:T}) -> ${3:T}"),
        ("Neovim", "${1:eq}", "(${3:T}, ${4:T}) -> ${5:T}"),
        ("helix", "${1:eq}", "(${3:T}, ${4:T}) -> ${0}"),
    ],
)
async def test_choices_and_links_go_only_where_they_do_no_harm(client, predicate, types_):
    async with start_editor(client_info=types.ClientInfo(client)) as editor:
        items = await items_at(editor, "%r = arith.‸")
    assert items["arith.cmpi"].text_edit.new_text.startswith(f"arith.cmpi {predicate}")
    assert items["arith.add"].text_edit.new_text.endswith(f"${{2:%rhs}} : {types_}")


async def test_a_finished_word_keeps_neovims_plugins_from_offering_other_words():
    async with start_editor(client_info=types.ClientInfo("Neovim")) as editor:
        for source in ("^b(%a: i8, %ab: i8):\ntoy.use %a‸", "toy.use : i1‸", "toy.use 32‸"):
            (item,) = (await items_at(editor, source)).values()
            assert (item.filter_text, item.text_edit.new_text) == (" ", source[-2])


async def test_a_plain_client_gets_neither(plain_editor):
    item = (await items_at(plain_editor, "%r = arith.ad‸"))["arith.addi"]
    assert (item.insert_text_format, item.text_edit.new_text) == (None, "arith.addi")
    assert item.documentation.kind == types.MarkupKind.PlainText
    item = (await items_at(plain_editor, "cf.br ‸\n^b(%x: i8):"))["^b"]
    assert item.text_edit.new_text == "^b(%x: i8)"


async def test_the_whole_word_is_replaced_in_the_clients_encoding(editor, plain_editor):
    source = '^b(%n: i8, %name: str):\nx.y "😀", %n‸ope'
    for each, start in ((editor, 12), (plain_editor, 10)):
        items = await items_at(each, source)
        assert list(items) == ["%n", "%name"]
        assert items["%name"].detail == "str"
        assert corners(items["%name"].text_edit.range) == ((1, start), (1, start + 5))


async def test_an_editor_asks_again_at_each_key_and_a_finished_word_closes_its_list(editor):
    again = types.CompletionContext(types.CompletionTriggerKind.TriggerForIncompleteCompletions)
    for word, labels in (("%", ["%a", "%ab"]), ("%a", []), ("%a,", [])):
        place = await editor.open_at(f"^b(%a: i8, %ab: i8): x.y {word}‸")
        params = types.CompletionParams(**place, context=None if word == "%" else again)
        found = await editor.client.text_document_completion_async(params)
        assert sorted(item.label for item in found.items) == labels
        assert found.is_incomplete or not labels


async def test_an_editors_own_score_cannot_prefer_an_instruction(editor):
    items = await items_at(editor, "func.func @f() {\nret‸\n}")
    filters = {label: item.filter_text for label, item in items.items()}
    assert next(iter(filters.items())) == ("func.return", ".return")
    assert filters["*risc-v.RET"] == ".ret"


async def test_nothing_is_of_a_kind_that_gets_brackets(editor):
    op = (await items_at(editor, "cf.b‸"))["cf.br"]
    function = (await items_at(editor, "func.func @f() {}\nivy.global-ref @‸"))["@f"]
    assert op.kind == types.CompletionItemKind.Keyword
    assert function.kind == types.CompletionItemKind.Module


async def test_signature_help(editor, plain_editor):
    signature, active = await help_at(editor, "arith.addi %a, ‸")
    assert signature.label[slice(*active.label)] == "%rhs"
    assert "type(lhs)" in active.documentation.value
    _, active = await help_at(plain_editor, "arith.addi ‸")
    assert active.label == "%lhs"


async def test_a_form_with_no_parts_sends_no_null_index(editor):
    params = types.SignatureHelpParams(**await editor.open_at("ivy.string-builder.begin ‸"))
    found = await editor.client.text_document_signature_help_async(params)
    assert (found.active_parameter, found.signatures[0].active_parameter) == (0, 0)
