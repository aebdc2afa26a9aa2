"""Whatever loads must read every text that its format allows, and survive any other."""

import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from mie_lsp.asm.format.directives import Message, Returns, Types
from mie_lsp.asm.format.groups import Choice, Repeat
from mie_lsp.asm.format.keyword import Keyword
from mie_lsp.asm.format.variable import Variable
from mie_lsp.dialects.parts import ATTRIBUTE_KINDS
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.views.explain import explain

SEEDS = int(os.environ.get("MIE_DEFINITION_SEEDS", "8"))
KEYWORDS = [",", ",", ":", "->", "to", "by", "=", "<<", ">"]
TYPES = ["i32", "f32", "ptr", "memref<4*i8>", "!toy.box<i32, 2>", "?"]
CONSTRAINTS = ["any", "any", "integer", "i32", "?", "memref", "!toy.box"]
ITEMS = {
    "operand": ["%a", "%b", "$x"],
    "parameter": ["%p", "%q"],
    "successor": ["^next", "^next(%a: i32)"],
    "region": ["{\n}"],
    "any": ["1", '"s"', "[1]", "i32"],
    "integer": ["1"],
    "float": ["1.5"],
    "number": ["1", "1.5 : f32"],
    "string": ['"s"'],
    "array": ["[1, 2]"],
    "numbers": ["1", "[[1.5, 2], [3]]"],
    "type": TYPES,
    "function-type": ["(i32) -> i32"],
    "symbol": ["@f"],
    "symbol-name": ["@g"],
    "name": ["@f"],
    "word": ["some"],
    "message": ["some"],
    "dialect": ["#toy.span<1 to 2>"],
}
DEFAULTS = {"number": "2 : i8", "type": "f32", "enum": "up", "#toy.span": "#toy.span<0 to 1>"}
ATTRIBUTES = {
    "way": {"values": {"north": 1, "south": 4}},
    "span": {"parameters": {"low": "integer", "high": "integer"}, "format": "$low `to` $high"},
}


def random_op(rng):
    op, names, pieces = {}, [], []
    for index in range(rng.randint(1, 5)):
        name = f"n{index}"
        section = rng.choice(["operands"] * 3 + ["results", "attributes", "successors", "regions"])
        part = rng.choice([{}, {}, {"optional": True}, {"variadic": True}]).copy()
        written = [f"${name}"] * (section != "results")
        if section in ("operands", "results"):
            part |= random_typing(rng, names, has_count=section == "operands" and bool(part))
            written += ["`:`", f"type(${name})"] * (rng.random() < 0.5)
        elif section == "attributes":
            kind = rng.choice([*ATTRIBUTE_KINDS, "#toy.way", "#toy.span"])
            cases = rng.choice([["up", "down"], {"up": 1, "down": -7}])
            part |= {"values": cases} if kind == "enum" else {"kind": kind}
            part |= {"default": DEFAULTS[kind]} if "optional" in part and kind in DEFAULTS else {}
        elif section == "regions" and rng.random() < 0.6:
            part["parameters"] = {f"p{index}": part | random_typing(rng, names, bool(part))}
            written[:0] = [f"$p{index}"] * (rng.random() < 0.7)
        op.setdefault(section, {})[name] = part
        names.append(name)
        text = " ".join([f"`{rng.choice(KEYWORDS)}`"] * (rng.random() < 0.6) + written)
        wrappers = ["{}", "`(` {} `)`"] + ["({})?", "({} | `none`)"] * bool(part.get("optional"))
        wrappers += ["({})*", "list({})", "({})?"] * bool(part.get("variadic"))
        pieces.append(rng.choice(wrappers).format(text))
    traits = ["pure", "terminator", "return", "function", "symbol-table", "graph-scope"]
    return op | {"format": " ".join(pieces), "traits": rng.sample(traits, rng.randint(0, 2))}


def random_typing(rng, names, has_count):
    references = [f"type({name}){part}" for name in names for part in ("", ".element", ".inputs")]
    typing = {"type": rng.choice(CONSTRAINTS + references)}
    if has_count and names and rng.random() < 0.3:
        typing["count"] = rng.choice([*names, *(f"type({name}).size" for name in names)])
    return typing


def words(rng, format_, op):
    for element in format_:
        match element:
            case Keyword(text):
                yield text
            case Variable(name, is_list):
                part = op.parts[name]
                kind = part.kind if part.role == "attribute" else part.role
                items = part.values or ITEMS.get(kind, [name])
                yield ", ".join(rng.choices(items, k=rng.randint(0, 3) if is_list else 1))
            case Types(is_list=True):
                yield ", ".join(rng.choices(TYPES, k=rng.randint(1, 3)))
            case Types() | Returns() | Message():
                yield rng.choice(TYPES)
            case Choice(options, is_optional):
                yield from words(rng, rng.choice([*options, *[()] * is_optional]), op)
            case Repeat(body, with_commas):
                for index in range(rng.randint(with_commas, 3)):
                    yield from [","] * (with_commas and index > 0)
                    yield from words(rng, body, op)


