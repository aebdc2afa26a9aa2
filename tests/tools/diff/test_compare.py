from mie_lsp.ir.walk import ops_in
from mie_lsp.tools.diff.compare import compare
from mie_lsp.tools.diff.line_up import line_up
from tests.support import analysed, snippet

GCD = snippet("""
    func.func @gcd(%x: i32, %y: i32) -> i32 {
      cf.br ^loop(%x: i32, %y: i32)
    ^loop(%a: i32, %b: i32):
      %same = arith.cmpi eq %a, %b : i32
      cf.br-cond %same, ^done, ^step
    ^step:
      %more = arith.cmpi sgt %a, %b : i32
      cf.br-cond %more, ^left, ^right
    ^left:
      %p = arith.sub %a, %b : (i32, i32) -> i32
      cf.br ^loop(%p: i32, %b: i32)
    ^right:
      %q = arith.sub %b, %a : (i32, i32) -> i32
      cf.br ^loop(%a: i32, %q: i32)
    ^done:
      func.return %a : i32
    }
""")
MISCOMPILED = snippet("""
    func.func @gcd(%0: i32, %1: i32) -> i32 {
      cf.br ^1(%0: i32, %1: i32)
    ^5:
      func.return %2 : i32
    ^4:
      %7 = arith.sub %2, %3 : (i32, i32) -> i32
      cf.br ^1(%2: i32, %7: i32)
    ^3:
      %6 = arith.sub %2, %3 : (i32, i32) -> i32
      cf.br ^1(%6: i32, %3: i32)
    ^1(%2: i32, %3: i32):
      %4 = arith.cmpi eq %2, %3 : i32
      cf.br-cond %4, ^5, ^2
    ^2:
      %5 = arith.cmpi sgt %2, %3 : i32
      cf.br-cond %5, ^3, ^4
    }
""")


def test_two_symbols_are_compared_where_they_lie():
    module = analysed(f"{GCD}; -----\n{MISCOMPILED}").module
    comparison = compare(*(op for op in ops_in(module.chunks) if op.symbol))
    [change] = comparison.changes
    assert (change.kind, change.symbol) == ("changed", "@gcd")
    assert (change.before.row, change.after.row) == (12, 23)
    assert change.message == "operands of `arith.sub` swapped"
    assert line_up(comparison) == (GCD, GCD.replace("sub %b, %a", "sub %a, %b"))
    assert line_up(compare(*module.chunks)) == line_up(comparison)
