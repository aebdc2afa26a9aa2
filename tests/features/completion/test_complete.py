import re
import tomllib
from pathlib import Path

import pytest

from mie_lsp.base.text import Edit, Position, Span, Text, apply_edits
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.features.completion.complete import complete
from mie_lsp.features.completion.names import MOST_NAMES
from mie_lsp.incremental.report import diagnose
from tests.support import analysed, analysed_at

HEADER = """\
func.func @g(%x: f32, %y: i32) -> i1 {}
func.func @f(%a: i32, %b: f32, %c: i1, %m: memref<4*f32>, %i: index) -> (f32, i32) {
"""
TOY = """
name = "toy"
types.cell.parameters = { space = { values = ["near", "far"] }, holds = "type" }
[ops.swap]
operands = { cell = "!toy.cell", value = "type(cell).holds" }
attributes = { order = { values = ["weak", "strong"] }, volatile = "flag", align = "integer" }
format = "($volatile)? $order $cell `with` $value attr-dict"
"""


def completion(source, registry=None):
    analysis, position = analysed_at(source, registry)
    return complete(analysis.module, analysis.registry, position)


def labels(source, registry=None):
    found = completion(source, registry)
    return [item.label for item in found.items] if found else []


def in_function(lines):
    return f"{HEADER}{lines}\n^next(%v: f32):\n\tfunc.return\n}}\n"


def accepted(source, label, registry=None):
    """The text after choosing an item, with snippet syntax left in."""
    found = completion(source, registry)
    (item,) = (each for each in found.items if each.label == label)
    text = item.template.snippet() if item.template else item.text or item.label
    return apply_edits(source.replace("‸", ""), [Edit(found.span_of(item), text)])


@pytest.mark.parametrize(
    ("lines", "first"),
    [
        ("arith.addf ‸", "%b"),
        ("arith.add %c, %‸", "%c"),
        ("arith.add %‸, %c", "%c"),
        ("arith.addi %‸, %nope : index", "%i"),
        ("arith.addi %i, \\\n  ‸", "%i"),
        ("memref.store %‸, %m[%i] : memref<4*f32>", "%b"),
        ("memref.load %m[‸", "%i"),
        ("func.return ‸", "%b"),
        ("func.call @g(‸", "%b"),
        ("~func.call(%‸) {callee = @g} : (?) -> i1", "%b"),
        ("%r = scf.if %c -> index {\nscf.yield ‸\n}", "%i"),
        ("cf.br ^next(‸", "%b"),
        ("~cf.br() [^next:(%‸", "%b"),
        ("~cf.br-cond(‸", "%c"),
        ("~gpu.op(%‸) : (index) -> ()", "%i"),
        ("ivy.try -> void {\n} catch (%e = ‸", "%a"),
        ("ivy.try -> void {\n}\ncatch (%e = ‸", "%a"),
        ("*ivy.PUSH $X0 : i32\n*ivy.PUSH $‸", "$X0"),
        ("arith.addf %b, %b : ‸", "f32"),
        ("arith.add %b, %b ‸", ": (f32, f32) -> f32"),
        ("arith.add %b, %b : f‸", "f32"),
        ("%r = func.call @g(%b, %a) : ‸", "(f32, i32) -> i1"),
        ("func.return %b, %i : f32, ‸", "index"),
        ("memref.load %m[%i] : ‸", "memref<4*f32>"),
        ("~arith.cmpi(%i, %i) {predicate = 1} : (‸", "index"),
        ("~arith.cmpi(%i, %i) {predicate = 1} : (index, index) -> ‸", "i1"),
        ("arith.constant 0.5 : ‸", "f32"),
        ("cf.br ^next(%b: ‸", "f32"),
        ("gpu.op %i : ‸", "index"),
        ("ptr.alloca !ivy.a‸", "!ivy.atom"),
        ("ptr.alloca memref<4*in‸", "index"),
        ("^other(%p: pt‸", "ptr"),
        ("scf.for %j = %i ‸", "to"),
        ("scf.for %j = %i to %i step %i it‸ {\n}", "iter-args"),
        ("scf.if %c {\n} ‸", "else"),
        ("scf.switch : () -> void\n‸", "case"),
        ("scf.switch : () -> void\ncase {\n} th‸", "then"),
        ("scf.switch : () -> void\ncase {\n} then {\n}\n; last\nde‸", "default"),
        ("~arith.cmpi(%a, %a) {‸} : (i32, i32) -> i1", "predicate"),
        ("~arith.constant() {value = #builtin.fl‸", "#builtin.float"),
        ("~func.call() {callee = ‸", "@g"),
        ("^other: func.ret‸", "func.return"),
    ],
)
def test_the_best_comes_first(lines, first):
    assert labels(in_function(lines))[0] == first


