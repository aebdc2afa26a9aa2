"""The recipe in docs/editors/helix.md, taken from the page and run in a real Helix under tmux."""

import re
import subprocess

import pytest

from tests.editors.headless import REPOSITORY, isolated_environment
from tests.editors.terminal import Terminal

PAGE = REPOSITORY / "docs" / "editors" / "helix.md"

PROGRAM = """\
func.func @count() -> i32 {
\t%one = ~arith.constant() {value = 17 : i32} : () -> i32
\t%sum = arith.addi %one, %missing : i32
\tfunc.return %sum : i32
}
"""

# A colour of its own for each scope that the test looks for.
THEME = """\
"function" = "#010101"
"constant.numeric" = "#020202"
"variable.other.member" = "#030303"
"ui.selection" = { bg = "#040404" }
"""


def code_block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]


@pytest.fixture
def helix(tmp_path):
    environment = isolated_environment(tmp_path) | {"COLORTERM": "truecolor"}
    settings = tmp_path / ".config" / "helix"
    (settings / "themes").mkdir(parents=True)
    (settings / "themes" / "test.toml").write_text(THEME)
    (settings / "config.toml").write_text('theme = "test"\n')
    (settings / "languages.toml").write_text(code_block("toml"))
    subprocess.run(["sh", "-ec", code_block("sh")], env=environment, check=True)
    (tmp_path / "count.mie").write_text(PROGRAM)

    with Terminal(tmp_path, environment) as terminal:
        terminal.start("hx", "count.mie")
        yield terminal


def test_the_parser_is_there_under_the_name_of_each_system(helix, tmp_path):
    grammars = tmp_path / ".config" / "helix" / "runtime" / "grammars"
    assert {path.name for path in grammars.iterdir()} == {"mie.so", "mie.dylib", "mie.dll"}


def test_highlights(helix):
    screen = helix.screen_with(r"38;2;1;1;1m\W*arith\.addi", "-e")
    assert "38;2;2;2;2m17" in screen
    assert "38;2;3;3;3mvalue" in screen


def test_shows_a_diagnostic_and_goes_to_a_definition(helix):
    helix.screen_with("●")
    helix.press("]", "d")
    assert "`%missing`" in helix.screen_with("undefined-register")

    helix.press("4", "G", "f", "%", "l", "g", "d")
    assert "count.mie" in helix.screen_with(r" 3:[2-5]\b")
