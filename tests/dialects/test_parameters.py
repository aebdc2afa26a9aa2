"""The parameters and formats of types and attributes."""

import pytest

from mie_lsp.diff.canonical import canonical
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.convert import convert
from tests.dialects.support import example, load, mistake, read_type, toy
from tests.support import analysed, assert_diagnostics

REGISTRY = load("""
    name = "t"
    attributes.space.values = { near = 1, far = 7 }
    [attributes.range]
    parameters = { low = "integer", high = "integer", of = { kind = "type", default = "i32" } }
    format = "$low `to` $high (`:` $of)?"
    rules.ordered = { require = "low < high", message = "{low} is not below {high}" }
    rules.flat = "of is not !t.tensor"
    [types.tensor]
    parameters = { shape = "shape", element = "type" }
    format = "$shape $element"
    [types.vector]
    parameters = { shape = "shape", element = "type" }
    format = "$shape `x` $element"
    [types.tile]
    parameters = { shape = "shape", element = "type" }
    [types.array]
    parameters = { length = "integer", element = "type" }
    format = "$length `x` $element"
    rules.filled = "length > 0"
    [types.grid]
    parameters = { rows = "integer", columns = "integer", element = "type" }
    format = "$rows `` `x` `` $columns `` `x` `` $element"
    [types.struct]
    parameters = { packed = "flag", members = { kind = "type", variadic = true } }
    format = "$packed `(` $members `)`"
    [types.record]
    parameters.names = { kind = "word", variadic = true }
    parameters.members = { kind = "type", variadic = true }
    format = "(list($names `` `:` $members))?"
    [types.view]
    parameters.element = "type"
    parameters.offset = { kind = "integer", default = 0 }
    parameters.space = { kind = "#t.space", default = "near" }
    format = "$element (`,` `offset` $offset)? (`,` $space)?"
    [types.ptr.parameters]
    space = { values = ["shared", "global"], optional = true }
    pointee = "type"
    [types.tuple.parameters]
    layout = { values = ["packed"], optional = true }
    members = { kind = "type", variadic = true }
    [types.handle.parameters]
    to = { kind = "type", optional = true }
    access = { values = ["read", "write"], optional = true }
    [ops.use]
    attributes.space = { kind = "#t.space", default = "near" }
    attributes.range = { kind = "#t.range", optional = true }
    attributes.code = { values = { ok = 200, lost = 404 }, optional = true }
    attributes.data = { kind = "numbers", optional = true }
    attributes.size = { kind = "number", default = "8 : i16" }
    results.out = "type(size)"
    format = "($space)? ($range)? ($code)? (`data` $data)? attr-dict"
""")


def test_the_dialect_loads():
    assert REGISTRY.errors == []


@pytest.mark.parametrize(
    ("written", "printed", "values"),
    [
        ("tensor<2x3xf64>", None, ["(2, 3)", "f64"]),
        ("tensor<2 x 3 x f64>", "tensor<2x3xf64>", ["(2, 3)", "f64"]),
        ("tensor<?x3x?xindex>", None, ["('?', 3, '?')", "index"]),
        ("tensor<*xf64>", None, ["*", "f64"]),
        ("tensor<f32>", None, ["()", "f32"]),
        ("tensor<?>", None, ["()", "?"]),
        ("tensor<2x?>", None, ["(2,)", "?"]),
        ("tensor<0xf32>", None, ["(0,)", "f32"]),
        ("tensor<0x10x0xf16>", None, ["(0, 10, 0)", "f16"]),
        ("tensor<2xmemref<4*i8>>", None, ["(2,)", "memref<4*i8>"]),
        ("tensor<2x!t.tensor<3xi1>>", None, ["(2,)", "!t.tensor<3xi1>"]),
        ("vector<i8>", None, ["()", "i8"]),
        ("tile<2x?,i8>", "tile<2x?, i8>", ["(2, '?')", "i8"]),
        ("tile<*, i8>", None, ["*", "i8"]),
        ("array<4xi32>", "array<4 x i32>", ["4", "i32"]),
        ("grid<0 x 3 x f32>", "grid<0x3xf32>", ["0", "3", "f32"]),
        ("struct<packed(i8,ptr)>", "struct<packed (i8, ptr)>", ["('packed',)", "(i8, ptr)"]),
        ("struct<()>", None, ["()", "()"]),
        ("record<a: i8, b: f32>", None, ["('a', 'b')", "(i8, f32)"]),
        ("record<>", "record", ["()", "()"]),
        ("view<i8, offset 0, near>", "view<i8>", ["i8", "0", "near"]),
        ("view<i8, far>", None, ["i8", "0", "far"]),
        ("ptr<i8>", None, ["()", "i8"]),
        ("ptr<shared, i8>", None, ["('shared',)", "i8"]),
        ("tuple<i8, f32>", None, ["()", "(i8, f32)"]),
        ("tuple<packed, i8>", None, ["('packed',)", "(i8,)"]),
        ("handle<write>", None, ["()", "('write',)"]),
    ],
)
def test_a_type_is_read_and_printed(written, printed, values):
    type_, messages = read_type(f"!t.{written}", REGISTRY)
    assert (messages, type_.text) == ([], f"!t.{printed or written}")
    assert list(map(str, type_.parameters.values())) == values
    assert read_type(type_.text, REGISTRY)[0] is type_


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("tensor<banana split>", "expected `!t.tensor<shape x element>`"),
        ("tensor", "expected `!t.tensor<shape x element>`"),
        ("tensor<2x3>", "`>` should be `x`"),
        ("tensor<2x>", "`>` should be a size or a type"),
        ("tensor<-2xf32>", "`-2` should be"),
        ("array<i32 x 4>", "`i32` should be an integer"),
        ("array<0 x i32>", "expected `length > 0` to hold"),
        ("struct", "expected `!t.struct<[packed] (members, ...)>`"),
        ("view<i8, away>", "`away` should be `offset`, `near` or `far`"),
        ("ptr<shared>", "`>` should be `,`"),
        ("handle<i8, run>", "`run` should be `read` or `write`"),
    ],
)
def test_a_type_that_does_not_fit_says_what_would(written, advice):
    type_, (message,) = read_type(f"!t.{written}", REGISTRY)
    assert type_ is UNKNOWN
    assert advice in message


