"""Says how an op or a block differs from its partner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from mie_lsp.asm.meaning_reader import has_errors, input_tokens, use_order
from mie_lsp.base.spelling import counted, shortened
from mie_lsp.diff.tree import Kind, Node
from mie_lsp.diff.values import Counterparts, Value, inputs_of
from mie_lsp.ir.canonical import joined
from mie_lsp.ir.meaning import part_name, type_texts
from mie_lsp.ir.nodes import Block, Op
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.syntax.tokens import Token

_LONGEST_QUOTE = 60
_MOST_PHRASES = 3


def difference(x: Node, y: Node, counterparts: Counterparts) -> str | None:
    """None if they are the same. The parameters in an op's header count as the op's."""
    if x.kind is Kind.OP:
        if x.label is y.label and not x.children and counterparts.have_same_inputs(x, y):
            return None
        phrases = list(_OpDifference(x, y, counterparts).phrases())
    elif x.kind is Kind.BLOCK or (x.kind is Kind.ENTRY and _is_reported_at_label(x, y)):
        phrases = list(_parameters(x, y, title(y), counterparts))
    else:
        phrases = []
    was, now = x.label.mistake, y.label.mistake
    if was != now:
        phrases.append(f"{title(y)} now {now}" if now else f"{title(y)} no longer {was}")
    if len(phrases) > _MOST_PHRASES + 1:
        phrases[_MOST_PHRASES:] = [f"and {len(phrases) - _MOST_PHRASES} more"]
    return "; ".join(phrases) or None


def _is_reported_at_label(x: Node, y: Node) -> bool:
    """Of two entry blocks: whether no header lists their parameters, or explains their change."""
    assert x.parent
    assert y.parent
    if x.parent.kind is not Kind.OP:
        return True
    has_labels = all(isinstance(b.source, Block) and b.source.label_parameters for b in (x, y))
    return has_labels and x.parent.meaning == y.parent.meaning


def title(node: Node) -> str:
    """What a message calls an op or a block."""
    if node.kind is Kind.OP:
        name = node.symbol or node.meaning.name
        return quoted(name) if name else "line"
    if node.kind is Kind.CHUNK:
        return "part of the file"
    assert node.parent
    if isinstance(node.source, Block) and (
        node.kind is Kind.BLOCK or node.parent.kind is not Kind.OP
    ):
        return f"block {quoted(node.source.name)}" if node.source.name else "first block"
    return f"region of {title(node.parent)}"


def quoted(text: str) -> str:
    return f"`{shortened(text, _LONGEST_QUOTE)}`"


def _changed(subject: str, old: str, new: str) -> str:
    return f"{subject} changed from {quoted(old)} to {quoted(new)}"


def _has_mistake(op: Op) -> bool:
    return op.is_broken or op.syntax.has_syntax_error or has_errors(op.syntax.errors)


def _listed(types: Sequence[str]) -> str:
    return types[0] if len(types) == 1 else f"({', '.join(types)})"


def _parameters(x: Node, y: Node, owner: str, counterparts: Counterparts) -> Iterator[str]:
    old, new = type_texts(x.meaning.results), type_texts(y.meaning.results)
    if len(old) != len(new):
        yield _recount("parameter", len(old), len(new), owner)
    elif x in counterparts.reordered:
        yield f"parameters of {owner} reordered"
    elif old != new:
        yield _changed(f"parameter type of {owner}", *_differing(old, new))
    elif x.meaning != y.meaning:
        yield f"label of {owner} changed"


def _recount(noun: str, old: int, new: int, owner: str) -> str:
    what = noun if abs(old - new) == 1 else counted(abs(old - new), noun)
    return f"{what} {'added to' if new > old else 'removed from'} {owner}"


def _differing(old: Sequence[str], new: Sequence[str]) -> tuple[str, str]:
    """Of two lists of types, the one pair that differs, or else the whole lists."""
    pairs = {(a, b) for a, b in zip(old, new, strict=False) if a != b}
    return pairs.pop() if len(pairs) == 1 and len(old) == len(new) else (_listed(old), _listed(new))


class _OpDifference:
    def __init__(self, x: Node, y: Node, counterparts: Counterparts) -> None:
        self.x, self.y, self.counterparts = x, y, counterparts
        self.old, self.new = x.meaning, y.meaning
        self.title = title(y)

    def phrases(self) -> Iterator[str]:
        old, new = self.old, self.new
        if old.name != new.name:
            yield f"{quoted(old.name or 'line')} replaced by {quoted(new.name or 'line')}"
        elif bool(old.tokens) != bool(new.tokens):
            had, has = _has_mistake(self.x.op), _has_mistake(self.y.op)
            state = "now has a mistake" if has else "no longer has a mistake"
            if self.x.label.mistake == self.y.label.mistake:  # Otherwise that one is named.
                yield f"{self.title} {state if has != had else 'changed'}"
        else:
            inputs = list(self._inputs())
            yield from inputs
            own = [*self._tokens(bool(inputs)), *self._attributes(), *self._results()]
            # Types follow from attributes and from operands, and would only say the same again.
            if not own:
                own += self._types(has_new_inputs=bool(inputs))
            yield from own
            yield from self._regions(is_explained=bool(own or inputs))

    def _tokens(self, has_new_inputs: bool) -> Iterator[str]:
        old, new = list(self.old.tokens), list(self.new.tokens)
        if old == new or (has_new_inputs and len(self.x.inputs) != len(self.y.inputs)):
            return
        while old and new and old[-1] == new[-1]:
            old.pop(), new.pop()
        shared = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
        start = min(len(old), len(new)) if shared is None else shared
        was, now = joined(old[start:]), joined(new[start:])
        if was and now:
            yield f"{quoted(was)} changed to {quoted(now)} in {self.title}"
        else:
            yield f"{quoted(was or now)} {'removed from' if was else 'added to'} {self.title}"

    def _attributes(self) -> Iterator[str]:
        old, new = self.old.attribute_texts, self.new.attribute_texts
        definition = self.y.op.definition
        for name in sorted(old.keys() | new.keys()):
            was, now = old.get(name), new.get(name)
            if was is None or now is None:
                verb = "added to" if now else "removed from"
                yield f"attribute {quoted(name)} {verb} {self.title}"
            elif was != now and definition:
                part = definition.parts.get(name)
                noun = name if part else f"attribute {quoted(name)}"
                noun = "type" if part and part.kind in ("type", "function-type") else noun
                (a, _, a_type), (b, _, b_type) = was.partition(" : "), now.partition(" : ")
                if was[0] not in '"[#' and a_type and b_type and (a == b or a_type == b_type):
                    noun, was, now = ("type", a_type, b_type) if a == b else (noun, a, b)
                yield _changed(f"{noun} of {self.title}", was, now)

    def _results(self) -> Iterator[str]:
        old, new = self.old.machine_results, self.new.machine_results
        if old != new:
            was, now = (", ".join(r.name for r in each.outputs) for each in (self.x, self.y))
            yield _changed(f"result of {self.title}", was, now)
        elif self.x in self.counterparts.reordered:
            yield f"results of {self.title} reordered"

    def _types(self, has_new_inputs: bool) -> Iterator[str]:
        """A type that only follows from an operand's is a change of what defines that operand."""
        old, new, x, y = self.old, self.new, self.x.op, self.y.op
        old_uses, new_uses = type_texts(old.uses), type_texts(new.uses)
        old_results, new_results = type_texts(old.results), type_texts(new.results)
        if old.tokens or (old_uses, old_results) == (new_uses, new_results):
            return
        follows = has_new_inputs or self._has_retyped_operands()
        if old_results != new_results:
            is_written = bool(x.syntax.result_mentions and y.syntax.result_mentions)
            if len(old_results) != len(new_results):
                yield _recount("result", len(old_results), len(new_results), self.title)
                return
            if is_written or not follows:
                types = _differing(old_results, new_results)
                yield _changed(f"type of {self.title}", *types)
                return
        if has_new_inputs:
            return
        for was, now, i, j in zip(old_uses, new_uses, use_order(x), use_order(y), strict=True):
            if was != now and (
                not follows or (x.syntax.uses[i].stated and y.syntax.uses[j].stated)
            ):
                yield _changed(f"type of {self.title}", was, now)
                return

    def _has_retyped_operands(self) -> bool:
        old, new = (
            [(r.type if (r := op.uses[i]) else UNKNOWN).key for i in use_order(op)]
            for op in (self.x.op, self.y.op)
        )
        return old != new

    def _regions(self, is_explained: bool) -> Iterator[str]:
        """One that is added or removed is a change of its own."""
        ours = [block for block in self.x.children if block.kind is Kind.ENTRY and block.partner]
        theirs = [block for block in self.y.children if block.kind is Kind.ENTRY and block.partner]
        old_parts = [part_name(region) for region in self.old.regions]
        new_parts = [part_name(region) for region in self.new.regions]
        if [block.partner for block in ours] != theirs:
            yield f"regions of {self.title} {'swapped' if len(ours) == 2 else 'reordered'}"
        elif len(old_parts) == len(new_parts) and old_parts != new_parts:
            yield _changed(f"region of {self.title}", *_differing(old_parts, new_parts))
        elif not is_explained:
            for block, other in zip(ours, theirs, strict=True):
                if not (_is_reported_at_label(block, other) or self._is_inferred(block, other)):
                    yield from _parameters(block, other, self.title, self.counterparts)

    def _is_inferred(self, block: Node, other: Node) -> bool:
        """Whether the parameters may differ just because the operands' types do."""
        if block.label is other.label or len(block.outputs) != len(other.outputs):
            return False
        return not self.old.tokens and self._has_retyped_operands()

    def _inputs(self) -> Iterator[str]:
        old, new = _Inputs(self.x), _Inputs(self.y)
        yield from self._list("operand", self.title, old, old.operands, new, new.operands)
        if len(old.targets) != len(new.targets):
            yield _recount("branch target", len(old.targets), len(new.targets), self.title)
            return
        targets = list(self._list("branch target", self.title, old, old.targets, new, new.targets))
        yield from targets
        for index, (was, now) in enumerate(zip(old.targets, new.targets, strict=True)):
            if self.counterparts.agree(old.values[was], new.values[now]):
                owner = f"the branch to {quoted(new.name(now))}"
                ours, theirs = old.arguments[index], new.arguments[index]
                yield from self._list("argument", owner, old, ours, new, theirs)
        if len(old.operands) == len(new.operands) and old.parts != new.parts:
            yield f"operands of {self.title} regrouped"

    def _list(
        self, noun: str, owner: str, old: _Inputs, ours: range, new: _Inputs, theirs: range
    ) -> Iterator[str]:
        if len(ours) != len(theirs):
            yield _recount(noun, len(ours), len(theirs), owner)
            return
        agree = self.counterparts.agree
        pairs = zip(ours, theirs, strict=True)
        slots = [(i, j) for i, j in pairs if not agree(old.values[i], new.values[j])]
        if len(slots) > 1:
            was = {self._identity(old.values[i], is_old=True) for i, _ in slots}
            if was == {self._identity(new.values[j], is_old=False) for _, j in slots}:
                yield f"{noun}s of {owner} {'swapped' if len(slots) == 2 else 'reordered'}"
                return
        for i, j in slots:
            number = f" {i - ours.start + 1}" if len(ours) > 1 else ""
            yield self._rewired(
                f"{noun}{number} of {owner}", old.name(i), new.name(j), new.values[j]
            )

    def _identity(self, value: Value, is_old: bool) -> object:
        if value[0].kind is Kind.OUTSIDE and value[0].meaning.name[0] == "$":
            return value[0].meaning.name
        return self.counterparts.of(value) or value if is_old else value

    def _rewired(self, subject: str, was: str, now: str, value: Value) -> str:
        """The two sides may have other names for one thing, or one name for two."""
        earlier = self.counterparts.of(value)
        if earlier and (name := name_of(earlier)) and name != now:
            return f"{_changed(subject, was, name)}, now called {quoted(now)}"
        if was != now:
            return _changed(subject, was, now)
        node, port = value
        source = node.outputs[port].owner if 0 <= port < len(node.outputs) else node.source
        place = f"the one on line {source.row + 1}" if source else "another one"
        return f"{subject} changed from one {quoted(was)} to {place}"


def name_of(value: Value) -> str | None:
    node, port = value
    if port < 0:
        return node.source.name if isinstance(node.source, Block) else None
    return node.outputs[port].name if port < len(node.outputs) else None


class _Inputs:
    """Which of an op's inputs are what."""

    def __init__(self, node: Node) -> None:
        self.node, self.values = node, inputs_of(node)
        meaning = node.meaning
        self.operands = range(len(meaning.operands))
        self.parts = [part_name(item) for item in (*meaning.operands, *meaning.successors)]
        counts = (len(successor.arguments) for successor in meaning.successors)
        ends = list(accumulate(counts, initial=len(meaning.operands)))
        self.arguments = [range(*pair) for pair in pairwise(ends)]
        self.targets = range(ends[-1], len(self.values))

    @cached_property
    def _tokens(self) -> list[Token]:
        return input_tokens(self.node.op, self.node.meaning)

    def name(self, slot: int) -> str:
        return self.node.op.syntax.text_of(self._tokens[slot])
