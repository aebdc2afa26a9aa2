"""For the commands that read a file's text and write it out again, changed."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from mie_lsp.cli.inputs import Input, stop_at_mistakes
from mie_lsp.cli.output import write_text
from mie_lsp.cli.signals import cleanup_before_termination
from mie_lsp.incremental.analysis import Analysis
from mie_lsp.rewrite.formatting import limit_passed
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import Contents, UnreadableFile
from mie_lsp.workspace.project import Project, Projects
from mie_lsp.workspace.writing import FileChanged, replace_source


class Source(NamedTuple):
    document: Document
    contents: Contents
    """As they were read."""

    @property
    def analysis(self) -> Analysis:
        return self.document.analysis

    def write_out(self, text: str) -> None:
        """Write the changed text to standard output."""
        write_text(self.contents.file_with(text))

    def rewrite(self, text: str) -> None:
        """Put the text in the file, if it differs. Standard input goes to standard output.

        Raises `UnreadableFile`, and then has changed nothing.
        """
        if self.document.path is None:
            self.write_out(text)
        elif text != self.contents.text:
            replace_file(self.document.path, self.contents, text)


def read_analysed(file: Input, projects: Projects, project: Project | None = None) -> Source:
    """Raises `UnreadableFile`, also for a file that is too big to analyse.

    A mistake in the file's settings or dialects ends the command.
    """
    project = project or file.project(projects)
    stop_at_mistakes(project.config_errors)
    contents = file.read()
    document = Document(contents.text, project, file.path)
    if refusal := document.analyse().refusal:
        raise UnreadableFile(refusal)
    if document.has_failed:
        raise UnreadableFile("left as it is, after an internal error in the analysis")
    return Source(document, contents)


def read_whole(file: Input, projects: Projects, project: Project | None = None) -> Source:
    """As `read_analysed`, but it also refuses a file in which a limit has left something unread."""
    source = read_analysed(file, projects, project)
    if reason := limit_passed(source.analysis):
        raise UnreadableFile(reason)
    return source


def replace_file(path: Path, old: Contents, text: str) -> None:
    try:
        with cleanup_before_termination():
            replace_source(path, old, text)
    except FileChanged as error:
        raise UnreadableFile("left as it is, since it changed meanwhile; run again") from error
    except OSError as error:
        raise UnreadableFile(f"cannot write the file: {error.strerror}") from error
