import pytest
from lsprotocol import types

from tests.lsp.editor import corners, start_editor

ACTION_LITERALS = types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions([]))


@pytest.fixture(scope="session")
async def editor():
    """It declares only that it takes code actions, and so counts in UTF-16."""
    actions = types.CodeActionClientCapabilities(code_action_literal_support=ACTION_LITERALS)
    documents = types.TextDocumentClientCapabilities(code_action=actions)
    async with start_editor(types.ClientCapabilities(text_document=documents)) as started:
        yield started


async def actions_at(editor, source, diagnostics=(), **context):
    place = await editor.open_at(source)
    params = types.CodeActionParams(
        place["text_document"],
        types.Range(place["position"], place["position"]),
        types.CodeActionContext(list(diagnostics), **context),
    )
    return await editor.client.text_document_code_action_async(params)


def edits_of(action):
    (edits,) = action.edit.changes.values()
    return [(*corners(edit.range), edit.new_text) for edit in edits]


async def test_a_quick_fix_and_the_mark(editor):
    source = 'ivy.pool.string "😀" -> ‸indx'
    fix, mark = await actions_at(editor, source, only=["quickfix"])
    assert edits_of(fix) == [((0, 24), (0, 28), "index")]
    assert ([each.code for each in fix.diagnostics], fix.is_preferred) == (["unknown-type"], None)
    assert edits_of(mark) == [((0, 28), (0, 28), " ; expect: unknown-type")]
    again = await actions_at(editor, source, fix.diagnostics, only=["quickfix"])
    assert [each.title for each in again] == [fix.title, mark.title]


async def test_fix_all(editor):
    source = "‸\nptr.alloca #ivy.id\nptr.alloca #ivy.atom"
    (action,) = await actions_at(editor, source, only=["source.fixAll"])
    assert edits_of(action) == [((1, 11), (1, 18), "!ivy.id"), ((2, 11), (2, 20), "!ivy.atom")]


async def test_refactorings(editor):
    source = "func.func @f(%3: i8) {\n\t‸func.return\n}"
    convert, renumber = await actions_at(editor, source, only=["refactor"])
    assert edits_of(convert) == [((1, 1), (1, 12), "~func.return() : () -> ()")]
    assert edits_of(renumber) == [((0, 13), (0, 15), "%0")]


async def test_moving_the_cursor_does_no_work_on_a_whole_long_file(editor):
    source = "‸" + "\n" * 2000 + "ptr.alloca #ivy.id"
    automatic = types.CodeActionTriggerKind.Automatic
    assert not await actions_at(editor, source, trigger_kind=automatic)
    assert [each.kind for each in await actions_at(editor, source)] == ["source.fixAll"]


async def test_versions_and_preference_for_a_client_that_takes_them():
    capabilities = types.ClientCapabilities(
        types.WorkspaceClientCapabilities(
            workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
        ),
        types.TextDocumentClientCapabilities(
            code_action=types.CodeActionClientCapabilities(
                code_action_literal_support=ACTION_LITERALS, is_preferred_support=True
            )
        ),
    )
    async with start_editor(capabilities) as editor:
        fix, _ = await actions_at(editor, "ptr.alloca ‸indx", only=["quickfix"])
    assert fix.is_preferred
    assert fix.edit.document_changes[0].text_document.version == 1
