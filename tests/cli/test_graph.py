import re
import subprocess

import pytest

from tests.support import ROOT, run

TWO = "func.func @first() {\n^one: func.return\n}\nfunc.func @second() {\n^two: cf.br ^gone\n}\n"


@pytest.mark.parametrize("name", ["gcd.mie", "counter.mie", "selection.mie", "dxil/reduce.mie"])
@pytest.mark.tools
def test_graphviz_accepts_the_output(name):
    result = run("graph", ROOT / "examples" / name)
    drawing = subprocess.run(["dot", "-Tsvg"], input=result.stdout, capture_output=True, text=True)
    assert (result.returncode, drawing.returncode) == (0, 0)
    assert 'id="n0&#45;line&#45;' in drawing.stdout


@pytest.mark.tools
def test_many_functions_are_not_drawn_in_one_row():
    dot = run("graph", "-", stdin=TWO * 20).stdout
    svg = subprocess.check_output(["dot", "-Tsvg"], input=dot, text=True)
    width, height = map(int, re.search(r'width="(\d+)pt" height="(\d+)pt"', svg).groups())
    assert 0.5 < width / height < 2


@pytest.mark.parametrize("symbol", ["second", "@second"])
def test_a_symbol_picks_one_function(symbol):
    result = run("graph", "-", "--symbol", symbol, stdin=TWO)
    assert (result.returncode, "^one" in result.stdout, "^two" in result.stdout) == (0, False, True)


def test_a_symbol_that_is_not_there_is_a_usage_fault():
    result = run("graph", "-", "--symbol", "secnod", stdin=TWO)
    assert (result.returncode, result.stdout) == (2, "")
    assert "did you mean `@second`?" in result.stderr
