from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.analysis.region_graph import RegionGraph
from mie_lsp.ir.walk import ops_in
from tests.dialects.support import example
from tests.support import analysed


def body_of(source, registry=None):
    return next(ops_in(analysed(source, registry).module.chunks)).regions[0]


def live_names(region):
    graph = RegionGraph(region)
    return {
        block.name: sorted(each.name for each in graph.liveness.live_into(block))
        for block in filter(graph.is_reachable, region.blocks)
    }


def reached(edges, start, avoided):
    found, pending = set(), [start]
    while pending:
        if (node := pending.pop()) != avoided and node not in found:
            found.add(node)
            pending += edges[node]
    return found


@given(st.data(), st.integers(2, 9))
def test_dominators_and_live_registers_agree_with_their_definitions(data, count):
    nodes = range(count)
    edges = [data.draw(st.lists(st.integers(1, count - 1), max_size=3)) for _ in nodes]
    reachable = reached(edges, 0, None)
    above = {n: [d for d in nodes if d != n and n not in reached(edges, 0, d)] for n in reachable}
    used = {n: [d for d in above.get(n, ()) if data.draw(st.booleans())] for n in nodes}
    lines = ["func.func @f() {"]
    for n in nodes:
        operands = ", ".join(f"%v{d}" for d in used[n])
        targets = ", ".join(f"^b{each}" for each in edges[n])
        lines += [f"^b{n}:", f"%v{n} = toy.op {operands}", f"toy.go %v{n} {targets}"]
    region = body_of("\n".join([*lines, "}"]))
    graph, live = RegionGraph(region), live_names(region)
    for n in reachable:
        expected = [d for d in nodes if any(d in used[x] for x in reached(edges, n, d))]
        assert live[f"^b{n}"] == [f"%v{d}" for d in expected]
        nearest = max(above[n], key=lambda d: len(above[d]), default=None)
        dominator = graph.dominators.get(region.blocks[n])
        assert dominator is (None if nearest is None else region.blocks[nearest])


def test_a_use_in_a_nested_region_counts_and_its_own_registers_do_not():
    region = body_of("""
        func.func @f(%a: index, %b: index, %unused: index) {
            cf.br ^next
        ^next:
            scf.for %i = %a to %a step %a {
                %x = arith.addi %i, %b : index
                toy.use %x
            }
            func.return
        }
    """)
    assert live_names(region) == {None: [], "^next": ["%a", "%b"]}


def test_a_phi_uses_its_value_on_the_edge():
    source = """
        func.func @f(%a: i32, %b: i32, %c: i1) {
        ^entry:
            cf.br-cond %c, ^left, ^right
        ^left:
            cf.br ^join
        ^right:
            cf.br ^join
        ^join:
            %p = dxil.phi [%a, ^left], [%b, ^right] : i32
            func.return
        }
    """
    live = live_names(body_of(source, example("dxil")))
    assert (live["^left"], live["^right"], live["^join"]) == (["%a"], ["%b"], [])
