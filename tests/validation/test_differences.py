"""Which changes are certain, which are guesses, and which are none."""

import pytest

from mie_lsp.validation.programs import compare_runs
from tests.support import analysed

DECLARATIONS = """
func.func @print(%x: i32) {}
func.func @read() -> i32 {}
func.func @fill(%x: ptr) {}
"""
SHORT = {
    "add": "arith.addi {}, {} : i32",
    **{name: f"arith.{name} {{}}, {{}} : (i32, i32) -> i32" for name in ("sub", "mul", "div")},
    **{name: f"arith.cmpi {name} {{}}, {{}} : i32" for name in ("eq", "ne", "slt", "sle")},
    "const": "arith.constant {} : i32",
    "max": "~dsp.max({}, {}) : (i32, i32) -> i32",
    "emit": "~dsp.emit({}) : (i32) -> ()",
    "assume": "~dsp.assume({}) : (i1) -> ()",
    "print": "func.call @print({}) : (i32) -> ()",
    "read": "func.call @read() : () -> i32",
    "load": "ptr.load {} : ptr -> i32",
    "store": "ptr.store {}, {} : i32, ptr",
    "if": "scf.if {} {{",
    "ret": "func.return {} : i32",
}


def program(body, parameters="%a: i32, %b: i32", header=DECLARATIONS):
    """In the body, `|` parts the lines, and `%r = add %a %b` is short for the op."""
    lines = []
    for line in body.split("|"):
        result, equals, op = line.strip().rpartition(" = ")
        name, *operands = op.split()
        lines.append(result + equals + SHORT[name].format(*operands) if name in SHORT else line)
    return "\n".join([header, f"func.func @f({parameters}) -> i32 {{", *lines, "}\n"])


def searches(before, after):
    return compare_runs(analysed(before), analysed(after)).searches


def witness(before, after, parameters="%a: i32, %b: i32"):
    (found,) = searches(program(before, parameters), program(after, parameters))
    return found.witness


@pytest.mark.parametrize(
    ("before", "after", "arguments"),
    [
        ("%r = sub %a %b | print %r | ret %a", "%r = sub %b %a | print %r | ret %a", "0 1"),
        ("print %a | ret %a", "ret %a", "0 0"),
        ("print %a | print %b | ret %a", "print %b | print %a | ret %a", "0 1"),
        ("%r = read | print %r | ret %r", "%r = read | %s = read | print %s | ret %r", "0 0"),
        ("ret %a", "%d = div %a %b | ret %a", "0 0"),
        # Both ask the unknown op the same.
        (
            "%m = max %a %b | %r = sub %m %a | ret %r",
            "%m = max %a %b | %r = add %m %a | ret %r",
            "",
        ),
        ("%m = max %a %b | print %a | ret %a", "ret %a", "0 0"),
        # It stays as it is, and gets another number.
        ("%m = max %a %b | ret %m", "%m = max %a %a | ret %m", "0 1"),
        # However often the region runs, it prints something else.
        ("dsp.each { | print %a | } | ret %a", "dsp.each { | print %b | } | ret %a", "0 1"),
        ("dsp.each { | print %a | print %b | } | ret %a", "dsp.each { | print %b | } | ret %a", ""),
        # The calls so far count, though neither run ends.
        ("cf.br ^l | ^l: | print %a | cf.br ^l", "cf.br ^l | ^l: | print %b | cf.br ^l", "0 1"),
    ],
)
def test_a_certain_difference(before, after, arguments):
    found = witness(before, after)
    assert found.doubt is None
    assert not arguments or sorted(found.arguments) == arguments.split()


