"""Rules between parts, computed types, and the language that both are written in."""

import re

import pytest

from mie_lsp.dialects.errors import DefinitionError
from mie_lsp.dialects.expression_compiler import compile_expression
from mie_lsp.dialects.expression_sorts import ANY
from mie_lsp.features.actions.type_fixes import state_right_type
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.expressions import ExpressionInput, show
from mie_lsp.ir.walk import ops_in
from tests.dialects.support import example, load, mistake, read_type, toy
from tests.support import ROOT, analysed, assert_diagnostics

PARTS = {
    **{name: PartDefinition(name=name, role="attribute") for name in ("u", "v", "if", "a-b")},
    "t": PartDefinition(name="t", role="attribute", kind="type"),
    "n": PartDefinition(name="n", role="attribute", kind="integer"),
    "mode": PartDefinition(name="mode", role="attribute", kind="enum", values=("up", "down")),
    "x": PartDefinition(name="x", role="operand"),
}


def compiled(text):
    return compile_expression(text, ANY, PARTS, example("toy"), ("key",))


def value(text, **given):
    """`u` is unknown."""
    tensor = read_type("!toy.tensor<2x?xf32>", example("toy"))[0]
    values = {"u": None, "if": 5, "a-b": 6, "t": tensor, "mode": "up", **given}
    return show(
        compiled(text).evaluate({ExpressionInput(k, "value"): v for k, v in values.items()})
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - -4", "11"),
        ("[7 / 2, -7 / 2, 7 % 4, 1 / 2.0, 0x10, 007]", "[3, -4, 3, 0.5, 16, 7]"),
        ("$if + a-b", "11"),
        ("[1 < 2 <= 2, 1 < 2 < 2, not 1 == 2 and 1 != 2]", "[true, false, true]"),
        ("[2 in [1, 2], 2 not in [1, 2], mode in ['up']]", "[true, false, true]"),
        ("1 if 1 > 2 else 2 if true else 3", "2"),
        ("[1, 2, 3][1:] + [1, 2, 3][:1] + [[1, 2][-1]]", "[2, 3, 1, 2]"),
        ("[i * i for i in range(5) if i % 2 == 0]", "[0, 4, 16]"),
        ("[[i for i in range(2)]]", "[[0, 1]]"),
        ("[sum([]), product([2, 3]), min(3, 1, 2), max([4, 5]), abs(-2)]", "[0, 6, 1, 5, 2]"),
        ("[power-of-two(i) for i in [0, 1, 6, 8, -2]]", "[false, true, false, true, false]"),
        ("[distinct([1, 2]), distinct([i8, i8]), all([]), any([])]", "[true, false, true, false]"),
        ("[shape([[1, 2]]), shape(1), flatten([[1], [2]])]", "[[1, 2], [], [1, 2]]"),
        ("[rectangular([[1], [2, 3]]), rectangular([1, [2]])]", "[false, false]"),
        ("[width(f16), width(index), len(t.shape)]", "[16, 64, 2]"),
        ("[t is !toy.tensor, t.element is not float, ptr is ptr]", "[true, false, true]"),
        ("!toy.tensor(reverse(t.shape), !builtin.int(2 * 4))", "!toy.tensor<?x2xi8>"),
        ("!toy.tensor(u, u)", "!toy.tensor<*x?>"),
        ("!memref.memref(t.shape, t.element)", "memref<2*?*f32>"),
    ],
)
def test_the_value_of_an_expression(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[u + 1, -u, len(u), u.shape, product(t.shape)]", "[?, ?, ?, ?, ?]"),
        ("[u and false, u or true, u and true, u or false]", "[false, true, ?, ?]"),
        ("[not u, u is integer, all([true, u]), all([false, u])]", "[?, ?, ?, false]"),
        ("[t.shape == [2, 3], t.shape == [4, 3], t.shape != [2]]", "[?, false, true]"),
        ("[t == !toy.tensor([2, 3], f32), t == !toy.tensor(u, i8)]", "[?, false]"),
        (
            "[3 in t.shape, 2 in t.shape, distinct([u, u]), distinct([1, u, 1])]",
            "[?, true, ?, false]",
        ),
        ("1 if u else 2", "?"),
        ("[i for i in t.shape if i > 1]", "?"),
        *((text, "?") for text in ("[[1][1]]", "[1 / 0]", "[width(ptr)]", "[t.width]", "min([])")),
        *((text, "?") for text in ("!toy.tensor([-1], f32)", "!toy.tensor([], ptr)")),
        *((text, "?") for text in ("!builtin.int(0)", "!builtin.float(7)", "len(range(257))")),
    ],
)
def test_what_is_unknown(text, expected):
    assert value(text) == expected


def test_a_huge_number_can_be_shown_and_is_in_no_type():
    assert value("v", v=2**20_000).startswith("0x1000")
    assert value("!toy.tensor([v], i8)", v=2**20_000) == "?"


