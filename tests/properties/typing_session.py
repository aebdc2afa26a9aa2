"""Texts to start from, and edits like those of someone who is typing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from hypothesis import strategies as st

from mie_lsp.base.text import Edit, Position, Span, Text
from tests.support import ROOT, snippet

_ODDITIES = """
%shared = arith.constant 1 : i32
gpu.module @kernels {
\t%inner = gpu.thread-id x -> i32
\tgpu.func @kernel(%a: i32, %shared: i32) {
\t\t%b = arith.addi %a, %inner : i32
\t\tgpu.call @helper(%b, %late)
\t}
\tfunc.func @helper(%a: i32) {}
}
%late = arith.constant 2 : index
scf.for %i = %late to %late step %late {
\t%j = arith.addi %i, %i : index ; 😀 é
\tfunc.func @nested() {
\t\tfunc.call @nested() : () -> ()
\t^again: func.return
\t}
}
cf.br ^top
^top(%p: i32): scf.if %shared {
\tscf.yield
}
else {
\tptr.store %p, %shared : #ivy.id, \\
\t\tptr
}
; -----
func.func @helper(%wrapped: i32, // as in MLIR

\t\t%rest: i32) { // entry
\tfunc.call @kernel()
\t\t: () -> ()
}
"""

TEXTS = [snippet(_ODDITIES), *(p.read_text("utf-8") for p in sorted(ROOT.glob("examples/*.mie")))]
FRAGMENTS = [
    *'{}{}()[]<>"\\;%^@$,:=.-?x0 \t\n\n\n\r\f\u2028😀é',
    *["\r\n", " {\n", "}\n", "\n}", " \\\n", "} else {\n", "case {\n", "get {", "; -----\n", "{}"],
    *["^b:\n", "^b(%x: i32): ", "cf.br ^b\n", "func.return\n", "scf.if %c {\n", "gpu.x %y {\n"],
    *["%shared = ptr.alloca i32\n", '%console = ivy.atom "x"\n', "func.func @gcd() {\n", "word\n"],
    *["select.graph {\n", "builtin.module {\n", "~a.b() ({\n", "}) : () -> ()\n", "i64", "~"],
    *["//", " // {", "(\n", ",\n", "\n)", "\n-> i32", "(%w: i32,\n%v: i32)"],
]


@dataclass(frozen=True)
class DrawnEdit:
    """An edit that fits any text, so that Hypothesis can drop or simplify one and keep the rest.

    Rows and columns wrap around, and so column -1 is the end of the line.
    """

    row: int
    column: int = 0
    inserted: str = ""
    deleted_characters: int = 0
    deleted_lines: int = 0
    copied_rows: Sequence[int] = ()

    def on(self, text):
        start = position_in(text, self.row, self.column)
        if self.deleted_lines:
            end = max(start, Position(min(text.end.row, start.row + self.deleted_lines), 0))
        else:
            length = len(text.line(start.row))
            end = Position(start.row, min(length, start.column + self.deleted_characters))
        copied = "".join(text.lines[row % len(text.lines)] for row in self.copied_rows)
        return Edit(Span(start, end), self.inserted + copied)


def position_in(text, row, column):
    row %= len(text.lines)
    return Position(row, column % (len(text.line(row)) + 1))


def weighted(weights):
    """One of the keys, each as often as its weight says. It shrinks to the first."""
    return st.sampled_from([key for key, weight in weights.items() for _ in range(weight)])


def sometimes(percent):
    return weighted({False: 100 - percent, True: percent})


def long_lists(elements, usual_length):
    """`lists` gives about five elements. These are longer, and still shrink to one."""
    first, further = (st.lists(elements, min_size=least, max_size=8) for least in (1, 0))
    pieces = st.tuples(first, *[further] * (usual_length // 4 - 1))
    return pieces.map(lambda lists: [*chain(*lists)])


def index_of(sequence):
    return st.integers(0, len(sequence) - 1)


rows = st.integers(0, 999)
columns = st.one_of(st.just(0), st.just(-1), st.integers(0, 120))
fragments = st.sampled_from(FRAGMENTS)
line_endings = weighted({"\n": 2, "\r\n": 1, "\r": 1})
_deleted_lines = weighted({1: 3, 2: 1, 6: 1})
_copied_lines = weighted({1: 2, 2: 1, 8: 1})


@st.composite
def _pasted_lines(draw):
    lines = Text(draw(st.sampled_from(TEXTS))).lines
    first = draw(index_of(lines))
    return "".join(lines[first : first + draw(_copied_lines)])


_EDITS = {
    "type": st.builds(DrawnEdit, rows, columns, fragments),
    "replace": st.builds(DrawnEdit, rows, columns, st.just("") | fragments, st.integers(1, 4)),
    "delete lines": st.builds(DrawnEdit, rows, deleted_lines=_deleted_lines),
    "join lines": st.builds(DrawnEdit, rows, columns, deleted_lines=_deleted_lines),
    "copy": st.builds(
        DrawnEdit, rows, copied_rows=st.builds(lambda a, n: range(a, a + n), rows, _copied_lines)
    ),
    "paste": st.builds(DrawnEdit, rows, inserted=_pasted_lines()),
}
edits = weighted({**dict.fromkeys(_EDITS, 1), "type": 3}).flatmap(_EDITS.get)


def undoing(edit, text):
    """The edit that undoes this one. Take it before the edit is made."""
    before = text.slice(Span(Position(0, 0), edit.span.start))
    return Edit(Span(edit.span.start, Text(before + edit.text).end), text.slice(edit.span))


def after_edits(source, drawn_edits):
    text = Text(source)
    for drawn in drawn_edits:
        text.edit(drawn.on(text))
    return str(text)


few_edits = st.lists(edits, min_size=1, max_size=4)
mutated_sources = st.builds(after_edits, st.sampled_from(TEXTS), few_edits)
