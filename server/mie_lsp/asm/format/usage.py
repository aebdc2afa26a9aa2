"""Spells an op's format the way that it is written in Mie: `arith.addi %lhs, %rhs : T`."""

from __future__ import annotations

from functools import partial

from mie_lsp.asm.format.directive import Directive, Format, Spelling, describe_all
from mie_lsp.asm.format.directives import Types
from mie_lsp.asm.format.groups import Choice
from mie_lsp.asm.format.keyword import ARROW, COMMA, Keyword
from mie_lsp.asm.format.placeholders import Placeholders, listed, placeholder
from mie_lsp.asm.format.spacing import GLUE
from mie_lsp.asm.format.variable import Variable
from mie_lsp.ir.definitions import OpDefinition, ParametrizedDefinition, PartDefinition, Role


def usage(definition: OpDefinition) -> str:
    """The custom form with its results, or the generic form if the op has no other."""
    if definition.is_opaque:
        return f"{definition.name} ..."
    if definition.format is None:
        return spell(definition, f"~{definition.name}", generic_format(definition)).text
    return spell(definition, definition.name, definition.format).text


def spell(definition: OpDefinition, name: str, format_: Format) -> Spelling:
    """One form of an op, with its results. `name` starts with `~` if that is the generic form."""
    results = [listed(f"%{part.name}", part) for part in definition.with_role("result")]
    head = f"{', '.join(results)} = {name}" if results else name
    of_item = partial(placeholder, in_dictionary=name[0] == "~")
    pieces = describe_all(format_, Placeholders(definition.parts, of_item))
    return Spelling.spaced([Spelling(head), *pieces])


def generic_format(definition: OpDefinition) -> Format:
    """The generic form, to spell it by. It cannot be matched: its commas do not come and go."""

    def group(role: Role, opener: str, closer: str) -> Format:
        items: list[Directive] = []
        for part in definition.with_role(role):
            item: Format = (COMMA,) if items else ()
            if role == "attribute":
                item += (Keyword(part.name), Keyword("="))
            item += (generic_item(part),)
            items += [Choice((item,), is_optional=True)] if part.is_optional else item
        glue = Keyword(GLUE)
        wrapped = (Keyword(opener), glue, *items, glue, Keyword(closer))
        if role == "operand":
            return (glue, *wrapped)
        return wrapped if items else ()

    return (
        *group("operand", "(", ")"),
        *group("successor", "[", "]"),
        *group("region", "(", ")"),
        *group("attribute", "{", "}"),
        Keyword(":"),
        generic_types(definition, "operand"),
        ARROW,
        generic_types(definition, "result"),
    )


def generic_item(part: PartDefinition) -> Directive:
    return Variable(part.name, is_list=part.is_variadic and part.role != "attribute")


def generic_types(definition: OpDefinition, role: Role) -> Directive:
    names = tuple(part.name for part in definition.with_role(role))
    return Types(names, is_list=True, parenthesized=role == "operand")


def parameters_format(definition: ParametrizedDefinition) -> Format:
    """The format of a type or an attribute. If it has none, one of its required parameters."""
    if definition.format is not None:
        return definition.format
    directives: list[Directive] = []
    for part in definition.parameters:
        if not part.is_optional:
            directives += [COMMA, Variable(part.name, is_list=False)]
    return tuple(directives[1:])
