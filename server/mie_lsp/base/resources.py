"""Where the files are that are installed for other programs to read."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def queries_folder() -> Path:
    return _folder("grammar/queries")


def schema_file(name: str) -> Path:
    return _folder("schemas") / f"{name}.schema.json"


def _folder(in_checkout: str) -> Path:
    """A wheel has it in the package. An editable install runs from the checkout."""
    in_wheel = _PACKAGE / Path(in_checkout).name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1] / in_checkout
