"""A description of a module's IR that is equal for two texts just when they mean the same.

It does not depend on form, spelling, comments or white space. It shares no code with the
conversion between forms, so that it can judge that.
"""

import re

from mie_lsp.ir.literals import integer_value
from mie_lsp.ir.walk import ops_in

# These only carry what the custom form says by itself through the generic one.
HINTS = ("parameter_names", "segment_sizes")


def shape_of(module, names=True):
    """Nested lists and dicts. A use is told by which definition it binds to.

    With `names=False`, what registers, blocks and symbols are called is left out.
    """
    shaper = _Shaper(module, names)
    return [shaper.region(region) for region in module.chunks]


def _entry_parameters(region):
    return [
        *region.header_parameters,
        *(region.blocks[0].label_parameters if region.blocks else ()),
    ]


def _blocks(region):
    """A body with nothing but a label for its parameters is an empty one."""
    return region.blocks if len(region.blocks) > 1 or any(b.ops for b in region.blocks) else []


class _Shaper:
    def __init__(self, module, names):
        self.names = names
        self.numbers = {}
        self.symbols = {}
        ops = list(ops_in(module.chunks))
        for region in [*module.chunks, *(region for op in ops for region in op.regions)]:
            defined = _entry_parameters(region) if _blocks(region) else []
            for block in region.blocks:
                defined += block.label_parameters if _blocks(region) else ()
                defined += [result for op in block.ops for result in op.results]
            for register in defined:
                self.numbers.setdefault(register, len(self.numbers))

    def region(self, region):
        blocks = _blocks(region)
        if not blocks:
            return []
        named = {
            op.syntax.text_of(s.token) for b in blocks for op in b.ops for s in op.syntax.successors
        }
        return [
            {
                # Nothing tells an entry's label from no label, unless an op names it.
                "label": self.name(block.name) if index or block.name in named else None,
                "parameters": self.defined(
                    block.label_parameters if index else _entry_parameters(region)
                ),
                "ops": [self.op(op) for op in block.ops],
            }
            for index, block in enumerate(blocks)
        ]

    def op(self, op):
        syntax = op.syntax
        uses = [self.use(op, *pair) for pair in zip(syntax.uses, op.uses, strict=True)]
        passed = {index for successor in syntax.successors for index in successor.arguments}
        shape = {
            "results": self.defined(op.results),
            "operands": [use for index, use in enumerate(uses) if index not in passed],
            "successors": [
                (self.target(op, each.token), [uses[index] for index in each.arguments])
                for each in syntax.successors
            ],
            "regions": [self.region(region) for region in op.regions],
        }
        if op.definition is None:
            tokens = [
                t for t in syntax.tokens if not syntax.label or t.order > syntax.label.last.order
            ]
            return shape | {"tokens": [self.token(op, token) for token in tokens]}
        attributes = {
            key: self.attribute(op, attribute, op.definition.parts.get(key))
            for key, attribute in syntax.attributes.items()
            if key not in HINTS
        }
        return shape | {
            "op": op.definition.name,
            "result count": len(op.result_types),
            "attributes": {key: value for key, value in attributes.items() if value is not None},
        }

    def name(self, name):
        return name if self.names else None

    def symbol(self, name):
        return name if self.names else self.symbols.setdefault(name, len(self.symbols))

    def token(self, op, token):
        text = op.syntax.text_of(token)
        if token.kind in ("register", "block_name"):
            return self.name(text)
        return self.symbol(text) if token.kind == "symbol" else text

    def defined(self, registers):
        return [(self.name(register.name), str(register.type)) for register in registers]

    def use(self, op, operand, register):
        return op.syntax.text_of(operand.token) if register is None else self.numbers.get(register)

    def target(self, op, token):
        block = op.region.labels.get(op.syntax.text_of(token))
        return op.region.blocks.index(block) if block else op.syntax.text_of(token)

    def attribute(self, op, attribute, part):
        """None for one that says the same as its absence."""
        kind, text = part.kind if part else "any", op.syntax.text_of(attribute.token)
        if attribute.kind == "array":
            items = [self.attribute(op, item, part) for item in attribute.items]
            return items or (None if part and part.is_variadic else [])
        if attribute.kind == "error":
            return "error"
        if kind == "flag":
            return integer_value(text) != 0 or None
        if kind == "enum":
            case = attribute.value.value if attribute.value else text
            return part.number_of(case) if case in part.values else integer_value(text)
        if kind in ("symbol", "symbol-name", "name") or attribute.kind == "symbol":
            return self.symbol(op.syntax.symbol_name(attribute.token))
        if attribute.kind == "type":
            return str(attribute.type)
        if attribute.kind in ("integer", "float"):
            # A whole float is the same with a point as without.
            return (re.sub(r"\.0(?![0-9])", "", text), str(attribute.type))
        if attribute.kind == "string" and kind not in ("word", "message"):
            return text
        first, last = attribute.first.order, attribute.last.order
        spelled = [op.syntax.text_of(t) for t in op.syntax.tokens if first <= t.order <= last]
        joined = "".join(each for each in spelled if each[0] not in "%$")
        return re.sub(r'[\s"]', "", joined) if kind in ("word", "message") else joined
