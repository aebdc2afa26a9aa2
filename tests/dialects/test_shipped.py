"""The built-in dialects and the example ones, and the JSON Schema that describes them."""

import json
import tomllib

import pytest
from jsonschema import Draft7Validator

from mie_lsp.dialects import amending, flows, loader, parameters, parts, rules
from mie_lsp.dialects.expression_functions import FUNCTIONS
from mie_lsp.dialects.registry import Registry, builtin_files, builtin_registry
from mie_lsp.diff.canonical import canonical
from mie_lsp.ir.definitions import OpDefinition, TraitDefinition, TypeDefinition
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.semantics.constants import Constants
from mie_lsp.semantics.rules import FOLD_RULES
from mie_lsp.semantics.run_rules import RUN_RULES
from mie_lsp.views.definition_json import definition_json
from tests.dialects.support import EXAMPLES, load
from tests.support import ROOT, analysed, assert_diagnostics, run

REGISTRY = load(*(path.read_text("utf-8") for path in EXAMPLES.values()))
TABLES = (REGISTRY.ops, REGISTRY.types, REGISTRY.attributes, REGISTRY.traits)
ENTRIES = list(dict.fromkeys(entry for table in TABLES for entry in table.values()))
SCHEMA = json.loads((ROOT / "schemas" / "dialect.schema.json").read_text("utf-8"))


def test_the_built_in_dialects_pass_the_checks_that_they_skip_at_launch():
    assert builtin_registry().errors == Registry(builtin_files()).errors == REGISTRY.errors == []


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_an_entry_is_documented_by_an_example_that_holds_it_and_is_valid(entry):
    assert entry.summary.endswith(".")
    assert (entry.status == "user") == (entry.name.partition(".")[0] in EXAMPLES)
    assert_diagnostics(entry.example, REGISTRY)
    ops = list(ops_in(analysed(entry.example, REGISTRY).module.chunks))
    if isinstance(entry, OpDefinition):
        assert entry in [op.definition for op in ops]
    elif isinstance(entry, TraitDefinition):
        is_in_use = any(entry.name in op.traits for op in REGISTRY.ops.values())
        assert any(entry.name in op.traits for op in ops) == is_in_use
    elif isinstance(entry, TypeDefinition):
        mentions = [m for op in ops for m in op.syntax.mentions if isinstance(m, TypeSyntax)]
        assert entry.name in [mention.type.name for mention in mentions]
    else:
        assert f"#{entry.name}" in [token.text for op in ops for token in op.syntax.tokens]


def test_the_example_programs_meet_their_marks():
    result = run("check", "--verify", *(path.parent for path in EXAMPLES.values()))
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_valid_example_program_uses_every_op(name):
    (program,) = set(EXAMPLES[name].parent.glob("*.mie")) - {
        EXAMPLES[name].with_name("mistakes.mie")
    }
    source = program.read_text("utf-8")
    assert_diagnostics(source, REGISTRY)
    used = {op.definition for op in ops_in(analysed(source, REGISTRY).module.chunks)}
    assert used >= {op for op in REGISTRY.ops.values() if op.name.startswith(f"{name}.")}


@pytest.mark.parametrize(
    "path", [*(file.path for file in builtin_files()), *EXAMPLES.values()], ids=lambda p: p.name
)
def test_the_schema_accepts(path):
    Draft7Validator(SCHEMA).validate(tomllib.loads(path.read_text("utf-8")))


@pytest.mark.parametrize(
    "text",
    [
        "ops = {}",
        "name = 'a b'",
        "name = 'a'\nops.x.operand = {}",
        "name = 'a'\nops.x.operands = ['i32']",
        "name = 'a'\nops.x.results.r.count = 'r'",
        "name = 'a'\nops.x.attributes.y = 'int'",
        "name = 'a'\nops.x.regions.y = 'body'",
        "name = 'a'\ndialects.b.ops.x.fold = 'nothing'",
    ],
)
def test_the_schema_and_the_loader_both_refuse(text):
    assert not Draft7Validator(SCHEMA).is_valid(tomllib.loads(text))
    assert load(text).errors


