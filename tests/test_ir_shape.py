import pytest

from tests.ir_shape import shape_of
from tests.support import analysed

PROGRAM = """
func.func @f(%a: i32, %b: i32) -> i1 {
    %c = arith.cmpi slt %a, %b : i32
    cf.br-cond %c, ^yes, ^no
^yes:
    func.return %c : i1
^no:
    %d = arith.constant 0 : i1
    func.return %d : i1
}
"""


def shape(source, names=True):
    return shape_of(analysed(source).module, names)


@pytest.mark.parametrize(
    ("old", "new"),
    [("slt", "sgt"), ("%a, %b :", "%b, %a :"), ("^yes, ^no", "^no, ^yes"), ("0 :", "1 :")],
)
def test_another_meaning_has_another_shape(old, new):
    assert shape(PROGRAM.replace(old, new), names=False) != shape(PROGRAM, names=False)


@pytest.mark.parametrize(("old", "new"), [("%a", "%z"), ("^no", "^else"), ("@f", "@g")])
def test_names_count_only_on_request(old, new):
    assert shape(PROGRAM.replace(old, new)) != shape(PROGRAM)
    assert shape(PROGRAM.replace(old, new), names=False) == shape(PROGRAM, names=False)
