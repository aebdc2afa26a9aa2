"""The set-up for nvim-dap. No registry has that plugin, so a table stands in for it."""

from tests.dap.test_session import Client
from tests.editors.headless import Editor, code_blocks

SOURCE = """\
func.func @first(%m: memref<2*i32>, %i: index) -> i32 {
\t%v = memref.load %m[%i] : memref<2*i32>
\tfunc.return %v : i32
}
"""
STAND_IN = """
    local sent = {}
    local session = {
      config = { type = 'mie' },
      request = function(_, command, arguments) table.insert(sent, { command, arguments }) end,
    }
    local dap = { adapters = {}, configurations = {}, listeners = { before = { initialize = {} } } }
    dap.sessions = function() return {} end
    package.loaded.dap = dap
"""


def test_it_launches_the_unsaved_function_at_the_cursor(tmp_path):
    (recipe,) = (each for each in code_blocks("neovim.md", "lua") if "dap" in each)
    script = f"""
        {STAND_IN}
        {recipe}
        vim.fn.input = function() return '[84, 42] 1' end
        vim.fn.append(0, {{ '', '', '', '', '' }})
        vim.cmd('7')
        dap.listeners.before.initialize.mie(session)
        session:request('launch', vim.tbl_map(function(value)
          value = value == '${{file}}' and vim.fn.expand('%:p') or value
          return type(value) == 'function' and value() or value
        end, dap.configurations.mie[1]))
        return {{ dap.adapters.mie, sent }}
    """
    adapter, sent = Editor("nvim", tmp_path, "let g:mie_lsp = 0").lua(script, SOURCE)
    assert [adapter["command"], *adapter["args"]] == ["mie-lsp", "debug"]
    with Client(tmp_path / "input.mie") as client:
        for command, arguments in sent:
            client.ask(command, **arguments)
        client.ask("configurationDone")
        assert client.ending()[1:] == ["42\n", 0]


def test_a_session_hears_of_edits(tmp_path):
    script = f"""
        {STAND_IN}
        dap.sessions = function() return {{ session }} end
        vim.fn.append(0, '; new')
        vim.cmd('doautocmd TextChanged')
        return sent
    """
    edit = {"path": str(tmp_path / "input.mie"), "text": f"; new\n{SOURCE}"}
    sent = Editor("nvim", tmp_path, "let g:mie_lsp = 0").lua(script, SOURCE)
    assert sent == [["mie/edited", edit]]


def test_a_hover_says_where_it_is_and_a_refusal_becomes_its_text(tmp_path):
    script = f"""
        {STAND_IN}
        require('mie.dap').setup()
        function session:evaluate(arguments, callback)
          table.insert(sent, {{ arguments.line, arguments.column }})
          callback({{ message = 'no value' }})
        end
        dap.listeners.before.initialize.mie(session)
        vim.fn.cursor(2, 3)
        local hover = {{ context = 'hover', expression = vim.fn.expand('<cexpr>') }}
        vim.cmd('new')
        session:evaluate(hover, function(_, answer) table.insert(sent, answer.result) end)
        return sent
    """
    assert Editor("nvim", tmp_path, "let g:mie_lsp = 0").lua(script, SOURCE) == [[2, 3], "no value"]
