import pytest

from mie_lsp.analysis.target import target_at
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.features.navigation.definition import defining_span, dialect_entry
from tests.support import analysed_at, span_of


def definition(module, position):
    return defining_span(target_at(module, position).meaning)


@pytest.mark.parametrize(
    ("source", "name", "nth"),
    [
        ("%a = a.b\nivy.init-text {\n%a = a.b\na.c %‸a\n}", "%a", 2),
        ("%q = a.b\nivy.lambda (%q = %‸q) : () -> void {\n}", "%q", 1),
        ("a.b {\ncf.br ^‸x\n^x:\n}", "^x", 2),
        ("$X0 = a.b\n$X0 = a.b\na.c $‸X0", "$X0", 2),
        ('func.func @f() {}\n~func.call() {callee = "‸f"} : () -> ()', "@f", 1),
    ],
)
def test_names(source, name, nth):
    analysis, position = analysed_at(source)
    assert definition(analysis.module, position) == span_of(str(analysis.module.text), name, nth)


def test_a_separator_ends_a_scope():
    analysis, position = analysed_at("%a = a.b\n; -----\na.c %‸a")
    assert definition(analysis.module, position) is None


@pytest.mark.parametrize(
    ("source", "key"),
    [
        ("arith.‸addi %broken", ("ops", "addi")),
        ("ivy.‸method size -> void {}", ("ops", "msgh.object")),
        ("ptr.alloca ‸i32", ("types", "int")),
        ("ptr.alloca #ivy.‸id", ("types", "id")),
        ("arith.constant #builtin.‸int<1>", ("attributes", "int")),
        ("ptr.alloca #builtin.‸int<1>", ("types", "int")),
        ("arith.constant ‸1", None),
        ("toy.‸op", None),
    ],
)
def test_dialect_entries(source, key):
    analysis, position = analysed_at(source)
    entry = dialect_entry(target_at(analysis.module, position), builtin_registry())
    assert (entry and entry.key) == key
