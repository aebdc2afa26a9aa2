"""Neovim's own completion, key by key: what is typed stays, and what is chosen goes in."""

from contextlib import contextmanager

import pytest

from tests.editors.headless import PLUGIN, Editor, code_blocks, isolated_environment
from tests.editors.terminal import Terminal

ABOVE = "func.func @f(%ab: i32, %a: i32) -> i32 {\n\t%one = arith.constant 1 : i32\n"
BELOW = "^loop.body:\n}\n"


@contextmanager
def typing(folder, settings=""):
    """Neovim in Insert mode between the two parts of `a.mie`, which is written at the end."""
    (folder / "init.lua").write_text(f"vim.opt.runtimepath:prepend([[{PLUGIN}]])\n{settings}")
    (folder / "a.mie").write_text(ABOVE + BELOW)
    with Terminal(folder, isolated_environment(folder)) as neovim:
        neovim.start("nvim", "-u", "init.lua", "a.mie")
        neovim.screen_with("(?m)^E ")
        neovim.press("2", "G", "o")
        yield neovim
        neovim.press("C-\\", "C-n", ":write", "Enter")
        neovim.screen_with("written")


@pytest.mark.parametrize("word", ["func.ret", "ret"])
def test_an_item_that_is_asked_for_goes_in_with_its_form(tmp_path, word):
    with typing(tmp_path) as neovim:
        neovim.press(word, "C-x", "C-o")
        neovim.screen_with(r"func\.return +Keyword")
        neovim.press("C-y")
        neovim.screen_with("-- SELECT --")
    assert (tmp_path / "a.mie").read_text() == f"{ABOVE}\tfunc.return %values : i32\n{BELOW}"


def test_typing_on_in_a_list_that_is_asked_for_keeps_the_word(tmp_path):
    with typing(tmp_path) as neovim:
        neovim.press("toy.use %", "C-x", "C-o")
        neovim.screen_with("%ab +Variable")
        neovim.press("a")
        neovim.screen_without("Variable")
        neovim.press("Enter", "toy.end")
    assert (tmp_path / "a.mie").read_text() == f"{ABOVE}\ttoy.use %a\n\ttoy.end\n{BELOW}"


def test_a_list_that_opens_by_itself_changes_nothing(tmp_path):
    with typing(tmp_path, code_blocks("neovim.md", "lua")[0]) as neovim:
        neovim.type_until("arith.", r"arith\.addf +Keyword")
        neovim.press(*"addi")
        neovim.screen_without(r"arith\.addf")
        neovim.screen_with(r"arith\.addi +Keyword")
        neovim.press("C-n", "C-y")
        neovim.screen_with("-- SELECT --")
        for before in ("addi ", "%a, "):
            neovim.type_until("%", rf"{before}%\W(?s:.*)%ab +Variable")
            neovim.press("a")
            neovim.screen_without("Variable")
            neovim.press("Tab")
            neovim.screen_with("-- SELECT --")
        neovim.press("i32", "Enter")
        neovim.type_until("toy.use %", "%one +Variable")
        neovim.type_until("o", r"use %o\W(?s:.*)%one +Variable")
        neovim.press("Enter", "^loop:")
    typed = "\tarith.addi %a, %a : i32\n\ttoy.use %o\n^loop:\n"
    assert (tmp_path / "a.mie").read_text() == ABOVE + typed + BELOW


def test_a_finished_word_closes_the_list_of_autocomplete(tmp_path):
    with typing(tmp_path, "vim.o.autocomplete = true\nvim.o.complete = 'o'") as neovim:
        neovim.type_until("cf.br ^", r"\^loop\.body +Reference")
        neovim.press(*"loop")
        neovim.screen_without("Reference")
        neovim.press("Down", "End", " ; below")
    below = BELOW.replace(":", ": ; below")
    assert (tmp_path / "a.mie").read_text() == f"{ABOVE}\tcf.br ^loop\n{below}"


def test_the_users_own_options_stay(tmp_path):
    neovim = Editor("nvim", tmp_path, "set completeopt=longest")
    script = """
        vim.fn.WaitFor('&omnifunc =~ "lsp"')
        return vim.o.completeopt
    """
    assert neovim.lua(script) == "longest"
