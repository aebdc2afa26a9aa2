import os

import pytest

from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.workspace import globs, toml_file
from mie_lsp.workspace.project import Projects
from tests.projects import NAMES_TOY, TOY, write


@pytest.fixture
def root(tmp_path):
    return write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY})


def config_errors(root):
    found = Projects().of_folder(root).config_errors
    return [(m.path.name, m.diagnostic.span.start.row + 1, m.diagnostic.message) for m in found]


def test_the_nearest_settings_apply_and_inherit_nothing(root):
    write(root, {"inner/mie.toml": "format.indent = 2"})
    projects = Projects()
    outer, inner = projects.of(root / "deep/er/a.mie"), projects.of(root / "inner/b/a.mie")
    assert ("toy.scale" in outer.registry.ops, outer.indent) == (True, None)
    assert (inner.registry, inner.indent) == (builtin_registry(), "  ")
    assert projects.of(root / "inner/../a.mie") is outer
    assert projects.of(None).root is None


def test_a_bom_and_crlf(root):
    for name, text in {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY}.items():
        write(root, {name: "\ufeff" + text.replace("\n", "\r\n")})
    assert config_errors(root) == []
    assert "toy.scale" in Projects().of_folder(root).registry.ops


def test_a_dialect_file_that_a_link_leads_to_as_well_is_read_once(tmp_path):
    write(tmp_path, {"mie.toml": 'dialects = ["*.toml"]', "toy.toml": TOY})
    (tmp_path / "link.toml").symlink_to("toy.toml")
    assert config_errors(tmp_path) == []
    assert "toy.scale" in Projects().of_folder(tmp_path).registry.ops


def test_a_pattern_never_takes_the_settings_for_a_dialect(tmp_path):
    write(tmp_path, {"mie.toml": 'dialects = ["*.toml", "toy.toml"]', "toy.toml": TOY})
    assert config_errors(tmp_path) == []


@pytest.mark.parametrize("is_old", [False, True])
def test_only_what_a_change_touches_is_new(root, monkeypatch, is_old):
    if is_old:
        monkeypatch.setattr(toml_file, "_COARSEST_CLOCK_NS", 0)
    projects = Projects()

    def after(files):
        write(root, files)
        projects.expire(thoroughly=True)
        return projects.of_folder(root)

    first = after({})
    assert after({"dialects/toy.toml": TOY, "dialects/notes.txt": ""}) is first
    second = after({"mie.toml": NAMES_TOY + "format.indent = 2"})
    assert (second.registry, second.indent) == (first.registry, "  ")
    assert "toy.stretch" in after({"dialects/b.toml": TOY.replace("scale", "stretch")}).registry.ops
    assert "toy.up" in after({"dialects/b.toml": TOY.replace("scale", "up")}).registry.ops
    (root / "dialects/b.toml").unlink()
    assert "toy.up" not in after({}).registry.ops
    (root / "mie.toml").unlink()
    assert after({}).root is None


def test_a_save_that_leaves_size_and_times_as_they_were(root, monkeypatch):
    stamp = toml_file.stamp_of(root / "mie.toml")
    monkeypatch.setattr(toml_file, "stamp_of", lambda _: stamp)
    monkeypatch.setattr(toml_file.time, "time_ns", lambda: stamp[0])
    projects = Projects()
    projects.of_folder(root)
    write(root, {"dialects/toy.toml": TOY.replace("scale", "shift")})
    projects.expire()
    assert "toy.shift" in projects.of_folder(root).registry.ops


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ('name = "bad"\nsummary = words', 2, "not valid TOML: invalid value; write a string in"),
        ('name = "bad"\r\n\r\nname = "again"\r\n', 3, "write each key and each table once"),
        ('name = "bad"\nsummary = """open\n\n', 2, "add the closing quote"),
        (b'name = "bad"\n# caf\xe9\n', 2, "byte 0xE9 on line 2; save the file as UTF-8"),
        ('name = "bad"'.encode("utf-16"), 1, "save the file as UTF-8"),
        ('name = "bad"\n[ops.a]\n\nsumary = ""', 4, "did you mean `summary`?"),
        ('name = "bad"\rsummary = ""\r', 1, "not with CR alone"),
        ('name =\xa0"bad"', 1, "found U+00A0 NO-BREAK SPACE"),
        ("\r\nname = “bad”", 2, "found U+201C LEFT DOUBLE QUOTATION MARK"),
        ("", 1, 'name = "'),
        pytest.param("a = " + "[" * 100_000, 1, "nested too deeply", id="deep"),
        pytest.param("\na" + ".a" * 400_000 + " = 1", 2, "at most 64 parts", id="long key"),
        pytest.param("a = " + "1" * 10_000, 1, "too many digits", id="long number"),
        pytest.param("#" * 1_000_001, 1, "more than 1,000,000 bytes", id="huge"),
    ],
)
def test_a_bad_dialect_file_leaves_the_others_loaded(root, content, line, message):
    write(root, {"dialects/bad.toml": content})
    [found] = config_errors(root)
    assert found[:2] == ("bad.toml", line)
    assert message in found[2]
    assert "toy.scale" in Projects().of_folder(root).registry.ops


@pytest.mark.parametrize("name", ["mie.toml", "dialects/toy.toml"])
@pytest.mark.parametrize(
    ("create", "message"),
    [
        (os.mkfifo, "not a regular file"),
        (os.mkdir, "not a regular file"),
        (lambda path: path.symlink_to("nowhere"), "No such file"),
    ],
)
def test_what_is_no_file_is_refused(root, name, create, message):
    (root / name).unlink()
    create(root / name)
    [(_, _, found)] = config_errors(root)
    assert message in found


def test_a_pattern_that_matches_nothing(root):
    write(root, {"mie.toml": '\ndialects = ["dialects/*.toml", "extra.toml"]'})
    [(name, line, message)] = config_errors(root)
    assert (name, line) == ("mie.toml", 2)
    assert message.startswith("no file matches `extra.toml`")


def test_a_pattern_that_searches_too_far(root, monkeypatch):
    monkeypatch.setattr(globs, "MOST_FOLDERS", 1)
    write(root, {"mie.toml": 'dialects = ["**/*.toml"]'})
    assert config_errors(root) == [
        ("mie.toml", 1, "`**/*.toml` searches more than 1 folders; name fewer")
    ]


def test_a_shared_dialect_files_mistake_is_listed_once(tmp_path):
    shares = 'dialects = ["../toy.toml"]'
    write(tmp_path, {"a/mie.toml": shares, "b/mie.toml": shares, "toy.toml": TOY + "zzz = 1"})
    projects = Projects()
    assert projects.of_folder(tmp_path / "a") is not projects.of_folder(tmp_path / "b")
    assert [each.path for each in projects.config_errors()] == [tmp_path / "toy.toml"]


def test_a_wildcard_may_match_nothing_yet(root):
    write(root, {"mie.toml": 'dialects = ["later/*.toml"]'})
    assert config_errors(root) == []
