import tomllib
from collections import Counter
from pathlib import Path

import pytest

from mie_lsp.base.text import apply_edits
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.convert import convert, convert_ops
from mie_lsp.workspace.project import Projects
from tests.dialects.support import toy
from tests.ir_shape import shape_of
from tests.support import ROOT, snippet

TOY = """
name = "toy"

[ops.load]
operands = { address = "ptr" }
results = { value = "any" }
attributes.volatile = "flag"
attributes.order = { values = ["relaxed", "strict"], optional = true }
attributes.align = { kind = "integer", optional = true }
format = "($volatile)? $address (`order` $order)? (`align` $align)? attr-dict `->` type($value)"

[ops.store]
operands = { address = "ptr", value = "any" }
format = "$value `into` $address"

[ops.pick]
operands.values = { type = "any", variadic = true }
attributes.keys = { kind = "string", variadic = true }
format = "list($keys `=` $values `:` type($values))"

[ops.guard]
regions.before = { optional = true }
regions.after = { optional = true }
format = "(`before` $before)? (`after` $after)?"

[ops.shift]
operands.amounts = { type = "any", variadic = true, takes-integer = true }
format = "$amounts"

[ops.raw]
operands = { value = "any" }
"""
BUILTIN = builtin_registry()
REGISTRY = Registry([DialectFile(Path("toy.toml"), tomllib.loads(TOY))], BUILTIN)
PROGRAMS = sorted((ROOT / "examples").rglob("*.mie"))
EXAMPLES = {
    op.name: (op.example, registry)
    for registry in [BUILTIN, *(Projects().of(path).registry for path in PROGRAMS)]
    for op in registry.ops.values()
}


def converted(source, to_generic, registry=REGISTRY):
    return convert(analyse(source, registry).module, registry, to_generic)


def meaning(source, registry):
    analysis = analyse(source, registry)
    codes = Counter(each.code for each in diagnose(analysis) if each.code != "legacy-syntax")
    return shape_of(analysis.module), codes


def round_trip(source, registry=REGISTRY):
    generic = converted(source, True, registry)
    custom = converted(generic, False, registry)
    assert meaning(generic, registry) == meaning(source, registry) == meaning(custom, registry)
    assert converted(custom, True, registry) == generic
    return generic, custom


def assert_pair(custom, generic):
    assert round_trip(snippet(custom)) == (snippet(generic), snippet(custom))


def styles(source, registry):
    ops = ops_in(analyse(source, registry).module.chunks)
    return {op.syntax.style for op in ops if op.name[0] not in "+*" and op.definition.format}


def test_the_test_dialect_loads():
    assert REGISTRY.errors == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_converts_in_full_and_back(name):
    source, registry = EXAMPLES[name]
    generic, custom = round_trip(source, registry)
    assert styles(generic, registry) <= {"generic"}
    assert styles(custom, registry) <= {"custom"}


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_program_keeps_its_meaning_and_its_mistakes(path):
    source = path.read_text(encoding="utf-8")
    assert round_trip(source, Projects().of(path).registry)[0] != source


def test_header_parameters_become_a_label():
    assert_pair(
        """
        func.func @f(%a: i32) -> i1 { ; opens
            %c = arith.cmpi slt %a, %a : i32 ; compares
            cf.br ^next(%c: i1)
        ^next(%d: i1):
            func.return %d : i1
        } ; closes
        """,
        """
        ~func.func() ({ ; opens
        ^args(%a: i32):
            %c = ~arith.cmpi(%a, %a) {predicate = 2 : i64} : (i32, i32) -> i1 ; compares
            ~cf.br() [ ^next:(%c: i1) ] : () -> ()
        ^next(%d: i1):
            ~func.return(%d) : (i1) -> ()
        }) {sym_name = "f", function_type = (i32) -> i1} : () -> () ; closes
        """,
    )


def test_an_entry_keeps_its_own_label():
    generic, custom = round_trip(source := "func.func @f(%a: i32) {\n^entry: func.return\n}")
    assert "\n^entry(%a: i32): ~func.return()" in generic
    assert custom == source


@pytest.mark.parametrize("body", ["cf.br ^args\n^args:\nfunc.return", "cf.br ^args"])
def test_a_new_label_clashes_with_no_block_and_captures_no_use(body):
    generic, custom = round_trip(source := f"func.func @f(%a: i32) {{\n{body}\n}}")
    assert "^args.1(%a: i32):" in generic
    assert custom == source


