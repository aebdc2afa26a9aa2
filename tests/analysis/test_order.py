from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.analysis.order import cycles, reverse_postorder

NODES = range(6)
graphs = st.fixed_dictionaries(
    {node: st.sets(st.sampled_from(NODES), max_size=2) for node in NODES}
)


def test_a_join_comes_after_both_sides_and_what_nothing_leads_to_is_left_out():
    graph = {"entry": ["a", "b"], "a": ["join"], "b": ["join"], "join": ["a"], "dead": ["b"]}
    assert reverse_postorder("entry", graph.get) == ["entry", "b", "a", "join"]


@given(graphs)
def test_a_cycle_holds_the_nodes_that_lead_to_each_other(graph):
    reach = graph
    for _ in NODES:
        reach = {node: reach[node].union(*map(graph.get, reach[node])) for node in NODES}
    expected = {frozenset(b for b in reach[a] if a in reach[b]) for a in NODES if a in reach[a]}
    assert sorted(map(sorted, cycles(graph))) == sorted(map(sorted, expected))
