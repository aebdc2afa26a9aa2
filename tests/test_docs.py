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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_lead_somewhere():
    dead = [
        (page.name, path, anchor)
        for page in PAGES
        for prose in [re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)]
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose)
        for target in [page.parent / path if path else page]
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert dead == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_every_limit_is_documented():
    page = (ROOT / "docs" / "language.md").read_text("utf-8")
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in values.items() if f"{value:,}" not in page] == []
