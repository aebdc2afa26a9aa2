"""Edits that once left the IR other than a fresh open does, and what an edit may cost."""

import pytest

from benchmarks import programs
from mie_lsp.base.text import Edit, Position, Span
from mie_lsp.incremental import bodies as units
from mie_lsp.ir.walk import ops_in
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.properties.test_caching import everything
from tests.support import span_of


def edited(source, old, new):
    document = Document(source, Project())
    document.analyse()
    document.edit(Edit(span_of(source, old), new))
    return document


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        pytest.param(
            "; top\n%a = ptr.alloca i8\n} {\n",
            "; top",
            "ivy.module {",
            id="an opener above a stray closer",
        ),
        pytest.param(
            "~func.func() ({\nscf.yield\n^entry:\nfunc.return\n}) : () -> ()",
            "scf.yield\n",
            "",
            id="the only op above an entry label goes",
        ),
        pytest.param(
            "ivy.init-text {\n}\nfunc.call @f() : () -> ()\n",
            "func.call @f() : () -> ()",
            "a.b {\n}",
            id="a call becomes an op with a region",
        ),
        pytest.param(
            "a.b {\n\tx.y {\n\t\tfunc.func @f() {}\n\t}\n}\nfunc.call @f() : () -> ()",
            "\tx.y {",
            "\tx.y {\n\t}\n\tivy.module {",
            id="a symbol table is put around a callee",
        ),
        pytest.param(
            "a.b {\n%a = c.d -> i8\n%b = c.d\n%b = c.d %a\nc.d\n}",
            "i8",
            "i16",
            id="a type changes above a duplicate register",
        ),
        pytest.param(
            "a.b\n{} x\nc.d {\n}", "c.d", "get", id="an op becomes a clause past a stray line"
        ),
        pytest.param(
            "; top\n{} x\nget {\n}",
            "; top",
            "a.b",
            id="an op is put above a stray line and a clause",
        ),
    ],
)
def test_the_ir_is_that_of_a_fresh_open(source, old, new):
    document = edited(source, old, new)
    fresh = Document(str(document.text), Project())
    assert everything(document.analyse()) == everything(fresh.analyse())


@pytest.mark.parametrize(
    ("source", "old", "new", "analysed"),
    [
        pytest.param(
            programs.functions(500), "func.return %", "func.return %q", 1, id="an operand changes"
        ),
        pytest.param(programs.functions(500), "@f0", "@renamed", 1, id="a function is renamed"),
        pytest.param(
            programs.functions(500),
            "builtin.module {",
            "builtin.module { ; a remark",
            0,
            id="a comment on the module's line",
        ),
        pytest.param(programs.ivy_class(500), "\t\t}\n", "", 1, id="a closing brace goes"),
        pytest.param(
            programs.ivy_class(500),
            "%amount : (!ivy.id, !ivy.id) -> !ivy.id",
            "%amount {",
            1,
            id="an opening brace is typed",
        ),
        pytest.param(
            programs.ivy_class(500),
            "%out = ivy",
            "%more = ptr.alloca i8\n\t%out = ivy",
            0,
            id="an op is added to a method",
        ),
        pytest.param(
            programs.one_function(500),
            "= arith.addi %",
            "= arith.addi %q",
            0,
            id="an operand changes in one long function",
        ),
    ],
)
def test_an_edit_keeps_the_other_functions(source, old, new, analysed, monkeypatch):
    """`analysed` is how many functions are resolved again."""
    document = edited(source, old, new)
    before = set(ops_in(document.analysis.module.chunks))
    resolved, resolve = [], units.resolve_regions
    monkeypatch.setattr(units, "resolve_regions", lambda op: resolved.append(op) or resolve(op))
    after = set(ops_in(document.analyse().module.chunks))
    assert len(after - before) < 60
    assert len(resolved) == analysed


def test_a_line_added_above_moves_a_diagnostic_and_its_note():
    document = Document("func.func @f(%a: i8) {\n%a = ptr.alloca i8\nfunc.return\n}", Project())
    document.analyse()
    document.edit(Edit(Span(Position(0, 0), Position(0, 0)), "\n\n"))
    [found] = document.diagnostics()
    assert (found.span, found.related[0].span) == (Span.on_row(3, 0, 2), Span.on_row(2, 13, 15))


FUNCTION = """\
func.func @f(%a: i32) {
\t%b = arith.addi %a, %a : i32
\t%spare = arith.addi %b, %gone : i32
\t; here
\tfunc.return
}
"""


@pytest.mark.parametrize(
    ("old", "new", "analysed"),
    [
        pytest.param("; here", "%gona = arith.addi %b, %b : i32", 0, id="a new name"),
        pytest.param("%spare", "%other", 0, id="an unused name changes"),
        pytest.param("%spare = ", "", 0, id="an unused name goes"),
        pytest.param("; here", "%gone = arith.addi %b, %b : i32", 1, id="a wanted name comes"),
        pytest.param("; here", "%a = arith.addi %b, %b : i32", 1, id="a name comes twice"),
        pytest.param("%b = ", "%c = ", 1, id="a used name goes"),
    ],
)
def test_names_that_nothing_uses_come_and_go_with_their_op_alone(old, new, analysed, monkeypatch):
    document = edited(FUNCTION, old, new)
    resolved, resolve = [], units.resolve_regions
    monkeypatch.setattr(units, "resolve_regions", lambda op: resolved.append(op) or resolve(op))
    facts = everything(document.analyse())
    assert len(resolved) == analysed
    assert facts == everything(Document(str(document.text), Project()).analyse())


def test_a_diagnostic_that_stays_in_its_place_is_not_made_again():
    document = Document(FUNCTION, Project())
    before = [each for each in document.diagnostics() if each.code == "undefined-register"]
    document.edit(Edit(span_of(FUNCTION, "here"), "there"))
    after = [each for each in document.diagnostics() if each.code == "undefined-register"]
    assert before[0] is after[0]
