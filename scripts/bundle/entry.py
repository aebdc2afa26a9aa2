"""Where the bundled `mie-lsp` starts."""

import multiprocessing
import os
import runpy
import sys


def _forget_the_bundle() -> None:
    """So that the commands that we start, such as a user's compiler, load their own libraries."""
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in os.environ:
            os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")


def _run() -> None:
    """We and lit start Python as `sys.executable`, which is this program. No command looks so."""
    match sys.argv[1:]:
        case ["-P", "-m", module, *words]:
            sys.argv = [module, *words]
            runpy.run_module(module, run_name="__main__")
        case ["-P", "-c", code, *words]:
            sys.argv = ["-c", *words]
            exec(code, {"__name__": "__main__"})
        case [script, *_] if script.endswith(".py"):
            del sys.argv[0]
            runpy.run_path(script, run_name="__main__")
        case _:
            from mie_lsp.cli.main import main

            sys.exit(main())


_forget_the_bundle()
multiprocessing.freeze_support()
_run()