def test_a_value_of_the_wrong_sort_is_unknown():
    assert [value(text, v="s") for text in ("v + 1", "len(v)", "sum([v])", "v.shape")] == ["?"] * 4


def test_the_cost_is_bounded_by_the_input():
    long = tuple(range(20_000))
    assert value("all(i >= 0 for i in v) and distinct(v)", v=long) == "true"
    assert value("all(i in v for i in v)", v=long) == "?"
    assert value("flatten([v for i in v])", v=long) == "?"
    assert value("[[[1 for a in range(99)] for b in range(99)] for c in range(99)]") == "?"
    assert value("product(v)", v=long[1:]) == "?"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("n = 1", "write `==`"),
        ("n > 1 && n < 3", "write `and`"),
        ("!n", "write `not`"),
        ("(n", "expected `)`, found the end"),
        ("n-1", "put blanks around the `-`"),
        ("mode == up", 'in quotes: `"up"`'),
        ("mode == 'upp'", "did you mean `up`? The choices are `up` or `down`"),
        ("mode in ['up', 'left']", "no case `left`"),
        ("size", "there is no part `size`; write `u`, `v`"),
        ("rank(t)", "write `type`, `has`, `width`"),
        ("len(v, v)", "takes 1 argument"),
        ("width(x)", "write `type(x)`"),
        ("x == i32", "write `type(...)`"),
        ("x.shape", "write `type(x)`"),
        ("type(n)", "write `n` alone"),
        ("has(n)", "never left out"),
        ("t.sahpe", "did you mean `shape`?"),
        ("i32.shape", "write `width`"),
        ("n and true", "expected a condition, but `n` is a number"),
        ("sum([t])", "expected a list of numbers, but `[t]` is a list of types"),
        ("[n for n in v]", "another name"),
        ("t is tensor", "did you mean `!toy.tensor`?"),
        ("!toy.tensor", "`!toy.tensor(shape, element)`"),
        ("(" * 30 + "1" + ")" * 30, "nests at most 20 deep"),
        ("1" + " + 1" * 100, "too long a chain"),
        ("[" + "1, " * 300 + "1]", "at most 400 tokens"),
        ("(0 == " * 15 + "u" + " == 0)" * 15, ""),
    ],
)
def test_a_mistake_in_an_expression_says_what_to_write(text, advice):
    with pytest.raises(DefinitionError, match=re.escape(advice) or None):
        compiled(text)


@pytest.mark.parametrize(
    ("op", "key", "advice"),
    [
        ("rules = ['a']", "rules", "with a name"),
        ("rules.r.message = 'm'", "rules.r", "`require ="),
        ("rules.r = '1 < 2'", "rules.r.require", "names no part"),
        ("rules.r = 'n'", "rules.r.require", "expected a condition"),
        ("rules.r = { require = 'n > 0', at = 'm' }", "rules.r.at", "write `a` or `n`"),
        ("rules.r = { require = 'n > 0', message = '{m}' }", "rules.r.message", "no part `m`"),
        ("rules.r = { require = 'n > 0', message = '{n' }", "rules.r.message", "`{{`"),
        ("regions.b.parameters.p = 'i1'\nrules.r = 'has(p)'", "rules.r.require", "a region"),
        ("results.r.computed = 'n'", "results.r.computed", "expected a type"),
        ("results.r.message = 'm'", "results.r.message", "drop it"),
        ("results.r = { computed = 'i1', variadic = true }", "results.r.computed", "exactly one"),
        ("results.r = { computed = 'i1', type = 'type(a)' }", "results.r.computed", "drop one"),
        ("results = { r.computed = 'type(s)', s = 'i1' }", "results.r.computed", "write a rule"),
        ("results = { r.computed = 'i1', s = 'type(r)' }", "results.r.computed", "write a rule"),
    ],
)
def test_a_mistake_in_a_rule_has_its_key(op, key, advice):
    found = mistake(f"operands.a = 'any'\nattributes.n = 'integer'\n{op}")
    assert found.startswith(f"ops.op.{key}: ")
    assert advice in found


