import re
import tomllib
from pathlib import Path

import pytest

from mie_lsp.dialect_gen.dialect_file import updated
from mie_lsp.dialect_gen.infer.draft import Corpus
from mie_lsp.dialect_gen.infer.update import update
from mie_lsp.dialect_gen.infer.widening import alignment
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from tests.dialects.support import EXAMPLES
from tests.support import assert_diagnostics, snippet


def load(data):
    return Registry([DialectFile(Path("toy.toml"), data)] * bool(data), builtin_registry())


def in_function(body):
    return f"func.func @f(%a: i32, %w: i64, %x: f32, %c: i1) {{\n{body}\nfunc.return\n}}\n"


def learn(text, *sources):
    """The file's text after an update with each source in turn. All must then be valid."""
    text = snippet(text)
    for source in sources:
        data, errors = update(Corpus([source]), tomllib.loads(text), load)
        text = updated(text, data)
        assert errors == [], text
    data = tomllib.loads(text)
    for source in sources:
        assert_diagnostics(source, load(data))
    assert update(Corpus(sources), data, load) == (data, [])
    return text


def op_after(*bodies):
    return tomllib.loads(learn("", *map(in_function, bodies)))["ops"]["op"]


@pytest.mark.parametrize(
    ("uses", "format_"),
    [
        (["add %a", "sub %a", "mul %a"], "$mode $input"),
        (["mul fast %a", "add %a"], "$mode ($fast)? $input"),
        (["volatile %a", "%a"], "($volatile)? $input"),
        (["%a", "%a align 4"], "$input (`align` $value)?"),
        (["%a align 4", "%a align 0.5", "%a"], "$input (`align` $value)?"),
        (["%a, %a", "%a", "%a, 4"], "$input (`,` $input2)?"),
        (["%a", "%a, %a, %a"], "$input (`,` $inputs)*"),
        (["@f()", "@f(%a)", "@f(%a, %x)"], "$symbol `(` $inputs `)`"),
        (['"s"', "@g"], "($text | $symbol)"),
        (["%a : (i32) -> ()", "%a, %x : (i32, f32) -> ()"], "type-list(operands)"),
        (["%a : i32", "%a : (i32) -> ()"], "`->` type(results)"),
        (["{\n}", "{\n} else {\n}"], "$body (`else` $body2)?"),
        (["{\n}", "%i {\ntoy.use %i\n}"], "($argument)? $body"),
        (["%a, %a : i32", "%x, %a : i32"], "$input `,` $input2 `:` $type"),
        (["1", "[[1], [2]]"], "$value"),
    ],
)
def test_a_format_grows_by_what_a_use_needs(uses, format_):
    assert format_ in op_after(*(f"toy.op {use}" for use in uses))["format"]


@pytest.mark.parametrize(
    "bodies",
    [
        ["toy.op %a", "%r = toy.op %a -> f32", "%r, %s = toy.op %a -> (i1, i8)"],
        ["%r = toy.op %a : i32 -> f32", "toy.op %a : i32"],
        ["toy.op %a", "~toy.op(%a, %x) ({}) : (i32, f32) -> ()", "~toy.op() : () -> ()"],
        ["~toy.op() {n = 1} : () -> ()", '~toy.op() {n = "s"} : () -> ()', "~toy.op() : () -> ()"],
        ["%r = ~toy.op(%a) {n = 1} : (i32) -> i32", "%r = toy.op fast %a : i32 -> i32"],
        ["toy.op %a, %a : i32", "toy.op %a, %w : i32", "toy.op %x, %x : f32"],
        ["%r = toy.op\nscf.if %r {}", "%r = toy.op\n*ivy.PUSH %r : f32"],
        ["%r = toy.op\n*ivy.PUSH %r : f32", "%r = toy.op\nscf.if %r {}"],
        ["toy.op", "select.graph {\ntoy.op\n}"],
        ["toy.op ^b\n^b:", "toy.op %c, ^b, ^b\n^b:"],
        ["toy.op : !toy.t<4>", "toy.op : !toy.t<4, f32>", "toy.op : !toy.t"],
        ["toy.op : !toy.t<4>", "toy.op : !toy.t<f32>", "toy.op : !toy.t<2x3xf32, a, b>"],
        ["toy.op : !toy.t", "toy.op : !toy.t<4 x i8>"],
    ],
)
def test_every_earlier_use_stays_valid(bodies):
    assert "opaque" not in op_after(*bodies)


