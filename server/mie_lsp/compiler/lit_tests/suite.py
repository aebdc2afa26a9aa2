"""What a `lit.cfg` gives the commands of a test. It is Python, so a process of its own reads it."""

from __future__ import annotations

import json
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from mie_lsp.base.processes import Invocation, run_commands
from mie_lsp.compiler.running import failure_of
from mie_lsp.workspace.project import Project

_CONFIG_NAMES = ("lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg")
# `-P` keeps the project's folder off the path of modules.
_DESCRIBE = (sys.executable, "-P", "-m", __name__)


class Suite(NamedTuple):
    folder: Path
    """Where the commands run."""
    environment: Mapping[str, str]
    substitutions: Sequence[tuple[str, str]] = ()


def config_of(test: Path) -> Path | None:
    candidates = (folder / name for folder in test.absolute().parents for name in _CONFIG_NAMES)
    return next(filter(os.path.isfile, candidates), None)


def environment_with_our_tools() -> dict[str, str]:
    """`mie-lsp` and `filecheck` are found last, so that a user's own come first."""
    # The second is where a bundle has them.
    folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
    return {"PATH": os.pathsep.join([*os.get_exec_path(), *folders])}


def read_suite(test: Path, project: Project, cancel: Event | None = None) -> Suite:
    """Raises `CompilerFailure`, also if the test has no `lit.cfg`."""
    environment = environment_with_our_tools()
    invocation = Invocation(
        [*_DESCRIBE, str(test)], test.parent, project.compiler.timeout, environment=environment
    )
    (result,) = run_commands([invocation], cancel)
    if result.exit_code != 0:
        raise failure_of(["lit"], result, project)
    folder, environment, substitutions = json.loads(result.stdout.splitlines()[-1])
    return Suite(Path(folder) if os.path.isdir(folder) else test.parent, environment, substitutions)


def _describe() -> None:
    """lit finds the test and its settings, and this takes the place of its report on them."""
    import lit.main

    def report(tests: Sequence[Any], *_: object) -> None:
        config, folder = tests[0].config, os.path.dirname(tests[0].getExecPath())
        # What the config has printed may not end its line.
        print("\n" + json.dumps([folder, config.environment, config.substitutions], default=str))

    lit.main.print_discovered = report
    sys.argv.insert(1, "--show-tests")
    lit.main.main()


if __name__ == "__main__":
    _describe()
