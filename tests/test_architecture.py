"""The rules of docs/architecture.md that a program can check."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from mie_lsp.dialects.registry import builtin_registry
from tests.support import ROOT

PACKAGE = ROOT / "server" / "mie_lsp"
LAYERS = [
    *["__init__", "base", "syntax", "ir", "asm", "analysis", "checks", "semantics", "dialects"],
    *["incremental", "workspace", "api"],
    *["rewrite", "passes", "reduce", "dialect_gen", "views", "diff", "validation", "logs"],
    *["compiler", "features", "lsp", "dap", "cli", "__main__"],
]
ONLY_IMPORTER = {
    "tree_sitter": "syntax",
    "tree_sitter_toml": "syntax",
    "greenlet": "lsp",
    "pygls": "lsp",
    "lsprotocol": "lsp",
}
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in sorted(PACKAGE.rglob("*.py"))
}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(tree):
    """The modules of this package that a module imports."""
    for name in imports(tree):
        if name.startswith("mie_lsp."):
            name = name.removeprefix("mie_lsp.")
            yield name if name in TREES else name.rpartition(".")[0] or "__init__"


def layer(module):
    return LAYERS.index(module.partition(".")[0])


def test_each_layer_imports_only_from_those_above_it():
    upward = [
        (module, imported)
        for module, tree in TREES.items()
        for imported in own_imports(tree)
        if layer(imported) > layer(module)
    ]
    assert upward == []


def test_the_debug_adapter_does_not_import_the_language_server():
    adapter = [tree for module, tree in TREES.items() if layer(module) == layer("dap")]
    imported = {name for tree in adapter for name in own_imports(tree)}
    assert [name for name in imported if layer(name) == layer("lsp")] == []


def test_no_modules_import_each_other():
    graph = {module: set(own_imports(tree)) for module, tree in TREES.items()}
    assert set(TopologicalSorter(graph).static_order()) >= set(TREES)


@pytest.mark.parametrize(("library", "owner"), ONLY_IMPORTER.items())
def test_a_library_has_one_importer(library, owner):
    importers = {
        module.partition(".")[0]
        for module, tree in TREES.items()
        if any(name.partition(".")[0] == library for name in imports(tree))
    }
    assert importers == {owner}


def uses(tree):
    """The names of the attributes that a module reads or sets."""
    return {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}


def test_only_the_parser_imports_its_cache():
    importers = {
        module.partition(".")[0]
        for module, tree in TREES.items()
        if any(name.startswith("asm.cache.") for name in own_imports(tree))
    }
    assert importers == {"asm"}


def test_the_cache_entry_is_private_to_the_parser():
    users = {
        module
        for module, tree in TREES.items()
        if "ir.template" in own_imports(tree) or uses(tree) & {"_template", "_parsed", "_lexemes"}
    }
    # These two hide it from all others.
    assert {module for module in users if layer(module) != layer("asm")} == {
        "ir.nodes",
        "ir.syntax",
    }


def classes(tree):
    return [node for node in tree.body if isinstance(node, ast.ClassDef)]


def test_only_the_formats_package_tells_directives_apart():
    inside = {module for module in TREES if module.startswith("asm.format.")}
    kinds = {
        f"mie_lsp.{module}.{node.name}"
        for module in inside
        for node in classes(TREES[module])
        if "Directive" in map(ast.unparse, node.bases)
    }
    homes = {kind.rpartition(".")[0] for kind in kinds}
    outside = {name for module in TREES.keys() - inside for name in imports(TREES[module])}
    assert len(kinds) >= 8
    assert outside & (kinds | homes) == set()


def test_a_public_class_name_is_used_once():
    # The API's classes wrap those of the same names.
    trees = [tree for module, tree in TREES.items() if module != "api"]
    names = Counter(node.name for tree in trees for node in classes(tree))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_only_entry_points_tune_the_process():
    tuners = {
        module.partition(".")[0]
        for module, tree in TREES.items()
        if "gc" in imports(tree) or uses(tree) & {"setrecursionlimit", "basicConfig"}
    }
    assert tuners <= {"cli", "lsp", "dap"}


def test_python_names_no_op():
    names = set(builtin_registry().ops)
    mentions = [
        (module, node.value)
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        # The table of diagnostic codes holds example programs.
        if module != "base.diagnostics" and isinstance(node, ast.Constant) and node.value in names
    ]
    assert mentions == []


def test_only_serving_imports_the_protocol():
    code = (
        "import sys, importlib, mie_lsp.cli.main as main\n"
        "for name in main.COMMANDS:\n"
        "    importlib.import_module('mie_lsp.cli.' + name.replace('-', '_'))\n"
        "print([name for name in ('lsprotocol', 'pygls') if name in sys.modules])"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "[]\n"


def test_a_plain_check_imports_no_tool_and_no_slow_library():
    code = "import sys, mie_lsp.cli.main, mie_lsp.cli.check; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    slow = {"asyncio", "multiprocessing", "orjson", "psutil", "rapidfuzz"}
    slow |= {"difflib", "json", "tree_sitter_toml"}
    if sys.version_info < (3, 14):  # Since then, `logging` imports it.
        slow.add("dataclasses")
    unused = ("rewrite", "features", "diff", "passes", "logs", "views")
    unused += ("incremental.log", "checks.habits", "dialects.expression_compiler")
    tools = {f"mie_lsp.{name}" for name in unused}
    assert "mie_lsp.cli.check" in result.stdout.split()
    assert (slow | tools) & set(result.stdout.split()) == set()
