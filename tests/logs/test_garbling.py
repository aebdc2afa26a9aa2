"""A log that was damaged gets a message, and no verdict."""

import pytest

from mie_lsp.base import limits
from mie_lsp.logs.wording import describe_dump
from tests.logs.support import analysed_history, caller, function, log, module, verdict

F = caller("f", "g") + function("g", 12)
NOBODY = (None, None, [])


@pytest.mark.parametrize("program", [F, module(F)])
@pytest.mark.parametrize("other", ["Running pass 3\n", "a.mie:1:2: warning: slow\n"])
def test_other_output_in_the_middle_of_a_line_blames_no_pass(program, other):
    for place in range(1, len(program), 7):
        torn = program[:place] + other + program[place:]
        assert verdict(log(program, torn, program), "@f")[0] is None, torn


@pytest.mark.parametrize("last_words", ["", "Segmentation fault\n"])
def test_a_log_that_is_cut_short_blames_no_pass(last_words):
    text = log(module(F), function("g", 12), module(F))
    for place in range(text.index("After P2"), len(text), 7):
        assert verdict(text[:place] + last_words, "@f") == NOBODY, text[:place]


@pytest.mark.parametrize(
    "damaged",
    [
        F.replace("\t%c =", "50% done\t%c ="),
        F.replace("\t%c =", "\0\0\0\t%c ="),
        F.replace("12", "1" * (limits.LITERAL_CHARACTERS + 1)),
        "builtin.module {...}\n",
    ],
    ids=["progress", "zeros", "limit", "elided"],
)
def test_the_row_says_why_nothing_is_concluded_though_the_damage_repeats(damaged):
    text = log(F, damaged, damaged)
    assert verdict(text, "@f") == NOBODY
    assert "cut short, garbled or past a limit at line" in describe_dump(analysed_history(text), 1)


def test_a_message_inside_a_function_does_not_hide_its_error():
    broken = F.replace("return %c", "return %x").replace("\t%c =", "folding %c\n\t%c =")
    assert verdict(log(F, broken)) == (2, "P2", [])
