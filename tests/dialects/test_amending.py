import pytest

from mie_lsp.dialects.registry import DialectFile, Registry, builtin_files, builtin_registry
from mie_lsp.views.explain import explain
from tests.dialects.support import load
from tests.support import assert_diagnostics


def test_an_amendment_changes_only_what_it_names():
    registry = load("""
        name = "arith"
        [ops.addi]
        amend = true
        summary = "Ours."
        operands.lhs.summary = "the left one"
        rules.narrow = "width(type(lhs)) <= 32"
        [ops.addf]
        amend = true
        operands.lhs = "f32"
        drop = ["traits.pure", "fold"]
    """)
    addi, addf, old = registry.ops["arith.addi"], registry.ops["arith.addf"], builtin_registry()
    assert (addi.summary, addi.status, addi.fold) == ("Ours.", "registered", "add")
    assert (addi.parts["lhs"].constraint.text, addi.parts["lhs"].summary) == (
        "integer",
        "the left one",
    )
    assert (addf.fold, addf.traits) == (None, {"select.graph-op"})
    assert "builtin.pure" in old.ops["arith.addf"].traits
    assert_diagnostics(
        """
        arith.addi $a, $a : i8
        arith.addi «type-mismatch:$a», $a : i64
        arith.addf $a, $a : f32
        arith.addf «type-mismatch:$a», $a : f64
        """,
        registry,
    )


def test_lists_grow_and_amendments_add_up():
    registry = load(
        "name = 'arith'\nops.cmp = { amend = true, attributes.relation.values = ['near'] }",
        "name = 'arith'\nops.cmp = { amend = true, drop = ['attributes.relation.values.eq'] }",
    )
    cases = registry.ops["arith.cmp"].parts["relation"].values
    assert cases == ("ne", "gt", "ge", "lt", "le", "near")


def test_types_attributes_traits_and_graph_ops_can_be_amended():
    registry = load("""
        name = "builtin"
        types.int = { amend = true, summary = "A." }
        attributes.int = { amend = true, summary = "B." }
        traits.pure = { amend = true, summary = "C." }
        dialects.ptr.ops."+load" = { amend = true, summary = "D." }
    """)
    entries = [registry.types["builtin.int"], registry.attributes["builtin.int"]]
    entries += [registry.traits["builtin.pure"], registry.ops["+ptr.load"]]
    assert [entry.summary for entry in entries] == ["A.", "B.", "C.", "D."]
    assert_diagnostics("ptr.alloca !builtin.int<8> {a = #builtin.int<1>}", registry)


def test_an_amendment_that_says_nothing_changes_no_built_in_op():
    files = [
        DialectFile(path, {"name": data["name"], "ops": {n: {"amend": True} for n in data["ops"]}})
        for path, data in builtin_files()
        if "ops" in data
    ]
    old = builtin_registry()
    new = Registry(files, old)
    assert new.errors == []
    assert [name for name in old.ops if explain(name, old) != explain(name, new)] == []


@pytest.mark.parametrize(
    ("entry", "advice"),
    [
        ("ops.adi.amend = true", "did you mean `arith.addi`?"),
        ("ops.entirely-new.amend = true", "drop `amend` to define it"),
        ("ops.addi.drop = ['fold']", "`amend = true`"),
        ("ops.addi = { amend = true, drop = ['traits.puer'] }", "did you mean `pure`?"),
        ("ops.addi = { amend = true, drop = ['summary.x'] }", "there is no `summary.x`"),
        ("ops.addi = { amend = true, drop = ['operands.rhs'] }", "the op has no `$rhs`"),
        ("dialects.ivy.ops.'object.prop'.amend = true", "another name of `ivy.object-prop`"),
        ("dialects.builtin.types.int = { amend = true, rules.r = 'width < 9' }", "the language"),
    ],
)
def test_a_bad_amendment_says_what_to_write_and_leaves_the_entry(entry, advice):
    registry = load(f"name = 'arith'\n{entry}")
    (error,) = registry.errors
    assert advice in error.message
    assert registry.ops["arith.addi"] is builtin_registry().ops["arith.addi"]