def generic(rng, op):
    def some(items):
        return rng.choices(items, k=rng.randint(0, 3))

    operands = some(ITEMS["operand"])
    values = [
        value for kind in ("any", "number", "function-type", "symbol") for value in ITEMS[kind]
    ]
    entries = [f"{name} = {rng.choice(values)}" for name in op.parts if rng.random() < 0.5]
    counts = {
        role: len(op.with_role(role)) * (rng.random() < 0.8) for role in ("successor", "region")
    }
    return (
        f"~toy.op({', '.join(operands)}) [{', '.join(['^next'] * counts['successor'])}] "
        + f"({', '.join(rng.choices(ITEMS['region'], k=counts['region']))}) "
        * bool(counts["region"])
        + f"{{{', '.join(entries)}}} : ({', '.join(rng.choices(TYPES, k=len(operands)))}) "
        f"-> ({', '.join(some(TYPES)[: len(op.with_role('result')) + 1])})"
    )


def with_op(table):
    box = {"parameters": {"element": "type", "size": "integer"}}
    data = {"name": "toy", "types": {"box": box}, "attributes": ATTRIBUTES, "ops": {"op": table}}
    return Registry([DialectFile(Path(), data)], builtin_registry())


def codes(rng, line, registry):
    results = rng.choice(["", "", "%r = ", "%r, %s = "])
    source = f"func.func @f(%a: i32, %b: memref<4*i8>) {{\n{results}{line}\n^next:\n}}\n"
    return [each.code for each in diagnose(analyse(source, registry))]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_definitions(seed, caplog):
    rng, loaded = random.Random(seed), 0
    for _ in range(40):
        table = random_op(rng)
        registry = with_op(table)
        if not (op := registry.ops.get("toy.op")):
            continue
        loaded += 1
        assert explain("toy.op", registry)
        for _ in range(5):
            written = list(words(rng, op.format, op))
            line = " ".join(["toy.op", *written])
            assert "bad-form" not in codes(rng, line, registry), (table, line)
            codes(rng, " ".join(["toy.op", *(w for w in written if rng.random() < 0.8)]), registry)
            codes(rng, generic(rng, op), registry)
    assert loaded
    assert caplog.records == []


@pytest.mark.parametrize("seed", range(SEEDS))
def test_an_opaque_op_with_any_traits_takes_the_text_of_any_other(seed, caplog):
    rng = random.Random(seed)
    for _ in range(20):
        table = random_op(rng)
        if op := with_op(table).ops.get("toy.op"):
            registry = with_op({"opaque": True, "traits": table["traits"], "source": "a.c:1"})
            assert explain("toy.op", registry)
            for line in (" ".join(["toy.op", *words(rng, op.format, op)]), generic(rng, op)):
                assert "bad-form" not in codes(rng, line, registry), (table, line)
    assert caplog.records == []


def with_loose_words(rng, table):
    """Adds groups that hold no part, as `dialect infer` once drafted them."""
    groups = ["(`fast`)?", "(`left` | `right`)", "(`again`)*", "(`+` | `*`)?", ""]
    return table | {"format": f"{rng.choice(groups)} {table['format']} {rng.choice(groups)}"}


def telling_tokens(source):
    """Types aside, which one form may state and the other infer."""
    text = source
    for type_ in sorted(TYPES, key=len, reverse=True):
        text = text.replace(type_, "")
    tokens = re.findall(r'[%$^@]?[A-Za-z_][\w.-]*|[+*]|"s"', text)
    return Counter(token for token in tokens if token not in ("void", "i64", "f64"))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_custom_to_generic_and_back_loses_no_token(seed):
    rng, changed = random.Random(seed), 0
    for _ in range(60):
        table = with_loose_words(rng, random_op(rng))
        registry = with_op(table)
        if not (op := registry.ops.get("toy.op")):
            continue
        for _ in range(4):
            line = " ".join(["toy.op", *words(rng, op.format, op)])
            source = f"z.f %a, %b {{\n{line}\n^next:\n}}\n"
            generic = convert(analyse(source, registry).module, registry, to_generic=True)
            back = convert(analyse(generic, registry).module, registry, to_generic=False)
            assert not telling_tokens(source) - telling_tokens(back), (table, source, back)
            changed += generic != source
    assert changed
