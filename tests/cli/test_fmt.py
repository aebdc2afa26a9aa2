import pytest

from mie_lsp.base import limits
from tests.support import run

MESSY = "builtin.module {\n  acme.op  \n}\n"
TIDY = "builtin.module {\n\tacme.op\n}\n"


@pytest.fixture
def messy(tmp_path):
    (path := tmp_path / "a.mie").write_text(MESSY)
    return path


def test_a_file_keeps_its_mode_its_link_its_mark_and_its_line_endings(messy):
    messy.write_bytes(MESSY.replace("\n", "\r\n").encode("utf-8-sig"))
    messy.chmod(0o750)
    (link := messy.with_name("link.mie")).symlink_to(messy)
    assert run("fmt", link).returncode == 0
    assert messy.read_bytes() == TIDY.replace("\n", "\r\n").encode("utf-8-sig")
    assert (link.is_symlink(), messy.stat().st_mode & 0o777) == (True, 0o750)


def test_standard_input_goes_to_standard_output():
    assert run("fmt", "-", stdin=MESSY).stdout == run("fmt", "-", stdin=TIDY).stdout == TIDY


def test_check_names_what_would_change(messy):
    messy.with_name("b.mie").write_text(TIDY)
    result = run("fmt", "--check", ".", cwd=messy.parent)
    assert (result.returncode, result.stdout) == (1, "would format a.mie\n")
    assert messy.read_text() == MESSY
    assert run("fmt", "--check", messy.with_name("b.mie")).returncode == 0


def test_diff_shows_what_would_change(messy):
    messy.write_text(source := MESSY + ";\n" * 7 + " ")
    result = run("fmt", "--diff", "a.mie", cwd=messy.parent)
    assert (result.returncode, messy.read_text()) == (1, source)
    assert result.stdout == (
        "--- a.mie\n+++ a.mie\n"
        "@@ -1,5 +1,5 @@\n builtin.module {\n-  acme.op  \n+\tacme.op\n }\n ;\n ;\n"
        "@@ -8,4 +8,3 @@\n ;\n ;\n ;\n- \n\\ No newline at end of file\n"
    )


@pytest.mark.parametrize(
    "content", [b" ; \xff\n", b" acme.op {\n" * (limits.NESTING + 1)], ids=["not UTF-8", "too deep"]
)
def test_a_file_that_cannot_be_formatted_is_named_and_stops_no_other(messy, content):
    if b"{" in content:
        content += b"}\n" * (limits.NESTING + 1)
    (bad := messy.with_name("0.mie")).write_bytes(content)
    result = run("fmt", messy.parent)
    assert (result.returncode, "0.mie" in result.stderr) == (2, True)
    assert (bad.read_bytes(), messy.read_text()) == (content, TIDY)


def test_the_project_sets_the_indentation(messy):
    messy.with_name("mie.toml").write_text("[format]\nindent = 3\n")
    assert run("fmt", messy).returncode == 0
    assert messy.read_text() == TIDY.replace("\t", "   ")


def test_a_mistake_in_the_settings_is_reported(messy):
    messy.with_name("mie.toml").write_text("[format]\nindent = true\n")
    result = run("fmt", "--check", messy)
    assert (result.returncode, "mie.toml:2" in result.stderr) == (2, True)
