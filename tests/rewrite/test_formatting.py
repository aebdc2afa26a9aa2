import pytest

from mie_lsp.base import limits
from mie_lsp.base.text import apply_edits
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.rewrite.formatting import format_edits, limit_passed
from tests.ir_shape import shape_of
from tests.support import analysed, snippet

TIDY = snippet("""
    ; A comment
    func.func @f(%c: i1) {
      ; A comment in a region
      %a   = arith.constant    1 : i32   ; aligned

      cf.br ^next
    ^next:
      scf.switch : () -> void
      case {
        scf.condition %c
      } then {
      ^inner: acme.unknown {
          acme.op "{"
        }
      }
      ; Between clauses
      default {
      }
      func.return
    }
    ; -----
    ^top:
    builtin.module {}
""")


def formatted(source):
    """With two spaces. The result must mean the same, and be formatted."""
    before = analyse(source, builtin_registry())
    result = apply_edits(source, format_edits(before, "  "))
    after = analyse(result, builtin_registry())
    assert shape_of(after.module) == shape_of(before.module)
    assert format_edits(after, "  ") == []
    return result


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("blanks", ["", " \t "])
def test_lines_are_indented_by_region_with_labels_one_level_out(ending, blanks):
    lines = TIDY.splitlines()
    messy = [line if "-----" in line else blanks + line.strip() + blanks for line in lines]
    assert formatted(ending.join(messy)) == ending.join(lines)


@pytest.mark.parametrize(
    "line",
    [
        "     not an op  ",
        '     %a = ivy.atom "open  ',
        "     %a = arith.addi %b,  ",
        "     ^label(%a  ",
        "; RUN: mie-lsp check %s  ",
        "      ; CHECK-NEXT: %a  ",
        "      acme.op ; CHECK: acme.op ",
        "  %a = arith.constant \\\n         1 \\ \n: i32 ",
        "  ; ends in a line separator\u2028",
    ],
)
def test_some_lines_are_left_alone(line):
    source = f"builtin.module {{\n{line}\nacme.op\n}}"
    assert formatted(source) == source.replace("\nacme.op\n", "\n  acme.op\n")


def test_a_byte_order_mark_stays():
    assert formatted("\ufeff  acme.op \n") == "\ufeffacme.op\n"


def test_two_line_endings_do_not_become_one():
    assert formatted("acme.op\r \nacme.op") == "acme.op\r \nacme.op"


def test_an_op_with_unbalanced_braces_keeps_its_indentation():
    broken = "func.func @f(%c: i1) {\n\tscf.if %c {\n\t\tacme.op\n\tfunc.return\n}\n"
    result = formatted(broken.replace("return", "return ") + "func.func @g() {\n\tfunc.return\n}\n")
    assert result == broken + "func.func @g() {\n  func.return\n}\n"


def test_no_line_moves_if_that_would_pair_the_braces_otherwise():
    source = " acme.op { \n }\n }\n"
    assert formatted(source) == source.replace(" \n", "\n")


def test_only_the_rows_that_are_asked_for_change():
    edits = format_edits(analysed("acme.a {\nacme.b\nacme.c\nacme.d\n}"), "\t", range(2, 3))
    assert [(edit.span.start.row, edit.text) for edit in edits] == [(2, "\t")]


def test_a_limit_is_named():
    depth = limits.NESTING + 1
    assert "nest" in limit_passed(analysed("acme.op {\n" * depth + "}\n" * depth))
    assert limit_passed(analysed(TIDY)) is None
