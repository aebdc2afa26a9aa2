import re
import tomllib

import pytest

from mie_lsp.dialect_gen.dialect_file import to_toml
from mie_lsp.dialect_gen.infer.draft import Corpus, draft
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.ir.walk import ops_in
from tests.dialects.support import EXAMPLES, load
from tests.support import analysed, assert_diagnostics, snippet


def drafted(source):
    """The draft's TOML, with which the source must be known and valid."""
    data, errors = draft(Corpus([snippet(source)]), builtin_registry())
    text = to_toml(data, "A draft.")
    registry = load(text)
    assert (errors, registry.errors) == ([], []), text
    assert tomllib.loads(text)["name"] == data["name"]
    assert_diagnostics(source, registry)
    assert all(op.definition for op in ops_in(analysed(source, registry).module.chunks))
    return tomllib.loads(text)


def in_function(*lines):
    body = "\n".join(lines)
    return f"func.func @f(%a: i32, %b: i32, %x: f32) {{\n{body}\nfunc.return\n}}\n"


def test_stated_types_ties_and_enums():
    source = in_function(
        "%c = toy.op add %a, %b : i32", "%d = toy.op sub %c, %b : i32", "*ivy.PUSH %d : i32"
    )
    assert drafted(source)["ops"]["op"] == {
        "summary": "",
        "operands": {"input": "integer", "input2": "type(input)"},
        "results": {"result": "type(input)"},
        "attributes": {"mode": {"values": ["add", "sub"]}},
        "format": "$mode $input `,` $input2 `:` type($input)",
    }


@pytest.mark.parametrize(
    ("uses", "format_"),
    [
        (["(%a)", "()", "(%a, %b)"], "`(` $inputs `)`"),
        (["%a align 4", "volatile %a"], "($volatile)? $input (`align` $value)?"),
        (["%a no wrap", "%a"], "$input ($no `wrap`)?"),
        (["%a input", "%a"], "$input ($mode)?"),
        (["%a x x", "%a x"], "$input ($modes)*"),
        (["[%a = 1]", "[%a = 1, %b = 2.5]"], "`[` list($inputs `=` $values) `]`"),
        (['"s" -> i32', '"t"'], "$text (`->` type(results))?"),
        (["@g : i32, f32"], "$symbol `:` $types"),
        (["round.even %a", "round.up %b"], "$mode $input"),
        (["%a : tensor<4>"], "$input `:` `tensor` `<` $value `>`"),
        (["99999999999999999999"], "$value"),
    ],
)
def test_differing_uses(uses, format_):
    source = in_function(*(f"toy.op {use}" for use in uses))
    assert drafted(source)["ops"]["op"]["format"] == format_


@pytest.mark.parametrize(
    "lines",
    [
        ["toy.op %a", "~toy.op(%a, %x) {n = 1} : (i32, f32) -> ()"],
        ["toy.op ins %a outs %b, %b", "toy.op ins %a, %a outs %b"],
        ["%c = toy.op %a", "%d, %e = toy.op %a", "toy.op %a -> void"],
        ["%c = toy.op %a, %b : i32", "*ivy.PUSH %c : i1", "%d = toy.op %x, %a : f32"],
        ["toy.op %a {value = 1} 2", 'toy.op %a {value = "s", a.b = [1]} 3'],
        ["toy.op #toy.kind<1 + 2>, #toy.t", "toy.other : #toy.t"],
        ["$X0 = *toy.MOV $X1, 4 : (i32, i32) -> i32", "*toy.MOV $X1, %a : (i32, i32) -> void"],
    ],
)
def test_uses_that_share_little(lines):
    assert drafted(in_function(*lines))["name"] == "toy"


def test_generic_ops():
    source = in_function(
        '%c = ~toy.op(%a) ({}) {n = 1, s = "x"} : (i32) -> f32',
        "%d = ~toy.op(%a, %x, %x) ({}) {n = 2} : (i32, f32, f32) -> f32",
    )
    assert drafted(source)["ops"]["op"] == {
        "summary": "",
        "operands": {"input": "integer", "inputs": {"type": "float", "variadic": True}},
        "results": {"result": "float"},
        "attributes": {"n": "integer", "s": {"kind": "string", "optional": True}},
        "regions": {"body": {}},
    }


def test_functions_symbols_terminators_and_loops():
    ops = drafted("""
        toy.module {
            toy.func @f(%n: i32) -> i32 {
                toy.for %i to %n {
                    %twice = arith.addi %i, %i : i32
                }
                %r = func.call @f(%n) : (i32) -> i32
                toy.jump ^exit(%r: i32)
            ^exit(%v: i32):
                func.return %v : i32
            }
        }
        toy.module {
            toy.func @f() {
                toy.stop
            }
        }
    """)["ops"]
    assert ops["module"]["traits"] == ["symbol-table"]
    assert (ops["func"]["traits"], ops["func"]["interfaces"]) == (["function"], ["symbol"])
    assert "returns($function_type)" in ops["func"]["format"]
    assert ops["for"]["format"] == "$argument `to` $input $body"
    assert ops["jump"]["traits"] == ops["stop"]["traits"] == ["terminator"]


def test_graphs():
    ops = drafted("""
        toy.graph {
            +toy.root %v
            %v = toy.value
        }
    """)["ops"]
    assert (ops["graph"]["traits"], ops["value"]["traits"]) == (["graph-scope"], ["graph-op"])
    assert "+root" in ops


