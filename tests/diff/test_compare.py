import pytest

from mie_lsp.diff.compare import compare
from mie_lsp.diff.render import as_json
from mie_lsp.ir.walk import ops_in
from tests.diff.texts import GCD, MISCOMPILED, compared, edited, function, module_of
from tests.support import snippet


def told(comparison):
    """For each change: its kind, its two lines and its message."""
    return [
        (each["kind"], *(s and s["line"] for s in (each["before"], each["after"])), each["message"])
        for each in map(as_json, comparison.changes)
    ]


def messages(comparison):
    return [change.message for change in comparison.changes]


def test_a_bug_among_new_names_and_a_new_order_is_the_one_change():
    assert told(compared(GCD, MISCOMPILED)) == [
        ("changed", 13, 6, "operands of `arith.sub` swapped")
    ]


def test_two_symbols_are_compared_where_they_lie():
    module = module_of(f"{GCD}; -----\n{MISCOMPILED}")
    by_symbols = compare(*(op for op in ops_in(module.chunks) if op.symbol))
    assert told(by_symbols) == told(compare(*module.chunks))
    [change] = by_symbols.changes
    assert (change.symbol, change.before.row, change.after.row) == ("@gcd", 12, 23)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("sgt", "sge", 7, "predicate of `arith.cmpi` changed from `sgt` to `sge`"),
        ("arith.sub %a", "arith.mul %a", 10, "`arith.sub` replaced by `arith.mul`"),
        ("return %a", "return %b", 16, "operand of `func.return` changed from `%a` to `%b`"),
        ("^left, ^right", "^right, ^left", 8, "branch targets of `cf.br-cond` swapped"),
        (
            "^left, ^right",
            "^left, ^done",
            8,
            "branch target 2 of `cf.br-cond` changed from `^right` to `^done`",
        ),
        (
            "(%p: i32, %b: i32)",
            "(%p: i32, %a: i32)",
            11,
            "argument 2 of the branch to `^loop` changed from `%b` to `%a`",
        ),
        (
            "(%x: i32, %y: i32)\n",
            "(%y: i32, %x: i32)\n",
            2,
            "arguments of the branch to `^loop` swapped",
        ),
        ("(%a: i32, %b: i32):", "(%b: i32, %a: i32):", 3, "parameters of block `^loop` reordered"),
        (
            "(%a: i32, %b: i32):",
            "(%a: i32, %z: f32, %b: i32):",
            3,
            "parameter added to block `^loop`",
        ),
        (
            "(%a: i32, %b: i32):",
            "(%a: i32, %b: i64):",
            3,
            "parameter type of block `^loop` changed from `i32` to `i64`",
        ),
        (
            "@gcd(%x",
            "@gcd(%w: i1, %x",
            1,
            "type of `@gcd` changed from `(i32, i32) -> i32` to `(i1, i32, i32) -> i32`",
        ),
        (
            "sgt %a, %b : i32",
            "sgt %a, %b : i64",
            7,
            "type of `arith.cmpi` changed from `i32` to `i64`",
        ),
        ("sgt %a, %b", "sgt %a %b", 7, "`arith.cmpi` now has a mistake"),
        (
            "sgt %a, %b : i32",
            "sgt %a, %b : i32 {hot = 1}",
            7,
            "attribute `hot` added to `arith.cmpi`",
        ),
    ],
)
def test_one_edit_is_told_for_what_it_is(old, new, line, message):
    assert told(edited(GCD, old, new)) == [("changed", line, line, message)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "arith.constant 1 : i8",
            "arith.constant 2 : i8",
            "value of `arith.constant` changed from `1` to `2`",
        ),
        (
            "arith.constant 1 : i8",
            "arith.constant 1 : i9",
            "type of `arith.constant` changed from `i8` to `i9`",
        ),
        (
            "f32.constant 0.0",
            "f32.constant -0.0",
            "value of `arith.constant` changed from `0.0` to `-0.0`",
        ),
        ("ptr.alloca i8", "ptr.alloca f32", "type of `ptr.alloca` changed from `i8` to `f32`"),
        (
            "ivy.msg.send to %a, new",
            "ivy.msg.send to %a, new -> i8",
            "type of `ivy.msg.send` changed from `!ivy.id` to `i8`",
        ),
        (
            "ivy.msg.send to %a, at:1",
            "ivy.msg.send to %a, at:2",
            'message of `ivy.msg.send` changed from `"at:1"` to `"at:2"`',
        ),
        (
            "*ivy.ADD $X0, $X1 : (i8, i8) -> i8",
            "*ivy.ADD $X1, $X0 : (i8, i8) -> i8",
            "operands of `*ivy.ADD` swapped",
        ),
        (
            "*ivy.LDR $X0 -> i8",
            "*ivy.LDR $X1 -> i8",
            "operand of `*ivy.LDR` changed from `$X0` to `$X1`",
        ),
        ("toy.pad %a by [1, 2]", "toy.pad %a by [1, 3]", "`2` changed to `3` in `toy.pad`"),
        ("toy.pad %a", "toy.pad %a nuw", "`nuw` added to `toy.pad`"),
        ("toy.pad %a, %b", "toy.pad %b, %a", "operands of `toy.pad` swapped"),
        ("toy.pad %a", "toy.pad %a, %b", "operand added to `toy.pad`"),
    ],
)
def test_the_users_of_a_changed_op_have_not_changed(old, new, message):
    text = function(f"%v = {old}", "ivy.msg.send to %v, log:%v -> void", "toy.use %v")
    assert told(edited(text, old, new)) == [("changed", 2, 2, message)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("%v = arith.constant 255 : i8", "~arith.constant() {value = -0x1 : i8} : () -> i8"),
        ("i32.constant 3 -> i32", "arith.constant 3 : !builtin.int<32>"),
        ("arith.constant 0.1 : f32", "arith.constant 0.100000001 : f32"),
        ("ptr.alloca !a.b<4x?xf32,(d)>", "ptr.alloca #a.b< 4x ? xf32 , ( d ) > -> ptr"),
        (
            "ptr.alloca i8 {k = 1, j = [#a.b<2>]}",
            'ptr.alloca i8 {"j" = [ #a.b< 2 > ], k = 1 : i64}',
        ),
        ("toy.op %a,%b:#ivy.id", "toy.op %a, \\\n %b : !ivy.id ; note"),
        ("toy.op %lost, %gone, %lost ^away", "toy.op %x, %y, %x ^z"),
        (
            "%s = ivy.string-builder.begin\nivy.string-builder.end %s -> i8",
            "%s = ivy.string-builder.begin\n~ivy.string-builder.end(%s) : (?) -> i8",
        ),
    ],
)
def test_spelling_is_no_change(one, other):
    assert compared(function(one), function(other)).changes == []


