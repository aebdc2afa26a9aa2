import pytest

from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.rename import Refusal, rename
from mie_lsp.features.target import target_at
from mie_lsp.text import apply_edits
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
    with pytest.raises(Refusal, match="not a valid name for a register"):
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
    with pytest.raises(Refusal, match=reason):
        renamed(source, "x")


def test_a_name_must_not_run_into_an_arrow():
    with pytest.raises(Refusal, match="arrow"):
        renamed("ivy.lambda.body <%‸env> () -> void {}", "x-")
