"""`mie-lsp dialect infer`"""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.spelling import counted
from mie_lsp.cli import formats
from mie_lsp.cli.dialect_target import UpdatedFile, stop_unless_awaited
from mie_lsp.cli.inputs import CANNOT_RUN, FOUND_ERRORS, OK, Input, find_inputs
from mie_lsp.cli.output import complain, write_error, write_text
from mie_lsp.cli.progress import Progress
from mie_lsp.dialect_gen.dialect_file import entries_in, to_toml
from mie_lsp.dialect_gen.from_c.macros import C_SUFFIXES, looks_like_c
from mie_lsp.dialect_gen.infer.draft import Corpus, draft
from mie_lsp.dialect_gen.infer.update import update
from mie_lsp.dialects.registry import Registry
from mie_lsp.rewrite.formatting import limit_passed
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile
from mie_lsp.workspace.project import Projects

SUMMARY = "print a dialect file that defines the unknown ops, types and attributes of some IR"

_HEADING = "Drafted by `mie-lsp dialect infer`. With `--update`, it learns from more IR."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin")
    parser.add_argument("--dialect", metavar="NAME", help="draft only this dialect")
    parser.add_argument(
        "--update", metavar="FILE.toml", help="widen and add entries in this dialect file instead"
    )
    parser.add_argument(
        "--opaque", action="store_true", help="with --update, draft the forms of opaque ops too"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.opaque and not arguments.update:
        complain("dialect infer", "`--opaque` is for `--update`")
        return CANNOT_RUN
    projects = Projects()
    inputs = find_inputs(arguments.paths, projects)
    if not arguments.update:
        stop_unless_awaited(projects.config_errors())
    sources: dict[Input, str] = {}
    for each in inputs:
        try:
            sources[each] = _read(each, projects)
        except UnreadableFile as error:
            complain(each.name, error)
    if not sources:
        complain("dialect infer", "there is no Mie file to learn from")
        return CANNOT_RUN
    project = next(iter(sources)).project(projects)
    corpus = Corpus(list(sources.values()), project.banners)
    try:
        if arguments.update:
            errors = _update(corpus, UpdatedFile(arguments.update, projects, project), arguments)
        else:
            errors = _draft(corpus, project.registry, arguments.dialect)
    except UnreadableFile as error:
        complain(arguments.update, error)
        return CANNOT_RUN
    _report(errors, list(sources))
    return CANNOT_RUN if len(sources) < len(inputs) else FOUND_ERRORS if errors else OK


def _draft(corpus: Corpus, registry: Registry, only: str | None) -> list[tuple[int, Diagnostic]]:
    with Progress("drafting") as progress:
        progress.status = counted(len(corpus.sources), "file")
        data, errors = draft(corpus, registry, only)
    if data:
        write_text(to_toml(data, _HEADING))
    else:
        advice = "`--update FILE.toml` widens the entries that there are"
        complain(only or "dialect infer", f"nothing in the input is unknown; {advice}")
    for key, entry in entries_in(data).items():
        if entry.get("opaque"):
            complain(key.name, "no format fits all its uses, so it is opaque")
    return errors


def _update(
    corpus: Corpus, target: UpdatedFile, arguments: argparse.Namespace
) -> list[tuple[int, Diagnostic]]:
    with Progress("updating") as progress:
        progress.status = counted(len(corpus.sources), "file")
        data, errors = update(
            corpus, target.data, target.registry, arguments.dialect, arguments.opaque
        )
    target.save(data)
    if data == target.data:
        complain(target.name, "unchanged" if errors else "it accepts all of the input already")
    return errors


def _read(file: Input, projects: Projects) -> str:
    """Raises `UnreadableFile`."""
    suffix = file.path.suffix if file.path else ""
    text = "" if suffix in C_SUFFIXES else file.read().text
    if suffix in C_SUFFIXES or looks_like_c(text):
        raise UnreadableFile("this is C, not Mie; `mie-lsp dialect import` reads C")
    if reason := limit_passed(Document(text, file.project(projects)).analyse()):
        raise UnreadableFile(reason)
    return text


def _report(errors: Sequence[tuple[int, Diagnostic]], inputs: Sequence[Input]) -> None:
    if errors:
        complain("dialect infer", f"that leaves {counted(len(errors), 'error')} to mend")
    for index, diagnostic in errors:
        write_error(formats.concise(inputs[index].name, diagnostic))
