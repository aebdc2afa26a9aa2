import asyncio

import pytest
from lsprotocol import types

from tests.lsp.editor import corners, start_editor
from tests.projects import NAMES_TOY, TOY, USES_TOY, write

RENAMED = TOY.replace("scale", "shift")


@pytest.fixture
def root(tmp_path):
    return write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY})


def uri(path):
    return path.as_uri()


def codes(editor, path):
    found = editor.client.diagnostics.get(path if isinstance(path, str) else uri(path))
    return None if found is None else [each.code for each in found]


async def until(editor, path, expected):
    async with asyncio.timeout(60):
        while codes(editor, path) != expected:
            await asyncio.sleep(0.005)


def notices(editor, word):
    return [each.message for each in editor.client.messages if word in each.message]


async def test_several_projects_at_once(editor, root):
    write(root, {"inner/mie.toml": '[diagnostics]\nunknown-dialect = "error"'})
    outer = await editor.open(USES_TOY, uri(root / "a.mie"))
    inner = await editor.open(USES_TOY, uri(root / "inner/a.mie"))
    assert await editor.diagnostics(outer) == []
    assert [(d.code, d.severity) for d in await editor.diagnostics(inner)] == [
        ("unknown-dialect", 1)
    ]


async def test_a_client_that_says_nothing_sees_files_come_change_and_go(plain_editor, tmp_path):
    file = tmp_path / "a.mie"
    await plain_editor.open(USES_TOY, uri(file))
    assert codes(plain_editor, file) == ["unknown-dialect"]
    write(tmp_path, {"dialects/toy.toml": TOY, "mie.toml": NAMES_TOY})
    await until(plain_editor, file, [])
    write(tmp_path, {"dialects/toy.toml": RENAMED})
    await until(plain_editor, file, ["unknown-op"])
    (tmp_path / "mie.toml").unlink()
    await until(plain_editor, file, ["unknown-dialect"])


async def test_an_edit_or_a_request_right_after_a_save_sees_it(plain_editor, root):
    at = await plain_editor.open_at(USES_TOY.replace("toy.", "toy.‸"), uri(root / "a.mie"))
    write(root, {"dialects/toy.toml": TOY.replace("Scale a", "Double a")})
    hover = await plain_editor.client.text_document_hover_async(types.HoverParams(**at))
    assert "Double a number" in hover.contents.value
    write(root, {"dialects/toy.toml": RENAMED})
    plain_editor.change(at["text_document"], " ", (2, 0))
    assert [d.code for d in await plain_editor.diagnostics(at["text_document"])] == ["unknown-op"]


async def test_a_mistake_is_shown_told_once_and_cleared(editor, root):
    write(root, {"mie.toml": NAMES_TOY + 'diagnostics = { "é" = "off" }'})
    document = await editor.open(USES_TOY, uri(root / "a.mie"))
    await editor.open(USES_TOY, uri(root / "b.mie"))
    assert await editor.diagnostics(document) == []
    [found] = editor.client.diagnostics[uri(root / "mie.toml")]
    assert (found.code, corners(found.range)) == ("bad-config", ((1, 16), (1, 20)))
    assert notices(editor, "é") == [f"mie.toml:2: {found.message}"]
    write(root, {"mie.toml": NAMES_TOY})
    await until(editor, root / "mie.toml", [])


async def test_a_client_with_a_status_for_mistakes_gets_no_notice(root):
    write(root, {"mie.toml": "wrong = 1"})
    async with start_editor(initialization_options={"configStatus": True}) as editor:
        await editor.diagnostics(await editor.open("", uri(root / "a.mie")))
        assert (codes(editor, root / "mie.toml"), editor.client.messages) == (["bad-config"], [])


async def test_a_notice_holds_no_link(editor, root):
    write(root, {"mie.toml": '"[click](command:run)" = 1'})
    await editor.open("", uri(root / "a.mie"))
    [notice] = notices(editor, "click")
    assert "[click] (command:run)" in notice


async def test_an_open_toml_file_is_not_mie(editor, root):
    spelling = uri(root / "dialects/toy.toml").replace("toy.toml", "%74oy.toml")
    at = await editor.open_at("‸" + TOY, spelling)
    assert codes(editor, spelling) == []
    assert await editor.client.text_document_hover_async(types.HoverParams(**at)) is None
    editor.change(at["text_document"], TOY + "zzz = 1")
    write(root, {"dialects/toy.toml": TOY + "zzz = 1"})
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(at["text_document"]))
    await until(editor, spelling, ["bad-config"])


async def test_an_excluded_file_has_no_diagnostics_but_can_be_read(editor, tmp_path):
    write(tmp_path, {"mie.toml": 'exclude = ["build"]'})
    at = await editor.open_at("arith.‸constant 256 : i8", uri(tmp_path / "build/a.mie"))
    assert await editor.diagnostics(at["text_document"]) == []
    assert await editor.client.text_document_hover_async(types.HoverParams(**at))


async def test_an_untitled_buffer_has_the_workspaces_only_project(root):
    write(root, {"inner/mie.toml": ""})
    async with start_editor(workspace_folders=[types.WorkspaceFolder(uri(root), "a")]) as editor:
        document = await editor.open(USES_TOY)
        assert await editor.diagnostics(document) == []
        added = [types.WorkspaceFolder(uri(root / "inner"), "b")]
        event = types.WorkspaceFoldersChangeEvent(added, [])
        editor.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event)
        )
        await until(editor, document.uri, ["unknown-dialect"])


async def test_a_client_that_can_is_asked_to_watch(root):
    watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    workspace = types.WorkspaceClientCapabilities(did_change_watched_files=watching)
    async with start_editor(types.ClientCapabilities(workspace), root_uri=uri(root)) as editor:
        asked = asyncio.Queue()
        editor.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda p: asked.put_nowait(p))
        [registration] = (await asyncio.wait_for(asked.get(), 60)).registrations
        assert registration.method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        assert registration.register_options == {"watchers": [{"globPattern": "**/*.toml"}]}
        document = await editor.open(USES_TOY)
        write(root, {"dialects/toy.toml": RENAMED})
        change = types.FileEvent(uri(root / "dialects/toy.toml"), types.FileChangeType.Changed)
        editor.client.workspace_did_change_watched_files(
            types.DidChangeWatchedFilesParams([change])
        )
        await until(editor, document.uri, ["unknown-op"])


async def test_marks_follow_edits(editor):
    document = await editor.open("; expect: unknown-op\narith.konstant 1 : i32\n")
    assert await editor.diagnostics(document) == []
    editor.change(document, "c", (1, 6), (1, 7))
    [found] = await editor.diagnostics(document)
    assert (found.code, corners(found.range)) == ("unmet-expectation", ((0, 10), (0, 20)))
