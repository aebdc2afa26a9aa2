import pytest
from lsprotocol import types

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
