from mie_lsp.features.navigation.calls import callable_at, incoming, outgoing
from mie_lsp.features.navigation.outline import entry_of
from mie_lsp.features.navigation.references import References
from tests.support import analysed, span_of

SOURCE = """func.func @leaf() {}
func.func @main() {
    func.call @leaf() : () -> ()
    ivy.lambda : () -> void {
        ~func.call() {callee = "leaf"} : () -> ()
    }
    func.call @gone() : () -> ()
    func.func @inner() {
        func.call @main(
    }
    ivy.global-ref @leaf
}
func.call @leaf() : () -> ()
"""


def calls(find, name):
    analysis = analysed(SOURCE)
    function = callable_at(analysis.module, span_of(SOURCE, name).start)
    return [
        (op and entry_of(analysis.module, op).name, [span.start.row for span in spans])
        for op, spans in find(function, References(analysis)).items()
    ]


def test_incoming():
    assert calls(incoming, "@leaf") == [("@main", [2, 4]), (None, [12])]


def test_outgoing_leaves_out_inner_functions_and_undefined_callees():
    assert calls(outgoing, "@main") == [("@leaf", [2, 4])]


def test_a_line_that_is_no_op_is_no_function():
    source = "@main() {}"
    assert callable_at(analysed(source).module, span_of(source, "@main").start) is None


def test_a_broken_call_still_calls():
    assert calls(incoming, "@main") == [("@inner", [8])]
