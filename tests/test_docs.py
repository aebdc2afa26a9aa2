import re

import pytest

from mie_lsp.base import limits
from mie_lsp.base.diagnostics import CODES
from scripts import reference
from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize(("name", "text"), reference.pages().items(), ids=reference.pages())
def test_the_reference_is_current(name, text):
    assert (reference.FOLDER / name).read_text("utf-8") == text, "run `make reference`"


@pytest.mark.parametrize("code", [code for code in CODES if CODES[code].example])
def test_the_example_of_a_diagnostic_gets_just_that(code, tmp_path):
    if not CODES[code].severity:
        (tmp_path / "mie.toml").write_text(f'diagnostics.{code} = "warning"')
    example = CODES[code].example
    result = run("check", "--hints", "--format=concise", "-", stdin=example, cwd=tmp_path)
    assert re.findall(r"\[([a-z-]+)\]$", result.stdout, re.MULTILINE) == [code]


def test_links_lead_somewhere():
    dead = [
        (page.name, target)
        for page in PAGES
        for prose in [re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)]
        for target in re.findall(r"\]\(([^)#:]+)[#)]", prose)
        if not (page.parent / target).exists()
    ]
    assert dead == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_every_limit_is_documented():
    page = (ROOT / "docs" / "language.md").read_text("utf-8")
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in values.items() if f"{value:,}" not in page] == []
