from mie_lsp.features.navigation.outline import outline
from tests.support import analysed


def drawn(source):
    entries = outline(analysed(source).module)
    return [f"{'  ' * entry.depth}{entry.kind} {entry.name}" for entry in entries]


def test_a_class():
    assert drawn("""
        ivy.module {
            ivy.class @Point {
                %x = ivy.object-var @x : i32 -> ptr
                ivy.method init(x:%x, _:%y) -> void {}
                ivy.msgh.object at:%i put:%v -> void {}
                ~ivy.method() ({}) {message = "size"} : () -> ()
                ivy.object-prop area get {}
            }
            ivy.init-text {
                %f = ivy.lambda : () -> void {}
            }
        }
    """) == [
        "module ivy.module",
        "  class @Point",
        "    field @x",
        "    method init(x:_:)",
        "    method at:put:",
        "    method size",
        "    property area",
        "  function ivy.init-text",
        "    function %f",
    ]


def test_blocks_show_through_ops_that_are_not_listed():
    assert drawn("""
        ~func.func() ({
        ^entry:
            scf.if %c {
            ^inner:
            }
        ^exit: select.graph {}
        }) {sym_name = "f"} : () -> ()
    """) == [
        "function @f",
        "  block ^entry",
        "    block ^inner",
        "  block ^exit",
        "    graph select.graph",
    ]


def test_broken_and_unknown_ops_are_listed():
    assert drawn("""
        func.func @open(%a: {
            func.return
        ivy.method misplaced -> {
        }
        toy.func @g {
            toy.call @g
        }
    """) == ["function @open", "method misplaced", "function @g"]


def test_depth_is_bounded():
    entries = list(outline(analysed("builtin.module {\n" * 200 + "}\n" * 200).module))
    assert (len(entries), max(entry.depth for entry in entries)) == (200, 64)


def test_a_line_that_is_no_op_is_not_listed():
    assert drawn("@main() {\n}") == []


def test_a_malformed_label_holds_its_region():
    outer, inner = outline(analysed("  ^a {\n^b:\n}").module)
    assert outer.span.start < inner.span.start < inner.span.end < outer.span.end
