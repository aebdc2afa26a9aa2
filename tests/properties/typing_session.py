"""Texts to start from, and edits like those of someone who is typing."""

from random import Random

from hypothesis import strategies as st

from mie_lsp.text import Edit, Position, Span, Text
from tests.support import ROOT, snippet

seeds = st.integers(0, 2**32).map(Random)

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
func.func @helper() {
\tfunc.call @kernel() : () -> ()
}
"""

TEXTS = [snippet(_ODDITIES), *(p.read_text("utf-8") for p in sorted(ROOT.glob("examples/*.mie")))]
FRAGMENTS = [
    *'{}{}()[]<>"\\;%^@$,:=.-?x0 \t\n\n\n\r\f\u2028😀é',
    *["\r\n", " {\n", "}\n", "\n}", " \\\n", "} else {\n", "case {\n", "get {", "; -----\n", "{}"],
    *["^b:\n", "^b(%x: i32): ", "cf.br ^b\n", "func.return\n", "scf.if %c {\n", "gpu.x %y {\n"],
    *["%shared = ptr.alloca i32\n", '%console = ivy.atom "x"\n', "func.func @gcd() {\n", "word\n"],
    *["select.graph {\n", "builtin.module {\n", "~a.b() ({\n", "}) : () -> ()\n", "i64", "~"],
]


def random_position(rng, text):
    row = rng.randrange(len(text.lines))
    length = len(text.line(row))
    return Position(row, rng.choice([0, length, rng.randint(0, length)]))


def random_edit(rng, text):
    start = random_position(rng, text)
    last_row = len(text.lines) - 1
    line_start = Position(start.row, 0)
    kind = rng.randrange(8)
    if kind < 3:
        return Edit(Span(start, start), rng.choice(FRAGMENTS))
    if kind == 3:
        end = Position(start.row, min(len(text.line(start.row)), start.column + rng.randint(1, 4)))
        return Edit(Span(start, end), rng.choice(["", rng.choice(FRAGMENTS)]))
    below = Position(min(last_row, start.row + rng.choice([1, 1, 1, 2, 6])), 0)
    if kind == 4:
        return Edit(Span(line_start, max(below, line_start)), "")
    if kind == 5:
        return Edit(Span(*sorted([start, below])), "")
    source = text.lines if kind == 6 else Text(rng.choice(TEXTS)).lines
    first = rng.randrange(len(source))
    copied = source[first : first + rng.choice([1, 1, 2, 8])]
    return Edit(Span(line_start, line_start), "".join(copied))


def undoing(edit, text):
    """The edit that undoes this one. Take it before the edit is made."""
    before = text.slice(Span(Position(0, 0), edit.span.start))
    return Edit(Span(edit.span.start, Text(before + edit.text).end), text.slice(edit.span))


def mutated(rng, edits=4):
    text = Text(rng.choice(TEXTS))
    for _ in range(rng.randint(1, edits)):
        text.edit(random_edit(rng, text))
    return str(text)
