"""Bundles the installed mie-lsp with its Python, as an archive and as a `.vsix`, in `dist/`."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DIST = ROOT / "dist"

_ARCHITECTURES = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}
_NOTICES = ("licen", "copying", "notice")


def main() -> None:
    # As VS Code names platforms.
    target = f"{sys.platform}-{_ARCHITECTURES[platform.machine().lower()]}"
    name = DIST / f"mie-lsp-{metadata.version('mie-lsp')}-{target}"
    with TemporaryDirectory() as scratch:
        server = _freeze(Path(scratch))
        (server / "LICENSES.txt").write_text(f"\n{'-' * 80}\n\n".join(_licences()), "utf-8")
        _package_extension(server, target, f"{name}.vsix")
        shutil.copytree(ROOT / "editors" / "vim", server / "vim")
        kind = "zip" if sys.platform == "win32" else "gztar"
        shutil.make_archive(str(name), kind, server.parent, server.name, owner="root", group="root")


def _freeze(scratch: Path) -> Path:
    places = [f"--distpath={scratch / 'dist'}", f"--workpath={scratch / 'work'}"]
    command = [sys.executable, "-m", "PyInstaller", "--log-level=WARN", *places]
    subprocess.run([*command, str(HERE / "mie-lsp.spec")], check=True, cwd=scratch)
    # A `.vsix` cannot hold links.
    return shutil.copytree(scratch / "dist" / "mie-lsp", scratch / "mie-lsp")


def _licences() -> Iterator[str]:
    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    yield f"Python {platform.python_version()}\n\n{Path(python, 'LICENSE.txt').read_text('utf-8')}"
    # PyInstaller's loader starts each program.
    for name in sorted(_with_dependencies("mie-lsp") | {"pyinstaller"}):
        package = metadata.distribution(name)
        files = [
            file
            for file in package.files or ()
            if file.parts[0].endswith(".dist-info")
            and any(n in str(file).lower() for n in _NOTICES)
        ]
        if not files:
            sys.exit(f"{name} comes with no licence, so it cannot be bundled")
        texts = "\n".join(file.read_text("utf-8") for file in files)
        yield f"{name} {package.version}\n\n{texts}"


def _with_dependencies(name: str) -> set[str]:
    found = {metadata.distribution(name).name}
    for requirement in map(Requirement, metadata.requires(name) or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            found |= _with_dependencies(requirement.name)
    return found


def _package_extension(server: Path, target: str, output: str) -> None:
    npm = shutil.which("npm") or sys.exit("the extension needs Node.js and npm")
    environment = {**os.environ, "BUNDLED_SERVER": str(server)}
    for words in (
        ["install", "--no-audit", "--no-fund", "--no-package-lock"],
        ["run", "package", "--", "--target", target, "--out", output],
    ):
        subprocess.run([npm, *words], check=True, cwd=ROOT / "editors" / "vscode", env=environment)


if __name__ == "__main__":
    main()
