import json
import re
import shlex
import tomllib

import pytest

from tests.projects import NAMES_TOY, TOY, write
from tests.support import ROOT, run


def test_list_shows_each_dialect_with_its_files(tmp_path):
    extra = 'name = "cf"\nops.halt.format = ""\n'
    write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY, "dialects/cf.toml": extra})
    result = run("dialect", "list", cwd=tmp_path)
    rows = {row[0]: row[1:4] for row in map(re.compile(r"  +").split, result.stdout.splitlines())}
    assert result.returncode == 0
    assert rows["toy"] == ["1 op", "0 types", "dialects/toy.toml"]
    assert rows["cf"] == ["5 ops", "0 types", "built-in, dialects/cf.toml"]
    assert len(rows) == 13
    listed = json.loads(run("dialect", "list", "--format=json", cwd=tmp_path).stdout)["dialects"]
    assert [each["name"] for each in listed] == list(rows)
    assert [listed[-1][key] for key in ("builtIn", "files", "ops")] == [
        False,
        ["dialects/toy.toml"],
        ["toy.scale"],
    ]


def test_list_reports_a_mistake_and_goes_on(tmp_path):
    write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY + "colour = 1\n"})
    result = run("dialect", "list", cwd=tmp_path)
    assert (result.returncode, "arith" in result.stdout) == (2, True)
    assert "dialects/toy.toml:8:" in result.stderr


def test_infer_can_replace_the_file_that_its_project_names(tmp_path):
    write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": "", "a.mie": "toy.a\nb.c\n"})
    result = run("dialect", "infer", "a.mie", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    write(tmp_path, {"dialects/toy.toml": result.stdout})
    assert run("check", "--verify", "a.mie", cwd=tmp_path).returncode == 0


def test_infer_takes_one_dialect_from_stdin():
    result = run("dialect", "infer", "--dialect", "b", "-", stdin="toy.a\nb.c\n")
    assert tomllib.loads(result.stdout).keys() == {"name", "summary", "ops"}
    assert tomllib.loads(result.stdout)["name"] == "b"


def test_infer_names_an_unreadable_file_and_goes_on(tmp_path):
    write(tmp_path, {"a.mie": "toy.a\n"})
    result = run("dialect", "infer", "missing.mie", "a.mie", cwd=tmp_path)
    assert (result.returncode, "[ops.a]" in result.stdout) == (2, True)
    assert "missing.mie" in result.stderr


def test_infer_says_what_it_could_not_mend_or_that_nothing_is_unknown():
    result = run("dialect", "infer", "-", stdin="toy.op {\n\tscf.yield\n}\n")
    assert (result.returncode, "<stdin>:2:2" in result.stderr) == (1, True)
    result = run("dialect", "infer", "-", stdin="builtin.module {}\n")
    assert (result.returncode, result.stdout, "nothing" in result.stderr) == (0, "", True)


def test_the_tutorial_does_what_it_says(tmp_path):
    """A block after a line that ends in `NAME`: is that file. A console block is run."""
    page = (ROOT / "docs" / "dialect-tutorial.md").read_text("utf-8")
    commands = 0
    for lead, language, body in re.findall(r"(.*)\n\n```(\w+)\n((?s:.*?))```", page):
        if language != "console":
            name = re.search(r"`([\w./]+)`:$", lead)[1]
            before = (tmp_path / name).read_text("utf-8") + "\n" if "Add this" in lead else ""
            write(tmp_path, {name: before + body})
            continue
        for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
            command, _, target = line.partition(" > ")
            result = run(*shlex.split(command)[1:], cwd=tmp_path)
            if target:
                write(tmp_path, {target: result.stdout})
            output = result.stdout * (not target) + result.stderr
            assert re.fullmatch(re.escape(shown).replace("\\.\\.\\.\\\n", "(?s:.*)"), output), (
                output
            )
            commands += 1
    assert commands == page.count("\n$ ") > 0


def test_update_rewrites_the_file_as_it_was_saved_and_says_what_changed(tmp_path):
    saved = f"\ufeff# é\n{TOY}".replace("\n", "\r\n")
    source = "%a = arith.constant 1.0 : f64\n%b = toy.scale %a : f64\ntoy.new\n"
    write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": saved, "a.mie": source})
    result = run("dialect", "infer", "--update", "dialects/toy.toml", ".", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "changed `toy.scale`: operands.input\nadded `toy.new`\n"
    added = '\r\n[ops.new]\r\nsummary = ""\r\nformat = ""\r\n'
    expected = saved.replace('"f32"', '"f32 | f64"') + added
    assert (tmp_path / "dialects/toy.toml").read_bytes() == expected.encode()


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("toy.toml", TOY + "colour = 1\n", "toy.toml:8:"),
        ("toy.toml", "name = ", "not valid TOML"),
        ("gone.toml", None, "No such file"),
        ("mie.toml", "", "expected a dialect file"),
        ("b.mie", "", "expected a dialect file"),
    ],
)
def test_update_leaves_a_file_that_is_no_sound_dialect(tmp_path, name, text, words):
    write(tmp_path, {} if text is None else {name: text})
    result = run("dialect", "infer", "--update", name, "-", stdin="toy.a", cwd=tmp_path)
    assert (result.returncode, words in result.stderr) == (2, True)
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == [text] * (text is not None)
