from mie_lsp.diff.compare import compare
from mie_lsp.workspace.document import Document
from tests.properties.starts import project_of
from tests.support import snippet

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


def module_of(text, folder="."):
    return Document(snippet(text), project_of(folder)).analyse().module


def compared(before, after, folder="."):
    return compare(module_of(before, folder), module_of(after, folder))


def edited(text, old, new):
    """The comparison of a text with itself, after one replacement."""
    assert text.count(old) == 1
    return compared(text, text.replace(old, new))


def function(*lines):
    header = "func.func @f(%a: i32, %b: i32, %c: i1, %p: ptr) {"
    return "\n".join([header, *lines, "func.return", "}", ""])
