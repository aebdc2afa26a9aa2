"""Runs a script in a real, headless Vim or Neovim that has only our plugin."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PLUGIN = REPOSITORY / "editors" / "vim"

# Only ends a run that hangs.
DEADLINE_SECONDS = 120

HARNESS = """
function! WaitFor(condition) abort
  let start = reltime()
  while !eval(a:condition)
    if reltimefloat(reltime(start)) > 60
      throw 'never true: ' . a:condition
    endif
    sleep 20m
  endwhile
endfunction

try
  execute 'source' fnameescape($TEST_SCRIPT)
  let s:outcome = {'result': g:result}
catch
  let s:outcome = {'failure': v:exception . ' at ' . v:throwpoint}
endtry
call writefile([json_encode(s:outcome)], $TEST_OUTCOME)
qall!
"""


def find_tool(name):
    path = shutil.which(name)
    assert path, f"`{name}` is not on PATH"
    return path


def code_blocks(page, language):
    """Those of an editor's page in the docs."""
    text = (REPOSITORY / "docs" / "editors" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def isolated_environment(home):
    """The environment without the developer's own editor settings."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("XDG_", "VIM", "NVIM", "TMUX"))
    }
    return inherited | {"HOME": str(home), "LC_ALL": "C.UTF-8", "SHELL": "/bin/sh"}


@dataclass
class Editor:
    program: str
    folder: Path
    settings: str = ""
    environment: dict = field(default_factory=dict)

    def vimscript(self, script, text="", name="input.mie"):
        """Opens `text` as the file `name`, runs the script, and returns its `g:result`."""
        return self._run("script.vim", script, text, name)

    def lua(self, script, text="", name="input.mie"):
        """Likewise, with the value that the Lua script returns."""
        return self._run("script.lua", f"vim.g.result = (function()\n{script}\nend)()", text, name)

    def hide_server(self):
        self.settings += f"\nlet $PATH = '{self.folder / 'empty'}'"

    def _run(self, script_name, script, text, name):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
        home = self.folder / "home"
        home.mkdir(exist_ok=True)
        (home / script_name).write_text(script, encoding="utf-8")
        (home / "harness.vim").write_text(HARNESS)
        (home / "vimrc").write_text(
            "set encoding=utf-8 noswapfile nomore\n"
            "let &runtimepath = $TEST_PLUGIN . ',' . &runtimepath\n"
            f"{self.settings}\n"
            "filetype plugin indent on\n"
            "syntax enable\n"
        )
        outcome_file = home / "outcome.json"
        outcome_file.unlink(missing_ok=True)

        mode = ["--headless"] if self.program == "nvim" else ["-N", "--not-a-term", "-T", "dumb"]
        files = ["-i", "NONE", "-u", home / "vimrc", "-S", home / "harness.vim"]
        variables = {
            "TEST_PLUGIN": str(PLUGIN),
            "TEST_SCRIPT": str(home / script_name),
            "TEST_OUTCOME": str(outcome_file),
        }
        process = subprocess.run(
            [find_tool(self.program), *mode, *files, "--", name],
            cwd=self.folder,
            env=isolated_environment(home) | variables | self.environment,
            input=b"",
            capture_output=True,
            timeout=DEADLINE_SECONDS,
        )
        output = (process.stdout + process.stderr).decode(errors="replace")
        assert outcome_file.exists(), output
        assert "Error detected" not in output and "Error in " not in output, output
        outcome = json.loads(outcome_file.read_text(encoding="utf-8"))
        assert "failure" not in outcome, outcome["failure"]
        return outcome["result"]
