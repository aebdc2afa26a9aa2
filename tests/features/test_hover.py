import pytest

from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.features.hover import hover
from mie_lsp.views.markup import to_plain_text
from tests.dialects.support import example
from tests.support import analysed_at


def shown(source):
    analysis, position = analysed_at(source)
    found = hover(analysis.module, builtin_registry(), position)
    return found and to_plain_text(found.sections)


def test_an_op_shows_all_of_its_definition():
    text = shown("%r = arith.cm‸pi eq %a, %b : i32")
    for fact in (
        "Compare two integers",
        "lhs: integer",
        "result: i1",
        "slt (2)",
        "builtin.pure, select.graph-op",
        "Status: registered",
        "Example:",
    ):
        assert fact in text


def test_an_op_shows_its_interfaces():
    assert "Interfaces: builtin.symbol" in shown("func.‸func @f() {}")


def test_a_register_shows_its_type_value_uses_and_line():
    text = shown("%a = arith.constant 7 : i32 ; seven\n%b = arith.addi %‸a, %a : i32")
    assert text.split("\n\n") == [
        "%a : i32",
        "Value: 7",
        "Defined on line 1, with 2 uses:",
        "%a = arith.constant 7 : i32",
    ]


NESTED_LOOPS = """
    func.func @f(%a: i32, %c: i1) {
        cf.br ^outer(%a: i32)
    ^outer(%i: i32):
        cf.br ^inner
    ^inner:
        cf.br-cond %c, ^body, ^done
    ^body:
        cf.br-cond %c, ^inner, ^outer(%i: i32)
    ^done:
        func.return
    ^dead:
        cf.br ^done
    }
"""


def test_a_block_shows_its_edges_loop_dominator_and_live_registers():
    assert shown(NESTED_LOOPS.replace("^outer(%i", "^‸outer(%i", 1)).split("\n\n") == [
        "^outer(%i: i32)",
        "Predecessors: the entry block, ^body",
        "Successors: ^inner",
        "Heads a loop, at depth 1.",
        "Back edges: ^body to ^outer",
        "Exits: ^inner to ^done",
        "Immediate dominator: the entry block",
        "Live in: %c",
    ]
    inside = shown(NESTED_LOOPS.replace("^body:", "^‸body:"))
    assert "Lies in the loop of ^inner, at depth 2, inside the loop of ^outer." in inside
    assert "Live in: %c, %i" in inside
    assert "oop" not in shown(NESTED_LOOPS.replace("^done:", "^‸done:"))
    assert shown(NESTED_LOOPS.replace("^dead", "^‸dead")).endswith("leads here.")


def test_an_irreducible_loop_is_called_so():
    source = NESTED_LOOPS.replace("cf.br ^inner", "cf.br-cond %c, ^inner, ^‸body")
    assert "an irreducible loop, which is entered at ^inner, ^body" in shown(source)


def test_a_block_says_that_a_mistake_may_hide_an_edge():
    source = NESTED_LOOPS.replace("%c, ^inner", "%c, ^iner").replace("^inner:", "^‸inner:")
    assert "not certain" in shown(source)


def test_a_parameter_shows_each_incoming_value_with_its_edge():
    text = shown(NESTED_LOOPS.replace("%i:", "%‸i:", 1))
    assert "%a from the entry block, line 2" in text
    assert "%i from ^body by if-false, line 8" in text


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("%r ", ["%a if no region runs, line 2", "%i from scf.yield, line 3"]),
        ("%s ", ["%a on entry, line 2", "%i from scf.yield, line 3"]),
        ("%i ", ["%a on entry, line 2", "scf.for may give it other values too."]),
    ],
)
def test_the_registers_of_a_loop_op_show_their_incoming_values(name, facts):
    source = """
        %a = arith.constant 1 : index
        %r = scf.for %i = %a to %a step %a iter-args(%s = %a) -> (index) {
            scf.yield %i : index
        }
    """
    lines = shown(source.replace(name, "‸" + name, 1)).splitlines()
    assert [line.strip() for line in lines if line][-2:] == facts


def test_an_incoming_value_names_its_region_as_the_text_does():
    source = """
        %a = arith.constant 1 : i1
        %‸r = scf.switch : () -> i1
        case {
            scf.switch-condition %a
        } then {
            scf.switch-break %a : i1
        }
    """
    assert "%a from scf.switch-break in then, line 6" in shown(source)


