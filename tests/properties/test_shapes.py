"""A filled shape is what parsing the whole skeleton gives."""

import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import varied
from mie_lsp.asm.context import Context
from mie_lsp.asm.type_rules import typing_with
from mie_lsp.base.text import split_lines
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.template import StatementTemplate
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.ir.walk import statements_in
from mie_lsp.syntax.tokens import Token
from tests.properties.budget import multiple_of_examples
from tests.properties.starts import STARTS, in_generic_form, mutated_texts, project_of
from tests.properties.token_soup import soups

NOT_COMPARED = {"as_unknown", "by_slot", "copy", "part_items", "tokens_by_slot", "unknown_dialects"}
TYPES = [
    *["i1", "i32", "i7", "i0", "f32", "f7", "index", "ptr", "str", "void", "?", "t1"],
    *["memref", "memref<4*?*f32>", "memref<f32>", "memref< 4 * i8 >", "memref<2*!z.t<a, 3>>"],
    *["memref<0*i1>", "memref<4xf32>", "!ivy.id", "#ivy.id", "!ivy.nope", "!builtin.int<8>"],
    *["!z.t", "!z.t <i32>", "!z.t<2x3xf32>", "!z.t<i32, 10, -2.5>", "!z.t<i32, 11>", "!z.t<@s>"],
    *[
        '!z.t<"s", 1>',
        "!z.t<(i1) -> i8>",
        "!z.t<a <= 4>",
        "!z.t<!y.u<!x.v<!w.w<b>>>>",
        "#z.a<1, 2>",
    ],
    *["#z.a<1, 2>", "(i32, ptr)", "(i8) -> i1", "#builtin.type<t1>"],
    *["!toy.tensor<2x3xf64>", "#toy.tensor<2xf64>", "!ll.vec<4 x i32>", "!ll.array<2 x !z.t>"],
    *["!z.t<a, 0xf32>", "!toy.tensor< 0xf64>", "!ll.array< 0x2 x i8>"],
]
WORDS = [
    "a",
    "t2",
    "to",
    "slt",
    "index",
    "value",
    "callee",
    "inf",
    "info",
    "x-y",
    "_0",
    "i8",
    "z.q",
]
LINES = [
    "%a = arith.constant 1 : {t}",
    "%a = arith.constant -0x7F : {t}",
    "%a = ~arith.constant() {{value = 1}} : () -> {t}",
    "%a = ~arith.constant() {{value = 1.5 : {t}, {w} = {t}}} : () -> {t}",
    "%a = ~f32.constant() {{value = 1.0 : f32}} : () -> {t}",
    "%a = arith.cmpi {w} %b, %c {{{w} = 1, {w} = {w}}} : {t}",
    "%a = memref.load %m[%i] : {t}",
    "memref.store %v, %m[%i, \\\n\t\t%j] : {t} ; {w} <{t}>",
    "%a, %b = func.call @f(%c) : ({t}) -> ({t}, {t})",
    "func.func @f(%a: {t}, %b: {t}) -> {t} {{\n\t}}",
    '~func.func() ({{}}) {{sym_name = "f", function_type = ({t}) -> {t}}} : () -> ()',
    "^b(%a: {t}, %b: {t}): cf.br ^b(%a: {t})",
    "%a = scf.for %i = %l to %h step %s iter_args(%x = %y) -> ({t}) {{\n}}",
    "%a = ivy.msg.send to %b, {w}:%c {w}:3 -> {t}",
    "%a = ivy.msg.send to %b, {w}({w}:%c) -> {t}",
    "%a = z.{w} {w} %b {{{w} = {t}, {w} = -{w}}} : {t} {w} {t} -> {t}",
    "%a = ~z.{w}(%b) [^c(%b: {t})] {{{w} = [{t}, 2 : {t}]}} : ({t}) -> {t}",
    "z.{w} @f(%a: {t}) {w} {{\n  }} {w} {{\n}} -> {t}",
    "func.return %a : {t}",
]


folders = st.sampled_from([".", "examples/toy", "examples/ll"])


@st.composite
def statements(draw):
    def fill(match):
        return draw(st.sampled_from(TYPES if match[1] == "t" else WORDS))

    line = re.sub(r"\{([tw])\}", fill, draw(st.sampled_from(LINES)))
    return draw(st.sampled_from(["", "\t", "   "])) + line.replace("{{", "{").replace("}}", "}")


@cache
def long_lived(folder):
    return Context(project_of(folder).registry)


def plain(value, syntax):
    """With each token as its text and its span. Its order may differ, if it still grows."""
    if type(value) is Token:
        return value.kind, value.slot, value.is_spaced, syntax.text_of(value), syntax.span_of(value)
    if isinstance(value, tuple | list):
        return [plain(each, syntax) for each in value]
    if isinstance(value, dict):
        return [(key, plain(each, syntax)) for key, each in value.items()]
    return value


def facts_of(statement):
    syntax, instance = statement.syntax, statement._template
    written = instance.written
    orders = [token.order for token in written.tokens]
    assert orders == sorted(set(orders))
    for token in written.tokens:
        assert token.slot < 0 or syntax.token_in(token.slot) == token
    names = {name for name in vars(StatementTemplate) if name[0] != "_"} - NOT_COMPARED
    facts = {name: plain(getattr(written, name), syntax) for name in names}
    facts["unknown_dialects"] = sorted(map(repr, plain(written.unknown_dialects, syntax)))
    facts["in brief"] = instance.types.stated, sorted(set(statement.unknown_dialects))
    if hasattr(statement, "uses"):
        actual = tuple(register.type if register else UNKNOWN for register in statement.uses)
        facts["typing"] = plain(typing_with(statement, actual).key, syntax)
        facts["meaning"] = statement.name, statement.attributes, statement.words, statement.is_plain
        facts["types"] = [each.type for each in statement.results], statement.signature
    return facts


def assert_same_as_unshaped(source, folder="."):
    registry = project_of(folder).registry
    filled = analyse(source, registry, long_lived(folder))
    parsed = analyse(source, registry, Context(registry, uses_shapes=False))
    assert diagnose(filled) == diagnose(parsed)
    both = (statements_in(each.module.chunks) for each in (filled, parsed))
    for ours, theirs in zip(*both, strict=True):
        assert facts_of(ours) == facts_of(theirs), split_lines(source)[ours.row]


@multiple_of_examples(3)
@given(st.lists(statements(), min_size=1, max_size=6), st.booleans(), folders)
def test_any_types_and_words_in_the_holes(lines, is_in_function, folder):
    body = "".join(f"{line}\n" for line in lines)
    source = f"func.func @host() {{\n{body}}}\n" if is_in_function else body
    assert_same_as_unshaped(source, folder)


@given(mutated_texts())
def test_edited_texts(mutated):
    folder, source, _ = mutated
    assert_same_as_unshaped(source, folder)


@given(soups)
def test_any_tokens(source):
    assert_same_as_unshaped(source)


@pytest.mark.parametrize(("folder", "source"), dict.fromkeys(STARTS), ids=lambda _: "")
def test_the_examples_in_both_forms(folder, source):
    assert_same_as_unshaped(source, folder)
    assert_same_as_unshaped(in_generic_form(folder, source), folder)


@pytest.mark.parametrize("program", [varied.varied, varied.ivy_methods, varied.unknown_ops])
def test_varied_programs_are_read_by_their_shapes(program):
    source, registry = program(300), project_of(".").registry
    assert_same_as_unshaped(source)
    statements = statements_in(analyse(source, registry).module.chunks)
    named = [each._template for each in statements if each.syntax.tokens]
    assert all(instance.written is not instance.shape for instance in named)
