"""What pyproject.toml cannot say: where the queries are, and which modules are compiled."""

import sys

from setuptools import Extension, find_packages, setup

# Every op of a text passes through these. docs/development.md says what they must keep to.
COMPILED = {
    "base": "cache",
    "syntax": "lines nesting parser skeleton tokens",
    "ir": "log nodes syntax template typing",
    "asm": "context cursor custom_form headers lowering meaning_reader type_rules",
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
    # Level 2 takes 40% longer to install, and opens a file about 2% sooner.
    return [grammar, *mypycify(paths, opt_level="1", debug_level="0", group_name="mie_lsp._all")]


setup(
    packages=[*find_packages("server"), "mie_lsp.queries", "mie_lsp.schemas"],
    ext_modules=extensions(),
)
