import pytest

from mie_lsp.syntax.lines import CLOSES, JOINS, OPENS, SEPARATES, WORD, indentation, mark_lines


@pytest.mark.parametrize(
    ("line", "mark"),
    [
        ("a.b {", OPENS),
        ('a.b "; }" { ; }', OPENS),
        ("a.b {}", 0),
        ("a.b ; {", 0),
        ('a.b "{', 0),
        ("\t}) : () -> ()", CLOSES),
        ("\xa0} then {", CLOSES | OPENS),
        ("catch-all %e, %d {", OPENS | WORD),
        ("a.b \\ \t", JOINS),
        ("a.b \\ ; why", 0),
        ("a.b ; \\", 0),
        ("  ; -----", SEPARATES),
        ("; ------", 0),
    ],
)
def test_marks(line, mark):
    assert list(mark_lines([f"{line}\r\n"])) == [mark]


def test_indentation_counts_a_tab_to_its_stop_and_a_byte_order_mark_as_nothing():
    assert [indentation(line) for line in ("a", "  \ta", "\t  a", "\ufeffa")] == [0, 4, 6, 0]
