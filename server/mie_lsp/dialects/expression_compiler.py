"""Checks a parsed expression against the parts that it names, and makes it ready to run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.asm.format.parameter_matcher import is_type_word
from mie_lsp.asm.parameter_rules import parameter_value
from mie_lsp.base.spelling import counted, hint
from mie_lsp.dialects import expression_sorts as sorts
from mie_lsp.dialects.constraints import compile_constraint, compile_type
from mie_lsp.dialects.errors import DefinitionError, Key
from mie_lsp.dialects.expression_functions import (
    CONCATENATE,
    FUNCTIONS,
    INDEX,
    OPERATORS,
    SLICE,
    ExpressionFunction,
)
from mie_lsp.dialects.expression_parser import ExpressionNode, parse_expression
from mie_lsp.dialects.expression_sorts import ANY, BOOL, NAMED, NUMBER, TEXT, TYPE, Sort
from mie_lsp.dialects.type_building import build_type
from mie_lsp.ir import types
from mie_lsp.ir.attributes import DialectAttribute
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.expressions import (
    Evaluation,
    Expression,
    ExpressionInput,
    Undefined,
    Value,
    of_parameter,
)
from mie_lsp.ir.types import Type

_UNDEFINED_TYPES = {types.FUNCTION: ("inputs", "results"), types.STORAGE: ("members",)}


class _Compiled(NamedTuple):
    sort: Sort
    run: Callable[[Evaluation], Value]


def compile_expression(
    text: str, wanted: Sort, parts: Mapping[str, PartDefinition], vocabulary: Vocabulary, key: Key
) -> Expression:
    compiler = _Compiler(parts, vocabulary, key)
    run = compiler.checked(parse_expression(text, key), wanted).run
    return Expression(" ".join(text.split()), tuple(dict.fromkeys(compiler.inputs)), run)


class _Compiler:
    def __init__(
        self, parts: Mapping[str, PartDefinition], vocabulary: Vocabulary, key: Key
    ) -> None:
        self.parts, self.vocabulary, self.key = parts, vocabulary, key
        self.inputs: list[ExpressionInput] = []
        self.variables: dict[str, Sort] = {}
        self.nodes = 0

    def error(self, message: str) -> DefinitionError:
        return DefinitionError(self.key, message)

    def checked(self, node: ExpressionNode, wanted: Sort) -> _Compiled:
        compiled = self.compile(node)
        self.require(node, compiled.sort, wanted)
        return compiled

    def require(self, node: ExpressionNode, found: Sort, wanted: Sort) -> None:
        if not found.fits(wanted):
            part = self.parts.get(node.word) if node.kind == "name" else None
            is_register = part is not None and part.role in ("operand", "result")
            advice = f"; for its type, write `type({node.text})`" if is_register else ""
            raise self.error(f"expected {wanted}, but `{node.text}` is {found}{advice}")

    def compile(self, node: ExpressionNode) -> _Compiled:
        # The middle of `a < b < c` is compiled twice, so chains in chains would multiply.
        self.nodes += 1
        if self.nodes > 2_000:
            raise self.error("the expression is too long a chain; split it")
        match node.kind:
            case "number":
                word = node.word
                return _constant(
                    NUMBER, float(word) if "." in word else int(word, 16 if "x" in word else 10)
                )
            case "string":
                return _constant(TEXT, node.word)
            case "name":
                return self.name(node.word)
            case "type":
                return self.construct(node)
            case "call":
                return self.call(node)
            case "member":
                return self.member(node)
            case "index" | "slice":
                return self.apply(INDEX if node.kind == "index" else SLICE, node.operands)
            case "list":
                items = [self.compile(each) for each in node.operands]
                item = reduce(sorts.common, (each.sort for each in items)) if items else ANY
                return _Compiled(Sort("list", item), lambda e: tuple([i.run(e) for i in items]))
            case "for" | "generator":
                return self.comprehension(node)
            case "is":
                return self.family(node)
            case "if":
                return self.conditional(node)
        return self.connective(node) if node.word in ("and", "or") else self.operator(node)

    def name(self, name: str) -> _Compiled:
        if name in self.variables:
            return _Compiled(self.variables[name], lambda e: e.variables[name])
        if name not in self.parts and name in ("true", "false"):
            return _constant(BOOL, name == "true")
        if name not in self.parts and is_type_word(name):
            type_ = compile_type(name, self.vocabulary, self.key)
            return _constant(Sort("type", options=(type_.name,)), type_)
        return self.read(ExpressionInput(name, "value"), sorts.of_value(self.part(name)))

    def part(self, name: str) -> PartDefinition:
        if (part := self.parts.get(name)) is None:
            advice = hint(name, [p.name for p in self.parts.values() if p.role != "parameter"])
            if name.partition("-")[0] in (*self.parts, *self.variables):
                advice = "; to subtract, put blanks around the `-`"
            elif any(name in each.values for each in self.parts.values()):
                advice = f'; write a case in quotes: `"{name}"`'
            raise self.error(f"there is no part `{name}`{advice}")
        if part.role == "parameter":
            raise self.error(f"an expression cannot read `{name}`, which belongs to a region")
        return part

    def read(self, input_: ExpressionInput, sort: Sort) -> _Compiled:
        self.inputs.append(input_)
        return _Compiled(sort, lambda e: e.inputs[input_])

    def call(self, node: ExpressionNode) -> _Compiled:
        if node.word in ("type", "has"):
            return self.aspect(node)
        if (function := FUNCTIONS.get(node.word)) is None:
            advice = hint(node.word, ["type", "has", *FUNCTIONS])
            raise self.error(f"there is no function `{node.word}`{advice}")
        operands = node.operands
        if function.takes == ("numbers",) and len(operands) > 1:
            operands = (ExpressionNode("list", "", operands, node.text),)
        if len(operands) != len(function.takes):
            raise self.error(f"`{node.word}` takes {counted(len(function.takes), 'argument')}")
        return self.apply(function, operands)

    def aspect(self, node: ExpressionNode) -> _Compiled:
        if [each.kind for each in node.operands] != ["name"]:
            raise self.error(f"`{node.word}` takes the name of one part")
        part = self.part(node.operands[0].word)
        if node.word == "has":
            if part.is_fixed and part.kind != "flag":
                raise self.error(f"`{part.name}` is never left out; drop `{node.text}`")
            if part.default_attribute or part.default_parameter is not None:
                raise self.error(f"`{part.name}` always has a value; compare it with its default")
            return self.read(ExpressionInput(part.name, "has"), BOOL)
        if part.role not in ("operand", "result"):
            raise self.error(f"`type` takes an operand or a result; write `{part.name}` alone")
        reference = part.constraint.reference
        root = self.parts[reference.source] if reference and not reference.part else part
        sort = sorts.of_type(root.constraint)
        return self.read(
            ExpressionInput(part.name, "type"), Sort("list", sort) if part.is_variadic else sort
        )

    def operator(self, node: ExpressionNode) -> _Compiled:
        nodes, operands = node.operands, [self.compile(each) for each in node.operands]
        function, first, last = OPERATORS[node.word], operands[0].sort, operands[-1].sort
        if node.word == "+" and "list" in (first.kind, last.kind):
            function = CONCATENATE
        elif node.word in ("==", "!="):
            self.compare(nodes[0], first, nodes[1], last)
        elif node.word == "in" and last.item:
            is_literal = nodes[1].kind == "list"
            for each in nodes[1].operands if is_literal else nodes[1:]:
                self.compare(nodes[0], first, each, last.item)
        return self.applied(function, nodes, operands)

    def compare(
        self, left: ExpressionNode, ours: Sort, right: ExpressionNode, theirs: Sort
    ) -> None:
        if not ours.fits(theirs):
            names = [n.text for n in (left, right) if n.kind == "name" and n.word in self.parts]
            has_register = any(self.parts[n.lstrip("$")].role != "attribute" for n in names)
            advice = "; for the type of a part, write `type(...)`" if has_register else ""
            raise self.error(f"`{left.text}` is {ours}, and is never equal to {theirs}{advice}")
        for enum, cases, case in ((left, ours, right), (right, theirs, left)):
            if case.kind == "string" and cases.options and case.word not in cases.options:
                advice = hint(case.word, cases.options)
                raise self.error(f"`{enum.text}` has no case `{case.word}`{advice}")

    def apply(self, function: ExpressionFunction, nodes: Sequence[ExpressionNode]) -> _Compiled:
        return self.applied(function, nodes, [self.compile(each) for each in nodes])

    def applied(
        self,
        function: ExpressionFunction,
        nodes: Sequence[ExpressionNode],
        operands: Sequence[_Compiled],
    ) -> _Compiled:
        wanted = [NAMED[name] for name in function.takes]
        for node, operand, sort in zip(nodes, operands, wanted, strict=False):
            self.require(node, operand.sort, sort)
        steps = [(each.run, sort) for each, sort in zip(operands, wanted, strict=False)]
        apply, is_quick = function.apply, function is INDEX or function.apply is len

        def run(evaluation: Evaluation) -> Value:
            arguments = []
            for step, sort in steps:
                value = step(evaluation)
                if not (is_quick or isinstance(value, int)):
                    evaluation.spend_on(value)
                if not sorts.holds(sort, value):
                    raise Undefined
                arguments.append(value)
            return None if None in arguments else apply(*arguments)

        first = operands[0].sort
        if function is INDEX:
            return _Compiled(first.item or ANY, run)
        if function is CONCATENATE:
            return _Compiled(sorts.common(first, operands[1].sort), run)
        return _Compiled(NAMED.get(function.gives, first), run)

    def connective(self, node: ExpressionNode) -> _Compiled:
        left, right = (self.checked(each, BOOL).run for each in node.operands)
        decisive = node.word == "or"

        def run(evaluation: Evaluation) -> Value:
            if (a := left(evaluation)) is decisive or (b := right(evaluation)) is decisive:
                return decisive
            return not decisive if isinstance(a, bool) and isinstance(b, bool) else None

        return _Compiled(BOOL, run)

    def conditional(self, node: ExpressionNode) -> _Compiled:
        then, otherwise = map(self.compile, node.operands[1:])
        condition = self.checked(node.operands[0], BOOL).run
        self.require(node.operands[2], otherwise.sort, then.sort)

        def run(evaluation: Evaluation) -> Value:
            if not isinstance(outcome := condition(evaluation), bool):
                return None
            return (then if outcome else otherwise).run(evaluation)

        return _Compiled(sorts.common(then.sort, otherwise.sort), run)

    def comprehension(self, node: ExpressionNode) -> _Compiled:
        name, source = node.word, self.checked(node.operands[0], NAMED["list"])
        if name in self.variables or name in self.parts:
            raise self.error(f"`{name}` is taken; give each item another name")
        before, self.variables[name] = self.nodes, source.sort.item or ANY
        body = self.compile(node.operands[1])
        tests = [self.checked(each, BOOL).run for each in node.operands[2:]]
        cost = self.nodes - before
        del self.variables[name]

        def run(evaluation: Evaluation) -> Value:
            if not isinstance(items := source.run(evaluation), tuple):
                return None
            evaluation.spend(cost * len(items))
            results = []
            for item in items:
                evaluation.variables[name] = item
                is_kept = tests[0](evaluation) if tests else True
                if is_kept is None:
                    return None
                if is_kept:
                    results.append(body.run(evaluation))
            return tuple(results)

        return _Compiled(Sort("list", body.sort), run)

    def family(self, node: ExpressionNode) -> _Compiled:
        operand = self.checked(node.operands[0], TYPE).run
        constraint = compile_constraint(node.word, self.vocabulary, self.key)

        def run(evaluation: Evaluation) -> Value:
            type_ = operand(evaluation)
            return constraint.admits(type_) if isinstance(type_, Type) else None

        return _Compiled(BOOL, run)

    def member(self, node: ExpressionNode) -> _Compiled:
        (holder,), name = node.operands, node.word
        operand = self.compile(holder)
        is_attribute = operand.sort.kind == "attribute"
        if not is_attribute:
            self.require(holder, operand.sort, TYPE)
        known = self.vocabulary.attributes if is_attribute else self.vocabulary.types
        owners = operand.sort.options or (*known, *_UNDEFINED_TYPES)
        parameters = {each: known[each].parameters for each in owners if each in known}
        for owner in filter(_UNDEFINED_TYPES.__contains__, owners):
            parameters[owner] = tuple(
                PartDefinition(name=each, role="attribute", kind="type", is_variadic=True)
                for each in _UNDEFINED_TYPES[owner]
            )
        found = {owner: p for owner, own in parameters.items() for p in own if p.name == name}
        if not found and parameters:
            names = dict.fromkeys(p.name for own in parameters.values() for p in own)
            raise self.error(f"`{holder.text}` has no parameter `{name}`{hint(name, names)}")

        def run(evaluation: Evaluation) -> Value:
            if (value := operand.run(evaluation)) is None:
                return None
            if not isinstance(value, Type | DialectAttribute) or name not in value.parameters:
                raise Undefined
            held, part = value.parameters[name], found.get(value.name)
            if isinstance(held, tuple):
                evaluation.spend(len(held))
                if part and part.is_optional:
                    return parameter_value(part, held)
            return of_parameter(held)

        each_sort = map(sorts.of_value, found.values())
        return _Compiled(reduce(sorts.common, each_sort) if found else ANY, run)

    def construct(self, node: ExpressionNode) -> _Compiled:
        definition = self.vocabulary.types.get(node.word[1:])
        if definition is None or not definition.parameters:
            type_ = compile_type(node.word, self.vocabulary, self.key)
            if node.operands:
                raise self.error(f"`{node.word}` has no parameters that are known; drop them")
            return _constant(Sort("type", options=(type_.name,)), type_)
        parameters = definition.parameters
        left_out = parameters[len(node.operands) :]
        if len(node.operands) > len(parameters) or any(part.is_fixed for part in left_out):
            names = ", ".join(part.name for part in parameters)
            raise self.error(f"give the type its parameters: `{node.word}({names})`")
        operands = [
            self.checked(each, sorts.of_value(part)).run
            for each, part in zip(node.operands, parameters, strict=False)
        ]

        def run(evaluation: Evaluation) -> Value:
            arguments = tuple([operand(evaluation) for operand in operands])
            evaluation.spend_on(arguments)
            return build_type(definition, arguments)

        return _Compiled(Sort("type", options=(definition.name,)), run)


def _constant(sort: Sort, value: Value) -> _Compiled:
    return _Compiled(sort, lambda _: value)