def test_an_empty_entry_keeps_its_label():
    source = "func.func @f(%a: i32) {\n^args:\n^next:\nfunc.return\n}"
    assert round_trip(source)[1] == source


def test_a_declaration_stays_one_and_keeps_its_names():
    assert_pair(
        "func.func @f(%size: i32) {}",
        '~func.func() ({}) {sym_name = "f", function_type = (i32) -> (), '
        'parameter_names = ["%size"]} : () -> ()',
    )
    assert_pair(
        "func.func @f(%0: i32) {}",
        '~func.func() ({}) {sym_name = "f", function_type = (i32) -> ()} : () -> ()',
    )


def test_an_empty_region_opens_to_hold_its_parameters():
    assert_pair(
        "%f = ivy.lambda %x : (i32) -> void {}",
        "%f = ~ivy.lambda() ({\n^args(%x: i32):\n}) {function_type = (i32) -> ()} : () -> !ivy.id",
    )


@pytest.mark.parametrize(
    ("message", "held"),
    [
        ("size", "size"),
        ("size()", "size()"),
        ("at:-3 put:%r", "at:-3 put:"),
        ("init(name:%r, _:0xFF)", "init(name:, _:0xFF)"),
    ],
)
def test_a_message_keeps_its_style_and_its_integers(message, held):
    generic, custom = round_trip(
        source := f'%r = ivy.atom "r"\nivy.msg.send to %r, {message} -> void'
    )
    assert f'{{message = "{held}"}}' in generic
    assert custom == source


@pytest.mark.parametrize(
    "op",
    [
        "scf.switch : () -> void\ncase {\n} then {\n} case {} then {\n} default {\n}",
        "ivy.class @C {\nivy.object-prop p set (%v: i32) {}\nivy.object.prop q get {}\n}",
        "ivy.try -> void {} catch (%e = %a), %d {} catch (%e = %a), %d {}",
        "ivy.try -> void {} catch-all %e, %d {}",
        "%f = ivy.lambda (%c = %a) %p, %q : (i32, i1) -> void {}",
        "toy.guard before {}",
        "toy.guard after {}",
        "%v = toy.load %p -> i32",
        '%v = toy.load volatile %p order strict align 4 {note = "n"} -> i32',
        "toy.store %a into %p",
        'toy.pick "x" = %a : !ivy.atom, "y" = %p : ptr',
        '%n = arith.constant 1 : i8 {"a b" = [1 : i64, @x], kind = #other.kind<1, 2>}',
    ],
)
def test_parts_are_shared_out_as_they_were(op):
    source = f'%a = ivy.atom "a"\n%p = ptr.alloca i8 -> ptr\n{op}\n'
    generic, custom = round_trip(source)
    assert styles(generic, REGISTRY) == {"generic"}
    assert custom == source


def test_sizes_are_written_only_where_the_way_back_needs_them():
    assert converted("toy.guard before {}", True) == "~toy.guard() ({}) : () -> ()"
    assert "{segment_sizes = [0 : i64, 1 : i64]}" in converted("toy.guard after {}", True)


def test_comments_between_clauses_stay_in_order():
    generic, _ = round_trip("scf.switch : () -> void ; 1\ncase { ; 2\n} ; 3\n; 4\nthen { ; 5\n}")
    assert generic == "; 1\n~scf.switch() ({ ; 2\n; 3\n; 4\n}, { ; 5\n}) : () -> ()"


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_new_lines_end_as_the_others_do(ending):
    source = "func.func @f(%a: i32) { ; é \n\tfunc.return\n}\n"
    generic, custom = round_trip(source.replace("\n", ending))
    assert generic == converted(source, True).replace("\n", ending)
    assert custom == source.replace("\n", ending)


def test_legacy_spellings_come_out_as_the_preferred_ones():
    source = "%a = i32.constant 3\n%b = *arith.addi(%a, %a) : (i32, i32) -> i32"
    assert round_trip(source)[1] == "%a = arith.constant 3 : i32\n%b = arith.addi %a, %a : i32"


def test_unbalanced_braces_stay_paired_as_they_were():
    source = " scf.switch : () -> void\n\tcase {\n\t\tacme.a\n\t} then {\n\t}\n\tacme.b\n}\n"
    assert round_trip(source + "%a = arith.constant 1")[0].endswith(": () -> i64")


