import re

from hypothesis import assume, given
from hypothesis import strategies as st

from mie_lsp.diagnostics import Severity
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.text import Edit, Span, Text, apply_edits
from mie_lsp.workspace.analysis import analyse
from mie_lsp.workspace.report import diagnose
from tests.properties.programs import valid_program
from tests.properties.typing_session import seeds


def errors(source):
    found = diagnose(analyse(source, builtin_registry()))
    return [(each.code, each.span) for each in found if each.severity < Severity.HINT]


@given(seeds)
def test_a_valid_program_gets_no_error(rng):
    assert errors(valid_program(rng)[0]) == []


@given(seeds, st.sampled_from(["undefined-register", "type-mismatch", "not-dominated"]))
def test_one_mistake_at_one_use_gets_one_error_there(rng, code):
    source, uses = valid_program(rng)
    span, type_ = rng.choice(uses)
    lines, (row, column) = Text(source).lines, span.start
    edits, name = [], "%nowhere"
    if code == "type-mismatch":
        header = next(line for line in reversed(lines[:row]) if "func.func" in line)
        parameters = re.findall(r"(%[^:]+): ([^,)]+)", header)
        name = rng.choice([register for register, each in parameters if each != type_])
    elif code == "not-dominated":
        end = next(n for n in range(row, len(lines)) if "func.return" in lines[n])
        assume(end > row)
        edits = [Edit(Span.on_row(end, 0, 0), f"{name} = ivy.bp-slot 0 -> {type_}\n")]
    broken = apply_edits(source, [Edit(span, name), *edits])
    assert errors(broken) == [(code, Span.on_row(row, column, column + len(name)))]
