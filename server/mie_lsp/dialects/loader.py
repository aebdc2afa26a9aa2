"""Turns the entries of a parsed dialect file into definitions."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.asm.format.directive import Format, keywords_in, written_names
from mie_lsp.asm.format.op_checks import format_errors
from mie_lsp.asm.format.parameter_checks import shapes_before_types
from mie_lsp.asm.generic_layout import split_error
from mie_lsp.base.spelling import did_you_mean, hint, nearest
from mie_lsp.dialects.amending import AMENDING_KEYS, amended
from mie_lsp.dialects.constraints import compile_type
from mie_lsp.dialects.errors import DefinitionError
from mie_lsp.dialects.flows import load_flows, load_operand_flows
from mie_lsp.dialects.formats import load_format, load_parameter_format
from mie_lsp.dialects.parameters import load_enum, load_parameters
from mie_lsp.dialects.parts import SECTIONS, load_parts
from mie_lsp.dialects.rules import load_rules
from mie_lsp.dialects.table import Table
from mie_lsp.ir import definitions, types
from mie_lsp.ir.definitions import (
    AttributeDefinition,
    Definition,
    OpDefinition,
    PartDefinition,
    TraitDefinition,
    TypeDefinition,
)
from mie_lsp.ir.types import Type
from mie_lsp.semantics.rules import FOLD_RULES
from mie_lsp.semantics.run_rules import RUN_RULES, misfit, shape_of
from mie_lsp.syntax.tokens import is_word

STATUSES = {
    "registered": "registered in upstream's code",
    "sampled": "seen only in upstream's samples",
    "assumed": "assumed by this project, not upstream's",
    "user": "defined by a project's dialect file",
}
ENTRY_KEYS = ("summary", "status", "example", "source")
DIALECT_KEYS = (*ENTRY_KEYS, "types", "attributes", "traits", "interfaces", "ops")
FILE_KEYS = ("name", *DIALECT_KEYS, "dialects")
TYPE_KEYS = (*ENTRY_KEYS, "parameters", "format", "rules")
ATTRIBUTE_KEYS = (*TYPE_KEYS, "kind", "values")
OP_KEYS = (
    *ENTRY_KEYS,
    *SECTIONS,
    "traits",
    "interfaces",
    "format",
    "aliases",
    "parents",
    "yields-to",
    "operand-flows",
    "flows",
    "rules",
    "calls",
    "signature",
    "fold",
    "run",
    "opaque",
    "unsplit-generic",
    "legacy-words",
    "type-prefixed-format",
)

VALUE_KINDS = (
    "any",
    "integer",
    "float",
    "number",
    "string",
    "array",
    "type",
    "function-type",
    "symbol",
)
"""What a dialect's attribute may hold between its `<` and `>`."""

_entry_name = re.compile(r"([+*]?)([A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*)", re.ASCII).fullmatch


