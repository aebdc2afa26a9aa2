"""Links the declaration of a function to its definition elsewhere in the project.

Their signatures match, and the declaration names the definition as `ivy.global-ref` would or, if
the definition is in no package, by its plain name.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from mie_lsp.base.text import Position
from mie_lsp.features.navigation.packages import Function, Links
from mie_lsp.ir.types import UNKNOWN, matches


class Place(NamedTuple):
    """Where the name of a symbol's definition or declaration starts."""

    uri: str
    position: Position


class Declarations:
    def __init__(self, files: Mapping[str, Links], projects: Mapping[str, Hashable]) -> None:
        self._projects = projects
        self.functions = {
            Place(uri, position): function
            for uri, links in files.items()
            for position, function in links.functions.items()
        }
        self._declared: list[Place] = []
        self._defined: dict[str, list[Place]] = defaultdict(list)
        for place, function in self.functions.items():
            if function.is_declaration:
                self._declared.append(place)
            else:
                self._defined[function.full_name].append(place)

    def definitions_of(self, place: Place) -> list[Place]:
        """What the declaration at a place may stand for. Any other symbol stands for itself."""
        function = self.functions.get(place)
        for name in _names_sought(function) if function and function.is_declaration else ():
            if found := [each for each in self._defined.get(name, ()) if self._fit(place, each)]:
                return found
        return [place]

    def linked(self, places: Iterable[Place]) -> list[Place]:
        """The definitions of the symbols at these places, and then all their declarations."""
        defined = [each for place in places for each in self.definitions_of(place)]
        declared = (p for p in self._declared if set(self.definitions_of(p)).intersection(defined))
        return list(dict.fromkeys([*defined, *declared]))

    def renamed(self, names: Mapping[Place, str]) -> Declarations:
        """The links as they would be, if the functions at these places had these names."""
        files: dict[str, Links] = defaultdict(Links)
        for place, function in self.functions.items():
            name = names.get(place, function.name)
            files[place.uri].functions[place.position] = function._replace(name=name)
        return Declarations(files, self._projects)

    def _fit(self, declaration: Place, definition: Place) -> bool:
        declared, defined = self.functions[declaration], self.functions[definition]
        if self._projects[declaration.uri] != self._projects[definition.uri]:
            return False
        # The parts of a split file are tests of their own.
        if declaration.uri == definition.uri and declared.visibility is not defined.visibility:
            return False
        return matches(declared.signature or UNKNOWN, defined.signature or UNKNOWN)


def _names_sought(declaration: Function) -> list[str]:
    """Its own packages come before a function of the same name that is in none."""
    as_written, *in_packages = declaration.visibility.candidates(declaration.name)
    return [*in_packages, as_written]
