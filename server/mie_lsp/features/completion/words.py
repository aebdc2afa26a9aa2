"""Completes what the dialects define: ops, the words of their forms, types and attributes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from mie_lsp.analysis.placement import misplacement
from mie_lsp.asm.format.directive import directives_in, written_names
from mie_lsp.asm.format.prediction import Expected
from mie_lsp.asm.format.spacing import GLUE
from mie_lsp.asm.format.usage import generic_format, spell
from mie_lsp.asm.op_names import PREFIXES
from mie_lsp.asm.parsed_op import share_out
from mie_lsp.asm.type_parser import describe_type
from mie_lsp.dialects.registry import Registry
from mie_lsp.features.completion.expected import expected_part
from mie_lsp.features.completion.expected_types import KnownTypes, known_types
from mie_lsp.features.completion.items import Candidate
from mie_lsp.features.completion.parameters import parameters_template
from mie_lsp.features.completion.snippets import Blank, Template, template
from mie_lsp.features.completion.typed import OpStart, Typed
from mie_lsp.ir import types
from mie_lsp.ir.decoding import enum_case
from mie_lsp.ir.definitions import Constraint, OpDefinition, PartDefinition, TypeDefinition
from mie_lsp.views.explain import describe
from mie_lsp.views.markup import Paragraph


def ops(typed: Typed) -> Iterator[Candidate]:
    """Those that may stand here, and can have as many results as the line names."""
    prefix = typed.word.sigil
    dialect, dot, _ = typed.word.typed.removeprefix(prefix).partition(".")
    start = f"{dialect}." if dot and typed.registry.knows(dialect) else ""
    for name, definition in sorted(typed.registry.ops.items(), key=_usual_first):
        if name[0] not in PREFIXES and (prefix == "~" or definition.format is None):
            name = f"~{name}"
        fits = not typed.results or share_out(typed.results, definition.with_role("result"))
        is_meant = name.startswith(prefix) and name.lstrip(PREFIXES).startswith(start)
        if fits and is_meant and not misplacement(definition, typed.intended_region):
            yield _op(typed, name, definition)


def _usual_first(entry: tuple[str, OpDefinition]) -> tuple[bool, str]:
    """So that `for` means `scf.for` before `ivy.for`, which only upstream's samples have."""
    name, definition = entry
    return definition.status in ("sampled", "assumed"), name.lstrip(PREFIXES)


def _op(typed: Typed, name: str, definition: OpDefinition) -> Candidate:
    is_generic = name[0] == "~"
    format_ = generic_format(definition) if is_generic else definition.format or ()
    detail = spell(definition, name, format_).text
    item = Candidate(name, "op", detail, describe(definition, typed.registry)[1:])
    if typed.following:
        return item
    known = KnownTypes(definition, typed.intended_region, typed.results)
    is_typed = name == typed.word.typed
    return item._replace(
        template=template(name, format_, known, is_generic),
        stands_alone=is_typed and typed.module.parser.parse_op(name).definition is not None,
    )


def form_word(typed: Typed, header: OpStart, expected: Expected) -> Candidate | None:
    """An enum's case, a flag or a keyword; or the op's types, if they are all that is left."""
    definition, word = header.named.definition, expected.description.strip("`")
    if definition is None or expected.place is None or word == expected.description:
        return None
    directive, _, rest = expected.place
    part = expected_part(expected, definition)
    if part and (word in part.values or word == part.name):
        return Candidate(
            word, "value", part.name, [Paragraph(part.summary)] if part.summary else ()
        )
    if part and word == f"#{part.dialect_attribute}":
        return next(dialect_attributes(typed, part.dialect_attribute))
    known = known_types(typed, definition, expected.notes)
    if word in directive.keywords and (word[0].isalpha() or word[0] == "_"):
        rest_of_form = template(word, rest, known)
        detail = " ".join(rest_of_form.plain().split())
        return Candidate(
            word, "keyword", detail, template=None if typed.following else rest_of_form
        )
    if typed.following:
        return None
    for operand in definition.with_role("operand"):
        known.items.setdefault(operand.name, [])
    if directive.states_types and word == "(" and expected.place.start == len(typed.tokens):
        stated = template(GLUE, (directive, *rest), known)
    elif directive.keywords and rest and rest[0].states_types:
        stated = template(word, rest, known)
    else:
        return None
    if not stated.blanks:
        return Candidate(stated.plain(), "type")
    return Candidate(
        " ".join(stated.plain().split()), "type", text=stated.texts[0], template=stated
    )


