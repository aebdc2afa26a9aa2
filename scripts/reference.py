"""Writes docs/reference/ from the definitions of the dialects and the diagnostics."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from mie_lsp.base.diagnostics import BAD_CONFIG, BAD_CONFIG_MEANING, CODES
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.ir.definitions import Definition
from mie_lsp.views.explain import describe
from mie_lsp.views.markup import CodeBlock, Paragraph, to_markdown

FOLDER = Path(__file__).parent.parent / "docs" / "reference"
_NOTICE = "<!-- Generated from the definitions by `make reference`. Do not edit. -->"


def pages() -> dict[str, str]:
    return {
        "dialects.md": "\n\n".join(_dialects()) + "\n",
        "diagnostics.md": "\n\n".join(_diagnostics()) + "\n",
    }


def _dialects() -> Iterator[str]:
    registry = builtin_registry()
    yield from (_NOTICE, "# Built-in dialects")
    yield (
        "Each entry's status says whether upstream has it. All constraints, and all uses of traits "
        "but `select.graph-scope` on `select.graph` and `builtin.symbol` on `func.func`, are this "
        "project's. In a form, `[ ]` marks an optional part, `...` a repetition and `T` a type."
    )
    yield " · ".join(f"[{name}](#{name})" for name in registry.dialects)
    groups: list[tuple[str, list[Definition]]] = [
        ("", list(dict.fromkeys(registry.ops.values()))),
        ("!", list(registry.types.values())),
        ("#", list(registry.attributes.values())),
        ("", list(registry.traits.values())),
    ]
    for name, dialect in registry.dialects.items():
        yield from (f"## {name}", to_markdown([Paragraph(dialect.summary)]))
        for sigil, definitions in groups:
            for definition in definitions:
                if definition.name.lstrip("+*").startswith(f"{name}."):
                    yield f"### `{sigil}{definition.name}`"
                    yield to_markdown(describe(definition, registry))


def _diagnostics() -> Iterator[str]:
    yield from (_NOTICE, "# Diagnostics")
    yield (
        "The codes are a public interface. [Settings](../settings.md) can change any severity, and "
        "`mie-lsp explain CODE` prints an entry."
    )
    for name, code in CODES.items():
        yield f"## `{name}`"
        severity = Paragraph(str(code.severity or "off"), "Severity")
        example = [CodeBlock(code.example)] if code.example else []
        yield to_markdown([Paragraph(code.meaning), severity, *example])
    yield f"## `{BAD_CONFIG}`"
    yield to_markdown([Paragraph(BAD_CONFIG_MEANING), Paragraph("always error", "Severity")])


if __name__ == "__main__":
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, "utf-8", newline="\n")
