import json
import re
import subprocess

import pytest

from mie_lsp.views.graph import drawable, drawable_at, drawable_by_symbol, to_dot
from tests.support import analysed

NESTED = """
ivy.class @C {
    ivy.method run -> void {
        select.graph {
            %e = +select.entry
        }
        func.return
    }
}
func.func @f() {}
"""


def drawn(source):
    return to_dot(drawable(analysed(source).module.chunks))


def edges(source):
    """Each as (line, line, attributes)."""
    dot = drawn(source)
    lines = dict(re.findall(r'id="(n\d+)-line-(\d+)"', dot))
    found = re.findall(r"^\s*(n\d+) -> (n\d+)(.*);$", dot, re.MULTILINE)
    return [(int(lines[tail]), int(lines[head]), rest) for tail, head, rest in found]


def test_control_flow_has_an_edge_for_each_branch():
    assert edges("""
        func.func @f(%c: i1) {
            cf.br ^loop
        ^loop:
            cf.br-cond %c, ^loop, ^exit
        ^exit:
            func.return
        }
    """) == [(2, 3, ""), (3, 3, ' [label=" if-true "]'), (3, 5, ' [label=" if-false "]')]


def test_the_regions_of_an_op_hang_from_its_block():
    found = edges("func.func @f(%c: i1) {\nscf.if %c {\nscf.yield\n} else {\nscf.yield\n}\n}")
    assert [(tail, head, "dotted" in rest) for tail, head, rest in found] == [
        (2, 3, True),
        (2, 5, True),
    ]


def test_chain_and_glue_are_told_apart_by_type():
    found = edges("""
        select.graph {
            %v = arith.constant 1 : i32
            %c, %g = +acme.start %v -> (#select.chain, !select.glue)
            +acme.end %c, %g
        }
    """)
    kinds = [(tail, head, re.findall(r"class=(\w+)", rest)) for tail, head, rest in found]
    assert kinds == [(2, 3, []), (3, 4, ["chain"]), (3, 4, ["glue"])]


def test_a_register_from_outside_a_graph_is_a_node():
    source = "%v = arith.constant 1\nselect.graph {\n%w = arith.addi %v, %v : i64\n}"
    assert [each[:2] for each in edges(source)] == [(1, 3), (1, 3)]


@pytest.mark.parametrize("header", ["func.func @f(%a {", "func.fnuc @f() {", "acme.fn @f {"])
def test_what_there_is_of_a_broken_function_is_drawn(header):
    source = f"{header}\n\tcf.br ^next\n^next:\n\t???\n\tcf.br ^gone\n"
    assert edges(source) == [(2, 3, "")]


@pytest.mark.tools
def test_strings_stay_text():
    string = r'"\" URL=\"x\"]; a -> b \N\l &lt; <b>' + '\x1b\uffff"'
    dot = drawn(f"func.func @f() {{\nacme.op {string}\n" + f'acme.op "{"&" * 200}"\n' * 500 + "}")
    laid_out = subprocess.run(
        ["dot", "-Tjson"], input=dot.encode(), capture_output=True, check=True
    )
    _, node = json.loads(laid_out.stdout)["objects"]
    texts = [each["text"] for each in node["_ldraw_"] if "text" in each]
    assert texts[1].strip() == "acme.op " + string.replace("\x1b\uffff", "\ufffd\ufffd")
    assert "URL" not in node


@pytest.mark.parametrize(
    ("row", "expected"), [(0, None), (1, 1), (2, 2), (3, 2), (4, 2), (5, 1), (8, 8), (99, None)]
)
def test_a_row_is_in_its_innermost_function_or_graph(row, expected):
    found = drawable_at(analysed(NESTED).module, row)
    assert (found and found.row) == expected


def test_a_symbol_stands_for_all_that_it_holds():
    found = drawable_by_symbol(analysed(NESTED).module)
    assert {name: [op.row for op in ops] for name, ops in found.items()} == {
        "@C": [1, 2],
        "@f": [8],
    }