@pytest.mark.parametrize(
    ("before", "after", "doubt"),
    [
        ("%m = max %a %b | print %m | ret %m", "%m = max %b %a | print %m | ret %m", "may swap"),
        ("%m = max %a %b | ret %a", "ret %a", "has no effect"),
        (
            "print %a | ret %a",
            "%c = ~dsp.less(%a, %b) : (i32, i32) -> i1 | if %c | print %a | } | ret %a",
            "the new `dsp.less`",
        ),
        (
            "%m = max %a %b | %n = max %m %b | ret %n",
            "%m = max %b %b | %n = max %a %m | ret %n",
            "",
        ),
        (
            "%d = sub %a %b | %m = max %d %a | ret %m",
            "%d = sub %b %a | %m = max %d %a | ret %m",
            "",
        ),
        (
            "%d = add %a %a | %m = max %d %b | ret %m",
            "%m = max %a %b | %d = add %m %m | ret %d",
            "",
        ),
        ("%d = mul %a %a | %m = max %d %b | ret %m", "%m = max %a %b | ret %m", "other operands"),
        ("%m = max %a %b | ret %m", "%m = add %a %b | ret %m", "that replaces it"),
        ("%m = max %a %b | ret %m", "%m = div %a %b | ret %m", "`dsp.max`"),
        ("%m = add %a %b | ret %m", "%m = max %a %b | ret %m", "the new `dsp.max`"),
        ("%m = max %a %b | print %a | ret %m", "print %a | %m = max %a %b | ret %m", "be moved"),
        ("emit %a | print %b | ret %a", "print %a | print %b | ret %a", "what `@print` does"),
        (
            "%m = max %a %b | %n = max %a %b | ret %n",
            "%n = max %a %b | %m = max %a %b | ret %n",
            "",
        ),
        ("%m = max %a %b | ret %m", "%m = max %a %b | %r = add %a %b | ret %r", "can give"),
        ("%c = eq %a %b | assume %c | ret %a", "%c = eq %a %b | assume %c | ret %b", "rules out"),
        (
            "%c = eq %a %b | %r = ~dsp.pick(%c, %a, %b) : (i1, i32, i32) -> i32 | ret %r",
            "%c = ne %a %b | %r = ~dsp.pick(%c, %b, %a) : (i1, i32, i32) -> i32 | ret %r",
            "other operands",
        ),
        (
            "%k = const 33 | %m = max %a %k | ret %m",
            "%k = const 1 | %m = max %a %k | ret %m",
            "other operands",
        ),
        (
            "dsp.either { | print %a | } or { | print %a | } | ret %a",
            "dsp.either { | } or { | } | print %a | ret %a",
            "`dsp.either`",
        ),
    ],
)
def test_a_guess(before, after, doubt):
    assert doubt in witness(before, after).doubt


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("%d = div %a %b | ret %a", "ret %a"),
        ("%p = ptr.alloca i32 | ret %a", "%p = ptr.alloca i32 | %v = load %p | ret %a"),
    ],
)
def test_no_difference(before, after):
    assert witness(before, after) is None


def test_an_unknown_op_may_have_stored_what_a_load_is_replaced_by():
    before = "~dsp.put(%a, %p) : (i32, ptr) -> () | %v = load %p | ret %v"
    after = before.replace("%v = load %p | ret %v", "ret %a")
    assert "does to memory" in witness(before, after, "%p: ptr, %a: i32").doubt


def test_a_routine_that_the_compiler_brings_is_a_guess():
    header = "func.func @__div(%x: i32, %y: i32) -> i32 {}"
    call = "%r = func.call @__div(%a, %b) : (i32, i32) -> i32 | ret %r"
    (found,) = searches(program("%r = div %a %b | ret %r", header=""), program(call, header=header))
    assert "`@__div`" in found.doubt


TICK = "func.func @tick() {}"
TICKING = "func.call @tick() : () -> () | ret %a"


@pytest.mark.parametrize(
    ("before", "after", "is_certain"),
    [
        (program("ret %a", header=""), program(TICKING, header=TICK), False),
        (program("ret %a", header=TICK), program(TICKING, header=TICK), True),
        (program(TICKING, header=TICK), program("ret %a", header=""), True),
        (program("%r = read | ret %r"), program("%r = const 3 | ret %r", header=""), False),
        (program("%r = read | ret %r"), program("%r = const 3 | ret %r"), True),
        (
            program("%r = mul %a %b | print %r | ret %r"),
            program("%r = read | print %r | ret %r"),
            False,
        ),
    ],
    ids=["instrumented", "added", "dropped", "folded away", "folded", "lowered"],
)
def test_a_call_may_be_the_compilers_own(before, after, is_certain):
    (found,) = searches(before, after)
    assert found.witness
    assert found.is_different == is_certain


