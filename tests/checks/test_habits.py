"""Each spelling of MLIR's gets one error that gives Mie's, and a fix where one is certain."""

import re
import subprocess

import pytest

from mie_lsp.base.text import Span, apply_edits
from mie_lsp.checks.habits.mlir import mlir
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.features.actions.action import FIX_ALL, QUICK_FIX
from mie_lsp.features.actions.fix_all import fix_all
from mie_lsp.features.actions.offer import code_actions
from mie_lsp.rewrite.formatting import format_edits
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.checks.cases import PARAMETERS
from tests.support import assert_diagnostics, run, snippet

PROJECT = Project()
TWO = "func.func @two() -> (i32, i32) {}\n"


def in_function(line):
    """A terminator leads to `^next`, or ends the function."""
    is_terminator = re.match(r'[~"]?(cf\.|(func\.)?return)', line)
    body = line if is_terminator else f"{line}\n\tfunc.return"
    target = "\n^next(%a: i32, %b: i64):\n\tfunc.return" * ("^next" in line)
    return f"{TWO}func.func @host({PARAMETERS}) {{\n\t{body}{target}\n}}\n"


def errors(source):
    return [d for d in Document(source, PROJECT).diagnostics() if str(d.severity) != "hint"]


def quick_fixes(source, diagnostic):
    actions = code_actions(Document(source, PROJECT), diagnostic.span, [QUICK_FIX])
    own = (a for a in actions if a.diagnostic == diagnostic and not a.title.startswith("Mark"))
    return [apply_edits(source, action.edits) for action in own if action.edits]


def fixed(source):
    return apply_edits(source, fix_all(Document(source, PROJECT)))


def assert_rewritten(mlir_text, words, mie_text):
    [error] = errors(mlir_text)
    assert words in error.message
    assert quick_fixes(mlir_text, error) == [mie_text]
    assert errors(mie_text) == []
    assert fixed(mlir_text) == mie_text
    crlf = "\ufeff" + mlir_text.replace("\n", "\r\n")
    assert fixed(crlf) == "\ufeff" + mie_text.replace("\n", "\r\n")
    assert format_edits(Document(mlir_text, PROJECT).analyse(), "\t") == []


def table(text):
    """A case for each paragraph, with one argument for each of its lines."""
    paragraphs = snippet(text).rstrip().split("\n\n")
    return [[line.replace("⏎", "\n") for line in each.split("\n")] for each in paragraphs]


