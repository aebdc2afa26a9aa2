"""Motions and text objects, in Vim and Neovim, with no server."""

import json

import pytest

from mie_lsp.ir.definitions import FUNCTION
from tests.editors.headless import Editor
from tests.support import analysed

# The lines are numbered, so that a test can say which are left.
PROGRAM = """\
builtin.module { ; 1
\tfunc.func @first(%c: i1) { ; 2
\t\t%s = ivy.str.constant "} é {" ; 3
\t\tcf.br-cond %c, \\
\t\t\t^left, ^right ; 5
\t^left: ; 6
\t\tscf.if %c { ; 7
\t\t\ttoy.a ; 8
\t\t} else { ; 9
\t\t\ttoy.b ; 10
\t\t} ; 11
\t\tfunc.return ; 12
\t; func.func @no() { ; 13
\t^right: func.return ; 14
\t} ; 15
\tfunc.func @declared() {} ; 16
\ttoy.kernel public @third \\
\t\t-> i32 { ; 18
\t\t%l = ivy.lambda : () -> void { ; 19
\t\t\tscf.switch : () -> void ; 20
\t\t\tcase { ; 21
\t\t\t\ttoy.c ; 22
\t\t\t} ; 23
\t\t} ; 24
\t} ; 25
\t~func.func() ({ ; 26
\t\tfunc.call @first() : () -> () ; 27
\t}) {sym_name = "g"} : () -> () ; 28
} ; 29
"""
LINES = PROGRAM.splitlines()


@pytest.fixture(params=["vim", "nvim"])
def editor(request, tmp_path):
    editor = Editor(request.param, tmp_path)
    editor.hide_server()
    return editor


def after_each(editor, keys, expression, text=PROGRAM):
    """The value of the expression after each of the keys, typed into the unchanged text."""
    script = f"""
        let g:result = {{}}
        let original = getline(1, '$')
        for keys in {json.dumps(list(keys))}
          silent %delete _
          call setline(1, original)
          let @" = ''
          call feedkeys(keys . "\\<Esc>", 'tx')
          let g:result[keys] = {expression}
        endfor
    """
    return editor.vimscript(script, text)


def test_motions(editor):
    expected = {
        "1G]]": 2,
        "2G]]": 16,
        "1G3]]": 17,
        "17G]]": 19,
        "1G99]]": 26,
        "27G]]": 27,
        "12G[[": 2,
        "17G$[[": 17,
        "29G2[[": 19,
        "1G][": 15,
        "15G][": 16,
        "1G4][": 25,
        "25G][": 28,
        "29G[]": 28,
        "22G2[]": 15,
        "1G]b": 6,
        "1G2]b": 14,
        "29G[b": 14,
        "29G2[b": 6,
        "5G[b": 5,
        "8G]]``": 8,
        "2GV]]]]": 17,
        "27GV]]j": 28,
        "27G3]]j": 28,
    }
    assert after_each(editor, expected, "line('.')") == expected


def test_whole_lines_are_selected(editor):
    ranges = {
        "8Gyaf": (2, 15),
        "15Gyaf": (2, 15),
        "16Gyaf": (16, 16),
        "22Gyaf": (19, 24),
        "22Gy2af": (17, 25),
        "22Gvafafy": (17, 25),
        "18Gyaf": (17, 25),
        "27Gyaf": (26, 28),
        "8Gyif": (3, 14),
        "2Gyif": (3, 14),
        "15Gyif": (3, 14),
        "17Gyif": (19, 24),
        "22G2yif": (19, 24),
        "22Gvifify": (19, 24),
        "5Gya^": (3, 5),
        "12Gya^": (6, 12),
        "9Gya^": (6, 12),
        "6Gyi^": (7, 12),
        "10Gya^": (10, 10),
        "10Gy2a^": (6, 12),
        "14Gya^": (14, 14),
        "5Gyao": (4, 5),
        "9Gyao": (7, 11),
        "8Gy2ao": (7, 11),
        "8Gvaoaoaoy": (2, 15),
        "20Gyao": (20, 23),
        "23Gyao": (20, 23),
        "12Gy][": (12, 15),
    }
    expected = {
        keys: "".join(f"{line}\n" for line in LINES[first - 1 : last])
        for keys, (first, last) in ranges.items()
    }
    assert after_each(editor, ranges, '@"') == expected


@pytest.mark.parametrize("selection", ["inclusive", "exclusive"])
def test_parts_of_lines_are_selected(editor, selection):
    editor.settings += f"\nset selection={selection}"
    expected = {
        "3Gyio": 'ivy.str.constant "} é {"',
        "5Gyio": "cf.br-cond %c, \\\n\t\t\t^left, ^right",
        "14Gyao": "func.return",
        "14Gyi^": "func.return",
    }
    assert after_each(editor, expected, '@"') == expected


def test_an_operator_with_no_object_changes_nothing(editor):
    keys = ["1Gdaf", "1Gcafl", "16Gcifl", "8Gd3af", "27Gc]]l", "28Gd][", "1Gd[b"]
    assert after_each(editor, keys, "getline(1, '$')") == dict.fromkeys(keys, LINES)


def test_a_dot_repeats_on_the_next_object(editor):
    left = after_each(editor, ["2Gdaf..", "3G^d2]b"], "getline(1, '$')")
    assert left["2Gdaf.."] == [LINES[0], *LINES[25:]]
    assert left["3G^d2]b"] == [*LINES[:2], "\t\t^right: func.return ; 14", *LINES[14:]]


def test_a_function_that_is_left_open_does_not_take_the_next(editor):
    text = "builtin.module {\n\tfunc.func @f() {\n\tfunc.func @g() {\n\t}\n}\n"
    assert after_each(editor, ["2Gyaf", "3Gyaf"], '@"', text) == {
        "2Gyaf": "",
        "3Gyaf": "\tfunc.func @g() {\n\t}\n",
    }


def test_a_block_ends_with_its_chunk_in_a_file_with_a_bom_and_crlf(editor):
    text = "\ufeff^a:\r\ntoy.a\r\n; -----\r\ntoy.b"
    assert after_each(editor, ["2Gya^", "4Gya^"], '@"', text) == {
        "2Gya^": "^a:\ntoy.a\n",
        "4Gya^": "toy.b\n",
    }


def test_the_functions_are_those_of_the_built_in_dialects(editor):
    definitions = analysed("").registry.ops
    names = [name for name in definitions if name[0].isalpha()]
    text = "".join(f"{name} {{\n}}\n" for name in names)
    script = """
        let starts = filter(range(1, line('$')), 'mie#structure#IsFunction(v:val)')
        let g:result = map(starts, 'split(getline(v:val))[0]')
    """
    functions = [name for name in names if FUNCTION in definitions[name].traits]
    assert editor.vimscript(script, text) == functions


@pytest.mark.parametrize("setting", ["no_plugin_maps", "no_mie_maps"])
def test_the_keys_can_be_turned_off_and_others_chosen(editor, setting):
    editor.settings += f"\nlet g:{setting} = 1\nnmap gb <Plug>(mie-next-block)"
    script = """
        normal gb
        let g:result = [line('.'), maparg(']]', 'n'), maparg('af', 'o')]
    """
    assert editor.vimscript(script, PROGRAM) == [6, "", ""]