def test_a_renamed_operand_is_told_by_both_its_names():
    after = MISCOMPILED.replace("return %2", "return %3")
    assert "operand of `func.return` changed from `%a` to `%b`, now called `%3`" in messages(
        compared(GCD, after)
    )


def test_a_definition_that_is_lost_is_the_change_and_not_its_uses():
    line = "  %p = arith.sub %a, %b : (i32, i32) -> i32\n"
    assert told(edited(GCD, line, "")) == [("removed", 10, None, "`arith.sub` removed")]


def test_hoisting_is_a_move_and_ops_that_move_together_are_one():
    hoisted = ["%k = arith.constant 2 : i32", "%m = arith.addi %a, %k : i32"]
    loop, rest = ["scf.for %i = %a to %b step %a {"], ["ptr.store %m, %p : i32, ptr", "}"]
    assert told(compared(function(*loop, *hoisted, *rest), function(*hoisted, *loop, *rest))) == [
        ("moved", 3, 2, "2 ops moved from a region of `scf.for` to the entry block")
    ]


def test_the_order_of_ops_in_a_block_matters():
    one, other = "ptr.store %a, %p : i32, ptr", "ptr.store %b, %p : i32, ptr"
    assert messages(compared(function(one, other), function(other, one))) == [
        "`ptr.store` moved within the entry block"
    ]


def test_regions_are_matched_by_what_they_hold():
    def condition(*bodies):
        return function("scf.if %c {", "\n} else {\n".join(bodies), "}")

    both = condition("toy.one %a", "toy.other %b")
    assert messages(compared(both, condition("toy.other %b", "toy.one %a"))) == [
        "regions of `scf.if` swapped"
    ]
    assert messages(compared(condition("toy.one %a"), both)) == [
        "region of `scf.if` added, with 1 op"
    ]


def test_a_new_case_among_alike_ones_reorders_none():
    def switch(numbers):
        cases = (f"case {{\nscf.switch-condition %c\n}} then {{\ntoy.n {n}\n}}" for n in numbers)
        return function("scf.switch : () -> void", *cases)

    comparison = compared(switch([1, 2, 3, 4, 5, 6]), switch([1, 2, 3, 0, 4, 5, 6]))
    assert [change.kind for change in comparison.changes] == ["added", "added"]


def test_a_new_block_is_one_change_and_the_branch_to_it_another():
    detour = "^done, ^detour\n^detour:\n  toy.trace %a\n  cf.br ^step"
    assert told(edited(GCD, "^done, ^step", detour)) == [
        ("changed", 5, 5, "branch target 2 of `cf.br-cond` changed from `^step` to `^detour`"),
        ("added", None, 6, "block `^detour` added, with 2 ops"),
    ]


@pytest.mark.parametrize("text", ["^top(%x: i8):\n", "~toy.op() ({\n^in(%x: i8):\n}) : () -> ()\n"])
def test_the_parameters_of_an_entry_block_change_at_its_label(text):
    [change] = edited(text, "i8", "i9").changes
    assert "(%x: i9)" in text.replace("i8", "i9").splitlines()[change.after.row]


