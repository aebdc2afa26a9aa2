"""Runs a pipeline on a snippet."""

from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.passes.analyses import errors_of
from mie_lsp.passes.manager import run_pipeline
from mie_lsp.passes.pipeline import parse_pipeline
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.support import snippet

ALL = "fold,simplify-cfg,cse,dce"
_PROJECT = Project(builtin_registry())


def optimised(source, pipeline, registry=None, to_fixed_point=False):
    """Neither the text nor the result may have an error."""
    document = Document(source, Project(registry) if registry else _PROJECT)
    assert errors_of(document) == []
    steps = parse_pipeline(f"{pipeline},verify", document.project.registry)
    list(run_pipeline(document, steps, to_fixed_point))
    return str(document.text)


def assert_rewrites(pipeline, diff, registry=None):
    """`diff` is a snippet whose lines start with a `-`, a `+` or a blank, and then a `|`."""
    lines = snippet(diff).splitlines(keepends=True)
    before, after = (
        "".join(line.partition("|")[2] for line in lines if line[0] != other) for other in "+-"
    )
    assert optimised(before, pipeline, registry) == after


def assert_keeps(pipeline, source, registry=None):
    assert optimised(snippet(source), pipeline, registry) == snippet(source)
