from inspect import cleandoc

from mie_lsp.views.drawable import drawable
from mie_lsp.views.outline import to_outline
from tests.support import analysed


def check(source, expected):
    assert to_outline(drawable(analysed(source).module.chunks)).strip() == cleandoc(expected)


def test_loops_nest_and_name_their_exits_whatever_the_order_of_the_text():
    source = """
        func.func @f(%c: i1) {
            cf.br ^outer
        ^done: func.return
        ^inner: cf.br-cond %c, ^inner, ^latch
        ^outer: cf.br-cond %c, ^inner, ^done
        ^latch: cf.br ^outer
        ^dead: cf.br ^done
        }
    """
    expected = """
        1  func.func @f(%c: i1)
        2    entry -> ^outer:5
        5    loop ^outer, exits to ^done:3
        5      ^outer -> ^inner:4, ^done:3 (exit)
        4      loop ^inner, depth 2, exits to ^latch:6
        4        ^inner -> ^inner:4 (back), ^latch:6 (exit)
        6      ^latch -> ^outer:5 (back)
        3    ^done: func.return
        7    ^dead (unreachable) -> ^done:3
    """
    check(source, expected)


def test_a_loop_with_two_entries_is_called_irreducible():
    source = "func.func @f(%c: i1) {\ncf.br-cond %c, ^a, ^b\n^a: cf.br ^b\n^b: cf.br ^a\n}"
    expected = """
        1  func.func @f(%c: i1)
        2    entry -> ^a:3, ^b:4 (side entry)
        3    irreducible loop ^a, no branch out
        3      ^a -> ^b:4
        4      ^b -> ^a:3 (back)
    """
    check(source, expected)


def test_an_op_that_repeats_its_region_is_a_loop():
    source = (
        "func.func @f(%n: i32) {\nscf.for %i = %n to %n step %n {\nscf.yield\n}\nfunc.return\n}"
    )
    expected = """
        1  func.func @f(%n: i32)
        2    entry: func.return
        2      loop scf.for %i = %n to %n step %n
        3        entry: scf.yield
    """
    check(source, expected)