def test_what_a_callee_fills_in_is_no_guess_while_both_read_it():
    before = (
        "%p = ptr.alloca i32 | func.call @fill(%p) : (ptr) -> () | %v = load %p"
        "| %r = sub %v %a | ret %r"
    )
    assert witness(before, before.replace("sub %v %a", "sub %a %v")).doubt is None
    assert witness(before, before.replace("load %p", "const 0")).doubt
    assert witness(before, before.replace("| func.call", "| store %a %p | func.call")).doubt


@pytest.mark.parametrize(("before", "after"), [("nan", "nan"), ("0.0", "-0.0")])
def test_floats_are_equal_by_their_bits_and_all_nans_are_one(before, after):
    def source(value, extra):
        body = f"{extra}%r = arith.constant {value} : f32\nfunc.return %r : f32"
        return f"func.func @f() -> f32 {{\n{body}\n}}\n"

    (found,) = searches(source(before, ""), source(after, "arith.constant 1 : i8\n"))
    assert found.is_different == (before != after)


def test_memory_is_passed_twice():
    before = "%v = load %q | store %a %p | %w = load %q | ret %w"
    found = witness(before, before.replace("ret %w", "ret %v"), "%p: ptr, %q: ptr, %a: i32")
    assert found.arguments[1] == "same:1"


def test_an_input_is_steered_to_a_computed_value():
    before = (
        "%k = const 7 | %n = const 700021 | %x = mul %a %k | %y = sub %x %k | %c = eq %y %n"
        "| if %c | print %a | } | ret %a"
    )
    assert witness(before, before.replace("print %a", "print %k")).arguments == ("100004", "0")


def test_the_constants_of_a_callee_are_tried():
    callee = program("%k = const 31337 | %c = eq %a %k | if %c | print %b | } | ret %a")
    header = callee.replace("@f", "@g")
    call = "%z = const 0 | %r = func.call @g(%a, {}) : (i32, i32) -> i32 | ret %r"
    (found,) = searches(*(program(call.format(each), header=header) for each in ("%b", "%z")))
    assert found.witness.arguments == ("31337", "1")


def test_sizes_and_indices_fit_and_the_witness_is_small():
    body = """%one = arith.constant 1 : index | %r = scf.for %i = %lo to %n step %one \\
        iter-args(%s = %a) -> (i32) { | %j = memref.load %at[%i] : memref<?*index>
        | %v = memref.load %m[%i, %j] : memref<?*?*i32> | %t = OP %s %v | scf.yield %t : i32
        | } | ret %r"""
    parameters = "%m: memref<?*?*i32>, %at: memref<?*index>, %lo: index, %n: index, %a: i32"
    found = witness(body.replace("OP", "add"), body.replace("OP", "sub"), parameters)
    assert found.arguments == ("[[1]]", "[0]", "0", "1", "0")


def test_a_long_run_behind_a_short_one_is_followed_to_its_end():
    body = (
        "%z = const 0 | %c = slt %z %a | if %c | %one = const 1 | %n = const 3000"
        "| scf.for %i = %z to %n step %one { | %x = add %i %a | } | print VALUE | } | ret %a"
    )
    assert witness(body.replace("VALUE", "%a"), body.replace("VALUE", "%b")).doubt is None


def with_caller(parameters, body, arguments, attributes=""):
    callee = program(body, parameters).replace("@f", "@g")
    callee = callee.replace("-> i32 {\n", f"-> i32 {attributes}{{\n").replace("@g" + "ill", "@fill")
    types = ", ".join("i32" for _ in arguments.split())
    call = f"%k = const 3 | %r = func.call @g({arguments}) : ({types}) -> i32 | ret %r"
    return program(call, header=callee)


@pytest.mark.parametrize(
    ("parameters", "body", "arguments", "is_sound"),
    [
        ("%a: i32", "%b = const 3 | %r = sub %a %b | ret %r", "%a", True),
        ("%a: i32", "%b = const 4 | %r = sub %a %b | ret %r", "%a", False),
        ("%a: i32, %b: i32", "%k = const 3 | %r = sub %a %k | ret %r", "%a, %k", True),
        ("%a: i32, %b: i32", "%k = const 4 | %r = sub %a %k | ret %r", "%a, %k", False),
        ("%b: i32, %a: i32", "%r = sub %a %b | ret %r", "%k, %a", True),
        ("%b: i32, %a: i32", "%r = sub %a %b | ret %r", "%a, %k", False),
    ],
)
def test_new_parameters_are_judged_through_the_callers(parameters, body, arguments, is_sound):
    before = with_caller("%a: i32, %b: i32", "%r = sub %a %b | ret %r", "%a, %k")
    found = searches(before, with_caller(parameters, body, arguments))
    assert any(each.is_different for each in found) != is_sound