class DialectLoader:
    """Loads the entries of one dialect. Each method raises `DefinitionError` for a bad entry."""

    def __init__(self, path: Path, root: Table) -> None:
        self.path = path
        self.dialect = root.key[-1] if root.key else root.string("name")
        if not is_word(self.dialect):
            raise root.error("name", 'expected the dialect\'s name, one word: `name = "toy"`')
        self.definition = Definition(name=self.dialect, **self._entry(root))

    def amended(self, table: Table, known: Mapping[str, Definition]) -> Table:
        """The entry, laid over the one in `known` that it amends, if it does."""
        if "amend" not in table and "drop" not in table:
            return table
        prefix = table.key[-1][:1] if table.key[-1][:1] in ("+", "*") else ""
        return amended(table, prefix + self._name(table, may_have_prefix=True), known)

    def type(self, table: Table, vocabulary: Vocabulary) -> TypeDefinition:
        _allow_only(table, TYPE_KEYS)
        name = self._name(table)
        is_list = name != types.MEMREF and "format" not in table
        parameters = load_parameters(table, vocabulary, is_list)
        return TypeDefinition(
            name=name, **_parametrized(table, parameters, vocabulary), **self._entry(table)
        )

    def attribute(self, table: Table, vocabulary: Vocabulary) -> AttributeDefinition:
        _allow_only(table, ATTRIBUTE_KEYS)
        name = self._name(table)
        contents = [key for key in ("kind", "values", "parameters") if key in table]
        if len(contents) > 1:
            raise table.error(contents[1], f"`{contents[0]}` says what it holds already; drop one")
        if "parameters" in table:
            kind, parameters = (
                "parameters",
                load_parameters(table, vocabulary, "format" not in table),
            )
        elif key := next((key for key in ("format", "rules") if key in table), None):
            raise table.error(key, f"only an attribute with `parameters` has `{key}`")
        elif "values" in table:
            kind, parameters = "enum", (load_enum(table, name),)
        else:
            kind, parameters = table.string("kind", "any", VALUE_KINDS), ()
        return AttributeDefinition(
            name=name,
            kind=kind,
            **_parametrized(table, parameters, vocabulary),
            **self._entry(table),
        )

    def trait(self, table: Table) -> TraitDefinition:
        _allow_only(table, ENTRY_KEYS)
        is_interface = table.key[-2] == "interfaces"
        name = self._name(table)
        return TraitDefinition(name=name, is_interface=is_interface, **self._entry(table))

    def op(
        self,
        table: Table,
        vocabulary: Vocabulary,
        known_traits: Mapping[str, TraitDefinition],
        op_names: Collection[str],
    ) -> OpDefinition:
        _allow_only(table, OP_KEYS)
        traits = self._traits(table, known_traits)
        prefix = _prefix(table, traits)
        if prefix:
            traits.add(definitions.GRAPH_ONLY if prefix == "+" else definitions.GRAPH_OP)
        parts = load_parts(table, vocabulary, is_symbol=definitions.SYMBOL in traits)
        format_ = load_format(table, "format", parts)
        if (ordered := _in_order_of(format_ or (), parts)) is not parts:
            parts, format_ = ordered, load_format(table, "format", ordered)
        op_name = partial(self._op_name, op_names)
        name = prefix + self._name(table, may_have_prefix=True)
        return OpDefinition(
            name=name,
            parts=parts,
            format=() if _is_opaque(table) else format_,
            in_format=frozenset(written_names(format_ or ())),
            is_opaque=_is_opaque(table),
            traits=frozenset(traits),
            aliases=tuple(prefix + self._alias(table, a) for a in table.strings("aliases")),
            parents=tuple(op_name(table, "parents", name) for name in table.strings("parents")),
            flows=load_flows(table, parts, op_name),
            operand_flows=load_operand_flows(table, name, parts, format_ or ()),
            rules=load_rules(table, parts, vocabulary),
            calls=_attribute(table, "calls", parts, "symbol"),
            signature=_signature(table, parts, vocabulary),
            fold=_fold(table, parts),
            run=_run(table, parts),
            allows_unsplit=table.boolean("unsplit-generic"),
            legacy_words=_legacy_words(table, format_ or ()),
            type_prefixed_format=load_format(table, "type-prefixed-format", parts),
            **self._entry(table),
        )

    def op_names(self, root: Table) -> dict[str, str]:
        """The names that the file gives its ops, whether or not those load, each with its key."""
        ops = root.data.get("ops")
        names = {}
        for key, entry in ops.items() if isinstance(ops, dict) else ():
            aliases = entry.get("aliases") if isinstance(entry, dict) else None
            for name in [key, *(aliases if isinstance(aliases, list) else ())]:
                prefix = key[:1] if key[:1] in ("+", "*") else ""
                names[f"{prefix}{self.dialect}.{str(name).lstrip('+*')}"] = key
        return names

    def _entry(self, table: Table) -> dict[str, Any]:
        return {
            "summary": table.string("summary").strip(),
            "status": table.string("status", "user", STATUSES),
            "example": table.string("example").strip("\n"),
            "source": table.string("source"),
            "path": self.path,
            "key": table.key,
            "table": table.data,
        }

    def _name(self, table: Table, may_have_prefix: bool = False) -> str:
        match = _entry_name(table.key[-1])
        if not match or (match[1] and not may_have_prefix):
            raise DefinitionError(table.key, "a name is words joined by dots, such as `msg.send`")
        if match[2].startswith(f"{self.dialect}."):
            short = match[2].removeprefix(f"{self.dialect}.")
            raise DefinitionError(table.key, f"leave the dialect out of the name: write `{short}`")
        return f"{self.dialect}.{match[2]}"

    def _alias(self, table: Table, alias: str) -> str:
        if not (match := _entry_name(alias)):
            raise table.error("aliases", f"`{alias}` is not a name; write it as an op's key")
        return f"{self.dialect}.{match[2].removeprefix(f'{self.dialect}.')}"

    def _op_name(self, known: Collection[str], table: Table, key: str, name: str) -> str:
        full_name = next((n for n in (name, f"{self.dialect}.{name}") if n in known), None)
        if full_name is None:
            close = nearest(name, known) or nearest(f"{self.dialect}.{name}", known)
            advice = did_you_mean(close) or "; write the name of a known op, such as `func.func`"
            raise table.error(key, f"there is no op `{name}`{advice}")
        return full_name

    def _traits(self, table: Table, known: Mapping[str, TraitDefinition]) -> set[str]:
        traits = set()
        for section in ("traits", "interfaces"):
            for name in table.strings(section):
                spellings = (name, f"{self.dialect}.{name}", f"builtin.{name}", f"select.{name}")
                full_name = next((each for each in spellings if each in known), None)
                if full_name is None:
                    names = [each.removeprefix("builtin.") for each in known]
                    advice = hint(name, names)
                    raise table.error(section, f"there is no {section[:-1]} `{name}`{advice}")
                traits.add(full_name)
        return traits


