"""Fuzzes one target with atheris: `python -m tests.fuzz TARGET SECONDS`."""

import logging
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mie_lsp"]):
    from tests.fuzz.targets import TARGETS, Reraise

WORDS = [
    *"()[]{}<>:,=%^@$!#~+*?`|",
    *["->", "{}", "void", "i1", "i0", "f32", "0x", "1.5", "INF", "memref<"],
    *[" {\n", "\n}", " \\\n", "\r", "; -----\n", "case {\n", "^b:", "sym_name", "#builtin.int<"],
    *["type(", "list(", ")?", ")*", "variadic = true", "optional = true", "attr-dict", "count = "],
    *["amend = true\n", "rules.r = ", "computed = ", "default = ", " for i in ", " if ", "shape"],
]

name, seconds = sys.argv[1:]
target, seeds = TARGETS[name]
logging.getLogger("mie_lsp").addHandler(Reraise(logging.ERROR))
folder = Path(tempfile.mkdtemp(prefix=f"mie-fuzz-{name}-"))
(corpus := folder / "corpus").mkdir()
for number, seed in enumerate(seeds()):
    (corpus / str(number)).write_text(seed, "utf-8")
escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
(folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
options = [f"-max_total_time={seconds}", "-max_len=2500", "-timeout=20", f"-dict={folder}/words"]
atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={folder}/", *options], target)
atheris.Fuzz()
