import pytest

from mie_lsp.base.spelling import counted, did_you_mean, nearest, one_of, shortened


@pytest.mark.parametrize(
    ("name", "table", "intended"),
    [
        ("%cuont", ["%count", "%coast"], "%count"),
        ("adi", ["add", "addf", "addi"], "addi"),
        ("stl", ["sle", "sgt", "slt"], "slt"),
        ("string-bulder.bgin", ["string-builder.begin"], "string-builder.begin"),
        ("%total", ["%index", "%total"], None),
        ("%x", [], None),
    ],
)
def test_nearest(name, table, intended):
    assert nearest(name, table) == intended


def test_an_earlier_table_wins_only_a_tie():
    assert nearest("%sum", ["%sun"], ["%sum1"]) == "%sun"
    assert nearest("%result", ["%rasalt"], ["%results"]) == "%results"


def test_an_excluded_name_is_not_suggested():
    assert nearest("%sum", ["%sum1", "%sum2"], excluded=["%sum1"]) == "%sum2"


def test_a_big_table_still_gives_names_one_edit_away():
    table = {f"%value{number}" for number in range(1000)}
    assert nearest("%vaule512", table) == "%value512"


def test_wording():
    assert [counted(1, "index"), counted(2, "index")] == ["1 index", "2 indices"]
    assert [one_of("a"), one_of("abc")] == ["a", "a, b or c"]
    assert [did_you_mean(None), did_you_mean("x")] == ["", "; did you mean `x`?"]
    assert shortened("abcdefgh", 6) == "abc..."


def test_another_case_of_the_same_word_is_nearest():
    assert nearest("I32", ["f32", "i32"]) == "i32"


@pytest.mark.parametrize(
    ("name", "table", "intended"),
    [
        ("^loop.end.0", ["^loop.cond.0", "^loop.end"], "^loop.end"),
        ("^loop.end", ["^loop.cond", "^loop.end.12"], "^loop.end.12"),
        ("%x.0", ["%y.0", "%x"], "%x"),
        ("%x.0", ["%a.0", "%x.1"], "%x.1"),
        ("%x.10", [*(f"%other{number}" for number in range(400)), "%x"], "%x"),
        ("^loop.end.0", ["^loop.cond.0"], None),
        ("^loop.edn.0", ["^loop.cond.0", "^loop.end.0"], "^loop.end.0"),
    ],
)
def test_the_words_of_a_name_count_for_more_than_its_number(name, table, intended):
    assert nearest(name, table) == intended