@pytest.mark.parametrize(
    ("last", "branch", "name", "line"),
    [
        ("scf.yield %c :", "cf.br ^end(%r: i1)", "%r", 5),
        ("toy.yield %c", "cf.br ^end(%r: i1)", "%r", 5),
        ("scf.yield %c : i1", "cf.br ^end(%r: i1", "%p", 8),
        ("scf.yield %c : i1", "toy.br ^end [%r]", "%p", 8),
    ],
)
def test_a_list_of_incoming_values_says_that_it_may_lack_one(last, branch, name, line):
    source = f"""
        func.func @f(%c: i1) {{
            %r = scf.if %c -> i1 {{
                scf.yield %c : i1
            }} else {{
                {last}
            }}
            cf.br-cond %c, ^end(%r: i1), ^other
        ^other: {branch}
        ^end(%p: i1):
            func.return
        }}
    """
    for each in ("%r", "%p"):
        text = shown(source.replace(each, "‸" + each, 1))
        assert text.endswith(f"may pass another value: line {line}.") == (each == name)


def test_a_symbol_shows_its_header():
    text = shown("func.func @f(%a: i32) {\n func.call @‸f(%a) : (i32) -> ()\n}")
    assert text == "func.func @f(%a: i32)"


def test_a_generic_symbol_shows_its_op_and_signature():
    text = shown('~func.func() ({\n}) {sym_name = "‸f", function_type = () -> i1} : () -> ()')
    assert text.startswith('~func.func() ({ ... }) {sym_name = "f"')
    assert text.endswith("Signature: () -> i1")


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ("ptr.alloca i‸32", ["An integer", "!builtin.int<32>"]),
        ("ptr.alloca #ivy.‸id", ["any Ivy object", "Long spelling: !ivy.id"]),
        ("ptr.alloca mem‸ref<4*f32>", ["!memref.memref<4*f32>"]),
        ("scf.while -> vo‸id {} do {}", ["No types"]),
        ("arith.constant ‸9", ["An integer", "#builtin.int<9 : i64>"]),
        ('ivy.atom "‸a"', ["A string", '#builtin.string<"a">']),
        ("~a.b() {k = #builtin.ty‸pe<i1>} : () -> ()", ["A type as an attribute"]),
        ("toy.‸op", ["unknown dialect toy"]),
        ("*ivy.PUSH $‸X0 : i32", ["not written above"]),
    ],
)
def test_other_things(source, facts):
    assert [fact for fact in facts if fact not in shown(source)] == []


@pytest.mark.parametrize("source", ["‸", "; a ‸comment", "func.return %go‸ne"])
def test_nothing_to_show(source):
    assert shown(source) is None


@pytest.mark.parametrize(
    ("dialect", "source", "facts"),
    [
        ("toy", "ptr.alloca !toy.tensor<2 x ‸? x f32>", ["<2x?xf32>", "shape: [2, ?]"]),
        ("toy", "ptr.alloca !toy.te‸nsor<*xf32>", ["shape: *", "element: f32"]),
        ("toy", "%‸r = toy.transpose $a : !toy.tensor<1x2xi8>", ["%r : !toy.tensor<2x1xi8>"]),
        ("toy", "toy.tr‸anspose", ["computed as !toy.tensor(reverse("]),
        ("ll", "ptr.alloca !ll.st‸ruct<(i8)>", ["packed: false; with no padding", "[i8]"]),
        ("ll", "ll.add $a, $a {flags = #ll.ov‸erflow<nsw>} : i8", ["nsw (1), nuw (2)"]),
        ("ll", "ll.load $p {range = #ll.r‸ange<0 to 4>} : i8", ["low: 0", "high: 4"]),
        ("ll", "ll.icmp u‸lt $a, $a : i8", ["predicate = #ll.predicate<ult>", "ult (36)"]),
        ("ll", "ll.lo‸ad", ["1 : i64 unless stated", "aligned: power-of-two(align)"]),
        ("ll", "ll.con‸dition", ["in before of ll.while, values to results and after"]),
        ("dxil", "dxil.cmp e‸q $a, $a : i8", ["#builtin.int<32 : i64>"]),
    ],
)
def test_formats_rules_and_enums_show(dialect, source, facts):
    analysis, position = analysed_at(source, example(dialect))
    text = to_plain_text(hover(analysis.module, example(dialect), position).sections)
    assert [fact for fact in facts if fact not in text] == [], text
