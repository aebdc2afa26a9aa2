import pytest

from mie_lsp.workspace import globs
from tests.projects import write


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("a.toml", ["a.toml"]),
        ("./d/../a.toml", ["a.toml"]),
        ("*.toml", ["a.toml"]),
        ("d/?.toml", ["d/b.toml"]),
        ("**/*.toml", ["a.toml", "d/b.toml", "d/e/c.toml"]),
        ("**/**/[bc].toml", ["d/b.toml", "d/e/c.toml"]),
        (".hidden/*.toml", [".hidden/h.toml"]),
        ("d/loop/a.toml", ["d/loop/a.toml"]),
        ("missing/*.toml", []),
    ],
)
def test_expand(tmp_path, pattern, found):
    names = ["a.toml", ".#a.toml", "d/b.toml", "d/e/c.toml", ".hidden/h.toml"]
    root = write(tmp_path / "a [b]", dict.fromkeys(names, ""))
    (root / "d/loop").symlink_to(root)
    assert globs.expand(root, pattern) == [root / name for name in found]


def test_an_absolute_pattern(tmp_path):
    write(tmp_path, {"a.toml": ""})
    assert globs.expand(tmp_path / "elsewhere", f"{tmp_path}/*.toml") == [tmp_path / "a.toml"]


@pytest.mark.parametrize(
    ("pattern", "path", "is_covered"),
    [
        ("build", "build/a.mie", True),
        ("build/", "src/build/deep/a.mie", True),
        ("build", "builder/a.mie", False),
        ("/build", "src/build/a.mie", False),
        ("./build", "build/a.mie", True),
        ("*.gen.mie", "src/a.gen.mie", True),
        ("src/*.mie", "src/a.mie", True),
        ("src/*.mie", "src/deep/a.mie", False),
        ("src/*.mie", "other/src/a.mie", False),
        ("src/**", "src/deep/a.mie", True),
        ("src/**", "other/a.mie", False),
        ("**/old/*.mie", "old/a.mie", True),
        ("a/**/z.mie", "a/b/c/z.mie", True),
    ],
)
def test_covers(pattern, path, is_covered):
    assert globs.covers(pattern, path.split("/")) == is_covered
