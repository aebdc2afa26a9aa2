"""Keeps each open document with its project as that changes, and shows the projects' mistakes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mie_lsp.base.uris import is_toml, key_of, place_of
from mie_lsp.lsp.buffer import EditorBuffer
from mie_lsp.workspace.project import Project, Projects, config_errors_of
from mie_lsp.workspace.toml_file import ConfigError

_SECONDS_BETWEEN_LOOKS = 0.5
_WATCH_TOML = types.Registration(
    "mie-toml-files",
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    {"watchers": [{"globPattern": "**/*.toml"}]},
)


class ProjectTracker:
    """A document is known by `key_of` its URI."""

    def __init__(
        self,
        projects: Projects,
        buffers: Mapping[str, EditorBuffer],
        folders: Callable[[], Iterable[Path]],
        show: Callable[[Sequence[ConfigError]], None],
        on_moved: Callable[[list[str]], None],
        on_saved: Callable[[str], None],
    ) -> None:
        """`on_moved` gets the open documents that have been given other projects."""
        self._projects, self._buffers, self._folders, self._show = projects, buffers, folders, show
        self._on_moved, self._on_saved = on_moved, on_saved
        self._assigned: dict[str, Project] = {}
        """The project that each buffer was last given. Its document gets it later, in turn."""
        self._open_toml: dict[str, Path] = {}
        self._in_use: set[Project] = set()

    def listen(self, server: LanguageServer) -> None:
        """Take the client's word that `mie.toml` or a dialect file has changed."""

        @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
        def did_save(params: types.DidSaveTextDocumentParams) -> None:
            self.check_all(thoroughly=is_toml(params.text_document.uri))
            self._on_saved(key_of(params.text_document.uri))

        @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
        def did_change_watched_files(_: types.DidChangeWatchedFilesParams) -> None:
            self.check_all(thoroughly=True)

    def watch(self, server: LanguageServer) -> None:
        """Start to look for changes, with the client's help if it offers any."""
        workspace = server.client_capabilities.workspace
        watching = workspace.did_change_watched_files if workspace else None
        if watching and watching.dynamic_registration:
            server.client_register_capability(types.RegistrationParams([_WATCH_TOML]))
        # Even a client that watches files does so only inside its workspace.
        self._poll()

    def assign(self, key: str) -> Project:
        """The project of a document that is being opened."""
        self._projects.expire()
        project = self._assigned[key] = self._project_of(place_of(key))
        return project

    def assigned(self, key: str) -> Project:
        """The latest project of an open document."""
        return self._assigned[key]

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
        if key in self._buffers:
            project = self._project_of(place_of(key))
            if project is not self._assigned[key] or project not in self._in_use:
                self.check_all()

    def check_all(self, thoroughly: bool = False) -> None:
        """Check each open document again whose project has changed, and show their mistakes."""
        self._projects.expire(thoroughly)
        moved = []
        for key, buffer in self._buffers.items():
            project = self._project_of(place_of(key))
            if project is not self._assigned[key]:
                self._assigned[key] = project
                buffer.move_to(project)
                moved.append(key)
        if moved:
            self._on_moved(moved)
        in_use = [
            *self._assigned.values(),
            *map(self._projects.of, self._open_toml.values()),
            *self._workspace_projects(),
        ]
        if set(in_use) != self._in_use:
            self._in_use = set(in_use)
            self._show(config_errors_of(in_use))

    def _poll(self) -> None:
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self._poll)
        self.check_all()

    def _project_of(self, path: Path | None) -> Project:
        """A text that is no file has the workspace's project, if there is just one."""
        if path is None and len(projects := self._workspace_projects()) == 1:
            return projects.pop()
        return self._projects.of(path)

    def _workspace_projects(self) -> set[Project]:
        return {each for each in map(self._projects.of_folder, self._folders()) if each.root}
