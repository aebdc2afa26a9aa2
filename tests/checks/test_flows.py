import pytest

from mie_lsp.base.text import Edit, Text, Unchanged
from mie_lsp.incremental.analysis import Analysis, analyse
from mie_lsp.incremental.report import diagnose
from tests.dialects.support import example, load
from tests.support import assert_diagnostics, span_of

LOOP = """
    name = "my"
    [ops.loop]
    results = { count = "index", values = { variadic = true } }
    regions.body.parameters = { counter = "index", carried = { variadic = true } }
    regions.exit = { optional = true }
    format = "`->` type(results) $body (`exit` $exit)?"
    [ops.next]
    operands.values = { variadic = true }
    traits = ["terminator"]
    flows = [{ parent = "loop", to = ["carried", "values", "exit"] }]
    format = "$values"
    [dialects.scf.ops.yield]
    amend = true
    parents = ["my.loop"]
    flows = [{ parent = "my.loop", region = "exit", to = ["results"] }]
"""


def test_values_flow_to_one_result_one_parameter_and_a_region():
    found = assert_diagnostics(
        """
        my.loop -> (index, f32) {
        ^body(%i: index, %x: f32):
            my.next %x
        } exit {
        ^done(%y: f32):
            %n = arith.constant 0 : index
            scf.yield %n, %y : index, f32
        }
        my.loop -> (index, f32) {
        ^body(%i: index, %x: f32):
            «signature-mismatch:my.next» %i
        } exit {
            «signature-mismatch:scf.yield»
        }
        my.loop -> (index, f32) {
        ^body(%i: index, %x: i8):
            «signature-mismatch:my.next» %x
        }
        my.loop -> index {
        ^body(%i: index):
            «signature-mismatch:my.next»
        } exit {
        ^done(%y: f32):
            «signature-mismatch:my.next» %y
        }
        my.loop -> index {
            «misplaced-op:scf.yield»
        }
        """,
        load(LOOP),
    )
    assert [each.message for each in (found[0], *found[2:4], found[-1])] == [
        "expected `(f32)`, the parameter `carried` of `my.loop`, found `(index)`",
        "expected `(f32)`, the result `values` of `my.loop`, found `(i8)`",
        "expected `(f32)`, the parameters of the region `exit` of `my.loop`, found `()`",
        "`scf.yield` belongs in the region `exit` of `my.loop`, found it in `body`",
    ]


def test_a_wrong_label_is_one_mistake_and_a_missing_one_is_found():
    assert_diagnostics(
        """
        «type-mismatch:ll.while» : () -> i8 {
            ll.condition($c) $a : i8
        } do {
        ^again(%x: f32):
            ll.yield
        }
        ll.while : () -> i8 {
            «signature-mismatch:ll.condition»($c) $a : i8
        } do {
            ll.yield
        }
        ~ll.while($a) ({
        ^test(%i: i8):
            «signature-mismatch:~ll.condition»($c, %i) : (i1, i8) -> ()
        }, {
            ~ll.yield($a) : (i8) -> ()
        }) : (i8) -> ()
        """,
        example("ll"),
    )


def test_editing_a_label_checks_the_terminator_of_another_region():
    source = "my.loop -> index {\n^a(%i: index):\nmy.next\n} exit {\n^b():\nptr.alloca i8\n}\n"
    registry, text = load(LOOP), Text(source)
    analysis = Analysis(registry)
    unchanged = Unchanged(0, 0)
    for edit in (None, Edit(span_of(source, "^b()"), "^b(%y: f32)")):
        analysis.update(text, text.edit(edit) if edit else unchanged)
        analysis.analyse_stale()
        assert diagnose(analysis) == diagnose(analyse(str(text), registry))
    assert [each.code for each in diagnose(analysis)] == ["signature-mismatch"]


@pytest.mark.parametrize(
    ("flow", "advice"),
    [
        ("{ parent = 'scf.if' }", "a `parent` and a `to`"),
        ("{ parent = 'scf.iff', to = [] }", "did you mean `scf.if`?"),
        ("{ parent = 'scf.if', to = [], region = 'body' }", "write `then` or `else`"),
        ("{ parent = 'scf.if', to = [], operand = 'b' }", "write `a`"),
        ("{ parent = 'later', to = ['nowhere'] }", "write `results` or `body`"),
        ("'scf.if'", "a list of tables"),
    ],
)
def test_a_mistake_in_a_flow_says_what_to_write(flow, advice):
    registry = load(f"""
        name = "my"
        ops.end = {{ operands.a = "i1", flows = [{flow}], aliases = ["stop"] }}
        ops.later.regions = ["body"]
    """)
    (error,) = registry.errors
    assert (error.key[:3], advice in error.message) == (("ops", "end", "flows"), True)
    assert {"my.end", "my.stop"} <= registry.unloaded
