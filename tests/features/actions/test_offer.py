import pytest

from mie_lsp.base.text import Span, apply_edits
from mie_lsp.features.actions import offer as actions
from mie_lsp.features.actions.offer import code_actions
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Projects
from tests.support import CURSOR, ROOT, snippet, span_of, with_cursor


def document_of(source):
    return Document(source, Projects().of(None))


def results(source, only="quickfix"):
    """The text after each action at the cursor. A quick fix must remove its diagnostic."""
    text, position = with_cursor(source)
    document, found = document_of(text), []
    for action in code_actions(document, Span(position, position), [only]):
        after = apply_edits(text, action.edits)
        if mended := action.diagnostic:
            counts = [
                sum(
                    (d.code, d.message) == (mended.code, mended.message) for d in each.diagnostics()
                )
                for each in (document, document_of(after))
            ]
            assert counts[1] < counts[0], after
        if not action.title.startswith(("Mark", "Draft")):
            found.append(after)
    return found


def function(*lines, header="(%a: i32, %real: f32, %c: i1)"):
    return "\n".join([f"func.func @f{header} {{", *(f"\t{each}" for each in lines), "}"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("‸arith.adi %a, %a : i32", "arith.addi %a, %a : i32"),
        ("arith.addf ‸%rael, %real : f32", "arith.addf %real, %real : f32"),
        ("arith.cmpi ‸stl %a, %a : i32", "arith.cmpi slt %a, %a : i32"),
        (
            "func.call ‸@g(%a, %real, %c) : (?, ?, ?) -> ()",
            "func.call @f(%a, %real, %c) : (?, ?, ?) -> ()",
        ),
        ("ptr.alloca ‸indx", "ptr.alloca index"),
        ("ptr.alloca ‸f33", "ptr.alloca f32"),
        ("ptr.alloca ‸memrf<4*i8>", "ptr.alloca memref<4*i8>"),
        ("ptr.alloca ‸!ivy.idd", "ptr.alloca !ivy.id"),
        ("ptr.alloca ‸#ivy.id", "ptr.alloca !ivy.id"),
        ("‸i8.constant 1 -> i8 ; one", "arith.constant 1 : i8 ; one"),
        ("arith.addi %a, ‸%a : i64", "arith.addi %a, %a : i32"),
        ("~x.y(%a, ‸%real) : (i32, \\\n\ti32) -> ()", "~x.y(%a, %real) : (i32, \\\n\tf32) -> ()"),
        ("‸arith.cmp eq %a, %a : (i32, i32) -> i8", "arith.cmp eq %a, %a : (i32, i32) -> i1"),
        ("‸arith.add %a, %a : (i32, i32) -> i8", "arith.add %a, %a : (i32, i32) -> i32"),
    ],
)
def test_one_op_is_mended(before, after):
    assert results(function(before, "func.return")) == [function(after, "func.return")]


@pytest.mark.parametrize(
    "line",
    [
        "arith.addi %a, ‸%c : i32",
        "arith.addi ‸%real, %real : i32",
        "arith.addi ‸%nothing-like-it, %a : i32",
        "%r = ptr.alloca ‸i32",
        "‸%r = arith.constant 256 : i8 ; expect: bad-literal",
    ],
)
def test_no_fix_is_better_than_a_wrong_one(line):
    assert results(function(line, "func.return")) == []


