import pytest

from mie_lsp.analysis.target import target_at
from mie_lsp.base import limits
from mie_lsp.base.text import apply_edits
from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.rename import RenameRefused, rename
from tests.support import analysed_at

CALL = "func.call {}() : () -> ()".format


def renamed(source, name):
    analysis, position = analysed_at(source)
    module = analysis.module
    edits = rename(module, References(analysis), target_at(module, position), name)
    return apply_edits(str(module.text), edits)


@pytest.mark.parametrize(
    ("source", "name", "expected"),
    [
        ("%‸a = a.b ; %a\r\na.c %a, %a.1", "x", "%x = a.b ; %a\r\na.c %x, %a.1"),
        ("%‸a = a.b", "%a", "%a = a.b"),
        ("^‸a: cf.br ^a\n%a = a.b", "^for.end", "^for.end: cf.br ^for.end\n%a = a.b"),
        (
            '~func.func() ({}) {sym_name = "f"} : () -> ()\n' + CALL("@‸f"),
            "@g",
            '~func.func() ({}) {sym_name = "g"} : () -> ()\n' + CALL("@g"),
        ),
        # Hiding a name that is not used inside changes nothing.
        ("%x = a.b\na.c {\n%‸a = a.b\n}", "x", "%x = a.b\na.c {\n%x = a.b\n}"),
        ("%‸a = a.b\na.c {\n%x = a.b\na.d %x\n}", "x", "%x = a.b\na.c {\n%x = a.b\na.d %x\n}"),
        (
            "%x = a.b\nivy.lambda (%‸a = %x) : () -> () {\na.c %a\n}",
            "x",
            "%x = a.b\nivy.lambda (%x = %x) : () -> () {\na.c %x\n}",
        ),
        ("a.for %x {\na.c %x\n}\n%‸a = a.b", "x", "a.for %x {\na.c %x\n}\n%x = a.b"),
        ("%‸a = a.b\n%a = a.b\na.c %a", "x", "%x = a.b\n%a = a.b\na.c %a"),
        (
            "func.func @g() {}\nbuiltin.module {\nfunc.func @‸f() {}\n}",
            "g",
            "func.func @g() {}\nbuiltin.module {\nfunc.func @g() {}\n}",
        ),
    ],
)
def test_renames(source, name, expected):
    assert renamed(source, name) == expected


@pytest.mark.parametrize("name", ["", "%", "a b", "^a", "%%a", "é", "a\n", 'a"', "a->"])
def test_invalid_names(name):
    with pytest.raises(RenameRefused, match="not a valid name for a register"):
        renamed("%‸a = a.b", name)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("%‸a = a.b\n%x = a.b", "already defined in this scope, on line 2"),
        ("func.func @f(%‸a: i1) {\n^b(%x: i1):\n}", "already defined"),
        ("^‸a:\n^x:", "already defined"),
        ("func.func @‸f() {}\nivy.class @x {}", "already defined"),
        ("%‸a = a.b\na.c {\n%x = a.b\na.d %a\n}", "`%x` of line 3 would capture the use on line 4"),
        ("%x = a.b\na.c {\n%‸a = a.b\na.d %x\n}", "capture the use of another `%x` on line 4"),
        ("%‸a = a.b\na.c %x", "capture"),
        ("%x = a.b\na.for %‸i {\n}", "capture"),
        ("%‸a = a.b\na.for %x {\n}", "capture"),
        ("a.b {\na.for %x {\n}\n%‸a = a.b\n}", "capture"),
        ("^‸a: cf.br ^x", "capture"),
        ("func.func @‸f() {}\nivy.global-ref @x", "capture"),
        ("func.func @‸f() {}\nivy.module {\nfunc.func @x() {}\n" + CALL("@f") + "\n}", "capture"),
        ("func.func @x() {}\nivy.module {\nfunc.func @‸f() {}\n" + CALL("@x") + "\n}", "capture"),
        ("$‸X0 = a.b", "machine register"),
        ("a.b %go‸ne", "not defined"),
        ("a.‸b", "no register, block or symbol here"),
    ],
)
def test_refusals_say_why(source, reason):
    with pytest.raises(RenameRefused, match=reason):
        renamed(source, "x")


