"""Numbers against their types and enums."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.resolver import Resolution
from mie_lsp.asm.attribute_rules import describe_numbers
from mie_lsp.base import limits
from mie_lsp.checks.finding import Finding
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.literals import UNSHOWN_VALUES, fits, integer_value
from mie_lsp.ir.types import UNKNOWN, Type


def check(resolution: Resolution) -> Iterator[Finding]:
    for op in resolution.each_op():
        for index, (text, type_, enum) in enumerate(op.numbers):
            if found := _error(text, type_, enum):
                yield Finding(found[0], op, op.syntax.numbers[index].token, found[1])


def _error(text: str, type_: Type, enum: PartDefinition | None) -> tuple[str, str] | None:
    if len(text) > limits.LITERAL_CHARACTERS:
        return "limit", f"a number has at most {limits.LITERAL_CHARACTERS:,} characters"
    if type_.is_float:
        return _bit_pattern_error(text, type_) if "x" in text.lower() else None
    if not type_.is_integer:
        if type_ is UNKNOWN or type_.is_opaque:
            return None
        return "bad-literal", f"expected an integer or float type for `{{found}}`, found `{type_}`"
    value = integer_value(text)
    if value is None and text not in UNSHOWN_VALUES:
        return "bad-literal", f"expected an integer for `{type_}`, found `{{found}}`"
    if enum and value not in enum.numbers:
        cases = describe_numbers(enum)
        return "bad-attribute", f"expected {cases} for `{enum.name}`, found `{{found}}`"
    if value is not None and not fits(value, type_):
        return "bad-literal", f"`{{found}}` does not fit `{type_}`, which holds {_range(type_)}"
    return None


def _bit_pattern_error(text: str, type_: Type) -> tuple[str, str] | None:
    rule = "a hexadecimal float is a bit pattern"
    if text[0] == "-":
        return "bad-literal", f"{rule}, so `{{found}}` takes no sign; the sign is its highest bit"
    if (bits := int(text, 16).bit_length()) > type_.width:
        return "bad-literal", f"{rule}, and `{{found}}` has {bits} bits, too many for `{type_}`"
    return None


def _range(type_: Type) -> str:
    width = type_.width
    if width > 64:
        return f"-2^{width - 1} to 2^{width} - 1"
    return f"{-(2 ** (width - 1))} to {2**width - 1}"
