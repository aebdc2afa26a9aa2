import re

from hypothesis import assume, given
from hypothesis import strategies as st

from mie_lsp.base.diagnostics import Severity
from mie_lsp.base.text import Edit, Span, Text, apply_edits
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose
from tests.properties.programs import valid_programs


def errors(source):
    found = diagnose(analyse(source, builtin_registry()))
    return [(each.code, each.span) for each in found if each.severity < Severity.HINT]


@given(valid_programs())
def test_a_valid_program_gets_no_error(program):
    assert errors(program[0]) == []


@given(
    valid_programs(),
    st.sampled_from(["undefined-register", "type-mismatch", "not-dominated"]),
    st.data(),
)
def test_one_mistake_at_one_use_gets_one_error_there(program, code, data):
    source, uses = program
    span, type_ = data.draw(st.sampled_from(uses), label="use")
    lines, (row, column) = Text(source).lines, span.start
    edits, name = [], "%nowhere"
    if code == "type-mismatch":
        header = next(line for line in reversed(lines[:row]) if "func.func" in line)
        parameters = re.findall(r"(%[^:]+): ([^,)]+)", header)
        others = [register for register, each in parameters if each != type_]
        name = data.draw(st.sampled_from(others), label="register")
    elif code == "not-dominated":
        end = next(n for n in range(row, len(lines)) if "func.return" in lines[n])
        assume(end > row)
        edits = [Edit(Span.on_row(end, 0, 0), f"{name} = ivy.bp-slot 0 -> {type_}\n")]
    broken = apply_edits(source, [Edit(span, name), *edits])
    assert errors(broken) == [(code, Span.on_row(row, column, column + len(name)))]
