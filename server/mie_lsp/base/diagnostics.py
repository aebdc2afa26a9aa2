"""Diagnostic codes, which are a public interface, and the diagnostics that carry them."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from mie_lsp.base.text import Span


class Severity(IntEnum):
    """Numbered as in the protocol."""

    ERROR = 1
    WARNING = 2
    INFO = 3
    HINT = 4

    def __str__(self) -> str:
        return self.name.lower()


class Related(NamedTuple):
    span: Span
    message: str


class Diagnostic(NamedTuple):
    code: str
    severity: Severity
    span: Span
    message: str
    related: tuple[Related, ...] = ()
    replacement: str | None = None
    """Text for `span` that mends the mistake, where one is likely."""


class DiagnosticCode(NamedTuple):
    meaning: str
    example: str
    """A program whose only diagnostic has this code, if a program alone can get it."""
    severity: Severity | None = Severity.ERROR
    """None if it is off unless a project gives it one."""


def _in_function(*lines: str, header: str = "()") -> str:
    body = [line if line.startswith("^") else f"\t{line}" for line in lines]
    return "\n".join([f"func.func @f{header} {{", *body, "}"])


LEGACY = "legacy-syntax"
UNREGISTERED = "unregistered-op"
COMPILER = "compiler"
BAD_CONFIG = "bad-config"
"""It is always an error, and never in a Mie file, so it is not among `CODES`."""
BAD_CONFIG_MEANING = (
    "`mie.toml` or a dialect file has a mistake. All that it does not touch applies."
)

CODES = {
    "syntax": DiagnosticCode(
        "The text is not tokens, operations and balanced brackets, or a generic op or a label is "
        "malformed.",
        'meta.source-filename "main.im',
    ),
    "bad-form": DiagnosticCode(
        "A known op does not match its custom form. That includes a wrong predicate and a wrong "
        "count of fixed operands.",
        _in_function("arith.addi %a %a : i32", "func.return", header="(%a: i32)"),
    ),
    "unknown-op": DiagnosticCode(
        "The dialect is known and the op is not. A missing or needless `+` or `*` is reported the "
        "same way.",
        "arith.konstant 1 : i32",
    ),
    "unknown-dialect": DiagnosticCode(
        "No definition of the dialect is loaded, so its ops, types and attributes are not checked. "
        "Reported once for each dialect in a file.",
        "gpu.barrier",
        Severity.WARNING,
    ),
    "unregistered-op": DiagnosticCode(
        "The op's status is `sampled` or `assumed`: upstream's code does not register it. Give "
        "this code a severity in `mie.toml` for files that upstream's parser must read.",
        "ptr.alloca i32",
        None,
    ),
    "unknown-type": DiagnosticCode(
        "A word, or a type of a known dialect, names no type.", "func.func @f(%a: int) {}"
    ),
    "undefined-register": DiagnosticCode(
        "No region around the use defines the register.",
        _in_function("func.return %a : i32", header="() -> i32"),
    ),
    "undefined-block": DiagnosticCode(
        "The op's own region has no block of that name.", _in_function("cf.br ^next")
    ),
    "undefined-symbol": DiagnosticCode(
        "No symbol table around a call defines the callee.", "func.call @g() : () -> ()"
    ),
    "duplicate-register": DiagnosticCode(
        "A region defines a register twice.", "func.func @f(%a: i32, %a: i32) {}"
    ),
    "duplicate-block": DiagnosticCode(
        "A region has two labels of one name.",
        _in_function("^a:", "cf.br ^a", "^a:", "func.return"),
    ),
    "duplicate-symbol": DiagnosticCode(
        "A symbol table defines a symbol twice.", "func.func @f() {}\nfunc.func @f() {}"
    ),
    "duplicate-attribute": DiagnosticCode(
        "An op has two attributes of one name.",
        "~arith.constant() {value = 1, value = 2} : () -> i64",
    ),
    "not-dominated": DiagnosticCode(
        "Some path reaches the use without passing the register's definition.",
        "arith.truncate %a : i64 -> i32\n%a = arith.constant 1 : i64",
    ),
    "isolated-capture": DiagnosticCode(
        "A use inside an isolated op, such as `func.func`, names a register from outside it.",
        "%a = arith.constant 1 : i32\n" + _in_function("func.return %a : i32", header="() -> i32"),
    ),
    "type-mismatch": DiagnosticCode(
        "A stated type is not the register's type, or a type breaks the op's rules.",
        _in_function("func.return %a : i32", header="(%a: f32) -> i32"),
    ),
    "arity": DiagnosticCode(
        "The number of results, listed types or indices is wrong; in generic form, also that of "
        "operands, regions or successors.",
        '%a = meta.source-filename "main.im"',
    ),
    "successor-mismatch": DiagnosticCode(
        "A successor's arguments do not match the parameters of its block.",
        _in_function("cf.br ^next", "^next(%a: i32):", "func.return"),
    ),
    "signature-mismatch": DiagnosticCode(
        "A return, yield, break or call does not match its function or parent, or a function's "
        "type does not match its entry block.",
        _in_function("func.return", header="() -> i32"),
    ),
    "missing-attribute": DiagnosticCode(
        "An op in generic form lacks a required attribute.", "~arith.constant() : () -> i32"
    ),
    "bad-attribute": DiagnosticCode(
        "An attribute is of the wrong kind or range for its op, a known dialect has no such "
        "attribute, or a float has no type.",
        "arith.constant 0.5",
    ),
    "bad-literal": DiagnosticCode("A number does not fit its type.", "arith.constant 256 : i8"),
    "missing-terminator": DiagnosticCode(
        "A block that needs a terminator has none.", _in_function("ptr.alloca i32")
    ),
    "after-terminator": DiagnosticCode(
        "An op follows a terminator in its block.", _in_function("func.return", "ptr.alloca i32")
    ),
    "misplaced-op": DiagnosticCode(
        "An op is outside its required parent, a graph op is outside a graph, or another known op "
        "is inside one.",
        "func.return",
    ),
    "graph-shape": DiagnosticCode(
        "A graph holds a label.", "select.graph {\n^entry:\n\t+select.entry\n}"
    ),
    "graph-cycle": DiagnosticCode(
        "The ops of a graph depend on each other in a cycle.",
        "select.graph {\n\t%a = arith.truncate %a : i32 -> i32\n}",
    ),
    "limit": DiagnosticCode(
        "The input is past a documented limit, and that part of it is not analysed.",
        "ptr.alloca i99999999",
    ),
    "unmet-expectation": DiagnosticCode(
        "A `; expect:` comment names a diagnostic that its line does not get.",
        'meta.source-filename "main.im" ; expect: arity',
    ),
    "compiler": DiagnosticCode(
        "The project's own compiler reports this, or did not finish. Its messages keep their "
        "severity, unless `mie.toml` gives this code a milder one.",
        "",
    ),
    "unreachable-block": DiagnosticCode(
        "No path leads from the region's entry to the block.",
        _in_function("func.return", "^dead:", "func.return"),
        Severity.WARNING,
    ),
    "misspelled-mark": DiagnosticCode(
        "A comment is nearly a `; expect:` mark, or is MLIR's `expected-error`. It marks nothing.",
        "; expects: arity",
        Severity.HINT,
    ),
    "unused-register": DiagnosticCode(
        "Nothing uses the result of a pure op.", "%a = arith.constant 1 : i32", Severity.HINT
    ),
    "legacy-syntax": DiagnosticCode(
        "An earlier spelling, which means the same as the preferred one.",
        "ptr.alloca #ivy.id",
        Severity.HINT,
    ),
}
