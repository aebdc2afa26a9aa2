import random

from mie_lsp.analysis.loops import find_loops
from tests.support import analysed


def region_of(targets):
    """Block `^b<i>` branches to each of `targets[i]`."""
    blocks = [
        f"^b{index}: acme.branch {', '.join(f'^b{each}' for each in row)}\n"
        for index, row in enumerate(targets)
    ]
    [chunk] = analysed(f"func.func @f() {{\n{''.join(blocks)}}}\n").module.chunks
    return chunk.blocks[0].ops[0].regions[0]


def names(blocks):
    return " ".join(block.name for block in blocks)


def test_nested_loops_have_depths_back_edges_and_exits():
    region = region_of([[1], [2, 5], [3], [2, 4, 5], [1], [], [6, 2]])
    loops = find_loops(region)
    outer, inner = loops[region.blocks[1]], loops[region.blocks[3]]
    assert names(block for block in region.blocks if block not in loops) == "^b0 ^b5 ^b6"
    assert (outer.depth, inner.depth, inner.parent, outer.children) == (1, 2, outer, [inner])
    assert (inner.header.name, names(inner.latches)) == ("^b2", "^b3")
    assert [names(edge) for edge in inner.exits()] == ["^b3 ^b4", "^b3 ^b5"]
    assert [names(edge) for edge in outer.exits()] == ["^b1 ^b5", "^b3 ^b5"]
    assert not outer.is_irreducible and not inner.is_irreducible


def test_a_cycle_with_two_entries_is_irreducible():
    [loop] = set(find_loops(region_of([[1, 2], [2], [1]])).values())
    assert (loop.is_irreducible, names(loop.blocks())) == (True, "^b1 ^b2")


def test_depth_takes_no_recursion():
    count = 1200
    region = region_of([[index + 1] for index in range(count)] + [range(1, count)])
    assert find_loops(region)[region.blocks[-1]].depth == count - 1


def reached(start, allowed):
    found, pending = set(), [start]
    while pending:
        new = (set(pending.pop().successors) & allowed) - found
        found |= new
        pending += new
    return found


def test_loops_are_the_cycles_that_are_left_without_the_headers_around_them():
    chance = random.Random(1)
    for _ in range(150):
        size = chance.randint(2, 10)
        targets = [chance.choices(range(size), k=chance.randint(1, 3)) for _ in range(size)]
        region = region_of(targets)
        loops = find_loops(region)
        live = {region.blocks[0]} | reached(region.blocks[0], set(region.blocks))
        assert set(loops) == {block for block in live if block in reached(block, live)}
        for loop in set(loops.values()):
            around = set(loop.parent.blocks()) - {loop.parent.header} if loop.parent else live
            inside = {b for b in reached(loop.header, around) if loop.header in reached(b, around)}
            assert set(loop.blocks()) == inside
            assert set(loop.latches) == inside.intersection(loop.header.predecessors)
            body = inside - {loop.header}
            entered = any(live.intersection(block.predecessors) - inside for block in body)
            assert loop.is_irreducible == entered
            assert all(loops[b] is not loop for b in body if b in reached(b, body))
