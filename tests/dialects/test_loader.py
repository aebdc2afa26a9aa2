import pytest

from tests.dialects.support import load, mistake, toy
from tests.support import assert_diagnostics

PAIR = 'types.pair.parameters = { first = "type", size = "integer" }'


def test_the_smallest_dialect_is_checked():
    registry = load("""
        name = "toy"
        summary = "A tiny tensor language."
        [types.tensor]
        summary = "An opaque tensor."
        [ops.scale]
        summary = "Multiply a tensor by a factor."
        operands = { input = "!toy.tensor", factor = "f32" }
        results = { output = "type(input)" }
        traits = ["pure"]
        format = "$input `by` $factor `:` type($input)"
    """)
    assert registry.errors == []
    assert_diagnostics(
        """
        func.func @f(%t: !toy.tensor, %x: f32) -> !toy.tensor {
            %a = toy.scale %t by %x : !toy.tensor
            %b = toy.scale %a by «type-mismatch:%t» : !toy.tensor
            %c = ~toy.scale(%b, %x) : (!toy.tensor, f32) -> !toy.tensor
            func.return %c : !toy.tensor
        }
        """,
        registry,
    )


@pytest.mark.parametrize(
    ("op", "key", "advice"),
    [
        ("operand = {}", "operand", "did you mean `operands`?"),
        ("send.summary = ''", "send", 'write `[ops."op.send"]`'),
        ("summary = 1", "summary", 'expected a string: `summary = "..."`'),
        ("operands = ['i32']", "operands", '`operands = { name = "i32" }`'),
        ("operands.a = 1", "operands.a", "expected a table"),
        ("operands.a = 'i 32'", "operands.a", "is not a type"),
        ("operands.a = 'i32 \"'", "operands.a", "is not a type"),
        ("operands.a = 'intger'", "operands.a", "did you mean `integer`?"),
        ("operands.a = 'pair'", "operands.a", "did you mean `!toy.pair`?"),
        ("operands.a = '!toy.pear'", "operands.a", "did you mean `!toy.pair`?"),
        ("operands.'a b' = 'i32'", "operands.a b", "one word"),
        ("operands.a = { optional = true, variadic = true }", "operands.a.optional", "drop"),
        ("operands.a.optional = 'yes'", "operands.a.optional", "`optional = true`"),
        ("operands.a = 'i32'\nresults.a = 'i32'", "results.a", "rename one"),
        ("operands.a = 'type(b)'", "operands.a", "the op has no `b`"),
        ("operands = { a = 'type(b)', b = 'type(a)' }", "operands.a", "tied to itself"),
        ("operands.a = 'type(f)'\nattributes.f = 'flag'", "operands.a", "`f` has no type"),
        ("operands = { a.variadic = true, b = 'type(a)' }", "operands.b", "`variadic = true`"),
        ("operands = { a = '!toy.pair', b = 'type(a).frist' }", "operands.b", "write `first`"),
        ("operands = { a = '!toy.pair', b = 'type(a).size' }", "operands.b", "that is a type"),
        ("operands = { a.count = 'b', b.variadic = true }", "operands.a.count", "drop it"),
        (
            "operands = { a = 'i1', b = { variadic = true, count = 'a' } }",
            "operands.b.count",
            "variadic, optional or a flag",
        ),
        ("results.r = { type = 'float', default = 'i1' }", "results.r.default", "`float` allows"),
        ("attributes.a = 'strng'", "attributes.a.kind", "did you mean `string`?"),
        ("attributes.a = 'enum'", "attributes.a", "values"),
        ("attributes.a.values = ['x', 'x']", "attributes.a.values", "differ"),
        ("attributes.a = { kind = 'flag', variadic = true }", "attributes.a.variadic", "drop"),
        ("operands.sym_name = 'i1'\ninterfaces = ['symbol']", "operands.sym_name", "drop"),
        ("traits = ['Pure']", "traits", "did you mean `pure`?"),
        ("traits = ['commutative']", "traits", "write `isolated-from-above`"),
        ("parents = ['func.fun']", "parents", "did you mean `func.func`?"),
        ("yields-to = ['nowhere']", "yields-to", "there is no op `nowhere`"),
        ("fold = 'ad'", "fold", "did you mean `add`?"),
        ("fold = 'add'", "fold", "one result"),
        ("run = 'brunch'", "run", "did you mean `branch`?"),
        ("run = 'branch'", "run", "needs at least 1 successor"),
        ("calls = 'callee'", "calls", '`kind = "symbol"`'),
        ("signature = '(i32)'", "signature", "a function type"),
        ("format = '`x`'\nlegacy-words = { '' = 'x' }", "legacy-words.", "earlier word"),
        ("format = '`x`'\nlegacy-words = { y = 'z' }", "legacy-words.y", "keyword of the format"),
        ("aliases = ['op']", "aliases", "drop this alias"),
        ("aliases = ['a b']", "aliases", "is not a name"),
        ("results = { a.variadic = true, b.optional = true }", "results.b", "only one"),
        ("operands = { a.variadic = true, b.optional = true }", "operands.b", "`count`"),
        ("successors = { a.variadic = true, b.variadic = true }", "successors.b", "only one"),
    ],
)
def test_a_mistake_has_its_key_and_says_what_to_write(op, key, advice):
    found = mistake(op, PAIR)
    assert found.startswith(f"ops.op.{key}: ")
    assert advice in found


