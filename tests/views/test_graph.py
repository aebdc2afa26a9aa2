import json
import re
import subprocess
from collections import Counter
from itertools import product

import pytest

from benchmarks.branching import SHAPES, near_edges, structured
from mie_lsp.views.drawable import drawable, drawable_at, drawable_by_symbol
from mie_lsp.views.graph import to_dot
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
    """Each that shows, as (line, line, attributes)."""
    dot = drawn(source)
    lines = dict(re.findall(r'id="(n\d+)-line-(\d+)"', dot))
    return [(int(lines[tail]), int(lines[head]), rest) for tail, head, rest in arrows(dot)]


def arrows(dot):
    found = re.findall(r"^\s*(n\d+) -> (n\d+)(.*);$", dot, re.MULTILINE)
    return [
        (head, tail, rest) if "dir=back" in rest else (tail, head, rest)
        for tail, head, rest in found
        if "invis" not in rest
    ]


def labels(source):
    return re.findall(r'id="\S+", label="(.*?)\\l', drawn(source))


def test_control_flow_has_an_edge_for_each_branch_and_a_frame_for_each_loop():
    source = """
        func.func @f(%c: i1) {
            cf.br ^loop
        ^loop:
            cf.br-cond %c, ^body, ^exit
        ^exit:
            func.return
        ^body:
            cf.br ^loop
        }
    """
    assert [
        (tail, head, *re.findall(r'(?<=label=" ).*?(?= ")|(?<=class=)\w+', rest))
        for tail, head, rest in edges(source)
    ] == [(2, 3), (3, 7, "if-true"), (3, 5, "if-false (exit)", "exit"), (7, 3, "back")]
    assert labels(source)[1:] == [
        "entry",
        "loop ^loop, exits to ^exit",
        "^loop:",
        "^body:",
        "^exit:",
    ]


def test_the_regions_of_an_op_stand_within_its_block_and_are_titled_by_their_words():
    source = """
        func.func @f(%c: i1) {
            scf.switch : () -> void
            case {
                scf.switch-condition %c
            } then {
                scf.switch-break
            } default {
                scf.switch-break
            }
            func.return
        }
    """
    assert labels(source)[1:] == ["entry", "scf.switch", "case", "then", "default", "  func.return"]
    assert [(tail, head, "dotted" in rest) for tail, head, rest in edges(source)] == [
        (2, 4, True),
        (8, 10, True),
    ]


@pytest.mark.parametrize("shape", [name for name in SHAPES if name != "scf ops"])
def test_each_branch_of_a_big_function_is_an_edge_or_a_stub_at_both_ends(shape):
    source = SHAPES[shape](200)
    lines = source.split("\n")
    starts = {text[:-1]: number for number, text in enumerate(lines, 1) if text[:1] == "^"}

    def block_at(line):
        return max(start for start in starts.values() if start <= int(line))

    branches = Counter(
        (block_at(number), starts[target])
        for number, text in enumerate(lines, 1)
        for target in re.findall(r" (\^b\d+)", text)
    )
    dot = drawn(source)
    places = {
        name: (kind, [block_at(line) for line in numbers.split("-")])
        for name, kind, numbers in re.findall(r'id="(n\d+)-(line|to)-([\d-]+)"', dot)
    }
    seen_from, seen_to = Counter(), Counter()
    for tail, head, _ in arrows(dot):
        (tail_kind, tails), (head_kind, heads) = places[tail], places[head]
        seen_from.update(product(tails, heads) if tail_kind == "line" else [])
        seen_to.update(product(tails, heads) if head_kind == "line" else [])
    assert seen_from == seen_to == branches
    assert '"(2/' in dot


@pytest.mark.tools
@pytest.mark.parametrize(
    "source",
    [near_edges(1000), structured(200), near_edges(9), near_edges(9) * 2],
    ids=["cycles through frames", "regions", "small", "two functions"],
)
def test_graphviz_draws_every_edge_and_its_label(source):
    dot = drawn(source)
    result = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True)
    assert (result.stdout.count('class="edge'), result.stderr) == (len(arrows(dot)), "")
    assert result.stdout.count("> if&#45;") == dot.count('label=" if-')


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
