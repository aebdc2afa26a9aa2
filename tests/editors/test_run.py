"""`:MieRun` in Vim and Neovim."""

import pytest

from tests.editors.headless import Editor
from tests.projects import NAMES_TOY, TOY, write

SOURCE = """\
func.func @ratio(%a: i32, %b: i32) -> i32 {
\t%r = arith.div %a, %b : (i32, i32) -> i32
\tfunc.return %r : i32
}
func.func @first(%m: memref<2*i32>, %i: index, %by: i32) -> i32 {
\t%v = memref.load %m[%i] : memref<2*i32>
\t%r = func.call @ratio(%v, %by) : (i32, i32) -> i32
\tfunc.return %r : i32
}
"""


@pytest.fixture(params=["vim", "nvim"])
def editor(request, tmp_path):
    return Editor(request.param, tmp_path, "let g:mie_lsp = 0")


def test_it_runs_the_unsaved_function_at_the_cursor_or_a_named_one(editor):
    script = """
        2substitute/div/mul/
        let g:result = [execute('MieRun -6 2'), execute('MieRun @first [4, 5] 1 10')]
    """
    assert [each.strip() for each in editor.vimscript(script, SOURCE)] == ["-12", "50"]


def test_a_stop_fills_the_quickfix_list_until_a_run_returns(editor):
    script = """
        7
        MieRun [4,5] 0 0
        let g:result = [getcurpos()[1:2], map(getqflist(), '[v:val.lnum, v:val.text[:27]]')]
        MieRun 4 2
        call add(g:result, getqflist())
    """
    stack = [[2, "in `@ratio`: division by zer"], [7, "called from `@first`"]]
    assert editor.vimscript(script, SOURCE) == [[2, 7], stack, []]


def test_arguments_stay_text(editor, tmp_path):
    message = editor.vimscript("let g:result = execute('MieRun $(touch${IFS}ran) %!')", SOURCE)
    assert "argument `%a: i32`: expected an integer, found `$(touch${IFS}ran)`" in message
    assert not (tmp_path / "ran").exists()


def test_it_takes_the_dialects_of_the_buffer_s_project(editor, tmp_path):
    write(tmp_path, {"p/mie.toml": NAMES_TOY, "p/dialects/toy.toml": TOY + 'fold = "neg"\n'})
    source = "func.func @f(%a: f32) -> f32 {\n%r = toy.scale %a : f32\nfunc.return %r : f32\n}\n"
    script = "let g:result = [trim(execute('MieRun 1.5')), getcwd()]"
    assert editor.vimscript(script, source, "p/a.mie") == ["-1.5", str(tmp_path)]
