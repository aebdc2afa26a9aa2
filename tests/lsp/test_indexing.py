from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mie_lsp.base import limits
from tests.lsp.editor import corners, start_editor

SHAPES = 'ivy.package-scope "geo"\nivy.module {\nivy.class @Point {}\n\nivy.global-ref @Point\n}'
USER = "%p = ivy.global-ref @geo.Po‸int -> ptr\n"
CAPABILITIES = types.ClientCapabilities(
    window=types.WindowClientCapabilities(work_done_progress=True),
    workspace=types.WorkspaceClientCapabilities(
        workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
    ),
)


@pytest.fixture
def root(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/shapes.mie").write_text(SHAPES)
    other = '~ivy.global-ref() {note = "😀", global = @geo.Point} : () -> ptr'
    (tmp_path / "other.mie").write_text(other, "utf-8")
    (tmp_path / "latin.mie").write_bytes(b"; \xe9")
    return tmp_path


async def names(editor):
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(""))
    return sorted(each.name for each in found)


def places(locations):
    return [(each.uri.rpartition("/")[2], corners(each.range)[0]) for each in locations]


async def test_workspace_symbols_follow_the_disk_and_the_buffers(root):
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        assert await names(editor) == ["@Point"]
        (reports,) = editor.client.progress_reports.values()
        assert (reports[0].kind, reports[-1].kind) == ("begin", "end")

        (root / "new.mie").write_text("func.func @added() {}")
        (root / "lib/shapes.mie").write_text("ivy.class @Changed {}")
        assert await names(editor) == ["@Changed", "@added"]

        document = await editor.open("func.func @unsaved() {}", (root / "new.mie").as_uri())
        (root / "lib/shapes.mie").unlink()
        assert await names(editor) == ["@unsaved"]

        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        assert await names(editor) == ["@added"]


async def test_folders_are_added_and_excluded_with_no_progress_for_a_plain_client(root):
    async with start_editor(types.ClientCapabilities()) as editor:
        assert await names(editor) == []
        event = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(root.as_uri(), "a")], [])
        editor.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event)
        )
        assert await names(editor) == ["@Point"]
        (root / "mie.toml").write_text('exclude = ["lib"]')
        assert await names(editor) == []
        assert not editor.client.progress_reports


async def test_a_class_of_another_file(root):
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        at, client = await editor.open_at(USER, (root / "user.mie").as_uri()), editor.client
        found = await client.text_document_definition_async(types.DefinitionParams(**at))
        assert places([found]) == [("shapes.mie", (2, 10))]

        hover = await client.text_document_hover_async(types.HoverParams(**at))
        assert hover.contents.value == "ivy.class @Point {}\n\nPackage: geo"

        params = types.ReferenceParams(types.ReferenceContext(False), **at)
        assert sorted(places(await client.text_document_references_async(params))) == [
            ("other.mie", (0, 41)),
            ("shapes.mie", (4, 15)),
            ("user.mie", (0, 20)),
        ]

        prepared = await client.text_document_prepare_rename_async(types.PrepareRenameParams(**at))
        assert prepared.placeholder == "@Point"
        edit = await client.text_document_rename_async(
            types.RenameParams(**at, new_name="@geo.Dot")
        )
        assert {
            (change.text_document.uri.rpartition("/")[2], change.text_document.version): [
                (corners(each.range)[0], each.new_text) for each in change.edits
            ]
            for change in edit.document_changes
        } == {
            ("shapes.mie", None): [((2, 10), "@Dot"), ((4, 15), "@Dot")],
            ("other.mie", None): [((0, 46), "Dot")],
            ("user.mie", 1): [((0, 25), "Dot")],
        }


async def renamed_files(editor, at):
    params = types.RenameParams(**at, new_name="Dot")
    edit = await editor.client.text_document_rename_async(params)
    return sorted(
        (change.text_document.uri.rpartition("/")[2], len(change.edits))
        for change in edit.document_changes
    )


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
async def test_a_file_with_two_names_counts_once(root, link):
    link(root / "same-other.mie", root / "other.mie")
    link(root / "same-shapes.mie", root / "lib/shapes.mie")
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        at = await editor.open_at(USER, (root / "user.mie").as_uri())
        assert await names(editor) == ["@Point"]
        assert [count for _, count in await renamed_files(editor, at)] == [1, 2, 1]

        await editor.open(SHAPES, (root / "same-shapes.mie").as_uri())
        twin = await editor.open(SHAPES, (root / "lib/shapes.mie").as_uri())
        assert await names(editor) == ["@Point"]
        expected = [("other.mie", 1), ("same-shapes.mie", 2), ("user.mie", 1)]
        assert await renamed_files(editor, at) == expected

        editor.change(twin, SHAPES + "\nivy.global-ref @Point")
        with pytest.raises(JsonRpcException, match="same file, open with another text"):
            await renamed_files(editor, at)


async def test_a_linked_root_and_a_link_to_an_excluded_file(root, tmp_path_factory):
    linked = tmp_path_factory.mktemp("links") / "root"
    linked.symlink_to(root)
    (root / "mie.toml").write_text('exclude = ["other.mie"]')
    (root / "kept.mie").symlink_to(root / "other.mie")
    folders = [types.WorkspaceFolder(each.as_uri(), "a") for each in (linked, root / "lib")]
    async with start_editor(CAPABILITIES, workspace_folders=folders) as editor:
        assert await names(editor) == ["@Point"]
        at = await editor.open_at(SHAPES.replace("@", "@‸", 1), (root / "lib/shapes.mie").as_uri())
        assert await names(editor) == ["@Point"]
        assert await renamed_files(editor, at) == [("kept.mie", 1), ("shapes.mie", 2)]


async def test_a_file_that_is_not_read_and_may_hold_a_use_refuses_a_rename(root):
    async with start_editor(CAPABILITIES, root_uri=root.as_uri()) as editor:
        at = await editor.open_at(USER, (root / "user.mie").as_uri())
        for content, reason in [
            ("ivy.global-ref @geo.Point ; é".encode("latin-1"), "not UTF-8"),
            ("ivy.global-ref @geo.Point".encode("utf-16"), "not UTF-8"),
            (
                b"ivy.global-ref @geo.Point" + b"\n" * (2 * limits.FILE_LINES + 1),
                "at most 2,000,000 lines",
            ),
        ]:
            (root / "latin.mie").write_bytes(content)
            with pytest.raises(JsonRpcException, match=f"latin.mie may use `@Point`.*{reason}"):
                await renamed_files(editor, at)
        (root / "mie.toml").write_text('exclude = ["latin.mie"]')
        assert len(await renamed_files(editor, at)) == 3
