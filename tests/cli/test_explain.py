import json

import pytest

from tests.projects import NAMES_TOY, TOY, write
from tests.support import run


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("arith.addi", "Operands:"),
        ("!ivy.id", "Status:"),
        ("arith", "arith.addi"),
        ("not-dominated", "not-dominated (error)"),
        ("unmet-expectation", "; expect: arity"),
        ("bad-config", "mie.toml"),
    ],
)
def test_what_can_be_explained(name, words):
    result = run("explain", name)
    assert (result.returncode, result.stderr) == (0, "")
    assert words in result.stdout


def test_an_unknown_name_gets_a_suggestion():
    result = run("explain", "not-dominatd")
    assert (result.returncode, result.stdout) == (2, "")
    assert "did you mean `not-dominated`?" in result.stderr


def test_a_projects_op_is_explained_as_text(tmp_path):
    dialect = TOY.replace("Scale", "\\u001b[2JScale")
    write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": dialect})
    result = run("explain", "toy.scale", cwd=tmp_path / "dialects")
    assert result.returncode == 0
    assert "\ufffd[2JScale a number." in result.stdout


def test_a_projects_mistake_is_told_beside_the_answer(tmp_path):
    result = run("explain", "arith.addi", cwd=write(tmp_path, {"mie.toml": "\nzzz = 1"}))
    assert (result.returncode, result.stderr[:20]) == (2, "mie.toml:2:1: error:")
    assert "Operands:" in result.stdout


def test_json_has_an_entry_for_each_thing_of_that_name():
    def entries(name):
        return json.loads(run("explain", "--format=json", name).stdout)["entries"]

    [op] = entries("arith.cmpi")
    assert (op["kind"], op["status"], op["file"]) == ("op", "registered", None)
    assert [each["name"] for each in op["operands"]] == ["lhs", "rhs"]
    assert op["attributes"][0]["values"][:2] == ["eq", "ne"]
    assert [each["kind"] for each in entries("builtin.int")] == ["type", "attribute"]
    assert [each["severity"] for each in entries("unregistered-op")] == ["off"]