def test_a_function_after_an_unclosed_one_is_converted():
    generic, _ = round_trip("func.func @f() {\n\tacme.op\nfunc.func @g(%a: i1) {\n\tfunc.return\n}")
    assert generic.startswith("func.func @f() {\n\tacme.op\n~func.func() ({\n^args(%a: i1):")


@pytest.mark.parametrize(
    "source",
    [
        "select.graph {\n%e = +select.entry\n",
        "*ivy.RET-N : ()",
        "%a = acme.make  1 -> i32\n~acme.use(%a) : (i32) -> ()",
        "%a = arith.addi %b\nnonsense  \nscf.yield",
        "%a = arith.constant 1 : i0",
        "func.func @f(%a: i32) {\n^loop: acme.jump ^loop\n}",
        "toy.shift 1, %a",
        "^malformed~builtin.module() ({}) : () -> ()",
        "scf.switch : () -> void ; -----\ncase {\n} then {\n}",
        # In generic form, with nothing that the custom form could say
        "~toy.raw(%a) : (i32) -> ()",
        "%c = ~arith.cmp(%a, %a) : (i32, i32) -> i1",
        "%c = ~arith.cmpi(%a, %a) {predicate = 10} : (i32, i32) -> i1",
        '~ivy.msg.send(%a, %b) {message = "two: keys:"} : (i32, i32) -> ()',
        '~func.func() ({}) {sym_name = "a b", function_type = () -> ()} : () -> ()',
        # With a mistake that the custom form would hide
        "%c = ~arith.addi(%a, %b) : (i32, i64) -> i32",
        "%c = ~arith.constant() {value = 1 : i32} : () -> i64",
        '~func.func() ({\n^e(%a: i8):\n}) {sym_name = "f", function_type = (i1) -> ()} : () -> ()',
    ],
)
def test_what_cannot_be_converted_passes_through(source):
    assert converted(source, True) == converted(source, False) == source


def test_a_mistake_that_both_forms_show_is_converted():
    generic, _ = round_trip("%a = arith.constant 1 : i8\n%b = arith.addi %a, %gone : i32")
    assert generic.endswith("~arith.addi(%a, %gone) : (i32, i32) -> i32")


def test_one_op_is_converted_without_those_inside_it():
    source = "builtin.module {\n\t%a = arith.constant 1\n}\n"
    module = analyse(source, BUILTIN).module
    outer = next(ops_in(module.chunks))
    assert convert_ops(module, BUILTIN, [outer], to_generic=False) == {}
    assert apply_edits(source, convert_ops(module, BUILTIN, [outer], to_generic=True)[outer]) == (
        "~builtin.module() ({\n\t%a = arith.constant 1\n}) : () -> ()\n"
    )


def test_a_switch_of_very_many_cases_converts():
    source = "scf.switch : () -> void" + " case {} then {}" * 1500
    assert converted(converted(source, True), False) == source


@pytest.mark.parametrize(
    "source",
    [
        "%a = i32.constant 3 ; expect: legacy-syntax",
        "; expect: duplicate-register\nfunc.func @f(%a: i1, %a: i1) {\n\tacme.op\n}",
        '~func.func() ({\n}) {sym_name = "f", function_type = (#ivy.id) -> ()} : () -> () '
        "; expect: legacy-syntax",
    ],
)
def test_an_op_stays_if_its_mark_might_not_be_met_any_more(source):
    assert round_trip(source) == (source, source)


def test_a_mark_that_stays_met_holds_nothing_back():
    assert_pair(
        "ptr.load %gone : ptr -> i8 ; expect: undefined-register",
        "~ptr.load(%gone) : (ptr) -> i8 ; expect: undefined-register",
    )


def test_alike_ops_keep_their_own_names_and_types():
    source = "%a = acme.a -> i1\n%b = acme.a -> i8\n" + "".join(
        f"ivy.msg.send to %{x}, at:%{y} -> void\n" for x, y in ["aa", "ab", "ba", "bb", "cd", "dc"]
    )
    generic, custom = round_trip(source)
    assert custom == source
    assert '(%b, %a) {message = "at:"} : (i8, i1) -> ()' in generic


def test_alike_functions_print_as_each_does_alone():
    functions = [
        *(f"func.func @{n}(%{n}: i8) {{\n\tfunc.return\n}}\n" for n in "fg"),
        *(f"func.func @{n}(%{p}: i8) {{}}\n" for n, p in ["h0", "ia", "jb"]),
        *(
            f"func.func @{n}(%a: i8) {{\n^e:\n\tcf.br ^{t}\n^x:\n\tfunc.return\n}}\n"
            for n, t in ["kx", "le"]
        ),
        *(f'func.func @{n}() {{}} {{note = "m"}}\n' for n in "mn"),
    ]
    for to_generic in (True, False):
        each_alone = [converted(each, to_generic) for each in functions]
        assert converted("".join(functions), to_generic) == "".join(each_alone)
        functions = each_alone


