"""The Vim plugin in a real Vim. What Neovim shares with it runs there too."""

import pytest

from tests.editors.headless import PLUGIN, Editor, isolated_environment
from tests.editors.terminal import Terminal

INDENTED = """\
; a comment that ends in {
builtin.module {
\tfunc.func @f(%c: i1) { ; opens
\t^entry:
\t\t%s = ivy.str.constant "no brace { ; {"
\t\t%k = ~arith.constant() {value = 1} : () -> i64
\t\t; no continuation \\
\t\tscf.if %c {
\t\t\ttoy.a
\t\t} else {
\t\t^inner:
\t\t\ttoy.b
\t\t}

\t\tcf.br-cond %c, \\
\t\t\t^next, \\
\t\t\t^last
\t^next(%x: i32):
\t\ttoy.loop %x \\
\t\t\t-> i32 {
\t\t\ttoy.c
\t\t}
\t^last: scf.if %c {
\t\t\ttoy.d
\t\t}
\t\tfunc.return
\t}
\t~func.func() ({
\t}) {sym_name = "g"} : () -> ()
}
"""

FUNCTION = """\
func.func @double(%n: i32) -> i32 {
\t%sum = arith.addi %n, %n : i32
\tfunc.return %sum : i32
}
"""
BROKEN = FUNCTION.replace("return %sum", "return %missing")

AWKWARD_NAME = "-a b'c\" $(touch ran) `touch ran`;%#!é.mie"


@pytest.fixture(params=["vim", "nvim"])
def editor(request, tmp_path):
    return Editor(request.param, tmp_path, "let [g:mie_lsp, g:mie_treesitter] = [0, 0]")


@pytest.fixture
def vim_with_ale(tmp_path):
    return Editor("vim", tmp_path, "packadd ale")


# Editing


@pytest.mark.parametrize("text", ["", "#builtin.int<1>\n", "\ufefftoy.a\r\ntoy.b"])
def test_detects_the_file_type(editor, text):
    script = "let g:result = [&filetype, b:current_syntax, &commentstring]"
    assert editor.vimscript(script, text) == ["mie", "mie", "; %s"]


def test_highlights_a_file_with_a_bom_and_crlf(editor):
    script = "let g:result = map([1, 2], {_, lnum -> synIDattr(synID(lnum, 1, 1), 'name')})"
    groups = editor.vimscript(script, "\ufefftoy.a \\\r\nnot.an-op\r\n")
    assert groups == ["mieCustomOperation", "mieUnspecifiedKeyword"]


def test_keeps_the_users_colours(editor):
    editor.settings += "\nhighlight link mieRegister Todo"
    script = "let g:result = synIDattr(synIDtrans(synID(1, 1, 1)), 'name')"
    assert editor.vimscript(script, "%a = toy.a\n") == "Todo"


@pytest.mark.parametrize(
    ("settings", "unit"), [("", "\t"), ("set expandtab shiftwidth=2", "  ")], ids=["tab", "spaces"]
)
def test_reindents_a_file(editor, settings, unit):
    editor.settings += f"\n{settings}"
    script = "silent normal! gg=G\nlet g:result = getline(1, '$')"
    lines = editor.vimscript(script, INDENTED.replace("\t", ""))
    assert lines == INDENTED.replace("\t", unit).splitlines()


def test_indents_while_typing(editor):
    script = r"""
        call feedkeys("ifunc.func @f() {\rcf.br \\\r^end:()\r^end:\rfunc.return\r}\e", 'tx')
        let g:result = getline(1, '$')
    """
    expected = ["func.func @f() {", "\tcf.br \\", "\t\t^end:()", "^end:", "\tfunc.return", "}"]
    assert editor.vimscript(script) == expected


def test_folds_regions_and_blocks_and_starts_with_them_open(editor):
    script = """
        let g:result = [foldclosed(3)]
        for lnum in [11, 9, 5, 18, 24, 3, 2]
          execute lnum . 'foldclose'
          call add(g:result, [foldclosed(lnum), foldclosedend(lnum)])
        endfor
    """
    folds = [[11, 12], [8, 13], [4, 17], [18, 22], [23, 26], [3, 27], [2, 30]]
    assert editor.vimscript(script, INDENTED) == [-1, *folds]


def test_folds_follow_edits(editor):
    script = """
        let Levels = {-> join(map(range(1, line('$')), 'foldlevel(v:val)'), '')}
        let g:result = [Levels()]
        for edit in ['2substitute/$/ {/', "3put ='}'", '1delete', '$move 0']
          execute edit
          call add(g:result, Levels())
        endfor
    """
    levels = editor.vimscript(script, "toy.f {\ntoy.a\ntoy.b\n}\ntoy.c\n")
    assert levels == ["11110", "12221", "122210", "11100", "01110"]


