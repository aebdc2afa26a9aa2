"""What the fuzzer runs. Each target takes any bytes, and fails on any fault of ours."""

import logging
import re
import tomllib
from pathlib import Path

from mie_lsp.base.text import BLANKS, Text
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.walk import statements_between
from mie_lsp.syntax.parser import parse
from mie_lsp.syntax.skeleton import split_skeleton
from tests.support import ROOT


class Reraise(logging.Handler):
    """The server logs an internal error and goes on, which would hide it from a test."""

    def emit(self, record):
        raise AssertionError(record.getMessage())


def parser(data):
    source = data.decode("utf-8", "surrogateescape")
    skeleton, values = split_skeleton(source)
    assert len(split_skeleton(skeleton)[1]) == len(values)
    orders = [token.order for token in parse(skeleton).tokens]
    assert orders == sorted(set(orders))
    line = split_skeleton(Text(source).line(0))[0]
    parsed = parse(line)
    if not parsed.regions and not any(error.code == "limit" for error in parsed.errors):
        in_tokens = "".join(token.text for token in parsed.tokens).replace("^_", "^")
        blanks = dict.fromkeys(map(ord, BLANKS))
        code = line.partition(";")[0].translate(blanks).replace("^_", "^")
        assert in_tokens.rstrip("\\") == code.rstrip("\\")


def analysis(data, registry=None):
    source = data.decode("utf-8", "surrogateescape")
    result = analyse(source, registry or builtin_registry())
    text = Text(source)
    for diagnostic in diagnose(result):
        for start, end in (diagnostic.span, *(related.span for related in diagnostic.related)):
            assert start <= end
            assert end.column <= len(text.line(end.row)), diagnostic
    for statement in statements_between(result.module, 0, len(text.lines)):
        for token, span in statement.syntax.token_spans():
            assert text.slice(span) == statement.syntax.text_of(token)


def dialect(data):
    try:
        table = tomllib.loads(data.decode())
    except (ValueError, RecursionError):
        return
    registry = Registry([DialectFile(Path("fuzzed.toml"), table)], base=builtin_registry())
    assert all(error.message for error in registry.errors)
    for section in ("ops", "types", "attributes"):
        own, built_in = (getattr(each, section).values() for each in (registry, builtin_registry()))
        for definition in set(own) - set(built_in):
            analysis(definition.example.encode(), registry)


def _examples():
    return [definition.example for definition in builtin_registry().ops.values()]


def _programs():
    return [*_examples(), *(p.read_text("utf-8") for p in ROOT.glob("examples/**/*.mie"))]


def _one_op_dialects():
    for path in [*ROOT.glob("server/**/builtin/*.toml"), *ROOT.glob("examples/**/*.toml")]:
        head, *ops = re.split(r"\n\[ops\.(?!.*\.rules\])", path.read_text("utf-8"))
        yield head
        yield from (
            f"{head}\n[ops.{op}" if len(head) < 2000 else f"{head.split('[')[0]}\n[ops.{op}"
            for op in ops
        )


TARGETS = {
    "parser": (parser, _programs),
    "analysis": (analysis, _programs),
    "dialect": (dialect, _one_op_dialects),
}
"""Each with the texts to start from."""