def test_symbols_are_matched_by_name_alone():
    assert told(edited(GCD, "@gcd", "@hcf")) == [
        ("removed", 1, None, "`@gcd` removed, with 10 ops"),
        ("added", None, 1, "`@hcf` added, with 10 ops"),
    ]
    assert messages(compared(GCD, f"builtin.module {{\n{GCD}}}\n")) == [
        "`builtin.module` added",
        "`@gcd` moved from the top level to a region of `builtin.module`",
    ]


CLASS = snippet("""
    ivy.class @Box {
      %w = ivy.object-var @w : !ivy.id -> ptr
      %h = ivy.object-var @h : !ivy.id -> ptr
      ivy.method width -> !ivy.id {
        %0 = ptr.load %w : ptr -> !ivy.id
        func.return %0 : !ivy.id
      }
      ivy.method height -> !ivy.id {
        %0 = ptr.load %h : ptr -> !ivy.id
        func.return %0 : !ivy.id
      }
    }
""")


def test_a_method_is_named_in_the_scope_of_a_change():
    [change] = edited(CLASS, "load %h", "load %w").changes
    assert (change.symbol, change.scope, change.after.row) == ("@Box", "@Box > height", 8)


def test_a_register_from_outside_a_compared_op_is_known_by_its_definition():
    width, height = (op for op in ops_in(module_of(CLASS).chunks) if op.is_function)
    renamed = module_of(CLASS.replace("%w", "%9"))
    assert compare(width, next(op for op in ops_in(renamed.chunks) if op.is_function)).changes == []
    changes = compare(width, height).changes
    assert changes[-1].message == "operand of `ptr.load` changed from `%w` to `%h`"
    assert changes[-1].symbol == "@Box"


def test_chunks_are_compared_in_order_and_a_lone_banner_makes_none():
    assert told(compared(f"{GCD}; -----\n{GCD}", f"{GCD}; -----\n{MISCOMPILED}"))[0][1:3] == (
        31,
        24,
    )
    assert messages(compared(GCD, f"{GCD}; -----\n")) == ["part of the file added"]
    assert compared(GCD, f"*** IR Dump After X ***\n{GCD}").changes == []


def test_of_two_equal_ops_the_one_with_the_users_is_kept():
    twin, use = "%{} = arith.addi %a, %a : i32", "ptr.store %x, %p : i32, ptr"
    before = function("toy.start", twin.format("x"), use, use)
    after = function(twin.format("x"), twin.format("y"), use, use)
    assert [each[:3] for each in told(compared(before, after))] == [
        ("removed", 2, None),
        ("added", None, 3),
    ]


def test_a_branch_that_skips_alike_blocks_is_one_change_in_any_order():
    def chain(skipping, order):
        targets = [n + 1 if n != skipping else n + 4 for n in range(12)]
        blocks = [f"^b{n}:\ncf.br-cond %c, ^b{targets[n]}, ^b12" for n in order]
        return function("cf.br ^b0", *blocks, "^b12:")

    [change] = compared(chain(None, range(12)), chain(3, reversed(range(12)))).changes
    assert change.message == "branch target 1 of `cf.br-cond` changed from `^b4` to `^b7`"


@pytest.mark.parametrize("uses_of_second", [1, 3])
def test_a_second_load_that_gives_way_to_the_first_is_removed_and_not_moved(uses_of_second):
    def loads(second, used):
        users = [f"toy.use{number} {used}" for number in range(uses_of_second)]
        first = "%x = ptr.load %p : ptr -> i32"
        return function(first, "ptr.store %a, %p : i32, ptr", *second, *users)

    before, after = loads(["%y = ptr.load %p : ptr -> i32"], "%y"), loads([], "%x")
    removal, *uses = told(compared(before, after))
    assert removal == ("removed", 4, None, "`ptr.load` removed")
    assert [kind for kind, *_ in uses] == ["changed"] * uses_of_second
    assert told(compared(after, before))[0] == ("added", None, 4, "`ptr.load` added")


@pytest.mark.parametrize(
    ("valid", "broken", "mistake"),
    [
        (
            function("%x = toy.one", "%y = toy.two"),
            function("%x = toy.one", "%x = toy.two"),
            "`toy.two` now defines a register that is already defined",
        ),
        (
            "func.func @f(%a: i32, %b: i32) {}",
            "func.func @f(%a: i32, %a: i32) {}",
            "region of `@f` now defines a register that is already defined",
        ),
        (
            function("cf.br ^x", "^x:", "func.return", "^y:"),
            function("cf.br ^x", "^x:", "func.return", "^x:"),
            "block `^x` now has the name of another block",
        ),
        ("toy.op {\n toy.x\n}", "toy.op {\n toy.x", "`toy.op` now lacks a `}`"),
        (
            "builtin.module {\n toy.x\n}",
            "builtin.module {\n toy.x",
            "`builtin.module` now lacks a `}`",
        ),
    ],
)
def test_a_mistake_in_names_or_braces_alone_is_a_change(valid, broken, mistake):
    assert messages(compared(valid, broken)) == [mistake]
    [mended] = messages(compared(broken, valid))
    assert "no longer" in mended
    assert messages(compared(broken, broken)) == []
