import pytest

from mie_lsp.semantics.arguments import BadCall, find_function, read_arguments
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.values import spell
from tests.semantics.support import function
from tests.support import analysed


def read(type_, *texts):
    program = Program(analysed(function(f"%r: {type_}", type_)))
    op = find_function(program, "f")
    (value,) = read_arguments(program, op, texts)
    return spell(value, op.regions[0].parameters[0].type)


@pytest.mark.parametrize(
    ("type_", "text", "expected"),
    [
        ("i8", "0xFF", "-1"),
        ("i8", " +5 ", "5"),
        ("i1", "-1", "1"),
        ("f32", "16777217", "16777216.0"),
        ("f32", "0x3F800000", "1.0"),
        ("f32", "-.5e1", "-5.0"),
        ("f16", "NaN", "nan"),
        ("f64", "-0", "-0.0"),
        ("memref<i8>", "3", "3"),
        ("memref<?*i8>", "[]", "[]"),
        ("memref<2*0*i8>", "[[],[]]", "[[],[]]"),
        ("memref<?*2*f32>", "[ [1, 2], [3,?] ]", "[[1.0,2.0],[3.0,?]]"),
        ("memref<2*3*i8>", "[[1,0,...],...]", "[[1,0,0],[1,0,0]]"),
        ("ptr", "[ 5 : i32 ]", "[5:i32]"),
    ],
)
def test_reading_and_writing(type_, text, expected):
    assert read(type_, text) == expected
    assert read(type_, expected) == expected


@pytest.mark.parametrize(
    ("type_", "text", "reason"),
    [
        ("i8", "256", "does not fit"),
        ("i8", "1.5", "expected an integer"),
        ("i8", "", "found nothing"),
        ("i8", "٣", "expected an integer"),
        ("f32", "1,5", "expected a float"),
        ("f128", "1", "no values"),
        ("!ivy.id", "1", "no values"),
        ("ptr", "[5]", "[5:i32]"),
        ("memref<2*i8>", "1", "expected a list"),
        ("memref<2*i8>", "[1]", "expected 2 elements, found 1"),
        ("memref<2*i8>", "[1,2", "closed by"),
        ("memref<2*i8>", "[1 2]", "astray"),
        ("memref<2*i8>", "[1,2]]", "astray"),
        ("memref<2*i8>", "[1,2][3]", "astray"),
        ("memref<2*i8>", "[[1],[2]]", "too deeply"),
        ("memref<2*i8>", "[" * 9999, "nest at most"),
        ("memref<?*?*i8>", "[[1],[2,3]]", "expected 1 element"),
        ("memref<?*i8>", "[1,...]", "needs a size"),
        ("memref<999999999999*i8>", "[1,...]", "limit on memory"),
        ("memref<999999999999*0*i8>", "[[],...]", "limit on memory"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_argument_names_its_parameter(type_, text, reason):
    with pytest.raises(BadCall) as caught:
        read(type_, text)
    assert str(caught.value).startswith(f"argument `%r: {type_}`: ")
    assert reason in str(caught.value)


def test_the_wrong_number_of_arguments():
    with pytest.raises(BadCall, match=r"takes 1 argument \(`%r: i8`\), but is given 0"):
        read("i8")


def test_a_line_picks_among_functions_of_one_name():
    program = Program(analysed("; -----\n".join([function("%r: i8", "i8")] * 2)))
    with pytest.raises(BadCall, match="give the line: 1 or 5"):
        find_function(program, "@f")
    assert [find_function(program, "@f", row).row for row in (0, 3, 4, 5)] == [0, 0, 4, 4]
    assert [find_function(program, "@", row).row for row in (0, 1, 2, 6)] == [0, 0, 0, 4]
    with pytest.raises(BadCall, match="line 99 is in no function"):
        find_function(program, "@", 98)
