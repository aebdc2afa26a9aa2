"""The recipe in docs/editors/helix.md, taken from the page and run in a real Helix under tmux."""

import subprocess

import pytest

from tests.editors.headless import code_blocks, isolated_environment
from tests.editors.terminal import Terminal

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


@pytest.fixture
def helix(tmp_path):
    environment = isolated_environment(tmp_path) | {"COLORTERM": "truecolor"}
    settings = tmp_path / ".config" / "helix"
    (settings / "themes").mkdir(parents=True)
    (settings / "themes" / "test.toml").write_text(THEME)
    (languages,) = code_blocks("helix.md", "toml")
    (settings / "config.toml").write_text('theme = "test"')
    (settings / "languages.toml").write_text(languages)
    subprocess.run(["sh", "-ec", code_blocks("helix.md", "sh")[0]], env=environment, check=True)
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


def test_a_finished_word_leaves_enter_and_tab_alone(helix):
    def finish(start, item, rest):
        helix.type_until(start, item)
        helix.press(*rest)
        helix.screen_without(item)

    helix.screen_with("●")
    helix.press("3", "G", "o")
    helix.type_until("arith.cmpi", r"arith\.cmpi +keyword")
    helix.press("Tab", "Enter")
    helix.screen_with("cmpi eq %lhs, %rhs :")
    helix.press("Tab")
    finish("%on", "%one +variable", "e")
    helix.press("Tab")
    finish("%su", "%sum +variable", "m")
    helix.press("Tab")
    finish("i3", "i32 +class", "2")
    helix.press("Enter")
    helix.type_until("toy.use %o", r"use %o(?s:.*)%one +variable")
    helix.press("Enter", "toy.end", "Escape")
    helix.screen_with("NOR")
    helix.press(":write", "Enter")
    helix.screen_with("written")
    typed = "\tarith.cmpi eq %one, %sum : i32\n\ttoy.use %o\n\ttoy.end\n"
    saved = (helix.folder / "count.mie").read_text()
    assert saved == PROGRAM.replace("\tfunc.return", f"{typed}\tfunc.return")


def test_text_objects(helix):
    block = "^one:\n\ttoy.a\n\ttoy.b 1"
    body = f"cf.br ^one\n{block}\n^two:\n\tfunc.return"
    function = f"func.func @f() {{\n\t{body}\n}}"
    (helix.folder / "blocks.mie").write_text(f"toy.first\n{function}\n")
    helix.screen_with("●")
    helix.press(":open blocks.mie", "Enter")
    helix.screen_with("toy.first")
    expected = {
        "6Glmaf": function,
        "6Glmif": body,
        "6GlmaT": block,
        "6GlmiT": "toy.a\n\ttoy.b 1",
        "6Glmae": "toy.b 1",
        "1G]f": function,
        "1G]T": block,
    }
    for number, (keys, text) in enumerate(expected.items()):
        helix.press(*keys, f":pipe-to cat > {number}.part; mv {number}.part {number}", "Enter")
        selected = helix.file_when_written(str(number))
        assert (keys, selected.rstrip("\n")) == (keys, text)
