"""A directive is one class and one name: no other module has to know of it."""

import pytest

from mie_lsp.asm.format import directives
from mie_lsp.asm.format.directive import Directive
from mie_lsp.asm.format.graph import token_path
from mie_lsp.asm.format.usage import usage
from mie_lsp.asm.printer.print_op import print_op
from mie_lsp.ir.walk import ops_in
from tests.dialects.support import toy
from tests.support import analysed, assert_diagnostics


class Between(Directive):
    """`between($low, $high)`: `from %a to %b`."""

    low: str
    high: str

    keywords = ("from", "to")

    @staticmethod
    def compile(compiler):
        with compiler.parentheses():
            low = compiler.part(compiler.argument(), "operand")
            compiler.expect(",")
            return (Between(low.name, compiler.part(compiler.argument(), "operand").name),)

    @property
    def written(self):
        return self.low, self.high

    required = written

    def add_paths(self, graph, after):
        for token in reversed(["from", "%register", "to", "%register"]):
            after = token_path(self, [token], after)
        return after

    def parse(self, matcher):
        for word, name in zip(self.keywords, self.written, strict=True):
            matcher.keyword(word)
            matcher.item(name)

    def print(self, way):
        started = way.with_keyword("from").with_items(self.low, 1, "".join)
        return started and started[0].with_keyword("to").with_items(self.high, 1, "".join)

    def describe(self, placeholders):
        return self.slot("RANGE")


@pytest.fixture
def registry(monkeypatch):
    monkeypatch.setitem(directives.NAMED, "between", Between.compile)
    return toy("operands = { a = 'i64', b = 'i64' }\nformat = 'between($a, $b)'")


def test_it_is_checked(registry):
    source = "%x = arith.constant 1\ntoy.op from %x to %x\ntoy.op from %x «bad-form:until» %x"
    (found,) = assert_diagnostics(source, registry)
    assert "`to`" in found.message


def test_it_is_printed_and_described(registry):
    source = "%x = arith.constant 1\n%y = arith.constant 2\n~toy.op(%x, %y) : (i64, i64) -> ()"
    *_, op = ops_in(analysed(source, registry).module.chunks)
    assert print_op(op, "custom").text == "toy.op from %x to %y"
    assert usage(op.definition) == "toy.op RANGE"