def starts_clause(expected: Expected, definition: OpDefinition) -> bool:
    """Whether this is a word that may begin a line of its own: one that leads to a region."""
    place = expected.place
    return place is not None and any(
        definition.parts[name].role == "region" for name in written_names(place.rest)
    )


def type_names(typed: Typed, wanted: Constraint, expected: Expected | None) -> list[Candidate]:
    """Those that the constraint admits come first."""
    registry, is_long = typed.registry, typed.word.sigil in ("!", "#")
    short = [*(each for each in wanted.options if isinstance(each, types.Type)), *_short_types()]
    ranked = [
        (
            not wanted.admits(type_),
            _type(type_, registry)._replace(is_certain=type_ == wanted.exact),
        )
        for type_ in dict.fromkeys(short)
        if not is_long or type_.text[0] == "!"
    ]
    if not is_long:
        ranked.append((_is_unwanted(types.MEMREF, wanted), _memref(typed, "")))
        if expected and expected.place and expected.place.directive.takes_void:
            ranked.append((bool(wanted.options), Candidate("void", "type", "no types")))
    ranked += [
        (_is_unwanted(name, wanted), _dialect_type(typed, definition))
        for name, definition in registry.types.items()
        if is_long or name not in types.HAVE_SHORT_SPELLINGS
    ]
    return [item for _, item in sorted(ranked, key=lambda each: each[0])]


def _short_types() -> Iterator[types.Type]:
    yield from map(types.integer, (32, 64, 1, 8, 16))
    yield from map(types.floating, sorted(types.FLOAT_WIDTHS, key=lambda width: width < 32))
    yield from map(types.named, types.SHORT_NAMES)


def _is_unwanted(name: str, wanted: Constraint) -> bool:
    return bool(wanted.options) and name not in wanted.options


def _type(type_: types.Type, registry: Registry) -> Candidate:
    definition = registry.types.get(type_.name)
    docs = [Paragraph(definition.summary)] if definition and definition.summary else []
    return Candidate(type_.text, "type", type_.long_text, docs)


def _memref(typed: Typed, prefix: str) -> Candidate:
    definition = typed.registry.types[types.MEMREF]
    whole = Template.of(f"{prefix}memref<", Blank("?"), "*", Blank("T"), ">")
    parameters = None if typed.following[:1] == "<" else whole
    docs = [Paragraph(definition.summary)]
    detail = describe_type(definition)
    return Candidate(
        f"{prefix}memref", "type", detail, docs, template=parameters, stands_alone=True
    )


def _dialect_type(typed: Typed, definition: TypeDefinition) -> Candidate:
    if definition.name == types.MEMREF:
        return _memref(typed, "!memref.")
    name = f"!{definition.name}"
    item = Candidate(
        name, "type", describe_type(definition), describe(definition, typed.registry)[1:]
    )
    if typed.following[:1] == "<":
        return item
    return item._replace(template=parameters_template(name, definition))


def attribute_names(typed: Typed, header: OpStart) -> Iterator[Candidate]:
    """Those of the op's definition that neither its form nor its dictionary has yet."""
    definition, op = header.named.definition, header.op
    given = {
        op.syntax.text_of(key).strip('"')
        for key, following in pairwise(op.syntax.tokens)
        if following.text == "=" and op.syntax.span_of(key) != typed.word.span
    }
    if not header.named.is_generic:
        for directive in directives_in(header.named.format or ()):
            given.update(directive.written, directive.typed, directive.partly_written)
    for part in definition.with_role("attribute") if definition else ():
        if part.name not in given:
            text = part.name if typed.following[:1] == "=" else f"{part.name} = "
            docs = [Paragraph(part.summary)] if part.summary else []
            yield Candidate(part.name, "attribute", part.kind, docs, text)


def enum_values(part: PartDefinition) -> Iterator[Candidate]:
    """A dictionary has an enum's case as its number, or as the dialect's attribute."""
    for value, number in zip(part.values, part.numbers, strict=True):
        text = str(enum_case(part, value)) if part.dialect_attribute else str(number)
        yield Candidate(value, "value", f"{part.name} = {text}", text=text)


def dialect_attributes(typed: Typed, only: str | None = None) -> Iterator[Candidate]:
    for name, definition in typed.registry.attributes.items():
        item = Candidate(f"#{name}", "value", docs=describe(definition, typed.registry))
        if definition.kind != "any" and typed.following[:1] != "<":
            by_kind = Template.of(f"#{name}<", Blank(definition.kind), ">")
            own = parameters_template(f"#{name}", definition)
            item = item._replace(template=own if definition.parameters else by_kind)
        if only in (None, name):
            yield item
