import pytest

from mie_lsp.diff.compare import compare
from mie_lsp.diff.line_up import line_up
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.convert import convert
from tests.diff.texts import GCD, MISCOMPILED, compared, function, module_of
from tests.properties.starts import project_of

SWAPPED = GCD.replace("sub %b, %a", "sub %a, %b")


def test_the_later_text_takes_the_names_and_the_order_of_the_earlier():
    assert line_up(compared(GCD, MISCOMPILED.replace("\n", "\r\n"))) == (GCD, SWAPPED)


def test_a_symbol_is_lined_up_without_the_text_around_it():
    module = module_of(f"; one\n{GCD}; -----\n; two\n{MISCOMPILED}toy.op")
    functions = (op for op in ops_in(module.chunks) if op.symbol)
    assert line_up(compare(*functions)) == (GCD, SWAPPED)


def test_what_has_not_changed_keeps_its_form_comments_and_layout():
    def decorated(text):
        text = text.replace("^done:\n ", "\n; out\n^done:").replace("sgt", "\\\n sgt")
        return f"$ cc -O2\n*** IR Dump After X ***\n{text}warning: slow\n"

    generic = convert(module_of(MISCOMPILED), project_of(".").registry, to_generic=True)
    after = SWAPPED.replace("q = arith.sub %a, %b", "q = ~arith.sub(%a, %b)")
    assert line_up(compared(decorated(GCD), generic)) == (decorated(GCD), decorated(after))


def test_a_new_register_takes_no_name_that_the_earlier_text_has():
    before = function("%0 = toy.old %a")
    after = function("%0 = toy.new", "%1 = toy.old %0")
    assert line_up(compared(before, after))[1] == function("%0.1 = toy.new", "%0 = toy.old %0.1")


COMMENTED = """\
; first in the file

builtin.module {
  ; first in a region
  func.func @f(%a: i32) {

    ; above the first op
    %x = arith.constant 1 : i32
    ; above a label
    cf.br ^next
  ^next:
    ; below a label
    toy.use %a
    func.return
    ; last in a region
  }
}
; last in the file
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("constant 1", "constant 2"),
        ("    %x = arith.constant 1 : i32\n", ""),
        ("    toy.use %a\n", ""),
        ("    ; below a label\n    toy.use %a\n", ""),
        ("    func.return\n", "    toy.more\n    func.return\n"),
    ],
)
def test_comments_and_blank_lines_that_were_not_touched_stay(old, new):
    after = COMMENTED.replace(old, new)
    assert line_up(compared(COMMENTED, after)) == (COMMENTED, after)
