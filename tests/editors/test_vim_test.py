""":MieTest, in Vim and Neovim."""

import pytest

from tests.compiler.lit_tests.support import LIT_CONFIG
from tests.editors.headless import Editor
from tests.projects import write

TEST = "; RUN: touch %S/ran && echo one | filecheck %s\n\n; CHECK: two\n"
SAID = """split(execute('messages'), "\\n")[-1]"""


@pytest.fixture(params=["vim", "nvim"])
def editor(request, tmp_path):
    write(tmp_path, {"lit.cfg": LIT_CONFIG, "mie.toml": "", "other.mie": "; RUN: true\n"})
    return Editor(request.param, tmp_path)


def test_a_failure_is_listed_at_its_check_line(editor):
    editor.settings = f"let g:mie_trusted_folders = ['{editor.folder}']\nset columns=120"
    script = f"""
        MieTest
        let g:result = [line('.'), len(filter(getqflist(), 'v:val.valid')), {SAID}]
        substitute/two/one/
        MieTest
        let g:result += [{SAID}]
        silent write
        MieTest .
        let g:result += [getqflist(), {SAID}]
    """
    assert editor.vimscript(script, TEST) == [
        *[3, 1, 'lit: 1 failed; Couldn\'t match "two".'],
        "lit reads the file, so :write it first",
        *[[], "lit: 2 passed"],
    ]


def test_nothing_runs_without_trust(editor):
    said = editor.vimscript(f"MieTest\nlet g:result = {SAID}", TEST)
    assert said.startswith("tests are off: the workspace is not trusted; ")
    assert not (editor.folder / "ran").exists()
