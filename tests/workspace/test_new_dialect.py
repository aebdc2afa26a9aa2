import pytest

from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.new_dialect import add_dialect_file
from mie_lsp.workspace.project import Projects
from tests.projects import NAMES_TOY, TOY, write


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        (None, 'dialects = ["toy.toml"]\n', "toy.toml"),
        ("dialects = [] # none yet", 'dialects = ["toy.toml"] # none yet', "toy.toml"),
        ("\ufeff[format]\r\n", '\ufeffdialects = ["toy.toml"]\r\n[format]\r\n', "toy.toml"),
        ('dialects = ["../*.toml"]', 'dialects = ["../*.toml", "toy.toml"]', "toy.toml"),
        ('dialects = ["toy.toml"]', 'dialects = ["toy.toml"]', "toy.toml"),
        (NAMES_TOY, NAMES_TOY, "dialects/toy.toml"),
    ],
)
def test_the_project_then_has_the_dialect(tmp_path, before, after, name):
    write(tmp_path, {} if before is None else {"mie.toml": before})
    assert add_dialect_file(tmp_path, "toy", TOY) == tmp_path / name
    assert (tmp_path / "mie.toml").read_bytes().decode() == after
    assert Projects().of_folder(tmp_path).registry.knows("toy")


@pytest.mark.parametrize(("there", "name"), [('name = "toy"', "toy.toml"), ("a = 1", "toy-2.toml")])
def test_no_file_is_overwritten(tmp_path, there, name):
    assert add_dialect_file(write(tmp_path, {"toy.toml": there}), "toy", TOY).name == name
    assert (tmp_path / "toy.toml").read_text() == there
    assert add_dialect_file(tmp_path, "mie", 'name = "mie"').name == "mie-2.toml"


def test_a_failure_leaves_no_file(tmp_path):
    with pytest.raises(UnreadableFile, match="not valid TOML"):
        add_dialect_file(write(tmp_path, {"mie.toml": "["}), "toy", TOY)
    assert [each.name for each in tmp_path.iterdir()] == ["mie.toml"]
