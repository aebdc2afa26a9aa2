"""What the plugin adds in Neovim: the built-in client, tree-sitter and the health check."""

import subprocess
import sysconfig

import pytest

from tests.editors.headless import (
    REPOSITORY,
    Editor,
    find_tool,
)

FUNCTION = """\
func.func @double(%n: i32) -> i32 {
\t%sum = arith.addi %n, %n : i32
\tfunc.return %sum : i32
}
"""

BLOCKS = """\
func.func @f(%c: i1) {
\tcf.br ^one
^one:
\ttoy.a ; why
\tscf.if %c {
\t\ttoy.b
\t}
^two:
\ttoy.c
\tfunc.return
}
"""

STATE = """
    return {
      treesitter = vim.treesitter.highlighter.active[vim.api.nvim_get_current_buf()] ~= nil,
      syntax = vim.b.current_syntax == 'mie',
      lsp = #vim.lsp.get_clients({ _uninitialized = true }) > 0,
    }
"""

ATTACH = """
    vim.fn.WaitFor('luaeval("#vim.lsp.get_clients({ bufnr = 0 })")')
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
"""

HEALTH = """
    vim.cmd.checkhealth('mie')
    vim.fn.WaitFor('search("Tree-sitter", "nw")')
    return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\\n')
"""

CAPTURES_AT_START = """
    vim.treesitter.get_parser():parse(true)
    return vim.treesitter.get_captures_at_cursor(0)
"""


@pytest.fixture
def neovim(tmp_path):
    return Editor("nvim", tmp_path)


@pytest.fixture
def without_client(tmp_path):
    return Editor("nvim", tmp_path, "let g:mie_lsp = 0")


def captured(editor, query, text):
    """Each capture of one of our queries, as (name, line number, first line of its text)."""
    script = f"""
        local query = vim.treesitter.query.get('mie', '{query}')
        local root = vim.treesitter.get_parser():parse(true)[1]:root()
        local found = {{}}
        for id, node in query:iter_captures(root, 0) do
          local first_line = vim.treesitter.get_node_text(node, 0):match('[^\\n]*')
          table.insert(found, {{ query.captures[id], node:start() + 1, first_line }})
        end
        return found
    """
    return sorted({tuple(capture) for capture in editor.lua(script, text)})


# The client


def test_diagnostics_arrive_and_follow_edits(neovim):
    script = """
        vim.fn.WaitFor('luaeval("#vim.diagnostic.get(0)") == 2')
        local error = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
        vim.cmd('substitute/%missing//')
        vim.fn.WaitFor('luaeval("#vim.diagnostic.get(0)") == 1')
        return { error.code, error.col, error.end_col }
    """
    start = len('toy.print "日本語 🙂" '.encode())
    found = neovim.lua(script, '\ufefftoy.print "日本語 🙂" %missing\r\n', name="a b/é #1.mie")
    assert found == ["undefined-register", start, start + len("%missing")]


def test_drafts_a_dialect_file(neovim, tmp_path):
    script = """
        vim.fn.WaitFor('luaeval("#vim.diagnostic.get(0)") == 1')
        local function is_draft(action) return action.title:find('^Draft') end
        vim.lsp.buf.code_action({ filter = is_draft, apply = true })
        vim.fn.WaitFor('luaeval("#vim.diagnostic.get(1)") == 0 && bufnr() != 1')
        return { vim.fn.expand('%:t'), vim.fn.search('ops.print') > 0 }
    """
    assert neovim.lua(script, 'toy.print "a"\n') == ["toy.toml", True]
    assert (tmp_path / "mie.toml").read_text() == 'dialects = ["toy.toml"]\n'


def test_goes_to_the_c_of_an_imported_op(neovim, tmp_path):
    (tmp_path / "mie.toml").write_text('dialects = ["toy.toml"]')
    (tmp_path / "toy.toml").write_text('name = "toy"\nops.sum = { opaque = true, source = "a.c" }')
    (tmp_path / "a.c").write_text('\nMIE_OP_DEFINITION_BEGIN(toy_sum, "sum")\n')
    script = """
        vim.lsp.buf.implementation()
        vim.fn.WaitFor('bufnr() != 1')
        return { vim.fn.expand('%:t'), vim.fn.line('.') }
    """
    assert neovim.lua(ATTACH + script, "toy.sum\n") == ["a.c", 2]


def test_goes_to_a_definition(neovim):
    script = """
        vim.fn.cursor(3, 15)
        vim.lsp.buf.definition()
        vim.fn.WaitFor('line(".") != 3')
        return vim.api.nvim_win_get_cursor(0)
    """
    assert neovim.lua(ATTACH + script, FUNCTION) == [2, 1]


