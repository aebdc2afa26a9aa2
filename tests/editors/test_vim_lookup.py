"""`K` and `CTRL-]` in Vim, which need neither ALE nor any setting."""

import pytest

from tests.editors.headless import Editor

PROGRAM = """\
func.func @less(%n: i32) -> i1 {
\t%e = toy.say "日本語 🙂" %n ; expect: unknown-dialect
\t%less = arith.cmpi slt %n, %n : i32
\tcf.br ^done
^done:
\tfunc.return %less : i1
}
"""

PRESS = """
    function! Press(keys) abort
      call feedkeys(a:keys, 'tx')
      return [expand('%:t'), line('.'), col('.')]
    endfunction
    function! Explained(keys) abort
      call Press(a:keys . 'K')
      let shown = filter(range(1, winnr('$')), 'getwinvar(v:val, "&previewwindow")')
      return join(getbufline(winbufnr(shown[0]), 1, '$'), "\\n")
    endfunction
"""


@pytest.fixture(params=["", "packadd ale"], ids=["alone", "ale"])
def vim(request, tmp_path):
    return Editor("vim", tmp_path, request.param)


def test_k_explains_the_name_under_the_cursor(vim):
    script = """
        let g:result = map(['3Gfa', '6G0f%', '2G$', '3G0'], 'Explained(v:val)')
        %substitute/%less/%unsaved/
        let g:result += [Explained('6G0f%'), winnr('$'), &filetype]
    """
    op, register, code, after_blanks, unsaved, *windows = vim.vimscript(PRESS + script, PROGRAM)
    assert "arith.cmpi" in op and "slt" in op
    assert "%less : i1" in register and register == after_blanks
    assert "unknown-dialect" in code
    assert "%unsaved : i1" in unsaved
    assert windows == [2, "mie"]


def test_ctrl_bracket_goes_to_the_definition_and_ctrl_t_back(vim):
    script = r"""
        let g:result = [Press("2G0f%;\<C-]>"), Press("\<C-T>"), Press("ggO\<Esc>5G$\<C-]>")]
        write
        call add(g:result, Press("4G0fa\<C-]>")[0])
    """
    name = "a é%#.mie"
    use = len('\t%e = toy.say "日本語 🙂" '.encode()) + 1
    found = vim.vimscript(PRESS + script, PROGRAM, name=f"some folder/{name}")
    assert found == [[name, 1, 17], [name, 2, use], [name, 6, 1], "arith.toml"]


def test_a_definition_in_another_file_of_the_project(tmp_path):
    (tmp_path / "mie.toml").touch()
    (tmp_path / "é b.mie").write_text('ivy.package-scope "p"\nivy.class @C {}\n')
    script = r'let g:result = Press("$b\<C-]>")'
    found = Editor("vim", tmp_path).vimscript(PRESS + script, "%c = ivy.global-ref @p.C \n")
    assert found == ["é b.mie", 2, 11]


def test_a_buffer_with_no_name(tmp_path):
    script = r"""
        let lines = getline(1, '$')
        enew
        call setline(1, lines)
        set filetype=mie
        let g:result = [Press("6G0f%\<C-]>"), Press("\<C-T>"), Explained('')]
    """
    there, back, hover = Editor("vim", tmp_path).vimscript(PRESS + script, PROGRAM)
    assert (there, back) == (["", 3, 2], ["", 6, 14])
    assert "%less : i1" in hover


def test_neovim_without_its_client_explains_ops(tmp_path):
    neovim = Editor("nvim", tmp_path, "let g:mie_lsp = 0")
    assert "slt" in neovim.vimscript(PRESS + "let g:result = Explained('3Gfa')", PROGRAM)


@pytest.mark.parametrize("program", ["vim", "nvim"])
def test_k_without_the_server_says_so(tmp_path, program):
    editor = Editor(program, tmp_path)
    editor.hide_server()
    assert "not on PATH" in editor.vimscript("let g:result = execute('normal K')", PROGRAM)


def test_k_with_a_server_that_fails_says_so(tmp_path):
    (tmp_path / "mie-lsp").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "mie-lsp").chmod(0o755)
    vim = Editor("vim", tmp_path, environment={"PATH": str(tmp_path)})
    assert "no answer" in vim.vimscript("let g:result = execute('normal K')", PROGRAM)


def test_a_name_stays_text(tmp_path):
    script = """let g:result = execute("MieExplain x'; touch ran; $(touch ran)")"""
    assert "nothing has that name" in Editor("vim", tmp_path).vimscript(script, PROGRAM)
    assert not (tmp_path / "ran").exists()