def test_a_users_names_comments_and_rules_stay():
    before = '''
        name = "toy" # ours

        [types.tile]
        parameters.order.values = ["rows"]

        # The workhorse.
        [ops.shift]
        summary = "Shift."
        operands = { value = "i32", amount = "type(value)" } # no floats
        attributes.way.values = [
          "left", # the default
        ]
        attributes.by = "integer"
        rules.small = "by < 8"
        parents = ["func.func"]
        format = """
        $way $value `,` $amount
        `by` $by"""

        # Unused.
        [ops.stop]
    '''
    after = '''
        name = "toy" # ours

        [types.tile]
        parameters.order.values = ["rows", "columns"]

        # The workhorse.
        [ops.shift]
        summary = "Shift."
        operands = { value = "i32 | i64", amount = "type(value)" } # no floats
        attributes.way.values = [
          "left", # the default
          "right",
        ]
        attributes.by = "integer"
        attributes.exact = "flag"
        rules.small = "by < 8"
        parents = ["func.func", "scf.if"]
        format = """
        $way $value `,` $amount
        `by` $by ($exact)?"""

        # Unused.
        [ops.stop]

        [ops.new]
        summary = ""
        format = ""
    '''
    body = (
        "scf.if %c {\ntoy.shift right %w, %w by 1 exact\n}\ntoy.new\nptr.alloca !toy.tile<columns>"
    )
    assert learn(before, in_function(body)) == snippet(after)


@pytest.mark.parametrize(
    "entry",
    [
        '[ops.op]\nopaque = true\nsource = "a.c:1" # kept\ntraits = ["select.graph-op"]',
        'ops.op = { opaque = true, source = "a.c:1", traits = ["select.graph-op"] } # kept',
    ],
)
def test_an_opaque_op_gets_a_form_on_request(entry):
    text = f'name = "toy"\nops.unused.opaque = true\n{entry}'
    corpus = Corpus(["select.graph {\n%r = toy.op 4 -> !toy.new\n}"])
    data, errors = update(corpus, tomllib.loads(text), load, drafts_opaque=True)
    text = updated(text, data)
    assert (errors, "# kept" in text) == ([], True)
    op = load(tomllib.loads(text)).ops["toy.op"]
    assert (op.is_opaque, op.source, op.table["traits"]) == (False, "a.c:1", ["select.graph-op"])
    assert data["ops"]["unused"] == {"opaque": True}


def test_an_optional_part_stays_so_when_it_moves_into_a_group():
    text = 'name = "toy"\n[ops.op]\noperands.x.optional = true\nformat = "$x"\n'
    assert "$x)?" in learn(text, in_function("toy.op"), in_function("toy.op %a %a"))


def test_a_use_that_is_too_long_to_line_up_still_fits(monkeypatch):
    monkeypatch.setattr(alignment, "_MOST_STEPS", 5)
    assert op_after("toy.op %a", "toy.op %a" + ", %a" * 9)["format"] == "$input (`,` $inputs)*"


def test_what_ends_a_block_is_learnt():
    ends, goes_on = "func.func @f() {\ntoy.op\n}", "func.func @f() {\ntoy.op\nfunc.return\n}"
    for sources in ([ends, goes_on], [goes_on, ends]):
        assert '["may-terminate"]' in learn("", *sources)


@pytest.mark.parametrize(
    ("entry", "use", "code"),
    [
        ('attributes.n = "integer"\nrules.small = "n < 8"\nformat = "$n"', "9", "bad-attribute"),
        ('operands.x = "any"\nformat = "$x `:` type($x)"', "%a : f32", "type-mismatch"),
        ("opaque = true", "%gone", "undefined-register"),
        ('operands.x = "i32"\nformat = "$x"', "%x ; expect: type-mismatch", None),
    ],
)
def test_a_mistake_is_not_learnt(entry, use, code):
    data = tomllib.loads(f'name = "toy"\n[ops.op]\n{entry}')
    found = update(Corpus([in_function(f"toy.op {use}")]), data, load)
    assert found.data == data
    assert [error.code for _, error in found.errors] == [code] * bool(code)


def test_entries_that_others_rely_on_or_that_amend_stay_whole():
    text = snippet("""
        name = "toy"
        attributes.mode.values = { up = 3 }
        types.row = { parameters = { n = "integer" }, format = "`of` $n" }
        ops.round = { attributes.mode = "#toy.mode", format = "$mode" }
        dialects.arith.ops.addf = { amend = true, operands.lhs = "f64" }
    """)
    body = "toy.round down\nptr.alloca !toy.row<4>\narith.addf %x, %x : f32"
    found = update(Corpus([in_function(body)]), data := tomllib.loads(text), load)
    assert found.data == data
    assert len(found.errors) == 3


@pytest.mark.parametrize("name", ["dxil", "js"])
def test_a_dialect_is_learnt_one_example_at_a_time(name):
    ops = tomllib.loads(EXAMPLES[name].read_text("utf-8"))["ops"]
    assert tomllib.loads(learn("", *(op["example"] for op in ops.values())))["ops"].keys() == set(
        ops
    )


@pytest.mark.parametrize("name", ["cf", "scf"])
def test_so_is_a_built_in_one_under_another_name(name):
    ops = [op for op in dict.fromkeys(builtin_registry().ops.values()) if op.path.stem == name]
    assert "toy" in learn("", *(re.sub(rf"\b{name}\.", "toy.", op.example) for op in ops))
