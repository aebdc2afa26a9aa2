import pytest

from mie_lsp.lsp.trust import Trust
from mie_lsp.workspace.project import Projects

SETTINGS = "compiler.check = 'cc'\n"


@pytest.fixture
def allows(tmp_path):
    """Whether commands may run for a file, when the workspace is the folder `a`."""
    for name in ("a", "ab"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "mie.toml").write_text(SETTINGS)
    (tmp_path / "a" / "link").symlink_to(tmp_path / "ab")

    def ask(name, later=(), **options):
        folders = [tmp_path / "a"]
        trust = Trust(options.get, lambda: list(folders))
        trust.begin()
        folders += [tmp_path / each for each in later]
        return trust.refusal(tmp_path / name, Projects().of(tmp_path / name)) is None

    return ask


@pytest.mark.parametrize("value", [True, False, None, 1, "true"])
def test_only_true_gives_trust(allows, value):
    assert allows("a/x.mie", trustWorkspace=value) == (value is True)


@pytest.mark.parametrize("name", ["ab/x.mie", "a/link/x.mie", "a/../ab/x.mie"])
def test_trust_ends_with_the_folders_at_the_start(allows, name):
    assert not allows(name, later=["ab"], trustWorkspace=True)


def test_settings_above_the_workspace_are_not_trusted(allows, tmp_path):
    (tmp_path / "a" / "mie.toml").rename(tmp_path / "mie.toml")
    assert not allows("a/x.mie", trustWorkspace=True)


def test_listed_folders_replace_the_workspace(allows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"trustWorkspace": True, "trustedFolders": [str(tmp_path / "ab"), "a"]}
    assert (allows("ab/x.mie", **options), allows("a/x.mie", **options)) == (True, False)


def test_trust_in_a_text_lasts_while_its_commands_do(allows):
    assert allows("a/x.mie", trustWorkspace=True, trustedSettings=SETTINGS + "exclude = ['b']")
    assert not allows("a/x.mie", trustWorkspace=True, trustedSettings="compiler.check = 'c'")
