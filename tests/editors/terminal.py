"""Drives an editor by its keys and its screen."""

import re
import subprocess
import time

from tests.editors.headless import DEADLINE_SECONDS, find_tool


class Terminal:
    """A tmux server of the test's own."""

    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = environment

    def tmux(self, *arguments):
        command = [find_tool("tmux"), "-S", "tmux.socket", "-f", "/dev/null", *arguments]
        return subprocess.check_output(
            command, cwd=self.folder, env=self.environment, encoding="utf-8"
        )

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def screen_with(self, pattern, *options):
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not re.search(pattern, screen := self.tmux("capture-pane", "-p", *options)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{screen}"
            time.sleep(0.05)
        return screen

    def screen_without(self, pattern):
        return self.screen_with(rf"\A(?!(?s:.*){pattern})")

    def file_when_written(self, name):
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not (self.folder / name).exists():
            assert time.monotonic() < deadline, f"no {name} after:\n{self.screen_with('')}"
            time.sleep(0.05)
        return (self.folder / name).read_text()

    def type_until(self, text, pattern):
        """Types key by key, then waits for the screen to match."""
        for key in text:
            self.press("-l", key)
        self.screen_with(pattern)

    def start(self, program, *arguments):
        self.tmux("new-session", "-d", "-x", "120", "-y", "30", find_tool(program), *arguments)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.tmux("kill-server")
