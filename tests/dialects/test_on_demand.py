import pytest

from mie_lsp.dialects.registry import BuiltinRegistry, DialectFile, Registry, builtin_files
from mie_lsp.incremental.analysis import analyse

FILES = builtin_files()
SECTIONS = ("dialects", "types", "attributes", "traits", "ops")
EAGER = Registry(FILES)


def contents(registry):
    return [
        [(name, each.name, each.key) for name, each in getattr(registry, section).items()]
        for section in SECTIONS
    ]


@pytest.mark.parametrize("first", [file.path.stem for file in FILES])
def test_whichever_dialect_is_named_first_the_definitions_are_the_same(first):
    registry = BuiltinRegistry()
    assert registry.knows(first)
    assert contents(registry) == contents(EAGER)
    assert (registry.errors, registry.unloaded) == ([], set())


def test_a_dialect_that_no_text_names_is_not_read(tmp_path):
    builtin = BuiltinRegistry()
    own = DialectFile(tmp_path / "own.toml", {"name": "own", "ops": {"nop": {"format": ""}}})
    registry = Registry([own], builtin)
    analysis = analyse("own.nop\n%a = arith.constant 1 : i32\n", registry)
    assert [op.definition.name for op in analysis.module.chunks[0].blocks[0].ops] == [
        "own.nop",
        "arith.constant",
    ]
    assert {"ivy", "scf", "memref"} <= set(builtin.unread)


def test_an_op_is_one_definition_under_all_its_names():
    ops = BuiltinRegistry().ops
    aliases = {alias: op.name for op in EAGER.ops.values() for alias in op.aliases}
    assert aliases
    assert all(ops[alias] is ops[name] for alias, name in aliases.items())


def test_what_is_no_name_is_in_no_dialect():
    assert None not in BuiltinRegistry().ops