def test_a_rule_blames_a_part_in_either_form_and_only_the_first_counts():
    registry = toy("""
        operands = { a = "integer", rest = { variadic = true } }
        attributes.n = { kind = "integer", default = 0 }
        results.r = "integer"
        successors.next = { variadic = true }
        format = "$a `(` $rest `)` (`n` $n)? `[` $next `]` `:` type($r)"
        rules.narrow = { require = "width(type(a)) <= 32", message = "{{{type(a)}}} is wide" }
        rules.same = { require = "type(a) == type(r)", at = "r" }
        rules.inside = "0 <= n < len(rest)"
        rules.apart = "distinct(next)"
    """)
    found = assert_diagnostics(
        """
        func.func @f(%a: i8, %w: i64, %u: ?) {
            toy.op %a (%w) [^b] : i8
            toy.op %u (%u) [] : i64
            toy.op «type-mismatch:%w» () n 9 [] : i8
            «type-mismatch:toy.op» %a (%a) [] : i16
            toy.op %a (%a) n «bad-attribute:1» [] : i8
            «bad-attribute:toy.op» %a () [] : i8
            ~toy.op(%a, %a) {n = «bad-attribute:1 : i8»} : (i8, i8) -> i8
            ~toy.op(%a) {n = «bad-attribute:"s"»} : (i8) -> i16
            ~toy.op(«type-mismatch:%w») : (i8) -> i16
            toy.op %a (%a) [«successor-mismatch:^b», ^b] : i8
            func.return
        ^b:
            func.return
        }
        """,
        registry,
    )
    assert [each.message for each in found[:2]] == [
        "{i64} is wide",
        "expected `type(a) == type(r)` to hold",
    ]


def result_types(source, registry):
    ops = ops_in(analysed(source, registry).module.chunks)
    return [str(register.type) for op in ops for register in op.results]


def test_a_computed_type_follows_each_op_s_own_literal():
    lines = (f"%{i} = ll.extractvalue $s[{i}] : !ll.struct<(i8, f32)>" for i in (0, 1, 2))
    assert result_types("\n".join(lines), example("ll")) == ["i8", "f32", "?"]


def test_a_stated_type_must_agree_with_what_is_known_of_the_computed_one():
    assert_diagnostics(
        """
        toy.transpose $a : !toy.tensor<?x3xf32> to !toy.tensor<3x5xf32>
        toy.transpose $a : !toy.tensor<2x3xf32> to !toy.tensor<*xf32>
        toy.transpose $a : ? to !toy.tensor<7xf32>
        «type-mismatch:toy.transpose» $a : !toy.tensor<?x3xf32> to !toy.tensor<5x3xf32>
        «type-mismatch:toy.transpose» $a : !toy.tensor<*xf32> to !toy.tensor<*xf64>
        «type-mismatch:~toy.transpose»($a) : (!toy.tensor<2xf32>) -> !toy.tensor<3xf32>
        """,
        example("toy"),
    )


def test_a_type_that_is_computed_from_an_unknown_one_is_unknown():
    assert result_types("%r = toy.transpose $a : ?", example("toy")) == ["?"]


def test_a_chain_cannot_grow_a_type_without_end():
    registry = toy(
        "operands.a = 'any'\nresults.r.computed = '!toy.two(type(a), type(a))'\nformat = '$a'",
        "types.two.parameters = { a = 'type', b = 'type' }",
    )
    chain = ["%0 = ptr.alloca i8", *(f"%{i + 1} = toy.op %{i}" for i in range(40))]
    found = result_types("\n".join(chain), registry)
    assert (found[1], found[-1]) == ("!toy.two<ptr, ptr>", "?")


def test_optional_parameters_and_those_of_attributes_are_read():
    registry = toy(
        """
        operands.p = "!toy.ptr"
        attributes.r = "#toy.span"
        format = "$p $r `:` type($p)"
        rules.near = "type(p).space == 'near' and not type(p).weak"
        rules.short = "r.size < 4"
        """,
        """
        attributes.span.parameters.size = "integer"
        types.ptr.parameters.space = { values = ["near", "far"], optional = true }
        types.ptr.parameters.weak = "flag"
        """,
    )
    assert_diagnostics(
        """
        toy.op $p #toy.span<1> : !toy.ptr
        toy.op $p #toy.span<1> : !toy.ptr<near>
        toy.op «type-mismatch:$p» #toy.span<1> : !toy.ptr<far>
        toy.op «type-mismatch:$p» #toy.span<1> : !toy.ptr<weak>
        toy.op $p «bad-attribute:#toy.span<4>» : !toy.ptr
        """,
        registry,
    )


def test_the_examples_of_the_reference_load():
    page = (ROOT / "docs" / "dialect-format.md").read_text("utf-8")
    blocks = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    files = [b if b.startswith("name") else f'name = "toy"\n{b}' for b in blocks if b[0] in "n["]
    assert len(files) > 7
    assert load(*files).errors == []


@pytest.mark.parametrize(
    ("line", "titles"),
    [
        (
            "toy.transpose $a : !toy.tensor<2x3xi8> to !toy.tensor<4xi8>",
            ["Change the result type to `!toy.tensor<3x2xi8>`"],
        ),
        (
            "toy.reshape $a : !toy.tensor<2x3xi8> to !toy.tensor<4xi8>",
            ["Change the result type to `!toy.tensor<2x3xi8>`"],
        ),
        ("ll.zext $a : i32 to i8", []),
    ],
)
def test_a_quick_fix_offers_only_types_that_keep_the_rules(line, titles):
    (op,) = ops_in(analysed(line, example(line.partition(".")[0])).module.chunks)
    assert [action.title for action in state_right_type(op, op.syntax.name)] == titles
