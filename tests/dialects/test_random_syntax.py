"""Random formats of types, rules and amendments: what loads must work, and nothing may crash."""

import random
from pathlib import Path

import pytest

from mie_lsp.asm.format.groups import Choice, Repeat
from mie_lsp.asm.format.keyword import Keyword
from mie_lsp.asm.format.variable import Variable
from mie_lsp.dialects.expression_functions import FUNCTIONS, OPERATORS
from mie_lsp.dialects.parameters import PARAMETER_KINDS
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.views.explain import explain
from tests.dialects.support import example, read_type
from tests.dialects.test_random_definitions import SEEDS

KEYWORDS = [",", ",", ",", "x", "x", "of", ":", "=", "*", "?", "->", ""]
ITEMS = {
    "type": ["i32", "f32", "index", "memref<4*i8>", "!a.b<c>"],
    "integer": ["0", "4", "-3"],
    "string": ['"s"'],
    "word": ["some", "xor"],
    "shape": ["0", "2x3", "?x0x4", "?", "*"],
    "any": ["1", "a + (b, c)"],
}
DEFAULTS = {"type": "f32", "integer": 4, "string": "s", "word": "some", "enum": "up"}


def registry_of(data, base=None):
    return Registry([DialectFile(Path(), data)], base or builtin_registry())


def random_parameters(rng):
    parameters, pieces = {}, []
    for index in range(rng.randint(1, 4)):
        kind = rng.choice(PARAMETER_KINDS)
        options = [{}, {}, {"optional": True}, {"variadic": True}]
        part = rng.choice(options + [{"default": DEFAULTS.get(kind)}] * (kind in DEFAULTS))
        wrappers = ["{}", "{}", "`(` {} `)`", "`<` {} `>`"]
        wrappers += ["({})?", "({} | `none`)"] * bool(part)
        wrappers += ["({})*", "list({})"] * ("variadic" in part)
        keywords = [f"`{rng.choice(KEYWORDS)}`" for _ in range(rng.choice([0, 1, 1, 2]))]
        pieces.append(rng.choice(wrappers).format(" ".join([*keywords, f"$n{index}"])))
        own = {"values": ["up", "down"]} if kind == "enum" else {"kind": kind}
        parameters[f"n{index}"] = part | own
    return {"parameters": parameters} | ({"format": " ".join(pieces)} if rng.random() < 0.8 else {})


def item(rng, part, definition):
    text = rng.choice(part.values or ITEMS.get(part.kind, [part.name]))
    return rng.choice([f"{text}x", ""]) if part.name in definition.shapes_before_types else text


def words(rng, format_, definition):
    for element in format_:
        match element:
            case Keyword(text):
                yield text
            case Variable(name, is_list):
                count, part = rng.randint(0, 2) if is_list else 1, definition.parts[name]
                yield ", ".join(item(rng, part, definition) for _ in range(count))
            case Choice(options, is_optional):
                yield from words(rng, rng.choice([*options, *[()] * is_optional]), definition)
            case Repeat(body, with_commas):
                for index in range(rng.randint(with_commas, 2)):
                    yield from [","] * (with_commas and index > 0)
                    yield from words(rng, body, definition)


def inside(rng, definition):
    if definition.format is not None:
        return " ".join(words(rng, definition.format, definition))
    counts = {
        p: 1 if p.is_fixed else rng.randint(0, 1 + p.is_variadic) for p in definition.parameters
    }
    return ", ".join(item(rng, p, definition) for p, count in counts.items() for _ in range(count))


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_a_type_or_an_attribute_reads_back_as_it_is_printed(seed, caplog):
    rng, loaded = random.Random(seed), 0
    for _ in range(30):
        entry = random_parameters(rng)
        registry = registry_of({"name": "t", "types": {"t": entry}, "attributes": {"a": entry}})
        if not (definition := registry.types.get("t.t")):
            continue
        loaded += 1
        assert explain("!t.t", registry)
        for _ in range(3):
            text = inside(rng, definition)
            type_, messages = read_type(f"!t.t< {text} >", registry)
            assert type_ not in (None, UNKNOWN), (entry, text, messages)
            again, messages = read_type(type_.text, registry)
            assert again is type_, (entry, text, type_, messages)
            attribute = type_.text.replace("!t.t", "#t.a", 1)
            (op,) = ops_in(analyse(f"ptr.alloca i8 {{a = {attribute}}}", registry).module.chunks)
            assert (str(op.attributes["a"]), op.attributes["a"].value) == (
                attribute,
                type_.parameters,
            )
            read_type(f"!t.t<{''.join(c for c in text if rng.random() < 0.8)}>", registry)
    assert loaded
    assert caplog.records == []


