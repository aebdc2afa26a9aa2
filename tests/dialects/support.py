"""Dialects written inline."""

import tomllib
from functools import cache
from pathlib import Path

from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.walk import ops_in
from tests.support import ROOT, analysed, snippet

EXAMPLES = {
    name: ROOT / "examples" / name / f"{name}.toml" for name in ("dxil", "js", "ll", "qc", "toy")
}


def load(*texts):
    files = (DialectFile(Path(f"{i}.toml"), tomllib.loads(snippet(t))) for i, t in enumerate(texts))
    return Registry(files, builtin_registry())


def toy(op, rest=""):
    """A dialect whose op `toy.op` has the given keys. It must load."""
    registry = load(_toy(op, rest))
    assert registry.errors == []
    return registry


def mistake(op, rest=""):
    """The one mistake in such a dialect, as `key: message`."""
    (error,) = load(_toy(op, rest)).errors
    return f"{'.'.join(error.key)}: {error.message}"


def _toy(op, rest):
    return f'name = "toy"\n{snippet(rest)}\n[ops.op]\n{snippet(op)}'


@cache
def example(name):
    """The registry of one of the example dialects."""
    return load(EXAMPLES[name].read_text("utf-8"))


def read_type(text, registry):
    """The type that a text names, and the messages that it gets."""
    analysis = analysed(f"func.func @f(%a: {text}) {{}}", registry)
    (function,) = ops_in(analysis.module.chunks)
    type_ = function.signature.part("inputs")[0] if function.signature else None
    return type_, [each.message for each in diagnose(analysis)]
