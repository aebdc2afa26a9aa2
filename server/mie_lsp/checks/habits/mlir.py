"""The facts about MLIR in `mlir.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Renamed(NamedTuple):
    name: str
    types: str = ""


class Surplus(NamedTuple):
    at: str
    message: str
    drop: bool = False


class Mlir(NamedTuple):
    default_dialects: tuple[str, ...]
    visibilities: frozenset[str]
    types: frozenset[str]
    attributes: frozenset[str]
    flags: frozenset[str]
    renamed: Mapping[str, Renamed]
    similar: Mapping[str, str]
    lacking: frozenset[str]
    surplus: Mapping[str, Surplus]


@cache
def mlir() -> Mlir:
    data = tomllib.loads(Path(__file__).with_name("mlir.toml").read_text("utf-8"))
    return Mlir(
        default_dialects=tuple(data["default-dialects"]),
        visibilities=frozenset(data["visibilities"]),
        types=frozenset(data["types"]),
        attributes=frozenset(data["attributes"]),
        flags=frozenset(data["flags"]),
        renamed={name: Renamed(**entry) for name, entry in data["renamed"].items()},
        similar=data["similar"],
        lacking=frozenset(f"{name}.{op}" for name, ops in data["lacking"].items() for op in ops),
        surplus={name: Surplus(**entry) for name, entry in data["surplus"].items()},
    )
