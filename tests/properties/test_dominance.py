from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.analysis.visibility import Visible
from mie_lsp.base.text import Edit, Span
from mie_lsp.ir.walk import ops_in
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.properties.budget import share_of_examples

PROJECT = Project()


@st.composite
def graphs(draw):
    """For each block, the targets of each branch in it. Many graphs are irreducible."""
    size = draw(st.integers(2, 10))
    targets = st.lists(st.integers(0, size - 1), max_size=2)
    return draw(st.lists(st.lists(targets, min_size=1, max_size=3), min_size=size, max_size=size))


def definitions(graph):
    """There is one above each branch."""
    return [(block, place) for block, each in enumerate(graph) for place in range(len(each))]


def entered(graph, without=None):
    """The blocks that a path gets into, if it may not pass that definition."""
    seen, pending = set(), [0]
    while pending:
        if (block := pending.pop()) not in seen:
            seen.add(block)
            for place, targets in enumerate(graph[block]):
                if (block, place) == without:
                    break
                pending += targets
    return seen


def program(graph):
    """Each block starts with a use of every register."""
    lines = ["func.func @f(%c: i1) {"]
    for block, branches in enumerate(graph):
        lines.append(f"^b{block}:")
        lines += [f"ptr.load %v{home}.{place} : ptr -> i8" for home, place in definitions(graph)]
        for place, targets in enumerate(branches):
            name = ["func.return", "cf.br ", "cf.br-cond %c, "][len(targets)]
            if place < len(branches) - 1:
                name = "toy.maybe "
            lines.append(f"%v{block}.{place} = ptr.alloca i8")
            lines.append(name + ", ".join(f"^b{each}" for each in targets))
    return "\n".join([*lines, "}"])


def undominated(graph):
    """Each as the block of the use, and the name."""
    return {
        (f"^b{user}", f"%v{home}.{place}")
        for home, place in definitions(graph)
        for user in entered(graph, without=(home, place))
    }


def loads(document):
    ops = ops_in(document.analyse().module.chunks)
    return {op.row: op for op in ops if op.name == "ptr.load"}


@given(graphs())
def test_dominance_is_that_every_path_passes_the_definition(graph):
    document = Document(program(graph), PROJECT)
    uses, found = loads(document), {"not-dominated": set(), "unreachable-block": set()}
    for each in document.diagnostics():
        name = document.text.slice(each.span)
        if each.code == "not-dominated":
            found[each.code].add((uses[each.span.start.row].block.name, name))
        elif each.code != "unknown-dialect":
            found[each.code].add(name)
    dead = {f"^b{block}" for block in range(len(graph)) if block not in entered(graph)}
    assert found == {"not-dominated": undominated(graph), "unreachable-block": dead}


@share_of_examples(3)
@given(graphs())
def test_completion_sees_what_dominates(graph):
    uses = [op for op in loads(Document(program(graph), PROJECT)).values() if op.block.is_reachable]
    hidden = {(op.block.name, *op.use_names) for op in uses if not Visible(op).find(*op.use_names)}
    assert hidden == undominated(graph)


@share_of_examples(3)
@given(graphs(), st.data())
def test_dominance_follows_edits(graph, data):
    document = Document(program(graph), PROJECT)
    for _ in range(4):
        document.analyse()
        lines = document.text.lines
        row = data.draw(st.sampled_from([r for r, line in enumerate(lines) if "alloca" in line]))
        new = data.draw(st.sampled_from(["ptr.alloca i1\n", "toy.maybe ^b1\n"]))
        # The definition is typed anew, with another op above it.
        document.edit(Edit(Span.on_row(row, 0, len(lines[row]) - 1), f"{new}{lines[row][:-1]} "))
        assert document.diagnostics() == Document(str(document.text), PROJECT).diagnostics()
