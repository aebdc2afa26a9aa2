"""What holds for every pipeline, on generated programs however they are written."""

import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.redundant import redundant
from mie_lsp.base.text import apply_edits
from mie_lsp.ir.walk import ops_in
from mie_lsp.passes.manager import TRANSFORMS, PipelineStep, run_pipeline
from mie_lsp.rewrite.conversion.convert import convert_ops
from mie_lsp.semantics.arguments import find_function, read_arguments
from mie_lsp.semantics.machine import run
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project, Projects
from tests.passes.support import ALL, optimised
from tests.properties.budget import share_of_examples
from tests.properties.disguises import disguised, undisguised
from tests.properties.programs import valid_programs
from tests.support import ROOT

PROJECT = Project()
pipelines = st.lists(st.sampled_from([each.name for each in TRANSFORMS]), min_size=1, max_size=5)
arguments = st.tuples(*[st.integers(-100, 100)] * 3, st.floats(width=32), st.integers(0, 1))


@st.composite
def redundant_programs(draw):
    """With generic ops, ops beside labels, continuation lines, and a number in each comment."""
    seed = draw(st.integers(0, 2**32))
    rng, source = Random(seed), redundant(60, seed, hides_names=True)
    module = Document(source, PROJECT).analyse().module
    chosen = [op for op in ops_in(module.chunks) if rng.random() < 0.15]
    converted = convert_ops(module, PROJECT.registry, chosen, to_generic=True)
    source = apply_edits(source, (edit for edits in converted.values() for edit in edits))

    def sometimes(pattern, *options):
        def choose(match):
            return rng.choice(options).format(match.start()) if rng.random() < 0.15 else match[0]

        return re.sub(pattern, choose, source)

    source = sometimes(r":\n", ": ")
    source = sometimes(r"\n", " ; é {}\n", "\n; own {}\n", "\n\n")
    source = sometimes(r", ", ", \\\n  ")
    return source.replace("\n", rng.choice(["\n", "\r\n"]))


def comments(text):
    return Counter(re.findall(r";[^\r\n]*", text))


def diagnostics(document):
    """A pass may leave a constant unused, for `dce` to remove."""
    return Counter(each.code for each in document.diagnostics() if each.code != "unused-register")


def outcomes(source, inputs):
    """The results of the first two functions, or why they stop."""
    program, found = Program(Document(source, PROJECT).analyse()), []
    for name in sorted(name for name in program.functions if name.startswith("@f"))[:2]:
        function = find_function(program, name)
        values = read_arguments(program, function, [*map(str, inputs)])
        machine = run(program, function, values, Limits())
        found.append(machine.stop.diagnostic().code if machine.stop else machine.spelled_results())
    return found


@share_of_examples(8)
@given(redundant_programs(), pipelines, arguments)
def test_the_output_runs_to_the_same_results(source, names, inputs):
    result = optimised(source, ",".join(names))
    assert_is_clean_and_has_the_comments(result, source)
    assert outcomes(result, inputs) == outcomes(source, inputs)


@share_of_examples(3)
@given(st.integers(0, 2**32).map(disguised), pipelines, arguments)
def test_unknown_ops_and_types_may_be_anything(source, names, inputs):
    result = optimised(source, ",".join(names))
    assert_is_clean_and_has_the_comments(result, source)
    assert unknown_parameters(result) <= unknown_parameters(source)
    assert outcomes(undisguised(result), inputs) == outcomes(undisguised(source), inputs)


def unknown_parameters(source):
    """Those in the header of each unknown loop, which its counter tells from the others."""
    ops = ops_in(Document(source, PROJECT).analyse().module.chunks)
    loops = (op for op in ops if op.name == "toy.for")
    return {tuple(each.name for each in op.regions[0].header_parameters) for op in loops}


@share_of_examples(20)
@given(valid_programs(), pipelines)
def test_ops_with_effects_and_odd_names_are_no_trouble(program, names):
    assert_is_clean_and_has_the_comments(optimised(program[0], ",".join(names)), program[0])


def assert_is_clean_and_has_the_comments(result, source):
    assert diagnostics(Document(result, PROJECT)) <= diagnostics(Document(source, PROJECT))
    assert comments(result) == comments(source)
    assert "\r\n" not in source or not re.search(r"(?<!\r)\n", result)


@share_of_examples(20)
@given(redundant_programs())
def test_at_a_fixed_point_no_pass_changes_anything(source):
    result = optimised(source, ALL, to_fixed_point=True)
    assert [each.name for each in TRANSFORMS if optimised(result, each.name) != result] == []


@pytest.mark.parametrize("path", sorted((ROOT / "examples").rglob("*.mie")), ids=lambda p: p.name)
def test_no_pass_adds_a_diagnostic_to_an_example(path):
    document = Document(path.read_text("utf-8"), Projects().of(path))
    before = diagnostics(document)
    for _ in run_pipeline(
        document, [PipelineStep(each) for each in TRANSFORMS], to_fixed_point=True
    ):
        assert diagnostics(document) <= before
