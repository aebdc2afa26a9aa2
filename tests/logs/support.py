"""Small logs, and what is concluded from them."""

from mie_lsp.logs.history import History
from mie_lsp.logs.runs import runs_by_dump
from mie_lsp.logs.verdict import Verdict, blame_errors, blame_results
from mie_lsp.semantics.stops import Limits
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project


def function(name, value=1, register="%c"):
    body = f"\t{register} = arith.constant {value} : i32\n\tfunc.return {register} : i32\n"
    return f"func.func @{name}() -> i32 {{\n{body}}}\n"


def caller(name, callee):
    body = f"\t%r = func.call @{callee}() : () -> i32\n\tfunc.return %r : i32\n"
    return f"func.func @{name}() -> i32 {{\n{body}}}\n"


def module(*ops, name=""):
    body = "".join(f"\t{line}\n" for line in "".join(ops).splitlines())
    return f"builtin.module {name and f'@{name} '}{{\n{body}}}\n"


def dump(title, *texts):
    return f"// -----// IR Dump {title} //----- //\n" + "".join(texts)


def log(*texts):
    """The passes are P1, P2 and so on."""
    return "".join(dump(f"After P{number}", text) for number, text in enumerate(texts, 1))


def analysed_document(text):
    document = Document(text, Project())
    document.analyse()
    return document


def analysed_history(text):
    return History(analysed_document(text))


def runs(text, name="@f", arguments=()):
    analysis = analysed_document(text).analysis
    return list(runs_by_dump(analysis, name, arguments, Limits(steps=2000)))


def results(text, name="@f"):
    """With `?` for a run that is inconclusive."""
    outcomes = (each.outcome for each in runs(text, name))
    return " ".join(str(each) if each.is_conclusive else "?" for each in outcomes)


def verdict(text, name=None):
    """As JSON, with only the numbers of the suspects. With a name, that function is run."""
    document = analysed_document(text)
    history = History(document)
    blames = list(blame_errors(history.model, history.located_errors))
    if name:
        found = list(runs_by_dump(document.analysis, name, (), Limits(steps=2000)))
        blames += blame_results(history.model, found)
    result = Verdict.of(blames).as_json()
    return result["culprit"], result["pass"], [each["dump"] for each in result["suspects"]]
