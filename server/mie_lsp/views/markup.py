"""Short documents for hover and `explain`, as Markdown or plain text. Users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mie_lsp.base.terminal import printable

_CODE_SPAN = re.compile(r"`([^`]+)`")
_SPECIAL = re.compile(r"[\\`*_\[\]<>~&|$@]|:(?=//)|(?<=www)\.|^[#+=-]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


class CodeBlock(NamedTuple):
    """A block of Mie."""

    text: str


class Paragraph(NamedTuple):
    """In `text`, only backticks around code have a meaning."""

    text: str
    title: str = ""


class Bullets(NamedTuple):
    title: str
    items: Sequence[str]


class Link(NamedTuple):
    """To a line of a file."""

    title: str
    text: str
    path: Path
    line: int


Section: TypeAlias = CodeBlock | Paragraph | Bullets | Link


def to_markdown(sections: Sequence[Section]) -> str:
    rendered = []
    for section in sections:
        if isinstance(section, CodeBlock):
            fence = "`" * max(3, _longest_backticks(section.text) + 1)
            rendered.append(f"{fence}mie\n{printable(section.text)}\n{fence}")
        elif isinstance(section, Paragraph):
            title = f"**{section.title}:** " if section.title else ""
            rendered.append(f"{title}{inline_markdown(section.text)}".rstrip())
        elif isinstance(section, Link):
            text = inline_markdown(section.text.replace("`", ""))
            uri = f"{section.path.as_uri()}#L{section.line}"
            rendered.append(f"**{section.title}:** [{text}]({uri})")
        else:
            items = [f"- {inline_markdown(item)}" for item in section.items]
            rendered.append("\n".join([f"**{section.title}:**", "", *items]))
    return "\n\n".join(rendered)


def to_plain_text(sections: Sequence[Section]) -> str:
    rendered = []
    for section in sections:
        if isinstance(section, CodeBlock):
            rendered.append(section.text)
        elif isinstance(section, Paragraph):
            title = f"{section.title}: " if section.title else ""
            rendered.append(f"{title}{_without_backticks(section.text)}".rstrip())
        elif isinstance(section, Link):
            rendered.append(f"{section.title}: {section.text}")
        else:
            items = [f"  {_without_backticks(item)}" for item in section.items]
            rendered.append("\n".join([f"{section.title}:", *items]))
    return printable("\n\n".join(rendered))


def inline_markdown(text: str) -> str:
    pieces = _CODE_SPAN.split(printable(" ".join(text.split())))
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            pieces[index] = _SPECIAL.sub(r"\\\g<0>", piece)
        else:
            # Two spans that touch would read as one, with other backticks at its ends.
            touches = index > 1 and not pieces[index - 1]
            pieces[index] = f" `{piece}`" if touches else f"`{piece}`"
    return _LIST_NUMBER.sub(r"\g<0>\\", "".join(pieces))


def notice(text: str) -> str:
    """For a pop-up message. VS Code makes a link, even one that runs a command, of `[a](b)`."""
    return printable(" ".join(text.split())).replace("](", "] (")


def _without_backticks(text: str) -> str:
    return _CODE_SPAN.sub(r"\1", " ".join(text.split()))


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