ATOMS = ["0", "2", "0.5", "'s'", "true", "i8", "[]", "n", "v", "v", "v", "m", "rest", "has(n)"]
ATOMS += ["type(a)", "type(a).shape", "type(a).element", "type(rest)"]
FORMS = ["({} if {} else {})", "{}[{}]", "{}[{}:{}]", "[{}, {}]", "{}.shape", "(-{})", "(not {})"]
FORMS += ["[{} for i in {}]", "[i for i in {} if {}]", "({} is integer)", "!toy.tensor({}, {})"]
FORMS += ["!builtin.int({})", "!memref.memref({}, {})", "({} and {})", "({} or {})"]
FORMS += [f"{name}({{}})" for name in FUNCTIONS]
FORMS += [f"({{}} {name} {{}})" for name in OPERATORS if name != "not"]
VALUES = ["0", "-3", "nan : f64", '"s"', "[]", "[[1, 2], [3]]", "[i8, @f]", "?", "memref", "#a.b"]
TYPES = ["?", "i8", "memref", "() -> ()", "!toy.tensor<2x?xf32>", "!toy.tensor<*x?>", "!a.b<c>"]


def random_expression(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(ATOMS)
    form = rng.choice(FORMS)
    return form.format(*(random_expression(rng, depth - 1) for _ in range(form.count("{}"))))


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_a_rule_gives_the_same_in_both_forms(seed, caplog):
    rng, loaded = random.Random(seed), 0
    for _ in range(40):
        text = random_expression(rng, 2)
        rule = {"require": f"len([{text}, v]) < 0", "message": f"{{{text}}}"}
        op = {
            "operands": {"a": "any", "rest": {"variadic": True}},
            "attributes": {"n": {"kind": "integer", "optional": True}, "v": "any", "m": "numbers"},
            "results": {"r": {"computed": rng.choice([text, "i1", "i1", "type(a)"])}},
            "rules": {"r": rule},
            "format": "$a `(` $rest `)` $m (`n` $n)? attr-dict `:` type($a)",
        }
        registry = registry_of({"name": "t", "ops": {"op": op}}, example("toy"))
        cut = "".join(character for character in text if rng.random() < 0.9)
        registry_of({"name": "t", "ops": {"op": op | {"rules": {"r": cut}}}}, example("toy"))
        if registry.errors:
            continue
        loaded += 1
        source = "".join(
            f"t.op $a ({'$b' * rng.randint(0, 1)}) [1, 2.5] {'n 1' * rng.randint(0, 1)} "
            f"{{v = {rng.choice(VALUES)}}} : {rng.choice(TYPES)}\n"
            for _ in range(3)
        )
        custom = analyse(source, registry)
        generic = analyse(convert(custom.module, registry, to_generic=True), registry)
        before, after = (sorted(d.message for d in diagnose(each)) for each in (custom, generic))
        assert before == after, (text, source)
    assert loaded
    assert caplog.records == []


JUNK = [1, -1.5, True, "", "x", "#", "#ll.range", "type(", [], ["x"], [{}], [1], {}, {"x": "y"}]


def places(table, path=()):
    for key, value in table.items():
        yield (*path, key)
        if isinstance(value, dict):
            yield from places(value, (*path, key))


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_any_amendment_loads_or_is_refused(seed, caplog):
    rng = random.Random(seed)
    for _ in range(40):
        base = example(name := rng.choice(["ll", "toy"]))
        section = rng.choice(["ops", "ops", "types", *["attributes"] * (name == "ll")])
        entries = [each for each in getattr(base, section).values() if each.path.name == "0.toml"]
        entry, other = rng.choices(entries, k=2)
        path, change = rng.choice(list(places(other.table))), rng.choice(JUNK)
        for key in reversed(path):
            change = {key: change}
        dropped = [".".join(rng.choice(list(places(entry.table))))] * rng.randint(0, 1)
        amendment = {"amend": True, "drop": dropped} | rng.choice([change, change, {}])
        registry = registry_of({"name": name, section: {entry.key[-1]: amendment}}, base)
        assert all(error.key[:2] == entry.key for error in registry.errors)
        if not registry.errors:
            assert explain(entry.name, registry)
            diagnose(analyse(entry.example, registry))
    assert caplog.records == []