@pytest.mark.parametrize(
    "lines",
    [
        "; %‸",
        "arith.addi %a, %a : i32 ; arith.‸",
        'ivy.atom "%‸"',
        'ivy.atom "a ‸',
        "arith.constant 1.‸",
        "%‸",
        "scf.for %‸",
        "func.func @‸",
        "func.func @h(%‸",
        "arith.addi %a, %a : i32 ‸",
    ],
)
def test_nothing_is_offered(lines):
    assert labels(in_function(lines)) == []


@pytest.mark.parametrize(
    ("lines", "certain"),
    [
        ("arith.addf %b, %b : ‸T", ["f32"]),
        ("arith.add %b, %b : (f32, f32) -> ‸T", ["f32"]),
        ("%r = scf.for %j = %i to %i step %i iter-args(%x = %b) -> ‸T {\n}", ["f32"]),
        ("arith.addi %lhs, %rhs : ‸T", []),
        ("ptr.alloca ‸T", []),
    ],
)
def test_the_type_for_a_placeholder_is_certain_only_if_the_rules_give_it(lines, certain):
    items = completion(in_function(lines)).items
    assert [item.label for item in items if item.is_certain] == certain


def test_predicates():
    assert labels("arith.cmp ‸") == ["eq", "ne", "gt", "ge", "lt", "le"]
    assert accepted("~arith.cmpi() {predicate = ‸}", "slt") == "~arith.cmpi() {predicate = 2}"


def test_attributes_that_are_given_are_not_offered_again():
    assert labels('~func.func() ({\n}) {‸, sym_name = "f"}') == ["function_type"]


@pytest.mark.parametrize(
    ("source", "legal", "illegal"),
    [
        ("‸", "func.func", "func.return"),
        ("func.func @f() {\n‸\n}", "func.return", "scf.yield"),
        ("func.func @f() {\n\t‸", "func.return", "scf.yield"),
        ("func.func @f() {\n%r = ‸\n}", "func.call", "func.return"),
        ("scf.if %c {\n‸\n}", "scf.yield", "+select.entry"),
        ("select.graph {\n‸\n}", "+select.entry", "cf.br"),
        ("select.graph {\n\t‸", "arith.addi", "cf.br"),
        ("select.graph {\n+‸\n}", "+ptr.load", "arith.addi"),
        ("ivy.class @C {\n‸\n}", "ivy.method", "scf.yield"),
        ("~‸", "~arith.addi", "arith.addi"),
        ("arith.‸", "arith.addi", "cf.br"),
    ],
)
def test_ops_are_those_that_are_legal(source, legal, illegal):
    assert {legal, illegal} & set(labels(source)) == {legal}


@pytest.mark.parametrize(
    ("source", "label", "result"),
    [
        ("%r = arith.ad‸", "arith.addi", "%r = arith.addi ${1:%lhs}, ${2:%rhs} : ${3:T}"),
        ("arith.a‸ddi %a, %b : f32", "arith.addf", "arith.addf %a, %b : f32"),
        ("%r = ‸%a, %b", "arith.addi", "%r = arith.addi%a, %b"),
        ("%r = scf.i‸", "scf.if", "%r = scf.if ${1:%condition} -> ${2:T} {\n\t${0}\n}"),
        ("scf.wh‸", "scf.while", "scf.while {\n\t${0}\n} do {\n}"),
        ("~cf.b‸", "~cf.br", "~cf.br() [${1:^target}] : () -> ()"),
        ("ptr.alloca #iv‸y.x", "!ivy.id", "ptr.alloca !ivy.id"),
        ("^a(%a.b: i8): x.y %a‸.c->i8", "%a.b", "^a(%a.b: i8): x.y %a.b->i8"),
        ("cf.br ^‸\n^b(%x: i8):", "^b", "cf.br ^b(${1:%x}: i8)\n^b(%x: i8):"),
        ("cf.br ^‸c(%y: i8)\n^b(%x: i8):", "^b", "cf.br ^b(%y: i8)\n^b(%x: i8):"),
        ("~cf.br() [^‸]\n^b(%x: i8):", "^b", "~cf.br() [^b:(${1:%x}: i8)]\n^b(%x: i8):"),
        ("func.func @f() {\nfunc.r‸\n}", "func.return", "func.func @f() {\nfunc.return\n}"),
        (
            "func.func @f() -> i8 {\n\tfunc.r‸",
            "func.return",
            "func.func @f() -> i8 {\n\tfunc.return ${1:%values} : i8",
        ),
    ],
)
def test_what_is_inserted(source, label, result):
    assert accepted(source, label) == result


