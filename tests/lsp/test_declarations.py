"""A declaration in one file and its definition in another, through the real server."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import start_editor
from tests.lsp.test_indexing import CAPABILITIES, places

LIBRARY = """func.func @helper(%a: i32) -> i32 {
func.return %a : i32
}
func.func @near(%a: i32) {
%r = func.call @helper(%a) : (i32) -> i32
func.return
}"""
USER = """func.func @helper(%x: i32) -> i32 {}
func.func @far(%a: i32) {
%r = func.call @hel‸per(%a) : (i32) -> i32
func.return
}"""


@pytest.fixture
def root(tmp_path):
    (tmp_path / "library.mie").write_text(LIBRARY)
    (tmp_path / "user.mie").write_text(USER.replace("‸", ""))
    (tmp_path / "wider.mie").write_text(USER.replace("‸", "").replace("i32", "i64"))
    (tmp_path / "apart").mkdir()
    (tmp_path / "apart/mie.toml").write_text("")
    (tmp_path / "apart/own.mie").write_text(LIBRARY)
    (tmp_path / "apart/stub.mie").write_text(USER.replace("‸", ""))
    return tmp_path


async def renamed(editor, at, name="aid"):
    edit = await editor.client.text_document_rename_async(types.RenameParams(**at, new_name=name))
    return {
        change.text_document.uri.rpartition("/")[2]: [each.new_text for each in change.edits]
        for change in edit.document_changes
    }


async def test_both_ends_lead_to_each_other(root):
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        client = editor.client
        for name, source in [("user", USER), ("library", LIBRARY.replace("@h", "@‸h", 1))]:
            at = await editor.open_at(source, (root / f"{name}.mie").as_uri())
            found = await client.text_document_definition_async(types.DefinitionParams(**at))
            assert places([found]) == [("library.mie", (0, 10))]

            params = types.ReferenceParams(types.ReferenceContext(False), **at)
            uses = places(await client.text_document_references_async(params))
            assert sorted(uses) == [("library.mie", (4, 15)), ("user.mie", (2, 15))]

            params = types.CallHierarchyPrepareParams(**at)
            (item,) = await client.text_document_prepare_call_hierarchy_async(params)
            assert item.uri.endswith("/library.mie")
            params = types.CallHierarchyIncomingCallsParams(item)
            near, far = await client.call_hierarchy_incoming_calls_async(params)
            assert (near.from_.name, far.from_.name) == ("@near", "@far")
            params = types.CallHierarchyOutgoingCallsParams(far.from_)
            (call,) = await client.call_hierarchy_outgoing_calls_async(params)
            assert call.to == item

            both = {"library.mie": ["@aid"] * 2, "user.mie": ["@aid"] * 2}
            assert await renamed(editor, at) == both


async def test_rename_refuses_what_it_cannot_be_sure_of(root):
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        at = await editor.open_at(LIBRARY.replace("@h", "@‸h", 1), (root / "library.mie").as_uri())
        with pytest.raises(JsonRpcException, match=r"in .*user.mie, `@far` is already defined"):
            await renamed(editor, at, "far")
        for content, reason in [
            (LIBRARY.encode(), r"user.mie may mean .*library.mie or on line 1 of .*third.mie"),
            (LIBRARY.replace("helper", "aid").encode(), r"would mean .*third.mie"),
            (b"func.func @helper(%x i32) -> i32 {}", "third.mie may be this one, but has an error"),
            (b"func.func @helper(%x: i32) -> i32 {} ; \xe9", "third.mie may use .* not UTF-8"),
        ]:
            (root / "third.mie").write_bytes(content)
            with pytest.raises(JsonRpcException, match=reason):
                await renamed(editor, at)

        (root / "third.mie").write_bytes(LIBRARY.encode() + b"; \xe9")
        (root / "user.mie").write_text(LIBRARY)
        assert await renamed(editor, at) == {"library.mie": ["@aid"] * 2}


async def test_types_that_match_link_however_they_are_spelled(root):
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        for defined, declared in [
            ("#ivy.id", "!ivy.id"),
            ("memref<4*f32>", "memref"),
            ("!toy.pair<i1,i8>", "!toy.pair<i1, i8>"),
            ("f32", "?"),
        ]:
            (root / "library.mie").write_text(LIBRARY.replace("i32", defined))
            at = await editor.open_at(USER.replace("i32", declared), (root / "user.mie").as_uri())
            assert (await renamed(editor, at)).keys() == {"library.mie", "user.mie"}


async def test_a_function_of_a_package(root):
    (root / "library.mie").write_text('ivy.package-scope "tools"\n' + LIBRARY)
    (root / "global.mie").write_text('ivy.package-ref "tools"\nivy.global-ref @helper')
    (root / "inside.mie").write_text('ivy.package-scope "tools"\n' + USER.replace("‸", ""))
    source = USER.replace("@hel", "@tools.hel")
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        at = await editor.open_at(source, (root / "full.mie").as_uri())
        assert await renamed(editor, at, "@tools.aid") == {
            "library.mie": ["@aid"] * 2,
            "global.mie": ["aid"],
            "inside.mie": ["@aid"] * 2,
            "full.mie": ["@tools.aid"] * 2,
        }
        for source in ["", 'ivy.package-scope "tools"\nfunc.func @helper(%x: i32) -> i32 {}\n']:
            at = await editor.open_at(
                source + 'ivy.package-ref "tools"\nivy.global-ref @‸helper',
                (root / "global.mie").as_uri(),
            )
            found = await editor.client.text_document_definition_async(types.DefinitionParams(**at))
            assert places([found]) == [("library.mie", (1, 10))]