def test_shows_a_hover(neovim):
    script = """
        vim.fn.cursor(2, 12)
        vim.cmd.normal('K')
        vim.fn.WaitFor('winnr("$") == 2')
        return vim.fn.join(vim.fn.getbufline(vim.fn.winbufnr(2), 1, '$'))
    """
    assert "arith.addi" in neovim.lua(ATTACH + script, FUNCTION)


def test_the_root_is_the_folder_of_the_settings_file(neovim, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "mie.toml").touch()
    root = neovim.lua(ATTACH + "return client.root_dir", FUNCTION, name="project/src/a.mie")
    assert root == str(tmp_path / "project")


@pytest.mark.parametrize(("client_setting", "linters"), [(1, []), (0, ["mie_lsp"])])
def test_ale_runs_the_server_only_in_place_of_the_client(neovim, client_setting, linters):
    # Where Vim finds ALE, since a Neovim from another source has other system folders.
    ale = Editor("vim", neovim.folder, "packadd ale").vimscript(
        "let g:result = fnamemodify(globpath(&runtimepath, 'plugin/ale.vim', 0, 1)[0], ':h:h')"
    )
    neovim.settings = f"let g:mie_lsp = {client_setting}\nset runtimepath+={ale}"
    script = "let g:result = map(ale#linter#Get('mie'), {_, linter -> linter.name})"
    assert neovim.vimscript(script, FUNCTION) == linters


# Settings and fallbacks


def test_everything_is_on_with_no_settings(neovim):
    assert neovim.lua(ATTACH + STATE) == {"treesitter": True, "syntax": False, "lsp": True}


@pytest.mark.parametrize("setting", ["let g:mie_lsp = 0", "lua vim.g.mie_lsp = false"])
def test_the_client_can_be_turned_off(neovim, setting):
    neovim.settings = setting
    assert neovim.lua("return vim.lsp.is_enabled('mie')") is False
    assert neovim.lua(STATE)["treesitter"]


def test_tree_sitter_can_be_turned_off(neovim):
    neovim.settings = "let g:mie_treesitter = 0"
    assert neovim.lua(ATTACH + STATE) == {"treesitter": False, "syntax": True, "lsp": True}


def test_the_syntax_file_takes_over_without_the_server(neovim):
    neovim.hide_server()
    assert neovim.lua(STATE, FUNCTION) == {"treesitter": False, "syntax": True, "lsp": False}


def test_the_syntax_file_takes_over_from_a_broken_server(without_client, tmp_path):
    server = tmp_path / "bin" / "mie-lsp"
    server.parent.mkdir()
    server.write_text("#!/bin/sh\necho 'no such module' >&2\nexit 1\n")
    server.chmod(0o755)
    without_client.environment["PATH"] = str(server.parent)
    assert without_client.lua(STATE)["syntax"]
    assert "no such module" in without_client.lua(HEALTH)


def test_another_file_type_stops_tree_sitter(without_client):
    assert not without_client.lua("vim.bo.filetype = 'text'" + STATE, FUNCTION)["treesitter"]


def test_health_is_good(neovim):
    report = neovim.lua(HEALTH)
    assert report.count("OK") == 3
    assert "ERROR" not in report and "WARNING" not in report


def test_health_names_a_missing_server(neovim):
    neovim.hide_server()
    assert "ERROR mie-lsp is not on PATH" in neovim.lua(HEALTH)


# Tree-sitter


def test_folds_each_region(without_client):
    script = """
        vim.fn.WaitFor('foldlevel(3) == 2')
        local open = vim.fn.foldclosed(3)
        vim.cmd('3foldclose')
        return { vim.wo.foldexpr, open, vim.fn.foldclosed(3), vim.fn.foldclosedend(3) }
    """
    text = "builtin.module {\n\tfunc.func @f() {\n\t\tfunc.return\n\t}\n\ttoy.a\n}\n"
    assert without_client.lua(script, text) == ["v:lua.vim.treesitter.foldexpr()", -1, 2, 4]


def test_folds_each_labelled_block(without_client):
    script = """
        vim.fn.WaitFor('foldlevel(4) == 2')
        vim.cmd('4foldclose | 9foldclose')
        return vim.tbl_map(function(line)
          return { vim.fn.foldclosed(line), vim.fn.foldclosedend(line) }
        end, { 2, 4, 9, 11 })
    """
    assert without_client.lua(script, BLOCKS) == [[-1, -1], [3, 7], [8, 10], [-1, -1]]


