"""However a text is damaged, a run returns values of the declared types, or stops."""

import re
from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.semantics.arguments import BadCall, read_arguments
from mie_lsp.semantics.machine import Machine
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.semantics.trace import traced
from mie_lsp.semantics.values import has_type
from mie_lsp.validation.exploring import Explorer
from mie_lsp.validation.inputs import InputSpace
from mie_lsp.validation.versions import FunctionPair, ProgramVersion
from tests.support import analysed

CUSTOM = """
func.func @g(%m: memref<2*i8>, %i: index, %c: i1) -> i8 {
    %p = ptr.alloca i8
    %v = memref.load %m[%i] : memref<2*i8>
    ptr.store %v, %p : i8, ptr
    cf.br-cond %c, ^a, ^b(%v: i8)
^a:
    %w = ptr.load %p : ptr -> i8
    %d = arith.div %w, %v : (i8, i8) -> i8
    memref.store %d, %m[%i] : memref<2*i8>
    cf.br ^b(%d: i8)
^b(%r: i8):
    func.return %r : i8
}
func.func @f(%m: memref<2*i8>, %c: i1, %x: f32) -> f32 {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %r = scf.for %i = %0 to %1 step %1 iter-args(%a = %x) -> (f32) {
        %v = func.call @g(%m, %i, %c) : (memref<2*i8>, index, i1) -> i8
        %less = arith.cmp lt %v, %a : (i8, f32) -> i1
        %b = scf.if %less -> f32 {
            scf.yield %a : f32
        } else {
            %s = arith.addf %a, %x : f32
            scf.yield %s : f32
        }
        scf.yield %b : f32
    }
    scf.while {
        scf.condition %c
    } do {
        func.return %x : f32
    }
    %s = scf.switch : () -> f32
    case {
        scf.switch-condition %c
    } then {
        scf.switch-break %x : f32
    } default {
        scf.switch-break %r : f32
    }
    func.return %s : f32
}
"""
_ANALYSIS = analysed(CUSTOM)
SOURCES = [CUSTOM, convert(_ANALYSIS.module, _ANALYSIS.registry, to_generic=True)]
_KINDS = (
    r"%\w+",
    r"[\^@]\w+",
    r"\w+\.[\w-]+",
    r"memref<.*?>|\b(?:[if]\d+|index|ptr)\b(?!\.)",
    r".*\n",
)
_STRANGERS = (["$X0"], ["^gone"], ["toy.op"], ["?", "memref", "f128", "!ivy.id"], ["", "^c:\n"])


def damaged(random):
    """A register, a name, an op's name, a type or a line becomes another of its kind."""
    text = random.choice(SOURCES)
    for _ in range(random.randint(1, 3)):
        kind, strangers = random.choice(list(zip(_KINDS, _STRANGERS, strict=True)))
        found = list(re.finditer(kind, text))
        place, others = random.choice(found), [each[0] for each in found]
        other = random.choice(random.choice([strangers, others]))
        text = text[: place.start()] + other + text[place.end() :]
    return text


def inputs_for(version):
    pair = FunctionPair(version, version)
    space = InputSpace(pair)
    return [space.texts(each, version) for each in islice(Explorer(pair, space).inputs(), 0, 20, 4)]


def check(text, has_effects):
    program = Program(analysed(text), has_effects=has_effects)
    for function in (op for ops in program.functions.values() for op in ops):
        for texts in inputs_for(ProgramVersion(program, function)):
            try:
                values = read_arguments(program, function, texts)
                machine = Machine(program, function, values, Limits(200))
            except BadCall:
                continue
            list(traced(machine))
            if machine.stop:
                assert machine.stop.diagnostic().message
                assert all(
                    frame.value_of(r) is not None
                    for frame in machine.frames
                    for r in frame.registers()
                )
            else:
                pairs = zip(machine.results, machine.result_types, strict=True)
                assert all(each is not None and has_type(each, type_) for each, type_ in pairs)


@given(st.randoms(use_true_random=True).map(damaged), st.booleans())
def test_a_damaged_program_returns_or_stops(text, has_effects):
    check(text, has_effects)