def test_keeps_the_users_fold_method(editor):
    editor.settings += "\nset foldmethod=marker"
    assert editor.vimscript("let g:result = &foldmethod", FUNCTION) == "marker"


def test_does_not_fold_a_big_dump(editor):
    assert editor.vimscript("let g:result = &foldmethod", "toy.a\n" * 10_001) == "manual"


@pytest.mark.parametrize("name", ["%self.__example-property-4", "^for.end", "$X0", "@a.b-c"])
def test_a_name_is_one_word(editor, name):
    script = """
        normal! wyiw
        let g:result = [@"]
        silent normal! *
        call add(g:result, line('.'))
    """
    text = f"toy.a {name}, 1\ntoy.b {name}-5 {name[1:]}\ntoy.c ({name})\n"
    assert editor.vimscript(script, text) == [name, 3]


def test_another_file_type_undoes_everything(editor):
    script = """
        let Options = {-> [&iskeyword, &indentexpr, &foldmethod, &foldlevel, exists(':MieGraph')]
              \\ + [&keywordprg, &tagfunc, maparg(']]', 'n'), maparg('af', 'o')]}
        let g:result = [Options()]
        set filetype=mie
        call add(g:result, Options())
        set filetype=none
        call add(g:result, Options())
    """
    before, during, after = editor.vimscript(script, FUNCTION, name="plain")
    assert during != before
    assert after == before


def test_help(editor, tmp_path):
    (tmp_path / "doc").mkdir()
    (tmp_path / "doc" / "mie.txt").write_bytes((PLUGIN / "doc" / "mie.txt").read_bytes())
    script = """
        helptags doc
        set runtimepath+=.
        let g:result = []
        for topic in ['mie', 'mie-install', ':MieGraph', 'g:mie_lsp', 'g:mie_treesitter']
          execute 'help' topic
          call add(g:result, expand('%:t'))
        endfor
    """
    assert editor.vimscript(script) == ["mie.txt"] * 5


# :compiler mie


@pytest.mark.parametrize(
    ("make", "jump", "entries"), [("make", "cc", "getqflist()"), ("lmake", "ll", "getloclist(0)")]
)
def test_make_jumps_to_the_exact_column(editor, make, jump, entries):
    script = f"""
        compiler mie
        silent {make}
        {jump} 2
        let g:result = [expand('<cword>'), col('.')]
        let g:result += map({entries}, {{_, entry -> [entry.lnum, entry.type, entry.text]}})
    """
    before = '\ttoy.print "日本語 🙂", '
    word, column, warning, error = editor.vimscript(
        script,
        f"\ufeff; first\r\n{before}%missing\r\n",
    )
    assert (word, column) == ("%missing", len(before.encode()) + 1)
    assert warning[:2] == [2, "w"] and warning[2].endswith("[unknown-dialect]")
    assert error[:2] == [2, "e"] and error[2].endswith("[undefined-register]")


def test_make_lists_nothing_for_a_valid_file(editor):
    script = "compiler mie\nsilent make\nlet g:result = getqflist()"
    assert editor.vimscript(script, FUNCTION) == []


def test_make_takes_a_file_name_as_text(editor, tmp_path):
    script = """
        compiler mie
        silent make!
        let g:result = map(getqflist(), {_, entry -> [entry.bufnr == bufnr(''), entry.lnum]})
    """
    assert editor.vimscript(script, BROKEN, name=AWKWARD_NAME) == [[1, 3]]
    assert not (tmp_path / "ran").exists()


# :MieGraph


def test_graph_draws_unsaved_text(editor):
    script = """
        %substitute/double/unsaved/
        MieGraph!
        let g:result = [&filetype, &buftype, winnr('$'), join(getline(1, '$'))]
    """
    *window, dot = editor.vimscript(script, BROKEN)
    assert window == ["dot", "nofile", 2]
    assert "digraph" in dot and "unsaved" in dot


def test_the_outline_opens_at_the_cursor_and_enter_jumps(editor):
    script = """
        4
        MieGraph
        let g:result = [getline('.')]
        execute "normal f^;\\<CR>"
        call add(g:result, getline('.'))
        wincmd p
        execute "normal gg\\<CR>"
        call add(g:result, line('.'))
        normal! Ox
        wincmd p
        call add(g:result, trim(execute("normal \\<CR>")))
    """
    loop = "func.func @f(%c: i1) {\ncf.br ^l\n^l:\ncf.br-cond %c, ^l, ^out\n^out: func.return\n}\n"
    assert editor.vimscript(script, loop) == [
        "3    loop ^l, exits to ^out:5",
        "^out: func.return",
        1,
        "The text has changed since this outline; run :MieGraph again",
    ]


