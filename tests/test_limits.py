"""At a limit all is well; past it comes one `limit` diagnostic, and the rest is still checked."""

from pathlib import Path

import pytest

from mie_lsp.base import limits
from mie_lsp.base.text import Edit, Position, Span
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project

MISTAKE = "\nptr.load %gone : ptr -> i8\n"


def nested(opener, inside, closer):
    return lambda depth: opener * depth + inside + closer * depth


def attribute(value):
    return f'ivy.atom "a" {{note = {value}}}'


CASES = {
    "regions": (limits.NESTING, nested("builtin.module {\n", "", "}\n")),
    "regions of a function": (limits.NESTING, nested("ivy.init-text {\n", "", "}\n")),
    "generic regions": (limits.NESTING, nested("~ivy.module() ({\n", "", "}) : () -> ()\n")),
    "brackets": (limits.NESTING - 2, lambda n: attribute(nested("[", "1", "]")(n))),
    "storage types": (limits.NESTING - 1, lambda n: "ptr.alloca " + nested("(", "i8", ")")(n)),
    "memrefs": (limits.NESTING - 1, lambda n: "ptr.alloca " + nested("memref<1*", "i8", ">")(n)),
    "function types": (limits.NESTING - 2, lambda n: attribute("() -> " * n + "i8")),
    "a line": (limits.LINE_CHARACTERS, lambda n: f'ivy.atom "{"x" * (n - 11)}"'),
    "a comment": (limits.LINE_CHARACTERS, lambda n: ";" * n),
    "a header": (limits.LINE_CHARACTERS, lambda n: f"ivy.class @{'C' * (n - 13)} {{\n}}"),
    "continued lines": (
        limits.LINE_CHARACTERS // 10 - 1,
        lambda n: "        \\\n" * n + 'ivy.atom""',
    ),
    "a literal": (limits.LITERAL_CHARACTERS, lambda n: f"arith.constant {'9' * n} : i99999"),
    "a width": (limits.TYPE_WIDTH, lambda n: f"arith.constant 1 : i{n}"),
    "a long width": (limits.TYPE_WIDTH, lambda n: f"ptr.alloca !builtin.int<{n}>"),
}


def codes(source):
    return [each.code for each in diagnose(analyse(source, builtin_registry()))]


@pytest.mark.parametrize("case", CASES)
def test_at_the_limit(case):
    limit, make = CASES[case]
    assert codes(make(limit) + MISTAKE) == ["undefined-register"]


@pytest.mark.parametrize("factor", [1.01, 40])
@pytest.mark.parametrize("case", CASES)
def test_past_the_limit(case, factor):
    limit, make = CASES[case]
    assert codes(make(int(limit * factor) + 1) + MISTAKE) == ["limit", "undefined-register"]


@pytest.mark.parametrize(("name", "value"), [("FILE_CHARACTERS", 50), ("FILE_LINES", 5)])
def test_a_file_past_a_limit_is_refused_until_it_shrinks(name, value, monkeypatch):
    monkeypatch.setattr(limits, name, value)
    document = Document(MISTAKE * 3, Project())
    assert [each.code for each in document.diagnostics()] == ["limit"]
    document.edit(Edit(Span(Position(0, 0), Position(4, 0)), ""))
    assert [each.code for each in document.diagnostics()] == ["undefined-register"]


def test_errors_come_before_hints_and_the_last_diagnostic_counts_the_rest():
    source = "ptr.alloca #ivy.id\n" * 700 + MISTAKE * (limits.DIAGNOSTICS + 5)
    *shown, last = diagnose(analyse(source, builtin_registry()))
    assert [each.code for each in shown] == ["undefined-register"] * limits.DIAGNOSTICS
    assert (last.code, str(last.severity)) == ("limit", "error")
    assert last.message == "705 more diagnostics are not shown (5 errors, 700 hints)"


def test_too_many_hints_are_no_error():
    source = "ptr.alloca #ivy.id\n" * (limits.DIAGNOSTICS + 1)
    assert {str(each.severity) for each in diagnose(analyse(source, builtin_registry()))} == {
        "hint"
    }


def test_a_long_chain_of_blocks_is_not_nesting():
    blocks = "".join(f"cf.br-cond %c, ^b{n}, ^end\n^b{n}:\n" for n in range(30_000))
    assert codes(f"func.func @f(%c: i1) {{\n{blocks}cf.br ^end\n^end:\nfunc.return\n}}") == []


def test_a_long_chain_of_uses_in_a_graph_is_not_nesting():
    uses = "".join(f"%{n} = arith.addi %{n + 1}, %{n + 1} : i8\n" for n in range(30_000))
    assert codes(f"select.graph {{\n{uses}%30000 = arith.truncate %0 : i8 -> i8\n}}") == [
        "graph-cycle"
    ]


def test_a_type_with_a_definition_may_nest_to_the_limit():
    dialect = {"name": "x", "types": {"t": {"parameters": {"inner": "type"}}}}
    registry = Registry([DialectFile(Path("x.toml"), dialect)], base=builtin_registry())
    source = "ptr.alloca " + nested("!x.t<", "i8", ">")(limits.NESTING - 1)
    assert diagnose(analyse(source, registry)) == []


def test_every_token_of_a_long_line_is_placed():
    line = 'x.y "é", ' + ", ".join(f"%{n}" for n in range(20_000))
    module = analyse(line, builtin_registry()).module
    [op] = module.chunks[0].blocks[0].ops
    assert all(
        module.text.slice(span) == op.syntax.text_of(token)
        for token, span in op.syntax.token_spans()
    )
    columns = [module.text.to_units(span.start, "utf-8") for _, span in op.syntax.token_spans()]
    assert columns[-1] == line.rindex("%") + 1


@pytest.mark.parametrize(("name", "value"), [("FILE_CHARACTERS", 50), ("FILE_LINES", 5)])
def test_a_file_far_past_a_limit_is_not_kept_and_is_refused_until_replaced(
    name, value, monkeypatch
):
    monkeypatch.setattr(limits, name, value)
    document = Document(MISTAKE * 30, Project())
    assert document.text.length <= value + 1
    document.edit(Edit(Span(Position(0, 0), document.text.end), ""))
    assert [each.code for each in document.diagnostics()] == ["limit"]
    document.replace(MISTAKE)
    assert [each.code for each in document.diagnostics()] == ["undefined-register"]