@pytest.mark.parametrize(
    ("before", "words", "after"),
    table(
        r"""
        ptr.alloca i8 /// why
        `;`
        ptr.alloca i8 ; why

        ptr.alloca memref<4x?xindex>
        `memref<4*?*index>`
        ptr.alloca memref<4*?*index>

        ptr.alloca memref<0x4 x !ivy.id>
        `memref<0*4*!ivy.id>`
        ptr.alloca memref<0*4*!ivy.id>

        ptr.alloca (memref<0xF*i8>, memref<0xf32>, memref<2xi8>)
        `memref<0*f32>`
        ptr.alloca (memref<0xF*i8>, memref<0*f32>, memref<2*i8>)

        ptr.alloca !memref.memref<2xi8>
        `!memref.memref<2*i8>`
        ptr.alloca !memref.memref<2*i8>

        %r = "arith.addi"(%n, %n) : (i32, i32) -> i32
        `~arith.addi`
        %r = ~arith.addi(%n, %n) : (i32, i32) -> i32

        "arith.subi"(%n, %n) : (i32, i32) -> i32
        `~arith.sub`
        ~arith.sub(%n, %n) : (i32, i32) -> i32

        return
        `func.return`
        func.return

        %a, %b = call @two() : () -> (i32, i32)
        `func.call`
        %a, %b = func.call @two() : () -> (i32, i32)

        cf.br ^next(%n, %w : i32, i64)
        `^next(%n: i32, %w: i64)`
        cf.br ^next(%n: i32, %w: i64)

        ~cf.br(%n, %w) [^next] : (i32, i64) -> ()
        `[^next(%w: i64)]`
        ~cf.br() [^next(%n: i32, %w: i64)] : () -> ()

        cf.cond_br %c, ^next(%n : i32, %w : i64), ^next(%n: i32, %w: i64)
        `cf.br-cond`
        cf.br-cond %c, ^next(%n : i32, %w : i64), ^next(%n: i32, %w: i64)

        arith.muli %n, %n : i32
        `arith.mul`
        arith.mul %n, %n : (i32, i32) -> i32

        arith.trunci %w : i64 to i8
        `arith.truncate`
        arith.truncate %w : i64 -> i8

        arith.cmpi slt, %n, %n : i32
        no comma
        arith.cmpi slt %n, %n : i32

        arith.addi %n, %n : i32 loc(callsite(#loc3 at "a.c":1:2)) ; kept
        location
        arith.addi %n, %n : i32 ; kept

        arith.addi %n, %n overflow<none> : i32
        flags
        arith.addi %n, %n : i32

        ~arith.addf(%x, %x) {fastmath = #arith.fastmath<none>, a = 1} : (f32, f32) -> f32
        flags
        ~arith.addf(%x, %x) {a = 1} : (f32, f32) -> f32

        arith.constant true
        `1 : i1`
        arith.constant 1 : i1

        ~arith.constant() {value = false} : () -> i1
        `0 : i1`
        ~arith.constant() {value = 0 : i1} : () -> i1

        ~arith.constant() <{value = 1 : i8}> : () -> i8
        properties
        ~arith.constant() {value = 1 : i8} : () -> i8

        scf.for %k = %n to %n step %n : i32 {}
        states no type
        scf.for %k = %n to %n step %n {}

        func.call @"two"() : () -> (i32, i32)
        quotes
        func.call @two() : () -> (i32, i32)

        %r:2 = func.call @two() : () -> (i32, i32)
        `%r.0, %r.1`
        %r.0, %r.1 = func.call @two() : () -> (i32, i32)

        func.call @two(⏎) : () -> (i32, i32)
        `\`
        func.call @two( \⏎) : () -> (i32, i32)

        func.call @two()⏎⏎  : () -> (i32, i32)
        `\`
        func.call @two() \⏎  : () -> (i32, i32)
        """
    ),
)
def test_a_habit_in_an_op(before, words, after):
    assert_rewritten(in_function(before), words, in_function(after))


@pytest.mark.parametrize(
    ("before", "words", "after"),
    table(
        """
        // -----⏎
        `;`
        ; -----⏎

        module {⏎}
        `builtin.module`
        builtin.module {⏎}

        func.func @f() {}⏎func @g(%a: i32) {⏎\tfunc.return⏎}
        `func.func`
        func.func @f() {}⏎func.func @g(%a: i32) {⏎\tfunc.return⏎}

        func.func private @f(%a: i32) -> i32
        visibility
        func.func @f(%a: i32) -> i32 {}

        func.func @f(i32, (i8) -> i8)
        `%arg0: i32`
        func.func @f(%arg0: i32, %arg1: (i8) -> i8) {}

        func.func @f(%a: i32 loc("a.c":1:2)) {⏎\tfunc.return⏎} loc(#loc)
        location
        func.func @f(%a: i32) {⏎\tfunc.return⏎}

        #loc3 = loc("a.c":1:2)⏎ptr.alloca i8
        location
        ptr.alloca i8

        ivy.module {⏎^entry(%a: memref<2xi8>):⏎}
        `memref<2*i8>`
        ivy.module {⏎^entry(%a: memref<2*i8>):⏎}

        func.func @f(%a: i32, ; first⏎  ; second⏎  %b: i32) {} ; last
        `\\`
        ; first⏎  ; second⏎func.func @f(%a: i32, \\⏎  %b: i32) {} ; last

        func.func @f()⏎attributes {a = 1} {⏎}
        `attributes`
        func.func @f() {a = 1} {⏎}

        builtin.module attributes {a.b = 1} {⏎}
        `attributes`
        builtin.module {a.b = 1} {⏎}

        ~builtin.module() <{a = 1}> ({⏎}) {b = 2} : () -> ()
        properties
        ~builtin.module() ({⏎}) {a = 1, b = 2} : () -> ()
        """
    ),
)
def test_a_habit_at_the_top_level(before, words, after):
    assert_rewritten(before, words, after)


