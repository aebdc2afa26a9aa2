from lsprotocol import types

from tests.projects import NAMES_TOY, write

DIALECT = """\
name = "toy"
ops.sum = { opaque = true, source = "c [x](y)/sum.c:1" }
types.mask.source = "c [x](y)/sum.c:7"
"""
FILES = {
    "mie.toml": NAMES_TOY,
    "dialects/toy.toml": DIALECT,
    "c [x](y)/sum.c": '\nMIE_OP_DEFINITION_BEGIN(sum, "sum")',
}


async def test_hover_links_to_the_c_and_go_to_implementation_opens_it(editor, tmp_path):
    uri = (write(tmp_path, FILES) / "c [x](y)/sum.c").as_uri()
    for index, (source, line) in enumerate([("toy.s‸um", 2), ("toy.sum : !toy.m‸ask", 7)]):
        at = await editor.open_at(source, (tmp_path / f"{index}.mie").as_uri())
        hover = await editor.client.text_document_hover_async(types.HoverParams(**at))
        assert hover.contents.value.endswith(rf"[c \[x\](y)/sum.c:{line}]({uri}#L{line})")
        params = types.ImplementationParams(**at)
        found = await editor.client.text_document_implementation_async(params)
        assert (found.uri, found.range.start.line) == (uri, line - 1)


async def test_an_entry_with_no_source_has_no_implementation(editor):
    params = types.ImplementationParams(**await editor.open_at("ptr.all‸oca i8"))
    assert await editor.client.text_document_implementation_async(params) is None