@pytest.mark.parametrize(("returned", "is_sound"), [("%a", True), ("%r", False)])
def test_a_result_that_no_caller_reads_may_become_a_constant(returned, is_sound):
    def source(body):
        call = f"%r = func.call @g(%a, %b) : (i32, i32) -> i32 | ret {returned}"
        return program(call, header=program(body, header="").replace("@f", "@g"))

    found = searches(source("%r = sub %a %b | ret %r"), source("%r = const 0 | ret %r"))
    assert any(each.is_different for each in found) != is_sound


IVY = """ivy.module {
	%out = ivy.global-ref @out -> ptr
	%step = arith.constant 2 : i32
	ivy.class @Counter {
		%count = ivy.object-var @count : i32 -> ptr
		%limit = ivy.object-var @limit : i32 -> ptr
		ivy.object-prop next
		get {
			%0 = ptr.load %count : ptr -> i32
			%1 = arith.addi %0, %step : i32
			func.return %1 : i32
		} set (%new: i32) {
			ptr.store %new, %count : i32, ptr
			func.return : ()
		}
	}
	ivy.init-text {
		%n = arith.constant 40 : i32
		%b = ivy.string-builder.begin
		ivy.string-builder.add %b << %n : i32
		%s = ivy.string-builder.end %b -> !ivy.id
		%o = ptr.load %out : ptr -> !ivy.id
		ivy.msg.send to %o, put:%s -> void
		func.return : ()
	}
}
"""


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("constant 40", "constant 41", "ivy.init-text"),
        ("put:", "write:", "ivy.init-text"),
        ("%new, %count", "%new, %limit", "next"),
        ("constant 2", "constant 3", "next"),
    ],
)
def test_ivy_runs_whatever_its_registers_are_called(old, new, name):
    renamed = IVY.replace(old, new).replace("%", "%x.")
    assert {each.name for each in searches(IVY, renamed) if each.is_different} == {name}


SETTER = "\t\t\tptr.store %new, %count : i32, ptr\n"
GLOBAL = "%g = ivy.global-ref @g -> ptr\n"
TO_GLOBAL = SETTER.replace("%count", "%g")
STORED_BACK = "%v = ptr.load %out : ptr -> !ivy.id\nptr.store %v, %out : !ivy.id, ptr\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (IVY, IVY.replace("@count", "@_count")),
        (
            IVY.replace(SETTER, GLOBAL + TO_GLOBAL),
            IVY.replace(SETTER, TO_GLOBAL).replace("\t%step =", f"{GLOBAL}%step ="),
        ),
        (IVY.replace(SETTER, STORED_BACK + SETTER), IVY),
    ],
    ids=["renamed variable", "hoisted global", "stored back"],
)
def test_sound_changes_around_ivy_functions_are_not_certain(before, after):
    found = searches(before, after)
    assert found
    assert not any(each.is_different for each in found)


def test_memory_is_not_certainly_passed_twice_where_an_attribute_forbids_it():
    source = """~func.func() ({
^entry(%p: ptr, %q: ptr, %a: i32):
	%v = ptr.load %q : ptr -> i32
	ptr.store %a, %p : i32, ptr
	%w = ptr.load %q : ptr -> i32
	func.return %w : i32
}) {sym_name = "f", function_type = (ptr, ptr, i32) -> i32, noalias = 1} : () -> ()
"""
    (found,) = searches(source, source.replace("return %w", "return %v"))
    assert "passed twice" in found.doubt


def test_parameters_may_trade_places_where_every_call_gives_both_the_same():
    body = "%r = sub %a %b | ret %r"
    before, after = (
        with_caller(x, body, "%a, %a") for x in ("%a: i32, %b: i32", "%b: i32, %a: i32")
    )
    assert [each.is_different for each in searches(before, after)] == [False, False]
