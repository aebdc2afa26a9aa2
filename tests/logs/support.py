"""Small logs, and what is concluded from them."""

from mie_lsp.logs.functions import LogFunctions
from mie_lsp.logs.history import History
from mie_lsp.logs.runs import outcomes_by_dump
from mie_lsp.logs.search import find_fault
from mie_lsp.logs.verdict import Verdict, blame_errors
from mie_lsp.semantics.stops import Limits
from mie_lsp.validation.outcome import remembering_runner
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project

LIMITS = Limits(steps=2000)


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
    functions = LogFunctions(analysed_document(text).analysis)
    return list(outcomes_by_dump(functions, name, arguments, remembering_runner(LIMITS)))


def results(text, name="@f"):
    """With `?` for a run that is inconclusive."""
    return " ".join(str(each) if each.is_conclusive else "?" for each in runs(text, name))


def verdict(text, name=None):
    """As JSON, with only the numbers of the suspects. With a name, that function is run."""
    history = analysed_history(text)
    if name:
        result = find_fault(history, [name], LIMITS).as_json()
    else:
        result = Verdict.of(blame_errors(history.model, history.located_errors)).as_json()
    return result["culprit"], result["pass"], [each["dump"] for each in result["suspects"]]


def slow_log(dumps=500):
    """Searching it takes many minutes, since each version runs to the limit on steps."""
    body = "^again:\n\t%c = arith.constant {} : i32\n\tcf.br ^again\n"
    return log(*(f"func.func @f(%a: i32) {{\n{body.format(n)}}}\n" for n in range(dumps)))
