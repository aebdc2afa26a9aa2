"""What pyproject.toml cannot say: where the queries are, and which modules are compiled."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# Every op of a text passes through these. docs/development.md says what they must keep to.
COMPILED = {
    "base": "cache pausing",
    "syntax": "lines nesting parser skeleton tokens wraps",
    "ir": "literals log nodes syntax template typing",
    "asm": (
        "context cursor custom_form headers lowering meaning_reader "
        "part_items type_rules type_solver"
    ),
    "asm/cache": "filling holes shape_syntax shapes spelled_types",
    "asm/format": "matcher op_matcher parameter_matcher prediction",
    "analysis": "control_flow dominance flows order placement resolver scopes symbols",
    "checks": (
        "blocks dialects finding flows graphs literals operand_types "
        "registers rules run signatures statements symbol_suggestions symbols terminators"
    ),
    "semantics": "machine",
    "incremental": "recheck region_rows",
    "diff": "evidence lockstep matching order tree values",
}


def extensions() -> list[Extension]:
    grammar = Extension(
        "mie_lsp.syntax._binding",
        sources=["grammar/bindings/python/binding.c", "grammar/src/parser.c"],
        include_dirs=["grammar/src"],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
    )
    # An editable install runs the source, and the steps that only ask for metadata need no build.
    if "bdist_wheel" not in sys.argv:
        return [grammar]
    from mypyc.build import mypycify

    paths = [
        f"server/mie_lsp/{package}/{module}.py"
        for package, modules in COMPILED.items()
        for module in modules.split()
    ]
    # The other modules import libraries that a build lacks, which must be no error.
    words = ["--follow-imports=silent", *paths]
    # Level 2 takes 40% longer to install, and opens a file about 2% sooner.
    library, *stubs = mypycify(
        words, opt_level="1", debug_level="0", group_name="mie_lsp._all", multi_file=True
    )
    library.include_dirs.append("build/mie_lsp")
    if sys.platform != "win32":
        # Its functions then call each other directly, and it loads sooner.
        library.extra_compile_args = [*library.extra_compile_args, "-fvisibility=hidden"]
    library.sources = in_batches(library.sources, os.cpu_count() or 1)
    return [library, grammar, *stubs]


def in_batches(sources: list[str], count: int) -> list[str]:
    """Joins C files into a few of about one size, since each must read the same big headers."""
    by_size = sorted(sources, key=os.path.getsize, reverse=True)
    batches = []
    for number in range(count):
        batch = Path("build", f"batch{number}.c")
        paths = (Path(source).resolve().as_posix() for source in by_size[number::count])
        batch.write_text("".join(f'#include "{path}"\n' for path in paths), "utf-8")
        batches.append(str(batch))
    return batches


class ParallelBuild(build_ext):
    """setuptools can build several extensions at once, but not several files of one."""

    def build_extensions(self) -> None:
        compile_in_turn = self.compiler.compile

        def compile_at_once(sources: list[str], **options: object) -> list[str]:
            with ThreadPoolExecutor(len(sources)) as pool:
                objects = pool.map(lambda source: compile_in_turn([source], **options), sources)
                return [each for (each,) in objects]

        # MSVC's driver sets itself up in its first call, which threads would race for.
        if self.compiler.compiler_type != "msvc":
            self.compiler.compile = compile_at_once
            self.parallel = True
        super().build_extensions()


setup(
    packages=[*find_packages("server"), "mie_lsp.queries", "mie_lsp.schemas"],
    ext_modules=extensions(),
    cmdclass={"build_ext": ParallelBuild},
)
