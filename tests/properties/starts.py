"""Texts to start from, each with the folder whose project it belongs to."""

import re
from functools import cache
from itertools import cycle
from pathlib import Path

from hypothesis import strategies as st

from mie_lsp.base.text import Text
from mie_lsp.incremental.analysis import analyse
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.workspace.project import Projects
from tests.properties.programs import valid_programs
from tests.properties.typing_session import TEXTS, few_edits, line_endings, sometimes, weighted
from tests.support import ROOT, snippet

_TEST_FILE = """
; RUN: mie-lsp check --verify %s   \n\
ivy.package-scope "demo"
ivy.class @C { ; a class
  %3 = i32.constant 3 -> i32 ; expect: legacy-syntax
  ; expect: undefined-register
  ptr.load %gone : ptr -> i8
  %unused = f32.constant 1.5 ; CHECK: arith.constant  \n\
}
%c = ivy.global-ref @demo.C
func.func @f(%7: i32, %id: #ivy.id) \\
    -> i32 { ; expect: signature-mismatch
     ; CHECK-NEXT: arith.addi \n\
  %5 = *arith.addi(%7, %7) : (i32, i32) -> i32
  ; expect: type-mismatch
  %2 = arith.addi %5, %5 : i64
  %1 = arith.adi %5, %55 : i23x ; two typos
  $X0 = *ivy.LDR %id -> i32
  cf.br-cond %5, ^next(%5: i32), ^nxt
^next(%0: i32): ; expect: missing-terminator
  func.call @g(%0) : (i32) -> i32 ; 😀
}
; -----
func.func @g(%a: i32, %n: index) -> i32 { ; expect: unknown-op
  %r = scf.for %i = %n to %n step %n iter_args(%x = %a) -> (i32) { ; expect: legacy-syntax
  } ; end
}
"""
_COMMENTS = [*[""] * 9, " ; 漢 {", ";}", ' ; "%0', "\n\t; alone", "\n ; CHECK: a ", " ; CHECK: b"]

STARTS = [
    *((".", text) for text in [*TEXTS, *[snippet(_TEST_FILE)] * 3]),
    *((p.parent, p.read_text("utf-8")) for p in sorted(ROOT.glob("examples/*/*.mie"))),
]


@cache
def project_of(folder):
    return Projects().of_folder(ROOT / Path(folder))


@cache
def in_generic_form(folder, source):
    registry = project_of(folder).registry
    return convert(analyse(source, registry).module, registry, to_generic=True)


@st.composite
def starting_texts(draw):
    """A folder and a text, with any line ending and now and then a byte-order mark."""
    if draw(sometimes(15)):
        return ".", draw(valid_programs())[0]
    folder, source = draw(st.sampled_from(STARTS))
    if draw(sometimes(30)):
        source = in_generic_form(folder, source)
    if draw(sometimes(30)):
        comments = cycle(draw(st.lists(st.sampled_from(_COMMENTS), min_size=1)))
        source = re.sub(r"(?<!\\)(?<!-----)\n", lambda _: f"{next(comments)}\n", source)
    source = source.replace("\n", draw(line_endings))
    return folder, draw(weighted({"": 3, "\ufeff": 1})) + source


@st.composite
def mutated_texts(draw):
    """Also gives the rows at which it was edited."""
    folder, source = draw(starting_texts())
    text, rows = Text(source), []
    for drawn in draw(few_edits):
        edit = drawn.on(text)
        text.edit(edit)
        rows.append(edit.span.start.row)
    return folder, str(text), [min(row, text.end.row) for row in rows]
