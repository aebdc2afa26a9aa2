# PyInstaller's recipe: one folder with the programs `mie-lsp` and `filecheck`.

import sys

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

# Without them, the bundle holds no library but Python's and those in wheels, so we have each licence.
UNUSED = """
    _bz2 _curses _decimal _hashlib _lzma _sqlite3 _ssl _uuid _zstd pyexpat readline tkinter
""".split()
if sys.platform != "win32":
    UNUSED.append("_ctypes")
# manylinux wheels count on these too.
ON_EVERY_LINUX = ("libgcc_s.so.1", "libstdc++.so.6", "libz.so.1")

server = Analysis(
    ["entry.py"],
    hiddenimports=[*collect_submodules("mie_lsp"), *collect_submodules("lit")],
    datas=[
        *collect_data_files("mie_lsp"),
        # lit runs these as scripts.
        *collect_data_files("lit.builtin_commands", include_py_files=True),
    ],
    excludes=[*UNUSED, "setuptools"],
)
filecheck = Analysis(["filecheck_entry.py"], excludes=UNUSED)

parts = []
for name, analysis in (("mie-lsp", server), ("filecheck", filecheck)):
    libraries = [each for each in analysis.binaries if each[0] not in ON_EVERY_LINUX]
    program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name=name)
    parts += [program, libraries, analysis.datas]
COLLECT(*parts, name="mie-lsp", strip=sys.platform == "linux")
