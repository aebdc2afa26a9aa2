import pytest

from benchmarks.varied import varied
from mie_lsp.features.semantic_tokens import DECLARATION, semantic_tokens
from tests.support import analysed


def classes(source, first_row=0, last_row=99):
    """A `!` marks a declaration."""
    module = analysed(source).module
    return " ".join(
        f"{module.text.lines[row][start:end]}={type_}{'!' * (modifiers & DECLARATION)}"
        for row, start, end, type_, modifiers in semantic_tokens(module, first_row, last_row)
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "func.func @f(%a: i1) {\n^x: %r = arith.cmpi eq %a, %r : i1 ; why\n}",
            "func.func=keyword @f=function! %a=parameter! i1=type ^x=namespace! %r=variable!"
            " arith.cmpi=keyword eq=enumMember %a=parameter %r=variable i1=type ; why=comment",
        ),
        (
            '~func.call() {callee = "f", n = #builtin.int<1>} : () -> void',
            '~func.call=macro callee=property "f"=function n=property #builtin.int=decorator'
            " 1=number void=type",
        ),
        (
            "ivy.msg.send to $X0, eq:1 -> #ivy.id",
            "ivy.msg.send=keyword to=keyword $X0=variable eq=method 1=number #ivy.id=type",
        ),
        (
            "ivy.class @C {}\nivy.global-ref @C",
            "ivy.class=keyword @C=class! ivy.global-ref=keyword @C=class",
        ),
        ('a.b "x ; y" "open ; z', 'a.b=keyword "x ; y"=string "open ; z=string'),
    ],
)
def test_classes(source, expected):
    assert classes(source) == expected


def test_a_range_takes_only_its_rows_of_an_op_around_it():
    assert classes("scf.if %c {\na.b\n} else {\na.c\n}", 1, 2) == "a.b=keyword else=keyword"


def test_the_word_of_a_shape_is_part_of_its_type():
    assert classes("ptr.alloca !a.tensor<2x3xf32>").endswith("2=number x3xf32=type")


def test_the_tokens_of_a_whole_text_are_those_of_its_lines_in_order():
    body = varied(200).replace("\n\t}", " ; last\n\t}")
    module = analysed(f"~x.outer() ({{\n{body}}}) {{after = 1}} : () -> () ; end\n").module
    rows = range(len(module.text.lines))
    by_line = [token for row in rows for token in sorted(semantic_tokens(module, row, row))]
    assert len(by_line) > 500
    assert list(semantic_tokens(module, 0, rows[-1])) == by_line
