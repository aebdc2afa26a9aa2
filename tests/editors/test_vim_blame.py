""":MieBlame, by keys, in Vim and Neovim."""

import pytest

from tests.editors.headless import PLUGIN, REPOSITORY, isolated_environment
from tests.editors.terminal import Terminal
from tests.logs.support import slow_log

LOG = (REPOSITORY / "examples" / "distance.mie.log").read_text("utf-8")


@pytest.mark.parametrize("program", ["vim", "nvim"])
def test_a_search_is_cancelled_and_another_leads_to_the_op(program, tmp_path):
    (tmp_path / "slow.mie.log").write_text(slow_log())
    (tmp_path / "a.mie.log").write_text(LOG)
    with Terminal(tmp_path, isolated_environment(tmp_path)) as terminal:
        terminal.start(program, "--clean", "--cmd", f"set runtimepath^={PLUGIN}", "slow.mie.log")
        terminal.screen_with("IR Dump After P1")
        terminal.press(":MieBlame", "Enter")
        terminal.screen_with(r"dump \d+ of 500; q cancels")
        terminal.press("q", ":edit a.mie.log", "Enter")
        terminal.screen_with("IR Dump Before Fold")

        terminal.press(":MieBlame", "Enter")
        terminal.screen_with(r"arith.sub %1, %0 .*arith.sub %0, %1(?s:.*)culprit: dump 4: After")
        terminal.press("Enter", ":echo 'line' line('.') expand('%')", "Enter")
        terminal.screen_with("line 55 a.mie.log")

        terminal.press("g", "t", "C-w", "b", "/^after", "Enter", "Enter")
        terminal.screen_with(r"55 \| %3 = arith.sub %0, %1 .* -> %3 = -\d")
