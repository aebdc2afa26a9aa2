import re
import subprocess
import sys

import pytest

from mie_lsp import api
from mie_lsp.api import LoadError, load, parse
from tests.support import ROOT

PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.DOTALL)


def python(code, cwd=None):
    result = subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)
    assert result.stderr == ""
    return result.stdout


@pytest.mark.parametrize("index", range(3))
def test_the_examples_print_what_the_page_says(index, tmp_path):
    (tmp_path / "scale.mie").write_text(re.search(r"```mie\n(.*?)```", PAGE, re.DOTALL)[1])
    code, output = EXAMPLES[index]
    assert python(code, tmp_path) == output


def test_the_page_lists_every_class_of_value():
    assert [n for n in api.__all__ if n.endswith("Attribute") and n not in PAGE] == []


def test_the_host_process_stays_as_it_was():
    code = """
import gc, logging, sys
def state():
    return (sys.getrecursionlimit(), gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(),
            list(logging.root.handlers), logging.root.level)
gc.disable()
before = state()
from mie_lsp.api import parse
parse("ptr.alloca i32\\n" * 30_000)
deep = parse("z.op {\\n" * 250 + "ptr.alloca " + "(" * 250 + "i1" + ")" * 250 + "\\n}" * 250)
sys.setrecursionlimit(150)
cramped = parse("ptr.alloca " + "(" * 200 + "i1" + ")" * 200)
sys.setrecursionlimit(before[0])
print(state() == before, len(list(deep.walk())), [each.code for each in cramped.diagnostics])
"""
    assert python(code) == "True 251 ['limit']\n"


def test_diagnostics_have_plain_fields():
    (found,) = parse("\nptr.load %p : ptr -> i32").diagnostics
    assert (found.code, found.severity) == ("undefined-register", "error")
    assert (found.span.start.line, found.span.start.column) == (2, 9)
    assert "`%p`" in found.message


def test_load_applies_the_project(tmp_path):
    (tmp_path / "mie.toml").write_text('dialects = ["z.toml"]')
    (tmp_path / "z.toml").write_text('name = "z"\n[ops.op]\ntraits = ["pure"]\nformat = ""')
    (tmp_path / "a.mie").write_bytes(b"\xef\xbb\xbfz.op\r\n")
    module = load(tmp_path / "a.mie")
    assert module.diagnostics == []
    assert [op.traits for op in module.walk()] == [{"builtin.pure"}]


def test_load_names_what_is_wrong(tmp_path):
    with pytest.raises(LoadError, match=r"a\.mie"):
        load(tmp_path / "a.mie")
    (tmp_path / "mie.toml").write_text("dialects = 3")
    with pytest.raises(LoadError, match=r"mie\.toml:1"):
        load(tmp_path / "a.mie")


def test_successors_are_equal_each_time_they_are_asked_for():
    module = parse("func.func @f(%c: i1) {\ncf.br-cond %c, ^a, ^b\n^a:\n^b:\nfunc.return\n}")
    [branch] = [op for op in module.walk() if op.successors]
    assert len({*branch.successors, *branch.successors}) == 2