@pytest.mark.parametrize(
    ("results", "rest"),
    [
        ("", ""),
        ("%r = ", " iter-args(%carried = %initial) -> T"),
        ("%r, %s = ", " iter-args(%carried = %initial, %carried = %initial) -> (T, T)"),
    ],
)
def test_a_loop_carries_a_value_for_each_result(results, rest):
    header = completion(f"{results}scf.fo‸").items[0].template.plain().splitlines()[0]
    assert header == f"scf.for %counter = %lower to %upper step %step{rest} {{"


@pytest.mark.parametrize("prefix", ["", "~"])
def test_every_ops_snippet_has_its_form(prefix):
    for item in completion(f"gpu.op {{\n{prefix}‸\n}}").items:
        source = "gpu.op {\n" + re.sub(r"\bT\b", "i32", item.template.plain()) + "\n}"
        codes = {each.code for each in diagnose(analysed(source))}
        assert codes.isdisjoint({"syntax", "bad-form", "arity"}), source


@pytest.mark.parametrize("prefix", ["", "~"])
def test_a_snippet_ends_in_the_first_region_and_no_other_is_a_placeholder(prefix):
    for item in completion(f"gpu.op {{\n{prefix}‸\n}}").items:
        snippet = item.template.snippet()
        bodies = re.findall(r"^\t.*", snippet, re.MULTILINE)
        assert bodies == (["\t${0}"] if "\n" in snippet else []), snippet


def test_a_snippet_escapes_the_text_of_a_type():
    source = 'cf.br ^‸\n^b(%x: !t.t<"$1 \\\\">):'
    assert accepted(source, "^b").startswith('cf.br ^b(${1:%x}: !t.t<"\\$1 \\\\\\\\">)')


@pytest.mark.parametrize("closer", ["}", ""])
@pytest.mark.parametrize("line", ["%own = arith.addi %‸", "cf.br ^left(%‸", "~x.y(%‸"])
def test_registers_dominate_even_while_the_op_is_broken(line, closer):
    source = f"""
        %outside = arith.constant 0 : i32
        func.func @f(%c: i1) {{
            %first = arith.constant 1 : i32
            cf.br-cond %c, ^left, ^middle
        ^left:
            %left = arith.constant 2 : i32
            cf.br ^middle
        ^last:
            scf.if %c {{
                %inner = arith.constant 3 : i32
            }}
            {line}
            %later = arith.constant 4 : i32
        ^middle:
            %middle = arith.constant 5 : i32
            cf.br ^last
        {closer}
    """
    assert labels(source) == ["%middle", "%first", "%c"]


def test_an_inner_register_hides_an_outer_one_and_an_op_cannot_use_its_result():
    source = """
        %a = arith.constant 0 : i32
        %b = arith.constant 0 : i1
        %r = scf.if %b -> i32 {
            arith.addi %‸
            %a = arith.constant 1 : i32
        }
    """
    assert labels(source) == ["%b"]


def test_order_does_not_matter_in_a_graph():
    assert labels("select.graph {\n%r = +select.root ‸\n%e = +select.entry\n}") == ["%e"]


def test_blocks_are_those_of_the_region_and_symbols_those_of_the_file():
    assert labels("^out:\nx.y {\n^a:\ncf.br ‸\n^b:\n}") == ["^b", "^a"]
    other = "func.func @other() {}\n; -----\nivy.class @C {}\nfunc.func @f() {}\n"
    assert labels(f"{other}func.call ‸") == ["@f"]
    assert labels(f"{other}ivy.global-ref @‸") == ["@C", "@f"]


@pytest.mark.parametrize("count", [3, MOST_NAMES + 50])
@pytest.mark.parametrize("op", ["func.func", "gpu.func"])
@pytest.mark.parametrize("word", ["@", "@f"])
def test_the_order_of_symbols_does_not_depend_on_earlier_edits(count, op, word):
    functions = "".join(f"{op} @f{n}() {{\n\tfunc.return\n}}\n" for n in range(count))
    analysis, cursor = analysed_at(f"{functions}ivy.global-ref {word}‸")
    text = Text(str(analysis.module.text))
    start, end = Position(3, len(f"{op} @f1")), Position(3, len(f"{op} @f1x"))
    for edit in (Edit(Span(start, start), "x"), Edit(Span(start, end), "")):
        analysis.update(text, text.edit(edit))
        analysis.analyse_stale()
    found = complete(analysis.module, analysis.registry, cursor)
    assert [item.label for item in found.items] == [f"@f{n}" for n in range(count)][:MOST_NAMES]