def test_a_mistake_in_an_element_is_placed_inside_the_word():
    (found,) = assert_diagnostics("ptr.alloca !t.tensor<2x3x«unknown-type:f33»>", REGISTRY)
    assert "`f33`" in found.message


def test_a_shape_past_the_limit_is_refused():
    assert read_type(f"!t.tensor<{'1x' * 256}i8>", REGISTRY)[1] == []
    assert read_type(f"!t.tensor<{'1x' * 50_000}i8>", REGISTRY)[1] == [
        "a shape has at most 256 sizes"
    ]


def test_deep_types_with_optional_groups_are_read_once():
    text = "!t.struct<(" * 60 + "1" + ")>" * 60
    assert len(read_type(text, REGISTRY)[1]) == 1


def attributes(line):
    (op,) = ops_in(analysed(line, REGISTRY).module.chunks)
    return op.attributes


def test_an_attribute_means_the_same_in_each_spelling():
    spellings = [
        "t.use far #t.range<1 to 0x10 : i32> lost data [[1, 2.5], []]",
        "t.use {space = #t.space<far>, range = #t.range<1 to 16>, code = 404,"
        " data = [[1, 2.5], []]}",
        "~t.use() {space = 7, range = #t.range<1 to 16>, code = 404 : i32,"
        " data = [[1 : i64, 2.5 : f64], []], size = 8 : i16} : () -> i16",
    ]
    assert_diagnostics("\n".join(spellings), REGISTRY)
    first, *others = map(attributes, spellings)
    assert others == [first, first]
    assert (first["space"].value, first["space"].number, first["code"].number) == ("far", 7, 404)
    assert (first["range"].name, first["range"].value["high"]) == ("t.range", 16)


def test_a_default_is_a_value_and_gives_its_type_but_is_not_printed():
    assert {k: str(v) for k, v in attributes("t.use").items()} == {
        "space": "#t.space<near>",
        "size": "8 : i16",
    }
    generic = convert(analysed("%r = t.use\n", REGISTRY).module, REGISTRY, to_generic=True)
    assert generic == "%r = ~t.use() : () -> i16\n"


def test_attributes_convert_both_ways():
    custom = "t.use far #t.range<1 to 2> lost data [[1, 2.5], [-inf]]\n"
    generic = convert(analysed(custom, REGISTRY).module, REGISTRY, to_generic=True)
    assert generic == (
        "~t.use() {space = #t.space<far>, range = #t.range<1 to 2>, code = 404 : i64, "
        "data = [[1 : i64, 2.5 : f64], [-inf : f64]]} : () -> i16\n"
    )
    assert convert(analysed(generic, REGISTRY).module, REGISTRY, to_generic=False) == custom


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("t.use {space = «bad-attribute:#t.space<mid>»}", "should be `near` or `far`"),
        ("t.use {space = «bad-attribute:2»}", "expected 1 (near) or 7 (far)"),
        ("t.use {space = «bad-attribute:far»}", "expected `#t.space<near | far>`"),
        ("t.use {space = «bad-attribute:#t.range<1 to 2>»}", "expected `#t.space<near | far>`"),
        ("t.use {code = «bad-attribute:0»}", "expected 200 (ok) or 404 (lost)"),
        ("t.use {range = «bad-attribute:3»}", "expected `#t.range<...>`"),
        ("t.use «bad-attribute:#t.range<2 to 1>»", "2 is not below 1"),
        ("t.use «bad-attribute:#t.range<1 to 2 : !t.tensor<i8>>»", "of is not !t.tensor"),
        ("t.use «bad-form:#t.space»<far>", "`#t.range`"),
        ('t.use {data = «bad-attribute:[[1.0], ["a"]]»}', "nested arrays of numbers"),
        ("t.use data [1 «bad-form::» i32]", "expected `]` or `,`"),
    ],
)
def test_a_wrong_attribute_says_what_is_allowed(line, advice):
    (found,) = assert_diagnostics(line, REGISTRY)
    assert advice in found.message


