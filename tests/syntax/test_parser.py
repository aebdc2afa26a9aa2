import pytest

from mie_lsp.syntax.parser import parse
from tests.checks.cases import each_line, programs
from tests.support import assert_diagnostics

FRAME = """func.func @f(%n: i32) -> i32 {
    %before = arith.addi %n, %n : i32
%s
    %after = arith.addi %before, «undefined-register:%gone» : i32
    func.return %r : i32
}
"""


@each_line(
    r"""
    %r «syntax:=»
    %r = «syntax:arith»
    %r = «syntax:arith».
    %r = «syntax:~»
    %r = «syntax:%n»
    %r = «syntax:42»
    %r = «syntax:=» arith.constant 1 : i32
    %r «syntax:arith.constant» 1 : i32
    %r «syntax:%q» = arith.constant 1 : i32
    %r, «syntax:=» arith.constant 1 : i32
    %r «syntax::» i32 = arith.constant 1 : i32
    %r = arith.addi %n, %n : i32«syntax:)»
    %r = arith.addi %n, %n : i32 «syntax:}»
    %r = arith.addi %n «syntax:&» %n : i32
    %r = arith.addi %n, %«syntax:é» : i32
    %r = arith.addi %n, %n «syntax:\» : i32
    %r = arith.addi %n, %n : i32 «syntax:\» ; not last
    %r = arith.nothing «syntax:[»%n
    %r = arith.add %n, %n : «syntax:(»i32, i3
    %r = ~arith.constant() «syntax:{»value = 1 : () -> i32
    %r = ivy.atom «syntax:"a \" ; {»
    %r = ivy.atom «syntax:"a \»
    """,
    FRAME,
)
def test_a_half_typed_op_is_one_mistake_and_defines_its_results(program):
    assert_diagnostics(program)


@each_line(
    """
    «syntax:word»
    «syntax:%new»
    «syntax:%»
    «syntax:^»
    «syntax:@name»
    «syntax::» i32
    «syntax:->» i32
    «syntax:"text"»
    «syntax:)»
    «syntax://» a comment of another language
    «syntax:=» arith.constant 1
    «syntax:else» {}
    """,
    FRAME.replace("%r :", "%n :"),
)
def test_any_other_line_is_a_mistake_of_its_own(program):
    assert_diagnostics(program)


@programs(r"""
    ; a clause may follow blank lines and comments
    %c = arith.constant 1 : i1
    scf.if %c {
    } ; then
    ; and now
    else { ; the other
    }

    ; a line between an op and its clause does not part them
    scf.switch : () -> void
    «syntax:oops»
    default {
        scf.switch-break : ()
    }

    ; a line that lacks only its `=` keeps its clauses
    ptr.alloca i32
    %r «syntax:scf.switch» : () -> i32
    default {
    }
    arith.addi %r, %r : i32

    ; a clause that the op does not take
    ptr.alloca i32
    «bad-form:else» {
        scf.yield
    }

    ; a clause with no op before it
    ivy.module {
        «syntax:get» {
            func.return
        }
    }

    ; a brace on a line of its own
    ivy.module
    «syntax:{»
    }

    ; an op with a region may follow a label
    ^a: ivy.init-text {
    ^b: func.return
    }

    ; a continuation may stand between any two tokens
    %a \
        = \
        arith.constant \
        «bad-literal:256» \
        : i8
    func.func @f(%b: i32) \
    {
        func.return
    }

    ; a comment ends at its line even after a backslash
    %a = ptr.alloca i32 ; C:\
    ptr.load %a : ptr -> i32

    ; names may hold dots and dashes, but not the dash of an arrow
    %.a-1.b- = ptr.alloca i32->ptr
    %0 = *ivy.LDR %.a-1.b-->i32
    %1 = *ivy.LDR %0->i32

    ; a parenthesis left open in a header is at fault there
    func.func @f«syntax:(»%a: i32 -> i32 {
        func.return %a : i32
    }

    ; a list of regions left open is at fault at its end
    ~builtin.module() ({
    «syntax:}» : () -> ()
""")
def test_lines(program):
    assert_diagnostics(program)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("blank", [" ", "\t", "\xa0", "\f", "\x85", "\u2028", "\u3000"])
def test_any_line_ending_and_blank(ending, blank):
    lines = [
        "\ufefffunc.func @f(%a: «unknown-type:int») { ",
        ' %s = ivy.atom "😀é" ; 漢 {',
        " %b = arith.addi %a, \\ ",
        "  «undefined-register:%gone» : i32",
        " arith.constant «bad-literal:256» : i8",
        " func.return",
        " } ",
    ]
    assert_diagnostics(ending.join(lines).replace(" ", blank))


def test_a_name_keeps_its_trailing_dash():
    texts = [token.text for token in parse("ivy.string- @a- word- !b.c- %d-> x").tokens]
    assert texts == ["ivy.string-", "@a-", "word-", "!b.c-", "%d", "->", "x"]
