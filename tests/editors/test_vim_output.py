"""The project's compiler in Vim and Neovim: trust, diagnostics and :MieOutput."""

import shutil

import pytest

from tests.editors.headless import PLUGIN, REPOSITORY, Editor, isolated_environment
from tests.editors.terminal import Terminal

EXAMPLE = REPOSITORY / "examples" / "compiler"
MISTAKES = (EXAMPLE / "mistakes.mie").read_text().replace("; expect: compiler", "")


@pytest.fixture
def project(tmp_path):
    """The example, whose compiler leaves a file behind when it runs."""
    folder = shutil.copytree(EXAMPLE, tmp_path / "a project")
    script = folder / "minic.py"
    script.write_text(f'open("ran", "w").close()\n{script.read_text()}')
    return folder


@pytest.mark.parametrize("program", ["vim", "nvim"])
def test_the_pane_follows_the_keys_once_the_project_is_trusted(program, project):
    (project.parent / "vimrc").write_text(
        f"set nocompatible noswapfile runtimepath^={PLUGIN}\nfiletype plugin on\n"
    )
    with Terminal(project, isolated_environment(project.parent)) as terminal:
        terminal.start(program, "-u", "../vimrc", "-i", "NONE", "budget.mie")
        terminal.screen_with("is off.*:trust" if program == "nvim" else "@area")
        terminal.type_until(":MieOutput O2\r", "(?m)^the workspace is not trusted")
        assert not (project / "ran").exists()
        if program == "nvim":
            terminal.type_until(":e mie.toml\r:trust\r", "Allowed")
            terminal.type_until(":e budget.mie\r", "@area")
        else:
            terminal.press(":let g:mie_trusted_folders = ['~/a project']", "Enter")
        terminal.type_until(":MieOutput\r", r"2\. O2")
        terminal.type_until("2\r", r"differ for @remaining\(0\)(?s:.*)after:  -210")
        terminal.type_until("9Gf7a0", "constant 1050")
        terminal.press("Escape")
        terminal.press("C-w", "l", "G", "k", "0", "f", "%", "C-]")
        terminal.type_until(":echo expand('<cword>') line('$') - line('.')\r", "%twice 2")


def test_ale_shows_the_compilers_diagnostics_after_each_write(project):
    editor = Editor("vim", project, f"let g:mie_trusted_folders = ['{project}']\npackadd ale")
    script = """
        let found = "filter(getloclist(0), {_, each -> each.text =~# 'i128'})"
        ALELint
        call WaitFor('!empty(' . found . ')')
        let g:result = eval(found)[0].lnum
        %substitute/i128/i32/g
        write
        call WaitFor('empty(' . found . ')')
    """
    assert editor.vimscript(script, MISTAKES) == 3


@pytest.mark.parametrize("listed", ["[]", "['.']", "['']", "[getcwd()[:-2]]", "[getcwd() . '/b']"])
def test_only_a_listed_folder_around_the_project_gives_trust(project, listed):
    (project / "b").mkdir()
    (project.parent / "a projec").mkdir()
    editor = Editor("vim", project, f"let g:mie_trusted_folders = {listed}")
    assert "not trusted" in editor.vimscript("let g:result = mie#trust#Refusal()")


def test_neovims_trust_is_for_one_text_in_one_place(project):
    (project / "stranger").mkdir()
    (project / "stranger" / "mie.toml").symlink_to(project / "mie.toml")
    script = """
        function! Allows(name) abort
          execute 'edit' a:name
          return empty(mie#trust#Refusal())
        endfunction
        call mkdir(stdpath('state'), 'p')
        lua vim.secure.trust({ action = 'allow', path = 'mie.toml' })
        let g:result = [Allows('a.mie'), Allows('stranger/a.mie')]
        call writefile(['O3 = "cc"'], 'mie.toml', 'a')
        let g:result += [Allows('a.mie')]
        lua vim.secure.trust({ action = 'allow', path = '.' })
        let g:result += [Allows('a.mie')]
    """
    editor = Editor("nvim", project, "let [g:mie_lsp, g:mie_treesitter] = [0, 0]")
    assert editor.vimscript(script) == [1, 0, 0, 1]
