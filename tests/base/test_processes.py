import os
from pathlib import Path

import psutil
import pytest

from mie_lsp.base import processes
from mie_lsp.base.processes import ProcessTree, end_trees, is_alive, split_command, with_file

CHILD = "sh -c 'echo $$ > pipe; exec sleep 60'"


def started(folder, script):
    """The tree, and the process that has written its id to `pipe`."""
    os.mkfifo(folder / "pipe")
    tree = ProcessTree(["sh", "-c", script], folder=folder)
    return tree, psutil.Process(int((folder / "pipe").read_text()))


@pytest.mark.parametrize(
    "script",
    [
        f"{CHILD} & wait",
        f"timeout 60 {CHILD} & wait",
        f"env -i timeout 60 {CHILD} &",
        f"setsid {CHILD} &",
        f"env -i setsid {CHILD} & wait",
        f"trap '' TERM; {CHILD} & wait",
    ],
)
def test_no_descendant_stays(tmp_path, monkeypatch, script):
    monkeypatch.setattr(processes, "SECONDS_TO_CLEAN_UP", 0.5)
    tree, child = started(tmp_path, script)
    if script.endswith("&"):
        assert tree.wait(None) == 0
    assert is_alive(child)
    end_trees([tree])
    assert not is_alive(child)


def test_a_command_may_clean_up(tmp_path):
    tree, _ = started(tmp_path, f"trap 'sleep 0.1; rm pipe; exit 7' TERM; {CHILD} & wait")
    assert tree.wait(0.01) is None
    end_trees([tree])
    assert (tree.wait(None), os.listdir(tmp_path)) == (7, [])


def test_another_command_is_left_alone(tmp_path):
    first = ProcessTree(["sleep", "60"])
    second, child = started(tmp_path, f"{CHILD} & wait")
    end_trees([first])
    assert (first.wait(None), is_alive(child)) == (128 + 15, True)
    end_trees([second])


def test_the_file_stays_one_argument():
    assert with_file(split_command("cc 'a b'"), Path("c d")) == ["cc", "a b", "c d"]
    assert with_file(split_command("cc {} -v {}"), Path("$x")) == ["cc", "$x", "-v", "$x"]
