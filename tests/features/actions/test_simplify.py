import pytest

from mie_lsp.base.text import Span, apply_edits
from mie_lsp.features.actions.offer import code_actions
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.support import with_cursor

OTHER = "func.func @other() {\n\t%unused = arith.constant 1\n\tfunc.return\n}\n"
BODY = """\
\t%a = arith.constant 2 : i32
\t%b = arith.constant 2 : i32
\t%c = arith.addi %a, %b : i32 ; four‸
\t%dead = arith.constant 3 : i32
\tcf.br ^end(%c: i32)
^end(%r: i32):
\tfunc.return %r : i32
"""
SIMPLE = "\t%c = arith.constant 4 : i32 ; four\n\tfunc.return %c : i32\n"


def offered(source, **options):
    text, position = with_cursor(source)
    actions = code_actions(Document(text, Project()), Span(position, position), **options)
    return {
        each.title: apply_edits(text, each.edits)
        for each in actions
        if each.kind == "refactor.rewrite" and not each.title.startswith(("Convert", "Renumber"))
    }


def test_each_pass_that_has_work_is_offered_for_just_that_function():
    results = offered(f"func.func @f() -> i32 {{\n{BODY}}}\n{OTHER}")
    gone = ["%a =", "addi", "cf.br", "%b =", "%dead"]
    assert list(results) == [
        "Simplify function",
        "Fold constants (fold)",
        "Simplify control flow (simplify-cfg)",
        "Remove repeated ops (cse)",
        "Remove dead code (dce)",
    ]
    assert [each for each, text in zip(gone, results.values(), strict=True) if each in text] == []
    assert all(text.endswith(OTHER) for text in results.values())
    assert offered(f"func.func @f() -> i32 {{‸\n{SIMPLE}}}\n{OTHER}") == {}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "around",
    [
        "\ufefffunc.func @f() -> i32 {\nBODY} ; end",
        "undefined.op %x\n^b: %l = ivy.lambda : () -> i32 {\nBODY}\n",
        "ivy.class @C {\n%v = ivy.object-var @v : i32 -> ptr\n"
        "ivy.method get -> i32 {\n%w = ptr.load %v : ptr -> i32\nBODY}\n}\n",
    ],
)
def test_a_function_is_simplified_wherever_it_stands(around, ending):
    source, expected = (around.replace("BODY", b).replace("\n", ending) for b in (BODY, SIMPLE))
    assert offered(source)["Simplify function"] == expected


def test_a_function_with_an_error_gets_none():
    assert offered(f"func.func @f() -> i32 {{\n{BODY.replace('%a, %b', '%a, %typo')}}}") == {}


def test_a_long_function_waits_until_the_user_asks():
    source = "func.func @f() -> i32 {" + "\n" * 300 + BODY + "}"
    assert offered(source, is_automatic=True) == {}
    assert "Simplify function" in offered(source)
