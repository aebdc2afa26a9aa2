from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose

graphs = st.integers(2, 12).flatmap(
    lambda size: st.lists(
        st.lists(st.integers(0, size - 1), max_size=2), min_size=size, max_size=size
    )
)
"""The successors of each block. Any block may lead to any, so many graphs are irreducible."""


def reachable(graph, without=None):
    seen, pending = set(), [0]
    while pending:
        block = pending.pop()
        if block not in seen and block != without:
            seen.add(block)
            pending += graph[block]
    return seen


def program(graph):
    """Each block defines a register, then uses that of every block."""
    lines = ["func.func @f(%c: i1) {"]
    for block, successors in enumerate(graph):
        lines += [f"^b{block}:", f"%v{block} = ptr.alloca i8"]
        lines += [f"ptr.load %v{other} : ptr -> i8" for other in range(len(graph))]
        branch = ["func.return", "cf.br ", "cf.br-cond %c, "][len(successors)]
        lines.append(branch + ", ".join(f"^b{each}" for each in successors))
    return "\n".join([*lines, "}"])


@given(graphs)
def test_dominance_is_that_every_path_passes_the_definition(graph):
    size, live = len(graph), reachable(graph)
    expected = {("unreachable-block", block, 0) for block in range(size) if block not in live}
    for definer in range(size):
        expected |= {("not-dominated", user, definer + 2) for user in reachable(graph, definer)}
    found = diagnose(analyse(program(graph), builtin_registry()))
    assert {(each.code, *divmod(each.span.start.row - 1, size + 3)) for each in found} == expected