@pytest.mark.parametrize(
    "source",
    [
        "cf.br ^loop‸\n^loop.body:\n^loop:",
        "cf.br ^loop‸\n^loop(%i: i8):",
        "^b(%acc: i8, %a: f32): arith.addi %a‸",
        "^b(%acc: i8, %a: f32): arith.addi %a‸, %acc : i8",
        "func.func @fg() {}\nfunc.func @f() {}\nfunc.call @f‸",
        "*ivy.PUSH $X1 : i8\n*ivy.PUSH $X10 : i8\n*ivy.PUSH $X1‸",
        "^b(%a: i16): arith.addi %a, %a : i1‸",
        "ptr.alloca index‸",
        "ptr.alloca memref‸",
        "ptr.alloca !ivy.id‸",
        "arith.cmpi slt‸",
        "func.func @f() -> i8 {\nfunc.return‸\n}",
        "scf.while {\nscf.yield‸\n} do {\n}",
        "arith.add‸ %a, %b : (i8, i8) -> i8",
        # Labels that are still to be written.
        "cf.br ^loop‸\n^loop.body:",
        "cf.br ^end‸\n^if.end:",
    ],
)
def test_a_finished_word_gets_no_list(source):
    assert labels(source) == []


@pytest.mark.parametrize(
    ("source", "offered"),
    [
        ("arith.add‸", ["arith.add", "arith.addf", "arith.addi"]),
        ("scf.if %c {\n} else‸", ["else"]),
        ("~arith.cmpi() {predicate = slt‸}", ["slt"]),
        ("cf.br ^loo‸\n^loop.body:\n^loop:\n^other:", ["^loop.body", "^loop"]),
        ("cf.br ^loop.‸\n^loop.body:\n^loop:", ["^loop.body"]),
        ("^b(%old_sum: i8, %sum: i8, %s.u: i8): x.y %su‸", ["%sum", "%old_sum"]),
        ("^b(%next: i8): x.y %nt‸", []),
    ],
)
def test_a_word_that_needs_more_gets_what_it_may_mean(source, offered):
    assert labels(source) == offered


@pytest.mark.parametrize(
    ("source", "first"),
    [
        ("fu‸", "func.func"),
        (in_function("ret‸"), "func.return"),
        (in_function("RET‸"), "*risc-v.RET"),
        (in_function("%m = add‸"), "arith.add"),
        (in_function("%z = const‸"), "arith.constant"),
        (in_function("%r = for‸"), "scf.for"),
        (in_function("brc‸"), "cf.br-cond"),
    ],
)
def test_an_op_is_found_by_a_part_of_its_name(source, first):
    assert labels(source)[0] == first


def test_a_long_list_is_cut_and_a_longer_word_finds_the_rest():
    lines = "".join(f"%v{n} = arith.constant 1 : i32\n" for n in range(1500))
    found = completion(f"{lines}arith.addi %‸")
    assert len(found.items) == MOST_NAMES
    assert found.items[0].label == "%v1499"
    without = lines.replace("%v49 ", "%w ")
    assert set(labels(f"{without}arith.addi %v49‸")) == {f"%v49{n}" for n in range(10)}
    assert labels(f"%v1 = ptr.alloca i8\n{lines.replace('%v1 ', '%w ')}arith.addi %v1‸") == []


def test_a_register_is_found_beyond_a_long_chain_of_blocks():
    chain = "".join(f"^b{n}:\n%v{n} = ptr.alloca i8\ncf.br ^b{n + 1}\n" for n in range(400))
    assert labels(f"{chain}^b400:\nptr.load %‸")[0] == "%v399"
    assert "%v7" in labels(f"{chain}^b400:\nptr.load %v7‸x")


def test_a_users_dialect():
    registry = Registry([DialectFile(Path("toy.toml"), tomllib.loads(TOY))], builtin_registry())
    assert registry.errors == []
    label = "^b(%n: i8, %f: f32, %cell: !toy.cell<far, f32>):\n"
    snippet = "toy.swap ${1|weak,strong|} ${2:%cell} with ${3:%value}"
    assert accepted("toy.‸", "toy.swap", registry) == snippet
    assert labels("toy.swap ‸", registry) == ["volatile", "weak", "strong"]
    assert labels(f"{label}toy.swap weak ‸", registry)[0] == "%cell"
    assert labels(f"{label}toy.swap weak %cell with ‸", registry)[0] == "%f"
    assert labels("toy.swap weak %a with %b {‸}", registry) == ["align"]
    assert labels("ptr.alloca !toy.cell<‸", registry) == ["near", "far"]


def test_ops_that_start_with_what_is_typed_come_before_instructions():
    assert completion("ivy.init-text {\n\tivy.‸\n}").items[0].label.startswith("ivy.")
