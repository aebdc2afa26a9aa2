"""Keeps each open document with its project as that changes, and shows the projects' mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from mie_lsp.lsp.buffer import Buffer
from mie_lsp.workspace.project import Project, Projects, mistakes_of
from mie_lsp.workspace.toml_file import Mistake


class ProjectTracker:
    """A document is known by `key_of` its URI."""

    def __init__(
        self,
        projects: Projects,
        buffers: Mapping[str, Buffer],
        folders: Callable[[], Iterable[Path]],
        show: Callable[[Sequence[Mistake]], None],
    ) -> None:
        self._projects, self._buffers, self._folders, self._show = projects, buffers, folders, show
        self._assigned: dict[str, Project] = {}
        """The project that each buffer was last given. Its document gets it later, in turn."""
        self._open_toml: dict[str, Path] = {}
        self._in_use: set[Project] = set()

    def assign(self, key: str, path: Path | None) -> Project:
        """The project of a document that is being opened."""
        self._projects.expire()
        project = self._assigned[key] = self._project_of(path)
        return project

    def add_toml(self, key: str, path: Path) -> None:
        """The client has opened a settings or dialect file, and is sent its mistakes anew."""
        self._open_toml[key] = path
        self._in_use = set()
        self.check_all()

    def forget(self, key: str) -> None:
        self._open_toml.pop(key, None)
        self._assigned.pop(key, None)

    def check(self, key: str) -> None:
        """Catch up with one document's project, whose files may have been saved a moment ago."""
        self._projects.expire()
        if buffer := self._buffers.get(key):
            project = self._project_of(buffer.document.path)
            if project is not self._assigned[key] or project not in self._in_use:
                self.check_all()

    def check_all(self, thoroughly: bool = False) -> None:
        """Check each open document again whose project has changed, and show their mistakes."""
        self._projects.expire(thoroughly)
        for key, buffer in self._buffers.items():
            project = self._project_of(buffer.document.path)
            if project is not self._assigned[key]:
                self._assigned[key] = project
                buffer.move_to(project)
        in_use = [
            *self._assigned.values(),
            *map(self._projects.of, self._open_toml.values()),
            *self._workspace_projects(),
        ]
        if set(in_use) != self._in_use:
            self._in_use = set(in_use)
            self._show(mistakes_of(in_use))

    def _project_of(self, path: Path | None) -> Project:
        """A text that is no file has the workspace's project, if there is just one."""
        if path is None and len(projects := self._workspace_projects()) == 1:
            return projects.pop()
        return self._projects.of(path)

    def _workspace_projects(self) -> set[Project]:
        return {each for each in map(self._projects.of_folder, self._folders()) if each.root}