def test_the_nearest_register_is_one_that_may_be_used():
    source = "%v2 = ptr.alloca i8\nptr.load ‸%v3 : ptr -> i8\n%v1 = ptr.alloca i8"
    assert results(source) == [source.replace("‸%v3", "%v2")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x.y\r\n\t‸%u = arith.constant 1\r\nx.z", "x.y\r\nx.z"),
        ("\ufeff‸%u = arith.constant 1", "\ufeff"),
        ("‸%u = arith.constant \\\n\t1 ; CHECK: one\n", "\t; CHECK: one\n"),
        ("^a: ‸%u = arith.constant 1\n", "^a:\n"),
        ("‸%u = arith.constant 1 ; -----\n", ";; -----\n"),
    ],
)
def test_removing_an_unused_op_keeps_all_else(before, after):
    assert results(before) == [after]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "func.func @f() {\r\n  ‸ptr.alloca i8 ; note\r\n  ; CHECK: x\r\n}",
            "func.func @f() {\r\n  ptr.alloca i8 ; note\r\n  func.return\r\n  ; CHECK: x\r\n}",
        ),
        (
            "func.func @f(%a: i8) -> (ptr, i8) {\n\t%p = ‸ptr.alloca i8\n}",
            "func.func @f(%a: i8) -> (ptr, i8) {\n\t%p = ptr.alloca i8\n"
            "\tfunc.return %p, %a : ptr, i8\n}",
        ),
        (
            "func.func @f() -> i8 {\n‸^a:\n}",
            "func.func @f() -> i8 {\n^a:\n\tfunc.return %todo : i8\n}",
        ),
        (
            "%p = ‸ptr.alloca i8\n^b(%q: ptr):",
            "%p = ptr.alloca i8\ncf.br ^b(%p: ptr)\n^b(%q: ptr):",
        ),
        (
            "func.func @f() {\n\t‸~ptr.alloca() : () -> ptr\n}",
            "func.func @f() {\n\t~ptr.alloca() : () -> ptr\n\t~func.return() : () -> ()\n}",
        ),
        (
            "func.func @f(%c: i1) {\n  ‸scf.if %c -> i1 {} else {\n  }\n  func.return\n}",
            "func.func @f(%c: i1) {\n  scf.if %c -> i1 {\n    scf.yield %c : i1\n  } else {\n"
            "    scf.yield %c : i1\n  }\n  func.return\n}",
        ),
        (
            "func.func @f(%a: i8) -> i8 {\n  cf.br ‸^done(%a: i8)\n}",
            "func.func @f(%a: i8) -> i8 {\n  cf.br ^done(%a: i8)\n^done(%arg: i8):\n"
            "  func.return %arg : i8\n}",
        ),
    ],
)
def test_a_terminator_or_a_block_is_added(before, after):
    assert results(before)[0] == after


def test_a_return_whose_operand_is_optional_is_given_the_value():
    text, position = with_cursor("func.func @f(%a: i32) -> i32 {\n\t‸arith.addi %a, %a : i32\n}")
    document = Document(text, Projects().of(ROOT / "examples" / "dxil" / "new.mie"))
    titles = [each.title for each in code_actions(document, Span(position, position))]
    assert titles[:2] == ["Add `func.return %a : i32`", "Add `dxil.ret %a : i32`"]


def test_a_missing_block_may_be_a_typo_or_new():
    source = "func.func @f() {\n\tcf.br ‸^exti\n^exit:\n\tfunc.return\n}"
    assert results(source) == [
        source.replace("‸^exti", "^exit"),
        source.replace("‸^exti", "^exti\n^exti:\n\tfunc.return"),
    ]


def test_a_new_block_uses_no_register_that_only_one_branch_to_it_has():
    source = """
        func.func @f(%c: i1, %p: ptr) -> ptr {
            cf.br-cond %c, ^a, ^end
        ^a:
            %q = ptr.alloca i8
            cf.br ‸^end
        }
    """
    assert document_of(results(source)[-1]).diagnostics() == []


def test_fix_all_leaves_what_is_marked():
    source = "‸i8.constant 1\nptr.alloca #ivy.id ; expect: legacy-syntax\n"
    assert results(source, "source") == [source.replace("‸i8.constant 1", "arith.constant 1 : i8")]


