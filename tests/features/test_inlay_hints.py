import re

import pytest

from mie_lsp.base.text import Edit, Position, Span, apply_edits
from mie_lsp.features.inlay_hints import inlay_hints
from tests.support import analysed


@pytest.mark.parametrize(
    "hinted",
    [
        "%a«: i64» = arith.constant 1",
        "%a = arith.constant 1 : i32\n%b = i32.constant 1\n%c = arith.addi %a, %b : i32",
        "%p«: i1» = arith.cmpi eq %a, %b : i32",
        "%p«: ptr» = ptr.alloca i32\n%q = ptr.alloca i32 -> ptr",
        "%v«: f32» = memref.load %m[%i] : memref<4*f32>",
        "%n = arith.constant 1 : index\nscf.for %i«: index» = %n to %n step %n {\n}",
        "ivy.class @C {\nivy.method at:%i«: !ivy.id» -> !ivy.id {\n}\n}",
        "%f«: !ivy.id» = ivy.lambda (%c«: !ivy.id» = %x) %p : (i32) -> void {\n}",
        "func.func @f(%a: i32) {\n^x(%b: i1):\n}",
        "%a = toy.op\n%b = ivy.string-builder.begin\n%c = arith.addi oops",
        "%a = ~arith.constant() {value = 1} : () -> i64",
    ],
)
def test_hints(hinted):
    source = re.sub("«.*?»", "", hinted)
    module = analysed(source).module
    hints = inlay_hints(module, Span(Position(0, 0), module.text.end))
    assert apply_edits(source, [Edit(Span(at, at), f"«{text}»") for at, text in hints]) == hinted


def test_only_those_in_the_range():
    module = analysed('ivy.class @C {\nivy.method at:%i -> void {\n%a = ivy.atom ""\n}\n}').module
    assert inlay_hints(module, Span.on_row(2, 0, 9)) == [((2, 2), ": !ivy.atom")]
