import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.base.text import Edit, apply_edits
from tests.compiler.lit_tests.support import updated
from tests.properties.budget import share_of_examples
from tests.properties.programs import valid_programs
from tests.support import ROOT, analysed, snippet

CAT = "; RUN: cat %s | FileCheck %s\n"
NAME = re.compile(r"[%^][\w.-]+")


def renamed(text, random):
    """To names of which many start with another."""
    old = list(dict.fromkeys(NAME.findall(text)))
    random.shuffle(old)
    stem = random.choice(["", "x.", "-", "_1"])
    return NAME.sub(lambda match: f"{match[0][0]}{stem}{old.index(match[0])}", text)


@pytest.mark.tools
@share_of_examples(10)
@given(program=valid_programs(), random=st.randoms(use_true_random=True))
def test_patterns_take_any_renaming_and_no_swap(passes, tmp_path, program, random):
    source, uses = program
    source = re.sub(r"\r(?!\n)", "\n", source)
    test = updated(tmp_path, "; RUN: cat out | FileCheck %s\n" + source, out=source)
    assert passes(test, source)
    assert passes(test, renamed(source, random))

    text = analysed(source).module.text
    spans = [span for span, _ in uses]
    pairs = [(a, b) for a, b in combinations(spans, 2) if text.slice(a) != text.slice(b)]
    in_one_op = [(a, b) for a, b in pairs if a.start.row == b.start.row]
    for candidates in (pairs, in_one_op):
        for a, b in random.sample(candidates, min(2, len(candidates))):
            edits = [Edit(a, text.slice(b)), Edit(b, text.slice(a))]
            assert not passes(test, apply_edits(source, edits))
            assert not passes(test, apply_edits(source, edits[:1]))


def test_the_examples_match_with_their_comments_and_their_own_patterns(passes, tmp_path):
    paths = [*(ROOT / "examples").glob("*.mie"), *(ROOT / "examples").glob("[djqt]*/[!m]*.mie")]
    test = updated(tmp_path, CAT + "; -----\n".join(each.read_text("utf-8") for each in paths))
    assert passes(test, test)


FUNCTION = snippet("""
    func.func @f(%1: i32, %10: i32) -> i32 {
        %k = arith.constant 4 : i32

        toy.use %10, %1
        toy.count 4
        ; toy.note 1
        toy.note 1 ; toy.note 1
        func.return %k : i32
    }
""")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("%10, %1\n", "%10, %10\n"),
        ("count 4\n", "count 42\n"),
        ("    toy.note 1 ;", "    toy.note 2 ;"),
        ("i32\n\n", "i32\n\n    toy.extra\n"),
        ("%10, %1\n", "%10, %1\n    toy.extra\n"),
        ("\nfunc.func @f", "\nfunc.func @g"),
    ],
)
def test_a_small_change_fails_though_the_output_holds_the_patterns(passes, tmp_path, old, new):
    test = updated(tmp_path, CAT + FUNCTION)
    assert passes(test, test)
    assert test.count(old) == 1
    assert not passes(test, test.replace(old, new))


def test_a_function_that_is_gone_is_not_found_in_its_own_patterns(passes, tmp_path):
    function = "func.func @f() {\n\tfunc.return\n}\n"
    test = updated(tmp_path, CAT + function)
    assert not passes(test, test.removesuffix(function))


def test_the_syntax_of_filecheck_and_lit_stays_text(passes, tmp_path):
    output = """
        func.func @f(%a: ptr) {
            toy.a [[1, 2], [%a]], [[%a]] {x = {{y}}}
            toy.b "{{.*}} [[X]] [[X:.*]] [[#N]] {{{ [[[ ]] }} \\\\ (a|b)* é😀 ; %no"
            %b = toy.c "RUN: false CHECK: no", "COM CHECK-NOT: x END."
            toy.d {%a, %b}, !toy.box<%b>
        }
    """
    test = updated(tmp_path, "; RUN: cat out | FileCheck %s\n", out=output)
    output = snippet(output)
    assert test.count("RUN:") == 1 and "END." not in test
    assert passes(test, output)
    assert passes(test, output.replace("%b", "%c"))
    for old, new in [("{{.*}}", "{{x}}"), ("%no", "%yes"), ("false", "true"), ("<%b>", "<%a>")]:
        assert not passes(test, output.replace(old, new))


def test_two_definitions_of_one_name_may_be_renamed_apart(passes, tmp_path):
    source = """
        %g = toy.global
        func.func @f(%c: i1) {
            scf.if %c {
                %x = toy.a
                toy.use %x
            } else {
                %x = toy.b
                toy.keep %x
            }
            func.return
        }
        toy.init {
            toy.store %g
        }
    """
    test = updated(tmp_path, CAT + snippet(source))
    output = test.replace("%x = toy.b", "%y = toy.b").replace("keep %x", "keep %y")
    assert passes(test, output, "--enable-var-scope")
    assert not passes(test, output.replace("keep %y", "keep %x"))
    assert not passes(test, output.replace("store %g", "store %h"))


def test_a_line_may_repeat_the_last_of_many_new_names(passes, tmp_path):
    blocks = [f"^b{number}" for number in range(12)]
    body = "".join(f"{each}:\n\tfunc.return\n" for each in blocks)
    source = f"func.func @f() {{\n\ttoy.switch {', '.join(blocks)}, ^b11\n{body}}}\n"
    test = updated(tmp_path, CAT + source)
    assert passes(test, source)
    assert not passes(test, source.replace("^b11, ^b11", "^b11, ^b10"))


@pytest.mark.parametrize("option", ["--match-full-lines", "--strict-whitespace"])
def test_options_that_change_the_matching(passes, tmp_path, option):
    test = updated(tmp_path, f"; RUN: cat %s | FileCheck %s {option}\n" + FUNCTION)
    assert passes(test, test, option)
    assert not passes(test, test.replace("%10, %1\n", "%1, %10\n"), option)


def test_a_nested_function_is_not_taken_for_the_next_label(passes, tmp_path):
    inner = "toy.lambda (%b: i8) {\n\ttoy.use %b\n}\n"
    test = updated(tmp_path, f"{CAT}toy.outer {{\n{inner}}}\n{inner}")
    assert passes(test, test)


def test_an_op_that_only_the_compiler_can_read_gets_its_pattern(passes, tmp_path):
    source = "func.func @f(%a: i8) {\n  ~toy.x(%a) -> (i8) ? \u00a7\n}\n"
    test = updated(tmp_path, CAT + source)
    assert passes(test, source.replace("%a", "%b"))
    assert not passes(test, source.replace("x(%a", "x(%b"))


def test_the_path_of_the_test_is_in_no_pattern(passes, tmp_path):
    test = updated(tmp_path, """; RUN: echo 'meta.source-filename "%s"' | FileCheck %s\n""")
    assert str(tmp_path) not in test
    assert passes(test, 'meta.source-filename "/elsewhere/test.mie"\n')