def test_renumbering_captures_nothing():
    source = """
        %1 = ptr.alloca i8
        ivy.init-text {
            %7 = ptr.load %1 : ptr -> i1‸
            %5 = scf.if %7 -> i1 {
                %7 = ptr.load %2 : ptr -> i1 ; %7
                scf.yield %7 : i1
            }
            cf.br ^b(%5: i1)
        ^b(%09: i1):
            x.y %09, %name, $9
        }
    """
    assert results(source, "refactor")[-1] == snippet("""
        %1 = ptr.alloca i8
        ivy.init-text {
            %0 = ptr.load %1 : ptr -> i1
            %3 = scf.if %0 -> i1 {
                %4 = ptr.load %2 : ptr -> i1 ; %7
                scf.yield %4 : i1
            }
            cf.br ^b(%3: i1)
        ^b(%5: i1):
            x.y %5, %name, $9
        }
    """)


def test_renumbering_a_function_that_is_left_open():
    source = "func.func @f(%4: i8) {\n\t‸x.y %4"
    assert results(source, "refactor") == [source.replace(CURSOR, "").replace("4", "0")]


def test_conversion_of_one_op_and_of_a_selection():
    custom, generic = "x.y\nfunc.func @f() {\n\tfunc.return\n}", "~func.return() : () -> ()"
    converted = custom.replace("func.return", generic)
    assert results(custom.replace("func.r", "‸func.r"), "refactor.rewrite") == [converted]
    assert results(converted.replace("~", "‸~"), "refactor.rewrite") == [custom]
    (action,) = code_actions(document_of(custom), span_of(custom, custom), ["refactor"])
    assert apply_edits(custom, action.edits).count("~func.") == 2


def test_only_the_kinds_that_are_asked_for():
    source = "i8.constant 1"

    def kinds(*only):
        actions = code_actions(document_of(source), span_of(source, "i8"), only)
        return {action.kind for action in actions}

    assert kinds() == {"quickfix", "refactor.rewrite", "source.fixAll"}
    assert kinds("source.fixAll") == {"source.fixAll"}
    assert kinds("refactor.extract", "quick") == set()


def test_a_block_that_ends_in_an_op_with_an_empty_region_needs_two_fixes():
    found = results(function("%r = ‸scf.if %c -> i32 {", "}"))
    assert {"scf.yield" in each for each in found} == {True, False}


def test_an_op_is_not_converted_if_unbalanced_braces_would_pair_otherwise():
    source = " ‸scf.switch : () -> void\n\tcase {\n\t\tacme.a\n\t} then {\n\t}\n\tacme.b\n"
    assert len(results(source, "refactor")) == 1
    assert results(source + "}\n", "refactor") == []


def test_a_huge_line_has_fixes_for_only_its_first_diagnostics(monkeypatch):
    monkeypatch.setattr(actions, "_MOST_CHARACTERS_FIXED", 10)
    document = document_of("acme.op : #ivy.id, #ivy.id")
    found = code_actions(document, Span.on_row(0, 10, 26), ["quickfix"])
    assert [each.title for each in found].count("Change to `!ivy.id`") == 1


def test_a_huge_selection_is_not_converted(monkeypatch):
    monkeypatch.setattr(actions, "_MOST_ROWS_CONVERTED", 2)
    source = "ptr.alloca i8\n" * 3
    found = code_actions(document_of(source), span_of(source, source), ["refactor"])
    assert [each.title for each in found] == ["Convert `ptr.alloca` to generic form"]


@pytest.mark.parametrize(
    ("lines", "first"),
    [
        (["‸%sum = arith.addi %a, %a : i32"], "Add `func.return`"),
        (["‸%sum = arith.addf %real, %rael : f32", "func.return"], "Change to `%real`"),
    ],
)
def test_an_errors_fix_comes_before_a_hints(lines, first):
    text, position = with_cursor(function(*lines))
    offered = list(code_actions(document_of(text), Span(position, position), ["quickfix"]))
    assert offered[0].title == first
    assert [each.title for each in offered if each.is_preferred] == [first]
    assert any(each.title.startswith("Remove the unused") for each in offered)
