import pytest
from lsprotocol import types

from tests.lsp.editor import start_editor

LOG = "*** IR Dump After X ***\nfunc.func @f(%m: memref<2*i8>, %n: i8) {\n\tfunc.return\n}\n"


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("[1, 2] 3", None),
        ("[1, 2] 300", "argument `%n: i8`: `300` does not fit `i8`"),
        ("[1, 2]", "`@f` takes 2 arguments (`%m: memref<2*i8>, %n: i8`), but is given 1"),
    ],
)
async def test_arguments_are_checked_ahead_of_a_launch(editor, arguments, problem):
    document = await editor.open(LOG)
    params = {"textDocument": {"uri": document.uri}, "line": 1, "arguments": arguments}
    answer = await editor.client.protocol.send_request_async("mie/checkRun", params)
    assert answer.problem == problem


@pytest.mark.parametrize(
    ("name", "options", "commands"),
    [
        ("helix", None, []),
        ("Neovim", None, []),
        ("Neovim", {"changesView": True}, ["mie.showChanges"]),
        ("Visual Studio Code", {"debugger": True}, ["mie.debug", "mie.run"]),
    ],
)
async def test_a_client_gets_only_the_lenses_that_it_can_act_on(name, options, commands):
    info = types.ClientInfo(name)
    async with start_editor(client_info=info, initialization_options=options) as editor:
        params = types.CodeLensParams(await editor.open(LOG))
        lenses = await editor.client.text_document_code_lens_async(params)
    assert sorted(each.command.command for each in lenses) == commands