def test_a_word_that_is_spelled_like_a_callee_is_not_renamed_with_it():
    registry = toy("""
        attributes = { way = "word", callee = "symbol" }
        calls = "callee"
        format = "$way $callee"
    """)
    assert converted("toy.op f @f\ntoy.op f @g", True, registry).count('way = "f"') == 2


def test_a_comment_line_between_clauses_keeps_its_own_blanks():
    generic, _ = round_trip("scf.switch : () -> void\n  ; CHECK: a \ncase {\n} then {\n}")
    assert generic.startswith("  ; CHECK: a \n~scf.switch()")


@pytest.mark.parametrize(
    ("format_", "text"),
    [
        ("(`volatile`)? $input", "volatile %a"),
        ("(`up` | `down`) $input", "up %a"),
        ("(`up` | `down`) $input", "down %a"),
        ("$input (`again`)*", "%a again again"),
        ("$input (`+` | `-`)", "%a -"),
        ("(`load` $input | `store` $input)", "store %a"),
        ("($input `:` type($input) | `bare` $input)", "bare %a"),
    ],
)
def test_an_op_whose_text_says_more_than_its_parts_stays(format_, text):
    registry = toy(f'operands = {{ input = "any" }}\nformat = "{format_}"')
    source = f"%a = ptr.alloca i32\ntoy.op {text}\n"
    assert diagnose(analyse(source, registry)) == []
    assert converted(source, True, registry).endswith(f"\ntoy.op {text}\n")


def test_a_word_is_not_made_up_for_a_generic_op():
    registry = toy('format = "(`up` | `down`)"')
    assert converted("~toy.op() : () -> ()", False, registry) == "~toy.op() : () -> ()"


def test_an_op_without_its_optional_word_converts():
    registry = toy('format = "(`volatile`)? attr-dict-with-keyword"')
    assert converted("toy.op", True, registry) == "~toy.op() : () -> ()"
    assert converted("toy.op attributes {a = 1}", True, registry).startswith("~toy.op() {a = 1")


@pytest.mark.parametrize(
    "type_", ["!z.t<2x3xf32>", "!z.t<4 x i32>", "!z.t<packed (i8,ptr), a = 1>", "!z.t<%b, ^c, @d>"]
)
def test_an_unknown_type_prints_as_it_was_written(type_):
    generic, custom = round_trip(f"ptr.alloca {type_} -> ptr")
    assert type_ in generic
    assert type_ in custom


@pytest.mark.parametrize(
    "op",
    [
        "~arith.cmpi(%a, %a) {predicate = 2 : i32} : (i64, i64) -> i1",
        "~toy.load(%p) {volatile = 1 : i32} : (ptr) -> i1",
        "~toy.load(%p) {volatile = 2 : i64} : (ptr) -> i1",
    ],
)
def test_the_number_of_an_enum_or_a_flag_keeps_its_type(op):
    generic, _ = round_trip(f"%a = arith.constant 1\n%p = ptr.alloca i1\n{op}")
    assert generic.endswith(op)


@pytest.mark.parametrize(
    ("source", "dictionary"),
    [
        ("arith.constant 14 : index", "{value = 14}"),
        ("~arith.constant() {value = 14} : () -> index", "{value = 14}"),
        ("arith.constant 1 : f32", "{value = 1.0 : f32}"),
        ("arith.constant -1e+06 : f64", "{value = -1.0e+06 : f64}"),
        ("arith.constant 0x3F800000 : f32", "{value = 0x3F800000 : f32}"),
        ("arith.constant 2 : index {a = [1 : f16]}", "{value = 2, a = [1.0 : f16]}"),
        # Without its type it would be an `i64`.
        ("arith.constant 2 : index {a = 3 : index}", "{value = 2, a = 3 : index}"),
    ],
)
def test_numbers_are_written_as_upstream_reads_them(source, dictionary):
    generic = converted(source, to_generic=True)
    assert generic.startswith(f"~arith.constant() {dictionary} : () -> ")
    assert meaning(generic, REGISTRY) == meaning(source, REGISTRY)
