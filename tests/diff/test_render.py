from mie_lsp.diff.render import render
from tests.diff.texts import GCD, MISCOMPILED, compared, edited, function
from tests.support import snippet


def shown(comparison, coloured=False):
    return "".join(f"{line}\n" for line in render(comparison, coloured))


def test_only_the_registers_that_stand_for_others_are_marked():
    assert shown(compared(GCD, MISCOMPILED)) == snippet("""
        in @gcd
          operands of `arith.sub` swapped
          -   13 | %q = arith.sub %b, %a : (i32, i32) -> i32
                 |                ^^  ^^
          +    6 | %7 = arith.sub %2, %3 : (i32, i32) -> i32
                 |                ^^  ^^
    """)


def test_in_colour_the_marks_are_in_the_lines():
    assert shown(edited(GCD, "sgt", "ult"), coloured=True).splitlines()[2:] == [
        f"\x1b[{colour}m  {sign}    7 | %more = arith.cmpi \x1b[0m"
        f"\x1b[{colour};7m{word}\x1b[0m\x1b[{colour}m %a, %b : i32\x1b[0m"
        for colour, sign, word in [(31, "-", "sgt"), (32, "+", "ult")]
    ]


def test_the_form_is_not_marked():
    generic = "~arith.cmpi(%a, %b) \\\n  {predicate = 1} : (i32, i32) -> i1 ; why"
    assert shown(compared(function("arith.cmpi eq %a, %b : i32"), function(generic))) == snippet("""
        in @f
          predicate of `arith.cmpi` changed from `eq` to `ne`
          -    2 | arith.cmpi eq %a, %b : i32
                 |            ^^
          +    2 | ~arith.cmpi(%a, %b) {predicate = 1} : (i32, i32) -> i1
                 |                                  ^
    """)


def test_added_ops_share_a_heading_and_a_long_body_is_cut():
    lines = shown(compared(function(), GCD + function("toy.a", "toy.b"))).splitlines()
    assert lines[:3] == [
        "at the top level",
        "  `@gcd` added, with 10 ops",
        "  +    1 | func.func @gcd(%x: i32, %y: i32) -> i32 {...}",
    ]
    assert lines[10:] == [
        *["  +  ... | 8 more", ""],
        *["in @f", "  2 ops added", "  +   19 | toy.a", "  +   20 | toy.b"],
    ]


def test_a_long_line_is_cut_around_its_mark_and_cannot_steer_the_terminal():
    text = f'toy.op "{"漢" * 500}\x1b[2J", 1, {"0, " * 500}0\n'
    _, _, line, marks, *_ = shown(edited(text, ", 1,", ", 2,")).splitlines()
    assert len(line) < 220
    assert "\x1b" not in line
    assert marks.index("^") == line.index(", 1,") + 2 + line.count("漢")
