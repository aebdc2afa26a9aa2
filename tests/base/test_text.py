import pytest

from mie_lsp.base.text import Edit, Position, Span, Text, Unchanged, apply_edits, split_lines


def edit(start, end, text):
    return Edit(Span(Position(*start), Position(*end)), text)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("", [""]),
        ("a", ["a"]),
        ("a\n", ["a\n", ""]),
        ("a\r\nb\rc\n\rd", ["a\r\n", "b\r", "c\n", "\r", "d"]),
        ("a\fb\x85c\u2028d\ve", ["a\fb\x85c\u2028d\ve"]),
    ],
)
def test_only_lf_crlf_and_cr_end_a_line(source, lines):
    assert split_lines(source) == lines


@pytest.mark.parametrize(
    ("source", "change", "result"),
    [
        ("ab\ncd\nef", edit((0, 1), (2, 1), "-"), "a-f"),
        ("ab\ncd", edit((0, 1), (0, 1), "\r\n"), "a\r\nb\ncd"),
        ("ab\n", edit((1, 0), (1, 0), "c\n"), "ab\nc\n"),
        ("ab\ncd", edit((1, 2), (0, 0), ""), ""),
        ("a\rb\nc", edit((1, 0), (1, 1), ""), "a\r\nc"),
        ("a\nb", edit((0, 1), (0, 1), "\r"), "a\r\nb"),
    ],
)
def test_an_edit_leaves_the_lines_of_the_new_text(source, change, result):
    text = Text(source)
    text.edit(change)
    assert (text.lines, text.length) == (split_lines(result), len(result))


def test_an_edit_tells_which_lines_are_unchanged():
    text = Text("a\nb\nc\nd\ne")
    first = text.edit(edit((1, 0), (1, 1), "x\ny"))
    assert first == Unchanged(1, 3)
    assert text.edit(edit((4, 0), (4, 0), "z")).after(first) == Unchanged(1, 1)


@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 9), ("utf-16", 4), ("utf-32", 3)])
def test_columns_in_each_encoding(encoding, units):
    text = Text("é漢😀x\r\n")
    assert text.to_units(Position(0, 3), encoding) == units
    assert text.from_units(0, units, encoding) == (0, 3)


def test_a_position_is_clamped_to_the_text_and_to_whole_characters():
    text = Text("😀a\r\nbc")
    assert text.from_units(0, 1, "utf-16") == (0, 0)
    assert text.from_units(0, 99, "utf-16") == (0, 2)
    assert text.from_units(9, 0, "utf-16") == (1, 2)


def test_edits_apply_in_the_positions_of_the_source():
    edits = [edit((1, 0), (1, 1), "C\n"), edit((0, 0), (0, 2), "")]
    assert apply_edits("ab\r\ncd", edits) == "\r\nC\nd"


def test_the_indent_of_a_line_leaves_out_the_byte_order_mark():
    text = Text("\ufeff\t a \n  \nb")
    assert [text.indent(row) for row in range(3)] == ["\t ", "  ", ""]


def test_the_last_line_takes_the_ending_of_the_one_above():
    text = Text("a\rb\r\nc")
    assert [text.line_ending(row) for row in range(3)] == ["\r", "\r\n", "\r\n"]
    assert Text("a").line_ending(0) == "\n"


def test_a_selection_of_whole_lines_does_not_take_the_next():
    start = Position(1, 0)
    ends = [start, Position(3, 0), Position(3, 1)]
    assert [Span(start, end).rows for end in ends] == [range(1, 2), range(1, 3), range(1, 4)]