@pytest.mark.parametrize(
    ("line", "words"),
    table(
        """
        arith.andi %n, %n : i32
        no such op

        ~arith.divui(%n, %n) : (i32, i32) -> i32
        no such op

        arith.cmpf olt, %x, %x : f32
        the nearest is `arith.cmp`

        ptr.alloca tensor<4xf32>
        no such type

        ptr.alloca bf16
        no such type

        ptr.alloca ui8
        no sign

        ptr.alloca memref<*xf32>
        unranked

        ptr.alloca memref<4*f32, strided<[2]>>
        layout

        arith.constant dense<1> : vector<4xi8>
        no such attribute

        arith.addi %n, %n overflow<nsw> : i32
        no `overflow` flags

        ptr.alloca i8 {inline}
        unit attributes

        ~ptr.alloca() {a = {b = 1}} : () -> ptr
        dictionary

        func.call @a::@b() : () -> ()
        nested symbol

        #map = affine_map<(d0) -> (d0)>
        aliases

        ptr.alloca !buffer
        aliases

        scf.while (%k = %n) : (i32) -> i32 {} do {}
        carries no values

        load %p : ptr -> i8
        `memref.load` or `ptr.load`

        func.call @two( ; -----⏎) : () -> (i32, i32)
        `\\`

        arith.and %n, %n : i32
        did you mean

        ivy.pkg.set %o[@k] = %o : (!ivy.id, !ivy.id)
        did you mean

        arith.cmpi lt %n, %n : i32
        did you mean

        arith.cmp ult %n, %n : (i32, i32) -> i1
        did you mean
        """
    ),
)
def test_no_fix_changes_the_meaning(line, words):
    source = in_function(line)
    [error] = errors(source)
    assert words in error.message
    assert quick_fixes(source, error) == []
    assert fixed(source) == source


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("func.func @f(%a: i32)", "func.func @f(%a: i32) {}"),
        ("builtin.module @m {}", "builtin.module {}"),
        ("alloca i8", "ptr.alloca i8"),
    ],
)
def test_a_guess_is_offered_but_never_applied_unasked(before, after):
    [error] = errors(before)
    assert (quick_fixes(before, error), fixed(before)) == ([after], before)


@pytest.mark.parametrize(
    "source",
    [
        "call me later",
        "func",
        "return ; expect: syntax",
        "; expect: bad-form\nptr.alloca memref<4xi8>",
        'meta.source-filename "// loc(x)" ; // memref<4xi8>',
        "// -----// IR Dump After A //----- //\n// note\nreturn value 3\n",
    ],
)
def test_what_fixing_leaves_alone(source):
    assert fixed(source) == source


def test_another_mistake_in_the_op_keeps_its_own_message():
    [error] = errors(in_function("arith.addi %n %n : i32 loc(#loc)"))
    assert error.message == "expected `,`, found `%n`"


def test_each_op_that_reads_as_a_clause_gets_its_error():
    assert_diagnostics("«syntax:module» {\n}\n«syntax:module» {\n}\n«syntax:func» @f() {\n}")


def test_a_location_is_no_legacy_type():
    source = "x.y : i32 loc(#loc3) ; expect: unknown-dialect, unknown-dialect"
    assert fixed(source) == source
    assert fixed("x.y : i32 loc(#loc3)") == "x.y : i32"