def check_op(op: OpDefinition) -> None:
    """The costlier checks, of an op as a whole. Raises `DefinitionError`."""
    if op.is_opaque:
        return
    for key, format_ in (("format", op.format), ("type-prefixed-format", op.type_prefixed_format)):
        if format_ is not None and (message := next(format_errors(format_, op), None)):
            raise DefinitionError((*op.key, key), message)
    if error := split_error(op):
        part, message = error
        raise DefinitionError((*op.key, f"{part.role}s", part.name), message)


def split_enums(root: Table) -> tuple[Table, Table]:
    """Two dialects: one with just its enum attributes, and one with just its other attributes."""
    entries = root.data.get("attributes", {})
    if not isinstance(entries, dict):
        return Table({}, root.key), root
    enums = {name: e for name, e in entries.items() if isinstance(e, dict) and "values" in e}
    others = {name: each for name, each in entries.items() if name not in enums}
    return Table({"attributes": enums}, root.key), Table({"attributes": others}, root.key)


def _parametrized(
    entry: Table, parameters: tuple[PartDefinition, ...], vocabulary: Vocabulary
) -> dict[str, Any]:
    parts = {part.name: part for part in parameters}
    format_ = load_parameter_format(entry, parts)
    return {
        "parameters": parameters,
        "format": format_,
        "has_cross": types.CROSS in keywords_in(format_ or ()),
        "shapes_before_types": shapes_before_types(format_ or (), parts),
        "rules": load_rules(entry, parts, vocabulary),
    }


def _allow_only(entry: Table, keys: Collection[str]) -> None:
    for name, value in entry.data.items():
        # TOML reads `[ops.msg.send]` as a table `send` inside the op `msg`.
        if name not in keys and isinstance(value, dict) and not nearest(name, keys):
            section, outer = ".".join(entry.key[:-1]), entry.key[-1]
            advice = f'if it is part of the name, write `[{section}."{outer}.{name}"]`'
            listed = hint(name, (*keys, *AMENDING_KEYS)).replace("; write", "; else write")
            raise entry.error(name, f"unknown key `{name}`; {advice}{listed}")
    entry.allow_only((*keys, *AMENDING_KEYS))


