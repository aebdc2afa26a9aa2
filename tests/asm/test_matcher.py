"""Ops of small dialects, in custom and generic form."""

from tests.dialects.support import toy
from tests.support import analysed, assert_diagnostics


def first_op(source, registry):
    return analysed(source, registry).module.chunks[0].blocks[0].ops[0]


def test_flags_enums_and_optional_groups():
    registry = toy("""
        attributes.fast = "flag"
        attributes.mode.values = ["up", "to.even"]
        attributes.align = { kind = "integer", optional = true }
        format = "$fast $mode (`align` $align)?"
    """)
    found = assert_diagnostics(
        """
        toy.op up
        toy.op fast to.even align 4
        toy.op «bad-form:upp»
        «bad-form:toy.op» up align
        ~toy.op() {mode = «bad-attribute:2»} : () -> ()
        """,
        registry,
    )
    assert found[0].message.endswith("did you mean `up`?")


def test_a_required_attribute_may_be_left_to_the_dictionary():
    registry = toy("attributes.n = 'integer'\nformat = 'attr-dict'")
    source = 'toy.op {n = 1}\n«missing-attribute:toy.op»\ntoy.op {n = «bad-attribute:"1"»}'
    assert_diagnostics(source, registry)


def test_a_list_of_types_in_the_format_s_own_brackets_may_be_empty():
    registry = toy("operands.xs.variadic = true\nformat = '$xs `:` `(` type($xs) `)`'")
    assert_diagnostics("toy.op : ()\ntoy.op $a, $b : (i1, i1)\n«arity:toy.op» $a : ()", registry)


def test_a_variadic_result_of_one_type_has_as_many_items_as_names():
    registry = toy("results.rs = { type = 'i1', variadic = true }\nformat = ''")
    assert [str(r.type) for r in first_op("%a, %b = toy.op", registry).results] == ["i1", "i1"]


def test_a_constraint_with_an_unknown_part_admits_any_type_there():
    registry = toy("operands.m = 'memref<4*?>'\nformat = '$m `:` type($m)'")
    assert_diagnostics("toy.op $a : memref<4*i8>\ntoy.op «type-mismatch:$a» : i8", registry)


def test_a_count_from_a_type_s_number():
    registry = toy(
        """
        operands.items = { type = "type(r).element", variadic = true, count = "type(r).length" }
        results.r = "!toy.vector"
        format = "$items `:` type($r)"
        """,
        "types.vector.parameters = { length = 'integer', element = 'type' }",
    )
    source = "toy.op $a, $b : !toy.vector<2, i1>\n«arity:toy.op» $a : !toy.vector<2, i1>"
    assert_diagnostics(source, registry)


def test_a_count_of_successors():
    registry = toy("""
        operands.xs = { variadic = true, count = "blocks" }
        successors.blocks = { variadic = true, branch = false }
    """)
    assert_diagnostics(
        "^a:\n~toy.op($x) [^a] : (i1) -> ()\n«arity:~toy.op»($x) [^a, ^a] : (i1) -> ()", registry
    )


def test_a_flag_splits_the_generic_form():
    registry = toy("""
        attributes.this = "flag"
        operands.receiver = { type = "ptr", optional = true, count = "this" }
        operands.arguments = { type = "i1", variadic = true }
    """)
    assert_diagnostics(
        """
        ~toy.op($a, $b) {this = 1} : (ptr, i1) -> ()
        ~toy.op(«type-mismatch:$a», $b) : (ptr, i1) -> ()
        «arity:~toy.op»() {this = 1} : () -> ()
        """,
        registry,
    )


def test_operands_that_take_turns_do_so_in_generic_form_too():
    registry = toy("""
        operands.keys = { type = "str", variadic = true }
        operands.values = { type = "i1", variadic = true }
        format = "list($keys `=` $values)"
    """)
    assert_diagnostics(
        """
        ~toy.op($a, $b, $c, $d) : (str, i1, str, i1) -> ()
        «arity:~toy.op»($a, $b, $c) : (str, i1, str) -> ()
        """,
        registry,
    )


def test_an_unsplit_generic_form_is_not_checked():
    registry = toy("""
        operands.ins = { type = "i1", variadic = true }
        operands.outs = { type = "ptr", variadic = true }
        unsplit-generic = true
        format = "$ins `to` $outs `:` type($ins, $outs)"
    """)
    source = "~toy.op($a, $b) : (ptr, i1) -> ()\ntoy.op «type-mismatch:$a» to $b : ptr, ptr"
    assert_diagnostics(source, registry)


def test_parameters_that_the_format_leaves_out_are_the_entry_block_s():
    registry = toy("""
        operands.xs.variadic = true
        regions.body.parameters.items = { type = "type(xs)", variadic = true }
        format = "$xs `:` type($xs) $body"
    """)
    assert_diagnostics(
        """
        toy.op $a : i1 {
        ^entry(%x: i1):
        }
        «type-mismatch:toy.op» $a : i1 {
        ^entry(%x: f32):
        }
        """,
        registry,
    )


def test_a_stated_type_in_error_is_the_only_mistake():
    assert_diagnostics("%x = arith.constant 1.0 : f32\narith.addi %x, %x : «unknown-type:int»")


def test_a_constant_of_the_wrong_kind_is_the_only_mistake():
    assert_diagnostics('arith.constant «bad-attribute:"one"» : i32')