def test_the_schema_has_the_loader_s_keys_and_choices():
    Draft7Validator.check_schema(SCHEMA)
    defined = SCHEMA["definitions"]
    tables = {
        name: each.get("anyOf", [each])[-1].get("properties") for name, each in defined.items()
    }
    keys = {
        **parts.KEYS,
        "dialect": loader.DIALECT_KEYS,
        "op": loader.OP_KEYS + amending.AMENDING_KEYS,
        "type": loader.TYPE_KEYS + amending.AMENDING_KEYS,
        "dialect-attribute": loader.ATTRIBUTE_KEYS + amending.AMENDING_KEYS,
        "trait": loader.ENTRY_KEYS + amending.AMENDING_KEYS,
        "rule": rules.RULE_KEYS,
        "flow": flows.FLOW_KEYS,
        "type-parameter": parts.KEYS["attribute"],
    }
    assert set(SCHEMA["properties"]) == set(loader.FILE_KEYS)
    assert {name: set(tables[name]) for name in keys} == {n: set(each) for n, each in keys.items()}
    for choices, described in [
        (loader.STATUSES, defined["status"]),
        (loader.VALUE_KINDS, tables["dialect-attribute"]["kind"]),
        (FOLD_RULES, tables["op"]["fold"]["anyOf"][1]),
        (RUN_RULES, tables["op"]["run"]),
        (parts.ATTRIBUTE_KINDS, defined["attribute-kind"]["anyOf"][0]),
        (parameters.PARAMETER_KINDS, defined["type-parameter-kind"]["anyOf"][0]),
        (parts.TERMINATOR_RULES, tables["region"]["terminator"]),
    ]:
        assert set(described["enum"]) == set(choices)


def test_the_reference_names_every_key_and_kind():
    page = (ROOT / "docs" / "dialect-format.md").read_text("utf-8")
    names = {*loader.FILE_KEYS, *loader.OP_KEYS, *parts.ATTRIBUTE_KINDS, *parts.TERMINATOR_RULES}
    names |= {*amending.AMENDING_KEYS, *rules.RULE_KEYS, *flows.FLOW_KEYS}
    names |= {*parameters.PARAMETER_KINDS, *(f"{name}(x)" for name in FUNCTIONS)}
    names |= {key for keys in parts.KEYS.values() for key in keys}
    names |= {name.partition(".")[2] for name in builtin_registry().traits if "ivy" not in name}
    assert [name for name in sorted(names) if f"`{name}`" not in page] == []


def test_every_qc_op_folds():
    values = {}
    for name in (name for name in REGISTRY.ops if name.startswith("qc.") and "__" not in name):
        module = analysed(REGISTRY.ops[name].example, REGISTRY).module
        (op,) = (op for op in ops_in(module.chunks) if op.name == name)
        values[name] = Constants().of(op.results[0]).value
    assert len(values) == 18
    assert [values[f"qc.{name}"] for name in ("pow", "ln", "isinf", "signbit")] == [1024, 3, 0, 1]


@pytest.mark.parametrize("path", ["ll/packet.mie", "toy/layer.mie"])
def test_both_forms_of_an_example_have_one_canonical_text(path):
    custom = analysed((ROOT / "examples" / path).read_text("utf-8"), REGISTRY).module
    generic = analysed(convert(custom, REGISTRY, to_generic=True), REGISTRY).module
    assert canonical(generic) == canonical(custom)
    assert "~" not in canonical(custom)


def test_json_has_numbers_defaults_rules_and_flows():
    load_, compare, condition = (
        definition_json(REGISTRY.ops[name], REGISTRY)
        for name in ("ll.load", "dxil.cmp", "ll.condition")
    )
    assert load_["attributes"][1]["default"] == "1 : i64"
    assert load_["rules"]["aligned"] == "power-of-two(align)"
    assert compare["attributes"][0]["numbers"][15:17] == (15, 32)
    assert condition["flows"][0]["to"] == ("results", "after")
