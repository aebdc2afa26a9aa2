"""One function in one program, and which functions of two programs are versions of each other."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mie_lsp.asm.meaning import meaning_of
from mie_lsp.diff.compare import Change, compare
from mie_lsp.diff.tree import Kind, Node
from mie_lsp.ir.attributes import StringAttribute
from mie_lsp.ir.definitions import RETURN
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import INDEX, Type
from mie_lsp.ir.walk import ops_in, regions_around
from mie_lsp.semantics.constants import Constants
from mie_lsp.semantics.functions import has_body, is_meant_as_function
from mie_lsp.semantics.making_up import type_in_use
from mie_lsp.semantics.names import function_name
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.values import spell

_DEEPEST_ORIGIN = 3
_NO_ALIAS = re.compile("alias|restrict").search
_NO_FUNCTION = "the change is in no op that is known to be a function"
_NO_VERSIONS = "only one version has a function of that name with a body"


class FunctionInput(NamedTuple):
    register: Register
    key: Hashable
    """The same in two versions for the same input. For a parameter it is its position."""
    constant: str | None = None
    """The value of an outer register that can have only one."""


class ProgramVersion:
    def __init__(self, program: Program, function: Op, body: int = 0) -> None:
        """`body` picks among several, such as a getter and a setter."""
        self.program, self.function, self.body = program, function, body
        self.name = function_name(function)
        self.row = function.row
        """The one that picks it for `run`."""
        self._contents: dict[Op, Hashable] = {}
        self._rearranged: dict[ProgramVersion, set[str]] = {}
        if body:
            self.row = function.regions[body].row - 1
            self.program = Program(program.analysis, program.dump, has_effects=True)
            self.program.choose_body(function, self.row)

    @cached_property
    def inputs(self) -> list[FunctionInput]:
        parameters, outer = self.program.inputs_of(self.function)
        found = [FunctionInput(each, position) for position, each in enumerate(parameters)]
        constants = Constants()
        for register in outer:
            constant = constants.of(register)
            text = spell(*constant) if constant else None
            found.append(FunctionInput(register, origin_of(register), text))
        return found

    @cached_property
    def parameter_types(self) -> list[str]:
        parameters = self.program.inputs_of(self.function).parameters
        return type_names([type_in_use(each) for each in parameters])

    @property
    def result_types(self) -> list[Type]:
        signature = self.function.signature
        if signature is None:
            return list(self.program.code_of(self.function).result_types)
        return list(signature.part("results"))

    @property
    def is_private(self) -> bool:
        """A pass may then fit it to the calls that it sees."""
        visibility = self.function.attributes.get("sym_visibility")
        return isinstance(visibility, StringAttribute) and visibility.value != "public"

    @property
    def forbids_aliases(self) -> bool:
        """Whether an attribute seems to promise that its parameters share no memory."""
        attributes = meaning_of(self.function).attribute_texts.items()
        return any(_NO_ALIAS(f"{name} {text}") for name, text in attributes if name != "sym_name")

    @property
    def returns_constants(self) -> bool:
        constants = Constants()
        returns = (op for op in ops_in(self.function.regions) if RETURN in op.traits)
        return all(constants.of(each) for op in returns for each in op.operands)

    @cached_property
    def method_names(self) -> set[str]:
        """Of the functions beside it that have no symbol, and so are reached by a send."""
        functions = filter(is_meant_as_function, self.function.block.ops)
        return {function_name(each) for each in functions if not each.symbol}

    def calls_of(self, name: str) -> list[Op]:
        return [op for op in self.ops if op.callee == name]

    @cached_property
    def outer_origins(self) -> set[Hashable]:
        """Of all the registers that it could take from outside."""
        regions = regions_around(self.function.region)
        return {origin_of(each) for region in regions for each in region.registers.values()}

    @cached_property
    def reachable(self) -> list[Op]:
        return self.program.reachable_from(self.function)

    @cached_property
    def ops(self) -> list[Op]:
        """With those of all that it may call."""
        return [op for each in self.reachable for op in ops_in(each.regions)]

    @cached_property
    def op_counts(self) -> Counter[str]:
        return Counter(op.name for op in self.ops)

    @cached_property
    def context(self) -> tuple[Hashable, ...]:
        """Where the values come from that it captures, or that are computed outside it."""
        captured = [origin_of(each) for each in self.function.uses if each]
        outer = (each for each in self.inputs if each.constant is None)
        computed = [each.key for each in outer if _is_computed(each.register, self.function)]
        return (*captured, *computed)

    @cached_property
    def computations(self) -> int:
        """How many of its ops compute something that is no constant."""
        constants = Constants()
        computing = (op for op in self.ops if op.definition and op.definition.fold)
        return sum(not any(map(constants.of, op.results)) for op in computing)

    def rearranged_in(self, later: ProgramVersion) -> set[str]:
        """The names of the ops that have changed there in more than their operands."""
        if later not in self._rearranged:
            old, new = (Counter(meaning_of(op).key for op in each.ops) for each in (self, later))
            changed = (old - new) + (new - old)
            ops = [op for op in (*self.ops, *later.ops) if meaning_of(op).key in changed]
            callees = {function_name(each): each for each in later.reachable}
            for function in self.reachable:
                other = callees.get(function_name(function))
                changes = compare(function, other).changes if other else []
                nodes = (x for c in changes if c.kind != "changed" for x in (*c.old, *c.new))
                ops += [op for node in nodes for op in _ops_of(node)]
            self._rearranged[later] = {op.name for op in ops}
        return self._rearranged[later]

    def content_of(self, op: Op) -> Hashable:
        """Equal for two ops whose regions hold the same ops, on operands of the same origins.

        With one region, calls and sends do not count: a change in them shows however often it runs.
        """
        if op not in self._contents:
            left_out = ("call", "send") if len(op.regions) == 1 else ()
            self._contents[op] = tuple(
                (number, meaning_of(inner).key, *(origin_of(x, 1) for x in inner.uses if x))
                for number, region in enumerate(op.regions)
                for inner in ops_in([region])
                if not (inner.definition and inner.definition.run in left_out)
            )
        return self._contents[op]


class FunctionPair(NamedTuple):
    before: ProgramVersion
    after: ProgramVersion

    @property
    def has_same_parameters(self) -> bool:
        return self.before.parameter_types == self.after.parameter_types

    @property
    def has_reordered_parameters(self) -> bool:
        """By their names, which is all that tells it where their types are the same."""
        old, new = ([each.register.name for each in version.inputs] for version in self)
        return old != new and sorted(old) == sorted(new)

    @property
    def has_same_signature(self) -> bool:
        old, new = (type_names(each.result_types) for each in self)
        return self.has_same_parameters and old == new


class ChangedFunctions(NamedTuple):
    pairs: list[tuple[Op, Op]]
    """Before and after. A function comes after those inside it."""
    others: dict[str, str]
    """The symbols with changes that cannot be run, and why."""


def changed_functions(changes: Iterable[Change]) -> ChangedFunctions:
    """Of several of one name, as in two classes, those that the comparison matched."""
    pairs: dict[tuple[Op, Op], None] = {}
    others: dict[str, str] = {}
    for change in changes:
        node = (change.new or change.old)[0]
        around = list(_around(node))
        if not any(map(_is_function, around)):
            around = list(_functions_using(node, around[-1]))
        matched = [(x.op, x.partner.op) for x in around if _is_function(x) and x.partner]
        versions = [each[::-1] if change.new else each for each in matched if _are_versions(*each)]
        pairs.update(dict.fromkeys((old, new) for old, new in versions))
        is_whole = node.kind is Kind.OP and (node.symbol or _is_function(node))
        if not (versions or is_whole):
            reason = _NO_VERSIONS if any(map(_is_function, around)) else _NO_FUNCTION
            others[change.symbol or "the top level"] = reason
    return ChangedFunctions(list(pairs), others)


def bodies_of(before: Op, after: Op) -> range:
    """Those that both have."""
    return range(len(before.regions) if len(before.regions) == len(after.regions) else 1)


def type_names(types: Sequence[Type]) -> list[str]:
    """Lowering turns `index` into the integer that it is."""
    return ["i64" if each is INDEX else str(each) for each in types]


def _around(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _ops_of(node: Node) -> Iterator[Op]:
    if node.kind is Kind.OP:
        yield node.op
    for child in node.children:
        yield from _ops_of(child)


def _is_function(node: Node) -> bool:
    return node.kind is Kind.OP and is_meant_as_function(node.op)


def _functions_using(definition: Node, holder: Node) -> Iterator[Node]:
    """Those in the holder that take a register from outside, from that op."""
    for node in holder.children if definition.outputs else ():
        if not _is_function(node):
            yield from _functions_using(definition, node)
        elif definition in node.all_inputs():
            yield node


def _are_versions(one: Op, other: Op) -> bool:
    are_functions = all(is_meant_as_function(each) and has_body(each) for each in (one, other))
    return are_functions and function_name(one) == function_name(other)


def origin_of(register: Register, depth: int = _DEEPEST_ORIGIN) -> Hashable:
    """Passes rename registers, so one is known by what defines it."""
    op = register.defining_op
    if op is None:
        owner = register.owner
        lists = [each.parameters for each in owner.regions] if isinstance(owner, Op) else []
        listed = next((each for each in lists if register in each), None)
        if listed is None:
            return register.name
        assert isinstance(owner, Op)
        return function_name(owner), listed.index(register)
    operands = tuple(origin_of(each, depth - 1) for each in op.uses if each and depth)
    return meaning_of(op).key, op.results.index(register), operands


def _is_computed(register: Register, function: Op) -> bool:
    op = register.defining_op
    return op is not None and op is not function and bool(op.uses)
