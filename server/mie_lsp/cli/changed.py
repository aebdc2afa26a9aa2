"""`mie-lsp check --changed`: from the files of a commit to those that it can have broken."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from mie_lsp.workspace.files import sources_under
from mie_lsp.workspace.project import Project, Projects


def affected_by(arguments: Sequence[str], projects: Projects) -> list[str]:
    """The arguments, with each TOML file replaced by the IR that depends on it, if any does."""
    tomls = [each for each in arguments if each.endswith(".toml")]
    others = [each for each in arguments if not each.endswith(".toml")]
    if not tomls:
        return others
    for each in tomls:
        # Its mistakes count even where there is no IR.
        projects.of(Path(each))
    changed = set(map(os.path.realpath, tomls))

    @cache
    def is_affected(project: Project) -> bool:
        return not changed.isdisjoint(map(os.path.realpath, project.files))

    # A project anywhere may load a dialect through `..`. The mistakes of the others do not count.
    searched = Projects()
    return others + [str(path) for path in sources_under(Path()) if is_affected(searched.of(path))]