def test_graph_uses_the_dialects_of_the_file_s_project(editor, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "mie.toml").write_text("misspelt = 1\n")
    script = "let g:result = execute('MieGraph')"
    assert "misspelt" in editor.vimscript(script, FUNCTION, "sub/input.mie")


@pytest.mark.parametrize("symbol", ["other", "@other"])
def test_graph_of_one_symbol(editor, symbol):
    script = f"MieGraph {symbol}\nlet g:result = join(getline(1, '$'))"
    dot = editor.vimscript(script, FUNCTION + FUNCTION.replace("double", "other"))
    assert "other" in dot and "double" not in dot


def test_graph_takes_a_symbol_as_text(editor, tmp_path):
    script = """
        let message = execute("MieGraph x'; touch ran; $(touch ran) %")
        let g:result = [winnr('$'), message]
    """
    windows, message = editor.vimscript(script, FUNCTION)
    assert windows == 1
    assert "x'; touch ran; $(touch ran) %" in message
    assert not (tmp_path / "ran").exists()


def test_graph_without_the_server_says_so(editor):
    editor.hide_server()
    assert "not on PATH" in editor.vimscript("let g:result = execute('MieGraph')", FUNCTION)


# ALE


def test_ale_shows_diagnostics_and_follows_edits(vim_with_ale):
    script = """
        ALELint
        call WaitFor('!empty(getloclist(0))')
        let found = copy(ale#engine#GetLoclist(bufnr('')))
        let g:result = map(found, {_, entry -> [entry.lnum, entry.col, entry.code]})
        3substitute/%missing/%sum/
        ALELint
        call WaitFor('empty(getloclist(0))')
    """
    found = vim_with_ale.vimscript(script, BROKEN)
    assert found == [[2, 2, "unused-register"], [3, 14, "undefined-register"]]


def test_ale_goes_to_a_definition(vim_with_ale):
    script = """
        call cursor(3, 15)
        ALEGoToDefinition
        call WaitFor('line(".") != 3')
        let g:result = getpos('.')[1:2]
    """
    assert vim_with_ale.vimscript(script, FUNCTION, name="a folder/é.mie") == [2, 2]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_ale_fix_formats_by_the_settings_of_the_files_project(vim_with_ale, tmp_path, ending):
    (tmp_path / "a project").mkdir()
    (tmp_path / "a project" / "mie.toml").write_text("[format]\nindent = 2\n")
    script = """
        ALEFix
        call WaitFor('&modified')
        write
        let g:result = 0
    """
    text = FUNCTION.replace("\n", ending)
    vim_with_ale.vimscript(script, text.replace("\t", ""), name="a project/a.mie")
    assert (tmp_path / "a project" / "a.mie").read_bytes() == text.replace("\t", "  ").encode()


@pytest.mark.parametrize(
    ("chosen", "fixers"),
    [("{'mie': []}", None), ("{'*': ['trim_whitespace']}", ["mie_lsp", "trim_whitespace"])],
)
def test_ale_keeps_the_users_fixers(vim_with_ale, chosen, fixers):
    vim_with_ale.settings += f"\nlet g:ale_fixers = {chosen}"
    assert vim_with_ale.vimscript("let g:result = get(b:, 'ale_fixers', v:null)") == fixers


def test_ale_shows_a_hover(vim_with_ale):
    vim_with_ale.settings += "\nlet g:ale_hover_to_preview = 1"
    script = """
        call cursor(2, 12)
        ALEHover
        call WaitFor('winnr("$") == 2')
        let g:result = join(getbufline('ALEPreviewWindow', 1, '$'))
    """
    assert "arith.addi" in vim_with_ale.vimscript(script, FUNCTION)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("%b = arith.addi %su", "%b = arith.addi %sum"), ("%b = arith.cons", "%b = arith.constant")],
)
def test_ale_completes_whole_names(tmp_path, typed, completed):
    # In a terminal, since Vim stops waiting for matches when a script has more keys to send.
    (tmp_path / "input.mie").write_text(BROKEN)
    (tmp_path / ".vimrc").write_text(
        "let &runtimepath .= ',' . $TEST_PLUGIN\npackadd ale\nfiletype plugin on\n"
    )
    environment = isolated_environment(tmp_path) | {"TEST_PLUGIN": str(PLUGIN)}
    with Terminal(tmp_path, environment) as vim:
        vim.start("vim", "input.mie")
        vim.screen_with(">>")
        vim.press("2Go", typed, "C-x", "C-o")
        assert completed in vim.screen_with(completed)