def test_a_project_s_own_attribute_is_no_habit_of_mlir():
    line = "ll.add $a, $a {flags = «bad-attribute:#ll.overflow<wraps>»} : i8"
    (found,) = assert_diagnostics(line, example("ll"))
    assert "should be `nsw` or `nuw`" in found.message


def test_the_uses_of_an_attribute_that_did_not_load_are_no_error():
    registry = load("name = 't'\nattributes.a.values = []")
    assert len(registry.errors) == 1
    assert_diagnostics("ptr.alloca i8 {a = #t.a<x>}", registry)


@pytest.mark.parametrize(
    ("parameters", "format_", "advice"),
    [
        ("a = 'type'", "$b", "the entry has no `$b`; write `$a`"),
        ("a = 'type', b = 'type'", "$a", "add `$b`"),
        ("a = 'type'", "$a `,` $a", "twice"),
        ("a = 'type'", "($a)?", "`optional = true`"),
        ("a = 'type'", "(`packed`)? $a", '`kind = "flag"`'),
        ("a = 'type'", "`<` $a", "not closed"),
        ("a = 'type'", "`%` $a", "cannot stand here"),
        ("a = 'type'", "$a attr-dict", "only keywords, parameters and groups"),
        ("a = 'any', b = 'type'", "$a `of` $b", "up to a `,`"),
        ("a = 'shape', b = 'integer'", "$a `x` $b", "would take the `x`"),
        ("a = { kind = 'shape', optional = true }, b = 'type'", "$a $b", "not optional"),
        ("a = { optional = true }, b = 'type'", "($a `,`)? $b", "ambiguous"),
        ("a = { variadic = true }, b = 'type'", "$a `,` $b", "ambiguous"),
        ("a = { variadic = true }", "($a (`,`)?)*", "no group"),
        ("a = { optional = true }, b = 'type'", None, "put it last"),
        ("a = { kind = 'any', optional = true }, b = 'integer'", None, "put it last"),
        ("a = { optional = true }, b = { kind = 'shape', optional = true }", None, "put it last"),
        ("a = { kind = 'integer', default = '1' }", None, "no quotes"),
        ("a = { kind = 'shape', default = '1' }", None, "has no default"),
        ("a = { values = ['x', 'y'], default = 'z' }", None, "write `x` or `y`"),
        ("a = '#toy.gone'", None, "define it under `attributes`"),
        ("a = 'shap'", None, "did you mean `shape`? The choices are `type`,"),
    ],
)
def test_a_mistake_in_a_type_says_what_to_write(parameters, format_, advice):
    entry = f"[types.t]\nparameters = {{ {parameters} }}\n"
    assert advice in mistake("", entry + (f"format = '{format_}'" if format_ else ""))


@pytest.mark.parametrize(
    ("attribute", "advice"),
    [
        ("values = { a = 1, b = 1 }", "give each its own"),
        ("values = { a = 'b' }", "an integer for each"),
        ("kind = 'integer', default = 'x'", "expected an integer"),
        ("kind = 'integer', default = 0.5", "expected an integer"),
        ("kind = 'number', default = '300 : i8'", "expected an integer or a float"),
        ("kind = 'any', default = '1} : () -> () ; '", "expected an attribute"),
        ("kind = 'flag', default = 1", "drop it"),
    ],
)
def test_a_mistake_in_an_attribute_says_what_to_write(attribute, advice):
    assert advice in mistake(f"attributes.a = {{ {attribute} }}")


@pytest.mark.parametrize(
    ("attribute", "value"),
    [
        ("kind = 'float', default = 1", "1 : f64"),
        ("kind = 'string', default = 'a b'", '"a b"'),
        ("kind = 'type', default = 'f32'", "f32"),
        ("kind = 'symbol', default = '@f'", "@f"),
        ("kind = 'array', default = '[1]'", "[1 : i64]"),
        ("kind = 'numbers', default = [[0.5, 1]]", "[[0.5 : f64, 1 : i64]]"),
    ],
)
def test_defaults_of_each_kind(attribute, value):
    assert str(toy(f"attributes.a = {{ {attribute} }}").ops["toy.op"].defaults["a"]) == value


def test_a_default_that_is_written_makes_no_difference_to_the_canonical_text():
    plain, *others = (
        canonical(analysed(f"t.use {rest}", REGISTRY).module)
        for rest in ("", "near", "{space = 1, size = 0x8 : i16}", "far")
    )
    assert [other == plain for other in others] == [True, True, False]
