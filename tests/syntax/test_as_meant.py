"""A `//` comment and a line with no `\\` each get one error, and are read as they were meant."""

import pytest

from mie_lsp.base.text import Edit, apply_edits
from mie_lsp.rewrite.formatting import format_edits
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.checks.cases import programs
from tests.properties.test_caching import everything
from tests.properties.test_line_scan import assert_agree
from tests.support import analysed, assert_diagnostics, span_of, without_marks


def assert_read_as_meant(program):
    for ending in ("\n", "\r\n", "\r"):
        text, expected = without_marks(program)
        found = Document(text.replace("\n", ending), Project()).diagnostics()
        assert [(d.code, d.span) for d in found if str(d.severity) == "error"] == expected
    assert_agree(text)


@programs(
    r"""
    ; after a region's brace, which still opens it
    func.func @f(%a: i32) -> i32 { «syntax://» entry
        «signature-mismatch:func.return»
    } «syntax://» end

    ; before what would be a brace, a string, a continuation or a name
    «syntax://» func.func @f() {
    «syntax://» } "open %gone ^gone
    «syntax://» C:\
    ptr.alloca «unknown-type:i0»

    ; after a label, and after an op that is checked all the same
    func.func @f(%a: i32) {
        cf.br ^b(%a: i32) «syntax://» ; twice
    ^b(%p: i32):  «syntax://» pred: ^bb0
        arith.addi «type-mismatch:%p», «type-mismatch:%p» : i64 «syntax://»
        func.return
    }

    ; between an op and its clause
    scf.switch : () -> ()
    «syntax://» first
    default {
    }

    ; in a string or a comment it is text
    meta.source-filename "https://a" ; https://b

    ; one slash is a stray character
    ptr.alloca i8 «syntax:/» 2

    ; it can be marked
    // wrong ; expect: syntax
    ptr.alloca i8 // wrong ; expect: syntax
    """
)
def test_two_slashes(program):
    assert_read_as_meant(program)


@programs(
    r"""
    ; a header, with one error for all its lines
    func.func @f(%a: i32«syntax:,»
                 %b: i32,
                 %c: i32) -> i32 {
        «signature-mismatch:func.return»
    }

    ; comments and blank lines in between
    func.func @f«syntax:(» ; the inputs (all of them
        ; first
        %a: i32
        ; no more
    ) {}

    ; after a line that has its backslash
    func.func @f(%a: i32, \
                 %b: i32«syntax:,»
                 %c: i32) {}

    ; a label, a list of successors and a dictionary
    func.func @f(%a: i32) {
        ~cf.br() «syntax:[»
            ^e:(%a: i32, %a: i32)
        ] {note = "(",
           other = 2
        } : () -> ()
    ^e(%p: i32«syntax:,»
       %q: i32):
        func.return
    }

    ; the items of a loop, which look like ops
    func.func @f(%n: i32) {
        scf.for %i = %n to %n step %n iter-args(%a = %n«syntax:,»
                                                %b = %n) -> (i32, i32) {
            scf.yield %a, %b : i32, i32
        }
        func.return
    }

    ; a list of regions
    ~builtin.module() «syntax:(»
    {
    }
    ) : () -> ()

    ; a clause
    ivy.class @C {
        ivy.object-prop p
        set «syntax:(»
            %v: !ivy.id) {
        }
    }

    ; a rest that is still being typed
    func.func @f(%a: i32«syntax:,»
                 %b: i

    ; an op, a label, a clause or a closing brace is no rest
    func.func @f(%a: i32) {
        ~arith.addi«syntax:(»%a,
        %b = arith.addi %a, «undefined-register:%gone» : i32
        ~arith.addi«syntax:(»%a,
    ^next:
        scf.switch : «syntax:(»
        default {
        }
        ~arith.constant() «syntax:{»value = 1,
    }

    ; nor is a line of the next file
    ~arith.addi«syntax:(»
    ; -----
    «syntax:)» : () -> ()
    """
)
def test_a_line_wrapped_inside_brackets(program):
    assert_read_as_meant(program)


@programs(
    """
    ; before the result type
    func.func @f(%a: i32)
        «syntax:->» i32 {
        func.return %a : i32
    }

    ; around a colon, and after a comma
    func.func @f(%a: i32) {
        func.call @f(%a)
            «syntax::» (i32) -> ()
        func.call @f(%a) :
            «syntax:(»i32) -> ()
        arith.addi %a,
            «syntax:%a» : i32
        func.return
    }

    ; the colon of a label leads nowhere
    func.func @f() {
    ^a:
        «syntax:(»i32)
        func.return
    }
    """
)
def test_a_line_wrapped_outside_brackets_is_blamed_where_it_goes_on(program):
    assert_read_as_meant(program)


def test_the_messages_give_the_remedy():
    slashes, wrapped = assert_diagnostics("«syntax://»\nfunc.func @f«syntax:(»\n) {}")
    assert "`;`" in slashes.message
    assert "`\\`" in wrapped.message


def test_formatting_keeps_the_body_and_the_alignment():
    source = "func.func @f(%a: i32,\n             %b: i32) { // entry\n\tfunc.return\n}\n"
    assert apply_edits(source, format_edits(analysed(source), "\t")) == source


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("a.b (%a,\n\n%b)\nc.d", "%b)", "%b = e.f"),
        ("a.b (%a,\n\ne.f\nc.d", "e.f", "%b)"),
        ("a.b (%a,\n%b,\n%c)\nc.d", "%a,", "%a)"),
        ("a.b ()\n%b\n%c)\nc.d", "()", "("),
        ("a.b (\n; why\nx) {\n}", "; why", "; -----"),
        ("a.b (\nc.d\nx)", "c.d\n", ""),
    ],
)
def test_an_edit_that_makes_or_ends_a_wrap_tells_on_the_other_rows(source, old, new):
    document = Document(source, Project())
    document.analyse()
    document.edit(Edit(span_of(source, old), new))
    fresh = Document(str(document.text), Project())
    assert everything(document.analyse()) == everything(fresh.analyse())


def test_between_the_ops_of_a_log_both_are_chatter():
    assert_diagnostics(
        """
        // -----// IR Dump After A //----- //
        // timing (1 of
        func.func @f() {
            «syntax://» inside
            func.return
        }
        -> done
        """
    )