def test_text_objects(without_client):
    script = """
        local query = vim.treesitter.query.get('mie', 'textobjects')
        local root = vim.treesitter.get_parser():parse(true)[1]:root()
        local found = {}
        for _, match in query:iter_matches(root, 0) do
          for id, nodes in pairs(match) do
            local name = query.captures[id]
            found[name] = found[name] or {}
            table.insert(found[name], { nodes[1]:start() + 1, nodes[#nodes]:end_() + 1 })
          end
        end
        return found
    """
    more = (
        "ivy.class @C {\n"
        "ivy.object-prop p get {\ntoy.a\n}\n"
        "toy.kernel public @k {\ntoy.a\n}\n"
        "~func.func() ({\ntoy.a\n}) : () -> ()\n"
        "func.func @declared() {}\n"
        "}\n"
    )
    found = without_client.lua(script, BLOCKS + more)
    spans = {name: sorted(set(map(tuple, each))) for name, each in found.items()}
    assert spans["function.outer"] == [(1, 11), (13, 15), (16, 18), (19, 21), (22, 22)]
    assert spans["function.inner"] == [(2, 10), (14, 14), (17, 17), (20, 20)]
    assert (spans["class.outer"], spans["class.inner"]) == ([(12, 23)], [(13, 22)])
    assert spans["block.outer"] == [(3, 7), (8, 10)]
    assert spans["block.inner"] == [(4, 7), (9, 10)]
    assert (5, 7) in spans["statement.outer"]


def test_locals(without_client):
    text = (
        "func.func @f(%a: i32) {\n"
        "^loop(%b: i32):\n"
        "\t%c = scf.for %i = %u to %u step %u iter-args(%d = %u) {\n"
        "\t}\n"
        "\tivy.for %e in %u -> void {\n"
        "\t}\n"
        "\tivy.msgh.object at:%f put(value:%g) {\n"
        "\t}\n"
        "\tivy.msg.send to %u, at:%u put(value:%u)\n"
        "\tcf.br ^loop(%u: i32)\n"
        "}\n"
    )
    captures = captured(without_client, "locals", text)
    definitions = [name for kind, _, name in captures if kind == "local.definition"]
    assert sorted(definitions) == ["%a", "%b", "%c", "%d", "%e", "%f", "%g", "%i", "^loop"]
    assert ("local.reference", 10, "^loop") in captures
    assert ("local.reference", 10, "%u") in captures
    assert ("local.scope", 1, "func.func @f(%a: i32) {") in captures


def test_indents(without_client):
    assert captured(without_client, "indents", "toy.f {key = 1} {\n^entry:\n}\n") == [
        ("indent.begin", 1, "{"),
        ("indent.branch", 2, "^entry:"),
        ("indent.branch", 3, "}"),
        ("indent.end", 3, "}"),
    ]


@pytest.mark.parametrize(
    ("first_line", "captures"), [("; extends", ["function.call", "mine"]), ("", ["mine"])]
)
def test_a_users_query_extends_or_replaces_ours(without_client, tmp_path, first_line, captures):
    query = tmp_path / "home" / ".config" / "nvim" / "after" / "queries" / "mie" / "highlights.scm"
    query.parent.mkdir(parents=True)
    query.write_text(f"{first_line}\n(custom_name) @mine\n")
    assert without_client.lua(CAPTURES_AT_START, FUNCTION) == captures


def test_loads_a_parser_that_a_hardened_toolchain_built(without_client, tmp_path):
    grammar = REPOSITORY / "grammar"
    includes = [f"-I{sysconfig.get_path('include')}", f"-I{grammar / 'src'}"]
    sources = [grammar / "bindings" / "python" / "binding.c", grammar / "src" / "parser.c"]
    flags = ["-shared", "-fPIC", "-Wl,-z,now", "-o", tmp_path / "eager.so"]
    subprocess.run([find_tool("cc"), *flags, *includes, *sources], check=True)
    script = "return vim.treesitter.language.add('mie', { path = './eager.so' })"
    assert without_client.lua(script, name="plain") is True


def test_simplifies_a_function_and_undoes_that_in_one_step(neovim):
    script = """
        local function text() return vim.api.nvim_buf_get_lines(0, 0, -1, true) end
        local function is_simplify(action) return action.title == 'Simplify function' end
        vim.fn.cursor(3, 1)
        vim.lsp.buf.code_action({ filter = is_simplify, apply = true })
        vim.fn.WaitFor('&modified')
        local simplified = text()
        vim.cmd.undo()
        return { simplified, text() }
    """
    source = FUNCTION.replace("\tfunc.return", "\tcf.br ^end ; 🙂\n^end:\n\tfunc.return")
    source = source.replace("\t%sum", "\t%dead = arith.constant 1\n\t%sum")
    simplified, undone = neovim.lua(ATTACH + script, source)
    assert simplified == FUNCTION.replace("\tfunc.return", "\t; 🙂\n\tfunc.return").splitlines()
    assert undone == source.splitlines()
