"""Shows the mistakes in `mie.toml` and dialect files, whether or not those are open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from mie_lsp.base.text import Encoding
from mie_lsp.base.uris import key_of
from mie_lsp.lsp.diagnostics import DiagnosticSupport, to_json
from mie_lsp.lsp.view import Mapper
from mie_lsp.views.markup import notice
from mie_lsp.workspace.toml_file import ConfigError

_Items = list[dict[str, Any]]


class ConfigErrorBoard:
    def __init__(self, publish: Callable[[str, _Items], None], tell: Callable[[str], None]) -> None:
        self._publish, self._tell = publish, tell
        self._spellings: dict[str, str] = {}
        self._published: dict[str, _Items | None] = {}
        """What the client has for each URI. None if that is not known."""
        self._told: set[tuple[Path, str]] = set()

    def opened(self, uri: str) -> None:
        """The next `show` sends the file's diagnostics again, under this spelling."""
        earlier = self._spellings.get(key_of(uri), key_of(uri))
        if self._published.pop(earlier, None) and earlier != uri:
            self._publish(earlier, [])
        self._spellings[key_of(uri)] = uri
        self._published[uri] = None

    def show(
        self, config_errors: Sequence[ConfigError], encoding: Encoding, support: DiagnosticSupport
    ) -> None:
        """Replace what is shown. Only what has changed is sent."""
        by_uri: dict[str, _Items] = {}
        for path, text, diagnostic in config_errors:
            uri = self._spellings.get(path.as_uri(), path.as_uri())
            item = to_json(diagnostic, Mapper(uri, text, encoding), support)
            by_uri.setdefault(uri, []).append(item)
        for uri in {**self._published, **by_uri}:
            if (items := by_uri.get(uri, [])) != self._published.get(uri):
                self._publish(uri, items)
        self._published = dict(by_uri)

        by_identity = {(each.path, each.diagnostic.message): each for each in config_errors}
        if new := [each for identity, each in by_identity.items() if identity not in self._told]:
            self._tell(_notice(new))
        self._told = set(by_identity)


def _notice(config_errors: Sequence[ConfigError]) -> str:
    """Editors cut a long message short, so it names the file without its folder."""
    path, _, diagnostic = config_errors[0]
    more = f" (and {len(config_errors) - 1} more)" if len(config_errors) > 1 else ""
    return notice(f"{path.name}:{diagnostic.span.start.row + 1}: {diagnostic.message}{more}")
