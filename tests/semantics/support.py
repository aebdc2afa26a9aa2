"""Runs snippets of Mie."""

from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.semantics.arguments import find_function, read_arguments
from mie_lsp.semantics.machine import run
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from tests.support import analysed, without_marks


def ran(source, *texts, registry=None, **limits):
    """The machine, after a run of `@f`."""
    program = Program(analysed(source, registry))
    function = find_function(program, "@f")
    values = read_arguments(program, function, [*map(str, texts)])
    return run(program, function, values, Limits(**limits))


def results(source, *texts, registry=None):
    """They must be the same in both forms."""
    analysis = analysed(source, registry)
    generic = convert(analysis.module, analysis.registry, to_generic=True)
    machines = [ran(each, *texts, registry=registry) for each in (source, generic)]
    assert [each.stop for each in machines] == [None, None]
    assert machines[0].spelled_results() == machines[1].spelled_results()
    return " ".join(machines[0].spelled_results())


def assert_stops(source, *texts, registry=None, **limits):
    """The run must stop where the snippet has its `«code:op»`. Returns the diagnostic."""
    text, marks = without_marks(source)
    diagnostic = ran(text, *texts, registry=registry, **limits).stop.diagnostic()
    assert [(diagnostic.code, diagnostic.span)] == marks, diagnostic
    return diagnostic


def function(parameters, result, *lines):
    """It returns `%r`."""
    body = "".join(f"\t{line}\n" for line in lines)
    return f"func.func @f({parameters}) -> {result} {{\n{body}\tfunc.return %r : {result}\n}}\n"
