"""Turns a text of marked Mie into the cases of one test."""

import pytest

from tests.support import snippet

PARAMETERS = (
    "%n: i32, %w: i64, %x: f32, %c: i1, %i: index, %p: ptr, %o: !ivy.id, %m: memref<4*f32>, %u: ?"
)
_FUNCTION = f"func.func @host({PARAMETERS}) {{\n%s\n    func.return\n}}\n"
_GRAPH = """select.graph {
    %ch = +select.entry
    %reg = +select.register @0 : i32
    %blk = +select.block-ref @next
    %n = arith.constant 1 : i32
%s
}
"""


def programs(text):
    """A case for each paragraph, named by its first line, which is a comment."""
    paragraphs = [each + "\n" for each in snippet(text).rstrip().split("\n\n")]
    titles = [each.partition("\n")[0].removeprefix("; ") for each in paragraphs]
    return pytest.mark.parametrize("program", paragraphs, ids=titles)


def each_line(text, frame="%s\n"):
    """A case for each line, put in place of the frame's `%s`."""
    lines = snippet(text).rstrip().splitlines()
    framed = [frame.replace("\n%s", "\n    %s").replace("%s", line) for line in lines]
    return pytest.mark.parametrize("program", framed, ids=lines)


def each_line_in_a_function(text):
    """The function has the `PARAMETERS`."""
    return each_line(text, _FUNCTION)


def each_line_in_a_graph(text):
    return each_line(text, _GRAPH)