def test_a_name_must_not_run_into_an_arrow():
    with pytest.raises(RenameRefused, match="arrow"):
        renamed("ivy.lambda.body <%‸env> () -> void {}", "x-")


DEFINITIONS = {"@": "func.func @‸old() {}\n", "%": "%‸old = a.b\n", "^": "^‸old:\n"}
PAST_LIMITS = {
    "line": "z.l " + "1, " * limits.LINE_CHARACTERS + "NAME",
    "continued line": "z.l " + ("1, " * 1000 + "\\\n") * 70 + "NAME",
    "label": "^b(" + "%p: i1, " * limits.LINE_CHARACTERS + "): z.l NAME",
    "brackets": "z.l @first, " + "(" * 300 + "NAME" + ")" * 300,
    "regions": "z.l {\n" * 300 + "z.l NAME\n" + "}\n" * 300,
}


@pytest.mark.parametrize("sigil", DEFINITIONS)
@pytest.mark.parametrize(
    "use",
    [
        "~z.l() {to = #z.ref<NAME>} : () -> ()",
        "ptr.alloca !z.t<NAME>",
        "z.l -> tensor<NAME>",
        "z.l ^k(NAME : !z.t<NAME>)",
        "z.l {callee = NAME}",
        "~z.l() {a = NAME, a = NAME} : () -> ()",
        "~func.call() {callee = [NAME]} : () -> ()",
        "func.call NAME(",
        "^b(%p: !z.t<NAME>):",
        "z.l {\n}\n?? NAME\nelse {\n}",
    ],
)
def test_a_use_in_an_odd_place_is_edited_once_or_named(sigil, use):
    source = DEFINITIONS[sigil] + use.replace("NAME", f"{sigil}old")
    try:
        outcome = renamed(source, "newer")
    except RenameRefused as refusal:
        outcome = str(refusal).partition(", but")[0]
    edited = source.replace("‸", "").replace("old", "newer")
    assert outcome in (edited, f"line {4 if '??' in use else 2} may use `{sigil}old`")


@pytest.mark.parametrize(
    "use",
    [
        "~z.l() {to = #z.ref<@old>} : () -> ()",
        "ptr.alloca !z.t<@old>",
        "z.l %a : !z.t<i32, !y.u<@old>> -> i32",
        "^b(%p: !z.t<@old>):",
    ],
)
def test_a_symbol_inside_angles_is_edited(use):
    source = DEFINITIONS["@"] + use
    assert renamed(source, "newer") == source.replace("‸", "").replace("old", "newer")


@pytest.mark.parametrize("name", ["@old", "%old", "@new", "%new"])
@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_either_name_past_a_limit_is_refused(limit, name):
    with pytest.raises(RenameRefused, match=f"may use `{name}`, but it is past a limit"):
        renamed(DEFINITIONS[name[0]] + PAST_LIMITS[limit].replace("NAME", name), "new")


@pytest.mark.parametrize(
    "source",
    [
        "%‸old = " + PAST_LIMITS["line"].replace("NAME", '%older, "%old" ; %old'),
        "func.func @f(%‸old: i1) {}\n" + PAST_LIMITS["brackets"].replace("NAME", "%old"),
        "%‸old = a.b\na.c {\n%old = a.b\nptr.alloca !z.t<%old>\n}",
        "^‸old:\na.c {\n^b(^old\n}",
        "func.func @‸old() {}\n; -----\n^b(@old",
        'func.func @‸old() {}\nz.l "old" (',
        "func.func @‸old() {}\nselect.graph {\n%r = +select.register @old : i32\n}",
    ],
    ids=lambda source: source[:40],
)
def test_what_cannot_be_a_use_is_no_obstacle(source):
    assert renamed(source, "new") == source.replace("‸old", "new")


def test_a_string_in_a_half_typed_op_that_takes_a_symbol_is_refused():
    with pytest.raises(RenameRefused, match="line 2 may use `@f`, but it has an error"):
        renamed('func.func @‸f() {}\n~ivy.global-ref() {global = "f"} :', "g")
