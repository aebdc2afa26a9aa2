"""GitHub Actions reads commands in a job's output: `::` starting a line, and `##[` anywhere."""

from __future__ import annotations

import os
import re

from mie_lsp.base.diagnostics import Diagnostic, Severity
from mie_lsp.base.terminal import printable

MOST_ANNOTATIONS = 10
"""Of each level, that the runner keeps from one step."""

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}
_LEADING_COLON = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)


def annotation(name: str, diagnostic: Diagnostic) -> str:
    start, end = diagnostic.span
    properties = {
        "file": name,
        "line": start.row + 1,
        "endLine": end.row + 1,
        "col": start.column + 1,
        "endColumn": end.column + 1,
        "title": diagnostic.code,
    }
    listed = ",".join(
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{level(diagnostic)} {listed}::{_escape(diagnostic.message)}"


def level(diagnostic: Diagnostic) -> str:
    return _LEVELS.get(diagnostic.severity, "notice")


def defuse(text: str) -> str:
    """With U+FFFD for one character of each command, so that columns stay where they are."""
    return _LEADING_COLON.sub("\\1\ufffd", _defuse_brackets(text))


def defuse_json(document: str) -> str:
    """It decodes to the same value."""
    return document.replace("##[", "##\\u005b")


def guard_diff(diff: str) -> str:
    """A diff must stay exact, so a runner is told to ignore it. `patch` passes over those lines."""
    if os.environ.get("GITHUB_ACTIONS") != "true" or not ("##[" in diff or "::" in diff):
        return diff
    token = os.urandom(16).hex()
    return f"::stop-commands::{token}\n{diff}::{token}::\n"


def _escape(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return _defuse_brackets(printable(text))


def _defuse_brackets(text: str) -> str:
    return text.replace("##[", "##\ufffd")