def test_types_and_attributes():
    data = drafted("""
        func.func @f(%a: !toy.row<2, f32>, %b: !toy.row<3>, %c: !toy.tensor<2x3xf32>) {}
        ~builtin.module() ({}) {note = #toy.kind<"x">} : () -> ()
    """)
    assert {name: each["parameters"] for name, each in data["types"].items()} == {
        "row": {"integer": "integer", "type": {"kind": "type", "optional": True}},
        "tensor": {"parameters": {"kind": "any", "variadic": True}},
    }
    assert list(data["attributes"]) == ["kind"]


def test_several_dialects_share_one_file_and_an_unknown_one_leads():
    data = drafted(in_function("arith.neg %a", "arith.not %a", "toy.op", "other.op"))
    assert (data["name"], list(data["dialects"])) == ("toy", ["arith", "other"])


def test_an_error_that_an_unknown_op_hid_is_reported():
    _, errors = draft(Corpus(["toy.op {\n\tscf.yield\n}\n"]), builtin_registry())
    assert [error.code for _, error in errors] == ["misplaced-op"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_program_without_its_dialect(name):
    (path,) = (p for p in EXAMPLES[name].parent.glob("*.mie") if p.name != "mistakes.mie")
    assert drafted(path.read_text("utf-8"))["name"] == name


@pytest.mark.parametrize("name", ["arith", "cf", "func", "ivy", "memref", "ptr", "scf", "select"])
def test_the_examples_of_a_built_in_dialect_under_another_name(name):
    ops = dict.fromkeys(builtin_registry().ops.values())
    source = "\n; -----\n".join(op.example for op in ops if op.path.stem == name)
    assert drafted(re.sub(rf"\b{name}\.(?=[a-zA-Z])", "toy.", source))["name"] == "toy"


def test_an_op_that_ends_only_some_blocks():
    draft_ = drafted("func.func @f() {\nx.stop\nptr.alloca i8\nx.stop\n}")
    assert draft_["ops"]["stop"]["traits"] == ["may-terminate"]


@pytest.mark.parametrize(
    ("use", "format_"),
    [
        ("%a [1: ^x, 2: ^x]", "$input `[` list($values `:` $targets) `]`"),
        ("%a [1: ^x]", "$input `[` list($values `:` $targets) `]`"),
        ("case %a -> ^x case %b -> ^x", "(`case` $inputs `->` $targets)*"),
        ("[%a, ^x], [%b, ^x]", "list(`[` $inputs `,` $targets `]`)"),
        ("@f(%a)", "$symbol `(` list($inputs) `)`"),
        ("[[1, 2], [3, 4]]", "$value"),
        (", ".join(["%a"] * 9), "list($inputs)"),
        ("%a, %b, ^x, ^x", "$input `,` $input2 `,` $target `,` $target2"),
        ("to %a step %b", "`to` $input `step` $input2"),
        ("%a[%b]", "$input `[` $input2 `]`"),
    ],
)
def test_what_one_use_shows_to_be_a_list(use, format_):
    source = in_function(f"toy.op {use}", "cf.br ^x", "^x:")
    assert drafted(source)["ops"]["op"]["format"] == format_


@pytest.mark.parametrize(
    "lines",
    [
        ["%c = toy.cmp", "%v = toy.value", "toy.select %c, %v, %v : f32"],
        ["%c = arith.cmpi eq %a, %b : i32", "toy.select %c, %c, %c : i1"],
        ["%c = arith.cmpi eq %a, %b : i32", "toy.select %c, %x, %x : f32"],
    ],
)
def test_the_type_of_a_select_is_not_that_of_its_condition(lines):
    select = drafted(in_function(*lines))["ops"]["select"]
    assert select["operands"]["input"] in ("i1", "any")
    assert select["format"].endswith("type($input2)")


@pytest.mark.parametrize(
    ("user", "type_"),
    [
        ("scf.if %r {}", "i1"),
        ("%m = toy.buffer -> memref<4*f32>\nmemref.store %r, %m[%i] : memref<4*f32>", "f32"),
        ("toy.print %r : f16", "f16"),
        ("%s = toy.widen %r : i8 to i16", "i8"),
        ("%s = toy.alloca %r : ptr", "?"),
    ],
)
def test_a_result_takes_its_type_from_a_later_use(user, type_):
    source = in_function("%r = toy.op", "%i = toy.index", user)
    assert drafted(source)["ops"]["op"]["results"] == {"result": type_}


def test_a_stated_type_goes_to_the_operand_whose_definition_writes_it():
    source = in_function("%v = toy.value", "%p = toy.global @g : ptr", "toy.op %v, %p, %v : ptr")
    assert drafted(source)["ops"]["op"]["format"].endswith("type($input2)")


def test_a_type_that_is_not_stated_is_no_more_exact_than_it_must_be():
    ops = drafted("""
        func.func @f(%a: i32, %x: f32, %p: !toy.ptr<f32>) {
            %b = toy.neg %a
            %y = toy.neg %x
            %z = toy.load %p, %a : !toy.ptr<f32>
            func.return %b, %y, %z : i32, f32, f32 ; expect: signature-mismatch
        }
    """)["ops"]
    assert ops["neg"]["results"] == {"result": "type(input)"}
    assert (ops["load"]["results"], ops["load"]["operands"]["input2"]) == (
        {"result": "?"},
        "integer",
    )


def test_an_op_that_no_format_fits_is_opaque():
    words = " ".join(f"w {'=+*'[n * n % 7 % 3] * (n % 13)} {n}" for n in range(200))
    data, errors = draft(Corpus([f"toy.op {words}"]), builtin_registry())
    assert (data["ops"]["op"], errors) == ({"summary": "", "opaque": True}, [])
