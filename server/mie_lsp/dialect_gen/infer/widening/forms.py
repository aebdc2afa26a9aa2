"""Edits the format of an op so that one more use fits. Its names and its layout stay."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from mie_lsp.asm.format.compiler import FormatError
from mie_lsp.asm.format.directive import written_names
from mie_lsp.asm.format.groups import lone_choice
from mie_lsp.asm.format.keyword import lone_word
from mie_lsp.dialect_gen.dialect_file import Data
from mie_lsp.dialect_gen.infer.layout import OPERANDS, Layout, TooLong, Unit
from mie_lsp.dialect_gen.infer.op_table import Guess, draft_group, draft_op, tidy
from mie_lsp.dialect_gen.infer.uses import Use, UsePiece, body_cursor
from mie_lsp.dialect_gen.infer.widening.alignment import FormatItem, Gap, gaps_between, items_of
from mie_lsp.dialect_gen.infer.widening.entry import (
    fresh_name,
    is_fixed,
    make_optional,
    make_variadic,
    parts_in,
)
from mie_lsp.dialects.parts import SECTIONS
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition
from mie_lsp.ir.nodes import Op

_variables = re.compile(r"\$([\w-]+)")
_type_lists = re.compile(r"\b((?:functional-)?type(?:-list)?\()((?:\s*\$[\w-]+\s*,?)+)\)")


def with_use(entry: Data, use: Use, registry: Registry) -> Iterator[Data]:
    """From the smallest change to a new option for the whole use."""
    definition = use.op.intended
    assert definition
    if use.is_generic:
        return
    with suppress(TooLong, FormatError):
        if "format" not in entry:
            yield from (_with_first_format(entry, use, definition, each) for each in Layout)
            return
        items = items_of(entry["format"], definition)
        gaps = gaps_between(items, use.pieces, body_cursor(use.op, registry)[0], definition)
        whole = [Gap(range(len(items)), range(len(use.pieces)))]
        for each in [gaps, whole] if gaps and gaps != whole else [whole]:
            # Matching takes the first option that fits, so the longer one may have to lead.
            for is_new_first in (False, True):
                yield _Editor(entry, use, items, is_new_first).closing(each)


def with_all_operand_types(earlier: list[str], entry: Data) -> Data:
    """The entry, with the new operands in each list of the types of all the `earlier` ones."""

    def listing_all(match: re.Match[str]) -> str:
        return f"{match[1]}operands)" if _variables.findall(match[2]) == earlier else match[0]

    if "format" not in entry or list(entry.get("operands", ())) == earlier:
        return entry
    return entry | {"format": _type_lists.sub(listing_all, entry["format"])}


def with_unowned_type(entry: Data, op: Op) -> Iterator[Data]:
    """Where `type($a)` stands for the type of another operand, it becomes an attribute."""
    actual = [register.type if register else None for register in op.uses]
    for use, type_ in zip(op.syntax.uses, actual, strict=True):
        if use.part and use.stated and use.stated.type is not type_ and use.stated.type in actual:
            name = fresh_name("type", parts_in(entry))
            format_ = entry.get("format", "").replace(f"type(${use.part.name})", f"${name}")
            attributes = entry.get("attributes", {}) | {name: {"kind": "type", "optional": True}}
            yield entry | {"format": format_, "attributes": attributes}
            return


class _Editor:
    def __init__(
        self, entry: Data, use: Use, items: Sequence[FormatItem], is_new_first: bool
    ) -> None:
        self.entry, self.use, self.items = deepcopy(entry), use, items
        self.is_new_first = is_new_first

    def closing(self, gaps: Sequence[Gap]) -> Data:
        text, pieces, done = self.entry["format"], [], 0
        for gap in (each for whole in gaps for each in self._split(whole)):
            old = self.items[gap.items.start : gap.items.stop]
            start = end = self.items[gap.items.start - 1].end if gap.items.start else 0
            if old:
                start, end = old[0].start, old[-1].end
            group = self._group(gap, old, _spelled_out(text, old))
            pieces += [text[done:start], group if old else f" {group}" if start else f"{group} "]
            done = end
        return self.entry | {"format": "".join([*pieces, text[done:]]).strip(" ")}

    def _split(self, gap: Gap) -> list[Gap]:
        """Of `mul fast` and `add`, the first words are cases and the other is a flag."""
        items, pieces = gap
        is_words = all(lone_word(self.items[i].directives) for i in items) and all(
            self.use.pieces[i].kind == "word" for i in pieces
        )
        if not (is_words and items and pieces) or len(items) == len(pieces) == 1:
            return [gap]
        return [Gap(items[:1], pieces[:1]), *self._split(Gap(items[1:], pieces[1:]))]

    def _group(self, gap: Gap, old: Sequence[FormatItem], old_text: str) -> str:
        new = self.use.pieces[gap.pieces.start : gap.pieces.stop]
        if not old:
            return self._added(gap, new)
        if (
            (word := lone_word(old[0].directives))
            and len(old) == len(new) == 1
            and new[0].kind == "word"
        ):
            name = fresh_name("mode", self._taken())
            self._add("attributes", name, {"values": [word, new[0].text]})
            return f"${name}"
        parts = parts_in(self.entry)
        written = [name for item in old for name in written_names(item.directives)]
        for name in set(written) & parts.keys():
            make_optional(parts[name])
        if word and not written and word not in self._taken():
            # Without a part to show that the group is there, the generic form would lose it.
            self._add("attributes", word, {"kind": "flag"})
            old_text = f"${word}{old_text.removeprefix(old[0].text)}"
        choice, suffix = lone_choice([each for item in old for each in item.directives]), ""
        if choice and old_text.startswith("(") and "):(" not in old_text:
            old_text = old_text[1 : old_text.rindex(")")]
            suffix = "?" if choice.is_optional else ""
        if not new:
            return tidy(f"({old_text})?")
        options = [old_text, self._drafted(new, [])]
        return f"({' | '.join(options[::-1] if self.is_new_first else options)}){suffix}"

    def _added(self, gap: Gap, new: list[UsePiece]) -> str:
        kinds = tuple(piece.kind for piece in new)
        if kinds[0] == "," and kinds == kinds[:2] * (len(kinds) // 2) and kinds[1] != "word":
            return self._drafted(new, [Unit(kinds[:2], with_commas=False)])
        is_enclosed = gap.pieces.start and self.use.pieces[gap.pieces.start - 1].kind in ("(", "[")
        return tidy(f"({self._drafted(new, [OPERANDS] if is_enclosed else [])})?")

    def _drafted(self, new: list[UsePiece], lists: list[Unit]) -> str:
        use = replace(self.use, pieces=new, entries={}, results=None)
        format_, sections = draft_group(use, lists, self._taken())
        for section, parts in sections.items():
            for name, part in parts.items():
                self._add(section, name, part)
        return format_

    def _add(self, section: str, name: str, part: Data) -> None:
        """Optional, since no earlier use has it in either form."""
        make_optional(part)
        regions = self.entry.get("regions", {}).values()
        holder = next(iter(regions), {}) if section == "parameters" else self.entry
        holder.setdefault(section, {})[name] = part

    def _taken(self) -> set[str]:
        return {*parts_in(self.entry), *self.use.entries, SYMBOL_NAME}


def _spelled_out(text: str, items: Sequence[FormatItem]) -> str:
    """Their text, fit for a group: only outside one may an optional `$name` be left out."""
    pieces, done = [], items[0].start if items else 0
    for item in items:
        is_implied = item.text[0] != "(" and lone_choice(item.directives)
        pieces += [text[done : item.start], f"({item.text})?" if is_implied else item.text]
        done = item.end
    return "".join(pieces)


def _with_first_format(entry: Data, use: Use, definition: OpDefinition, layout: Layout) -> Data:
    """For an op that had only the generic form. The draft's parts take the names that it has."""
    changed, names = deepcopy(entry), {}
    traits = {"symbol"} if SYMBOL_NAME in definition.parts else set()
    drafted = draft_op([use], traits, Guess(layout), parts_in(entry))
    for section in SECTIONS:
        own = iter(changed.get(section, {}).copy() if section != "attributes" else ())
        for name, part in drafted.get(section, {}).items():
            if old := next(own, None):
                names[name] = old
                if part.get("variadic"):
                    make_variadic(changed[section][old])
                if "parameters" in part:
                    changed[section][old].setdefault("parameters", part["parameters"])
            elif name not in use.entries:
                make_optional(part)
                part.update({"type": "?"} if "type(" in part.get("type", "") else {})
                changed.setdefault(section, {})[name] = part
    format_ = _variables.sub(lambda m: f"${names.get(m[1], m[1])}", drafted["format"])
    has_required = any(map(is_fixed, entry.get("attributes", {}).values()))
    is_needed = has_required and "attr-dict" not in format_
    return changed | {"format": f"{format_} attr-dict".lstrip() if is_needed else format_}
