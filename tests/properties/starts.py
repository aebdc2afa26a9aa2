"""Texts to start from, each with the folder whose project it belongs to."""

import re
from functools import cache
from pathlib import Path

from mie_lsp.features.conversion.convert import convert
from mie_lsp.text import Text
from mie_lsp.workspace.analysis import analyse
from mie_lsp.workspace.project import Projects
from tests.properties.programs import valid_program
from tests.properties.typing_session import TEXTS, random_edit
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


def starting_text(rng):
    """A folder and a text, with any line ending and now and then a byte-order mark."""
    if rng.random() < 0.15:
        return ".", valid_program(rng)[0]
    folder, source = rng.choice(STARTS)
    if rng.random() < 0.3:
        source = in_generic_form(folder, source)
    if rng.random() < 0.3:
        source = re.sub(r"(?<!\\)(?<!-----)\n", lambda _: f"{rng.choice(_COMMENTS)}\n", source)
    source = source.replace("\n", rng.choice(["\n", "\n", "\r\n", "\r"]))
    return folder, rng.choice(["", "", "", "\ufeff"]) + source


def mutated_text(rng, most_edits=4):
    """Also gives the rows at which it was edited."""
    folder, source = starting_text(rng)
    text, rows = Text(source), []
    for _ in range(rng.randint(1, most_edits)):
        edit = random_edit(rng, text)
        text.edit(edit)
        rows.append(edit.span.start.row)
    return folder, str(text), [min(row, text.end.row) for row in rows]