def test_a_result_group_is_rewritten_with_all_its_uses_from_any_of_them():
    lines = "{} = func.call @two() : () -> (i32, i32)\n\tarith.addi {}, {} : i32"
    source = in_function(lines.format("%r:2", "%r", "%r#1"))
    wanted = in_function(lines.format("%r.0, %r.1", "%r.0", "%r.1"))
    assert [quick_fixes(source, each) for each in errors(source)] == [[wanted], [wanted]]


@pytest.mark.parametrize("other", ["arith.addi %n, %r#2 : i32", "%r.1 = ptr.alloca i8"])
def test_a_result_group_stays_if_a_use_is_past_it_or_a_name_is_taken(other):
    source = in_function(f"%r:2 = func.call @two() : () -> (i32, i32)\n\t{other}")
    assert fixed(source) == source


def test_habits_that_hide_each_other():
    source = "func.func private @f(i8,\n  i8)\nmodule {\n  call @f(%a,\n  %a) : (i8, i8) -> ()\n}"
    assert fixed(source) == (
        "func.func @f(%arg0: i8, \\\n  %arg1: i8) {}\n"
        "builtin.module {\n  func.call @f(%a, \\\n  %a) : (i8, i8) -> ()\n}"
    )


def test_habits_behind_one_that_stays_are_rewritten_too():
    source = "func.func @f(%a: i32 {a.b}, %m: memref<2xi8> loc(unknown)) {}"
    assert fixed(source) == "func.func @f(%a: i32 {a.b}, %m: memref<2*i8>) {}"


@pytest.mark.parametrize("kind", [QUICK_FIX, FIX_ALL])
def test_one_action_rewrites_the_whole_file(kind):
    source = (
        "// a\nfunc.func private @f(memref<2xi8>) loc(#loc)\n#loc = loc(unknown)\ni8.constant 1"
    )
    actions = code_actions(Document(source, PROJECT), Span.on_row(0, 0, 0), [kind])
    [action] = [each for each in actions if "all MLIR" in each.title]
    wanted = "; a\nfunc.func @f(%arg0: memref<2*i8>) {}\narith.constant 1 : i8"
    assert apply_edits(source, action.edits) == wanted


def test_the_table_of_names_agrees_with_the_dialects():
    ops, facts = builtin_registry().ops.keys(), mlir()
    assert ops.isdisjoint({*facts.renamed, *facts.similar, *facts.lacking})
    assert ops >= {*(each.name for each in facts.renamed.values()), *facts.similar.values()}
    assert ops >= facts.surplus.keys()


PROGRAM = """
func.func private @unused(memref<?x4xf32>, i1) -> f32
func.func private @split(%n: i32) -> (i32, i32) {
  %c3 = arith.constant 3 : i32
  %low = arith.subi %n, %c3 : i32
  return %low, %c3 : i32, i32
}
func.func @main(%n: i32) -> i8 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %parts:2 = call @split(%n) : (i32) -> (i32, i32)
  %power = scf.for %i = %c0 to %parts#0 step %c1 iter_args(%acc = %c1) -> (i32) : i32 {
    %next = arith.muli %acc, %parts#1 : i32
    scf.yield %next : i32
  }
  %big = arith.cmpi sgt, %power, %n : i32
  cf.cond_br %big, ^exit(%power, %true : i32, i1), ^exit(%n, %big : i32, i1)
^exit(%r: i32, %flag: i1):
  %byte = arith.trunci %r : i32 to i8
  return %byte : i8
}
"""


@pytest.mark.tools
@pytest.mark.parametrize("generic", [[], ["--mlir-print-op-generic"]])
@pytest.mark.parametrize("located", [[], ["--mlir-print-debuginfo"]])
def test_what_mlir_prints_is_fixed_and_runs(generic, located):
    command = ["mlir-opt-19", *generic, *located]
    printed = subprocess.run(command, input=PROGRAM, capture_output=True, text=True, check=True)
    result = run("check", "--fix", "-", stdin=printed.stdout)
    assert result.returncode == 0, result.stderr
    assert run("run", "-", "@main", "7", stdin=result.stdout).stdout == "81\n"