def _prefix(table: Table, traits: Collection[str]) -> str:
    prefix = table.key[-1][:1] if table.key[-1][:1] in ("+", "*") else ""
    if definitions.GRAPH_ONLY in traits:
        if prefix == "*":
            raise table.error("traits", "a `graph-only` op is written with `+`; drop the `*`")
        prefix = "+"
    if prefix and "format" not in table and not _is_opaque(table):
        raise DefinitionError(table.key, f"a `{prefix}` op has no generic form: add a `format`")
    return prefix


def _is_opaque(table: Table) -> bool:
    allowed = (*ENTRY_KEYS, "opaque", "traits", "interfaces", "aliases", "parents")
    if table.boolean("opaque") and (key := next((k for k in table if k not in allowed), None)):
        raise table.error(key, f"an opaque op accepts any text, and has no `{key}`; drop `opaque`")
    return table.boolean("opaque")


def _in_order_of(format_: Format, parts: dict[str, PartDefinition]) -> dict[str, PartDefinition]:
    """The generic form lists operands, successors and regions in the order of the custom form."""
    roles = ("operand", "successor", "region")
    written = [parts[name] for name in written_names(format_)]
    pending = {role: iter([p for p in written if p.role == role]) for role in roles}
    names = {part.name for part in written if part.role in roles}
    order = [next(pending[part.role]).name if n in names else n for n, part in parts.items()]
    return parts if order == list(parts) else {name: parts[name] for name in order}


def _fold(table: Table, parts: Mapping[str, PartDefinition]) -> str | definitions.Formula | None:
    rule = _formula(table, parts) if _nests(table) else table.string("fold", choices=FOLD_RULES)
    if rule and [part.is_variadic for part in parts.values() if part.role == "result"] != [False]:
        raise table.error("fold", "a rule gives one value, so the op must have one result")
    return rule or None


def _nests(table: Table) -> bool:
    return "(" in table.string("fold")


def _formula(table: Table, parts: Mapping[str, PartDefinition]) -> definitions.Formula:
    # No built-in op has one, so most commands start without this.
    from mie_lsp.semantics.formulas import BadFormula, read_formula

    operands = [part for part in parts.values() if part.role == "operand"]
    if not all(part.is_fixed for part in operands):
        raise table.error("fold", "an op with nested rules has no optional or variadic operand")
    try:
        return read_formula(table.string("fold"), [part.name for part in operands])
    except BadFormula as error:
        raise table.error("fold", str(error)) from error


def _run(table: Table, parts: Mapping[str, PartDefinition]) -> str | None:
    rule = table.string("run", choices=RUN_RULES)
    if rule and "fold" in table:
        raise table.error("run", "an op that folds runs by the same rule; drop `run`")
    if rule and (message := misfit(rule, shape_of(parts.values()))):
        raise table.error("run", message)
    return definitions.NESTED if _nests(table) else rule or table.string("fold") or None


def _legacy_words(table: Table, format_: Format) -> dict[str, str]:
    words = table.table("legacy-words")
    for word in words:
        keywords = [text for text in keywords_in(format_) if is_word(text)]
        if not is_word(word) or word in keywords or words.string(word) not in keywords:
            message = 'expected an earlier word and a keyword of the format: `old = "new"`'
            raise words.error(word, message)
    return {word: words.string(word) for word in words}


def _attribute(
    table: Table, key: str, parts: Mapping[str, PartDefinition], kind: str
) -> str | None:
    if key not in table:
        return None
    name = table.string(key)
    if name not in parts or parts[name].kind != kind or parts[name].is_variadic:
        raise table.error(key, f'expected the name of one attribute with `kind = "{kind}"`')
    return name


def _signature(
    table: Table, parts: Mapping[str, PartDefinition], vocabulary: Vocabulary
) -> Type | str | None:
    if not table.string("signature").startswith("("):
        return _attribute(table, "signature", parts, "function-type")
    type_ = compile_type(table.string("signature"), vocabulary, (*table.key, "signature"))
    if type_.name != types.FUNCTION:
        raise table.error("signature", "expected a function type, such as `() -> ()`")
    return type_