@pytest.mark.parametrize(
    ("text", "key", "advice"),
    [
        ("summary = 'x'", ("name",), 'name = "toy"'),
        ("name = 'toy'\nop = {}", ("op",), "did you mean `ops`?"),
        ("name = 'toy'\nops = 1", ("ops",), "expected a table"),
        ("name = 'toy'\nops.'toy.add' = {}", ("ops", "toy.add"), "write `add`"),
        ("name = 'toy'\nops.'+add' = {}", ("ops", "+add"), "add a `format`"),
        ("name = 'toy'\nops = { a.aliases = ['b'], b = {} }", ("ops", "b"), "rename one"),
        ("name = 'arith'\nops.plus.aliases = ['addi']", ("ops", "plus", "aliases"), "drop"),
        ("name = 'builtin'\ntypes.int = {}", ("types", "int"), "part of the language"),
        ("name = 'memref'\ntypes.memref = {}", ("types", "memref"), "part of the language"),
        ("name = 'toy'\nattributes.a.kind = 'flag'", ("attributes", "a", "kind"), "write `any`"),
        (
            "name = 'toy'\ntypes.t.parameters = { a.variadic = true, b = 'type' }",
            ("types", "t", "parameters", "a"),
            "put it last",
        ),
        ("name = 'toy'\ndialects.b.name = 'c'", ("dialects", "b", "name"), "unknown key"),
    ],
)
def test_a_mistake_outside_an_op(text, key, advice):
    (error,) = load(text).errors
    assert error.key == key
    assert advice in error.message


def test_a_bad_entry_leaves_the_others_and_causes_no_second_mistake():
    registry = load("name = 'toy'\nops = { inner.parents = ['outer'], outer.bad = 1 }")
    assert [error.key for error in registry.errors] == [("ops", "outer", "bad")]
    assert registry.ops["toy.inner"].parents == ("toy.outer",)


def test_a_file_adds_to_a_built_in_dialect_and_replaces_an_op():
    registry = load("""
        name = "arith"
        ops.negate = { operands.x = "integer", results.r = "type(x)", format = "$x" }
        ops.addf = { operands.x = "float", results.r = "type(x)", format = "`only` $x" }
    """)
    assert_diagnostics(
        """
        func.func @f(%a: i32, %x: f32) -> i32 {
            %b = arith.negate %a
            %c = arith.addi %a, %b : i32
            %y = arith.addf only %x
            %z = arith.addf «bad-form:%x», %y : f32
            func.return %c : i32
        }
        """,
        registry,
    )


def test_a_replacement_keeps_the_aliases():
    registry = load("name = 'ivy'\nops.object-prop.format = ''")
    assert registry.ops["ivy.object.prop"] is registry.ops["ivy.object-prop"]
    assert registry.ops["ivy.object-prop"].aliases == ("ivy.object.prop",)


def test_one_file_holds_several_dialects_which_use_each_other():
    registry = load("""
        name = "a"
        ops.make = { results.r = "!b.thing", format = "" }
        dialects.b.types.thing = {}
        dialects.b.ops.take = { operands.x = "!b.thing", format = "$x" }
    """)
    assert registry.ops["b.take"].key == ("dialects", "b", "ops", "take")
    assert_diagnostics("%x = a.make\nb.take %x\n«unknown-op:b.give»", registry)


def test_the_generic_form_follows_the_order_of_the_format():
    registry = toy("""
        operands = { a = "i1", b = "f32" }
        format = "$b `,` $a `:` type-list(operands)"
    """)
    assert_diagnostics("toy.op $x, $y : (f32, i1)\n~toy.op($x, $y) : (f32, i1) -> ()", registry)


def test_a_parameter_of_any_kind_compares_by_its_tokens():
    registry = toy("", "types.tensor.parameters.shape = 'any'")
    assert_diagnostics(
        """
        func.func @f(%a: !toy.tensor<2*[3, 4]>) {
            *ivy.PUSH %a : !toy.tensor<2 * [3,4]>
            *ivy.PUSH «type-mismatch:%a» : !toy.tensor<2x3xf32>
            func.return
        }
        """,
        registry,
    )
