"""Reads an op's structure and simple attributes from its shape, without making its own tokens."""

from __future__ import annotations

from mie_lsp.asm.cache.filling import FilledShape
from mie_lsp.ir.attributes import Attribute, TypeAttribute
from mie_lsp.ir.decoding import written_attributes
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.syntax import Syntax
from mie_lsp.ir.template import StatementTemplate
from mie_lsp.syntax.tokens import Token

_SIMPLE = ("integer", "float", "string", "symbol", "word", "message", "flag", "type")
"""The kinds of attribute that have no type as a hole somewhere inside."""


class _ShapeSyntax(Syntax):
    __slots__ = ()

    @property
    def _template(self) -> StatementTemplate:
        return self._instance.shape

    def text_of(self, token: Token) -> str:
        if token.slot >= 0:
            return self.lexemes[token.slot]
        instance = self._instance
        return instance.text_of(token) if isinstance(instance, FilledShape) else token.text


def shape_syntax(op: Op) -> Syntax:
    """Its parts, counts, error codes and words are the op's. Its types and spans are not."""
    return _ShapeSyntax(op._template, op._lexemes, op.row_of)


def attributes_of(op: Op) -> dict[str, Attribute]:
    """The attributes that a known op writes. Most can be read without making its tokens."""
    syntax, definition = shape_syntax(op), op.definition
    assert definition
    if any(
        name not in definition.parts or written.kind not in _SIMPLE
        for name, written in syntax.attributes.items()
    ):
        return written_attributes(op.syntax, definition)
    actual = op._template.types.actual
    return {
        name: TypeAttribute(actual(each.value)) if type(each) is TypeAttribute else each
        for name, each in written_attributes(syntax, definition).items()
    }
