"""Pass logs and :MieDiff, in Vim and Neovim."""

import pytest

from tests.editors.headless import PLUGIN, REPOSITORY, Editor, isolated_environment
from tests.editors.terminal import Terminal

LOG = (REPOSITORY / "examples" / "distance.mie.log").read_text("utf-8")
FUNCTION = (
    "func.func @f() -> i32 {{\n\t%{0} = arith.constant {1} : i32\n\tfunc.return %{0} : i32\n}}\n"
)

HELPERS = """
    function! Marked(window) abort
      execute a:window . 'wincmd w'
      let rows = filter(range(1, line('$')), 'diff_hlID(v:val, 1)')
      return [&l:statusline] + map(rows, 'trim(getline(v:val))')
    endfunction
    function! Said() abort
      return split(execute('messages'), "\\n")[-1]
    endfunction
    set columns=120
"""


@pytest.fixture(params=["vim", "nvim"])
def editor(request, tmp_path):
    return Editor(request.param, tmp_path)


def test_a_bug_is_followed_through_a_log(editor):
    script = """
        5
        normal ]C
        let g:result = [&filetype, line('.'), Said()]
        MieDiff
        let g:result += [line('.'), Marked(1), Marked(2)]
        execute "normal \\<C-W>h\\<CR>"
        let g:result += [bufname(''), line('.')]
        55
        normal gtq
        let g:result += [tabpagenr('$'), &diff, line('.')]
        MieNextDump
        let g:result += [line('.'), Said()]
        18
        normal 2]C
        let g:result += [line('.')]
        normal [C
        let g:result += [line('.')]
        40
        MieDiff
        let g:result += [tabpagenr('$'), Said()]
    """
    assert editor.vimscript(HELPERS + script, LOG, "a.mie.log") == [
        *["mie", 55, "1 op changed in @distance, in dump 4: After BlockLayout (layout)", 8],
        ["dump 3: After Renumber (renumber)", "%4 = arith.sub %1, %0 : (i32, i32) -> i32"],
        ["dump 4: After BlockLayout (layout)", "%4 = arith.sub %0, %1 : (i32, i32) -> i32"],
        *["a.mie.log", 43],
        *[1, 0, 55],
        *[55, "no later dump changes @distance"],
        *[65, 29],
        *[1, "no change in @distance"],
    ]


def test_a_buffer_is_compared_with_its_saved_version_and_with_a_file(editor, tmp_path):
    (tmp_path / "é %{1}.mie").write_text(FUNCTION.format("old", 7))
    script = r"""
        %substitute/%a/%b/g
        MieDiff
        let g:result = [Said()]
        %substitute/ 1 / 2 /
        MieDiff
        let g:result += [Marked(1), Marked(2)]
        normal q
        MieDiff é\ \%{1}.mie
        let g:result += [Marked(1), Marked(2)]
        normal q
        MieDiff gone.mie
        let g:result += [Said() =~# 'gone.mie is not a file']
        MieNextDump
        let g:result += [Said()]
    """
    assert editor.vimscript(HELPERS + script, FUNCTION.format("a", 1)) == [
        "no change",
        ["input.mie, as saved", "%a = arith.constant 1 : i32"],
        ["input.mie", "%a = arith.constant 2 : i32"],
        ["é %%{1}.mie", "%old = arith.constant 7 : i32"],
        ["input.mie", "%old = arith.constant 2 : i32"],
        1,
        "this is no pass log: it has no banner",
    ]


def test_each_dump_folds(editor):
    script = """
        normal zM
        let g:result = map([1, 2, 26, 35], 'foldclosedend(v:val)')
    """
    assert editor.vimscript(script, LOG, "a.mie.log") == [-1, 25, 34, 49]


def test_neovim_shows_the_lenses_and_opens_one(tmp_path):
    (tmp_path / "a.mie.log").write_text(LOG)
    with Terminal(tmp_path, isolated_environment(tmp_path)) as terminal:
        terminal.start("nvim", "--clean", "--cmd", f"set runtimepath^={PLUGIN}", "a.mie.log")
        terminal.screen_with("first dump of @distance and @main")
        terminal.press("5", "0", "G", "z", "z")
        terminal.screen_with(r"1 op changed in @distance\s+// -----// IR Dump After BlockLayout")
        terminal.press("g", "r", "x")
        terminal.screen_with(r"%4 = arith.sub %1, %0 .*%4 = arith.sub %0, %1(?s:.*)dump 3: After")
        terminal.press("q")
        terminal.screen_with("IR Dump After BlockLayout")
