"""Dialects written inline."""

import tomllib
from pathlib import Path

from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from tests.support import ROOT, snippet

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
