"""`python -m benchmarks.miscompiles`: how many planted bugs `passes --run` names, and how fast.

It exits 1 for a false culprit, or a search that is slower than its target.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.diff import cpu_seconds
from benchmarks.miscompiles.logs import Case, is_observable, long_log, random_case
from mie_lsp.logs.history import History
from mie_lsp.logs.search import find_fault
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project

DUMPS, FUNCTIONS, TARGET = 200, 100, 10
NAMED, SUSPECTED, MISSED, HARMLESS, FALSE = (
    "named",
    "suspect",
    "missed",
    "no effect",
    "false culprit",
)


def grade(case: Case) -> str:
    """A log with no bug counts as one whose bug has no effect."""
    document = Document(case.log, Project())
    document.analyse()
    history = History(document)
    assert not any(history.errors), "the generator wrote an invalid program"
    report = find_fault(history)
    if culprit := report.verdict.culprit:
        is_right = (culprit.dump + 1, culprit.pass_name) == (case.dump, case.pass_name)
        return NAMED if is_right else FALSE
    if report.change and case.dump not in [each.dump + 1 for each in report.change]:
        return FALSE
    if not (case.bug and is_observable(case)):
        return HARMLESS
    return SUSPECTED if case.dump in [x.dump + 1 for x in report.verdict.suspects] else MISSED


def measure_verdicts(seeds: int) -> bool:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(seeds):
        for has_bug in (True, False):
            case = random_case(seed, has_bug)
            result = grade(case)
            if result in (FALSE, MISSED):
                print(f"seed {seed}, {case.bug or 'no bug'}: {result}")
            dialects = "all, with unknown ops" if case.has_unknown_ops else "all, with known ops"
            for row in [case.bug, dialects] if case.bug else ["sound passes only"]:
                counts[row][result] += 1
    columns = (NAMED, SUSPECTED, MISSED, HARMLESS, FALSE)
    print(f"{'':24}{''.join(f'{each:>15}' for each in columns)}{'share named':>15}")
    for row, found in sorted(counts.items()):
        bugs = found[NAMED] + found[SUSPECTED] + found[MISSED]
        share = f"{found[NAMED] / bugs:.0%}" if bugs else ""
        print(f"{row:24}{''.join(f'{found[each]:15}' for each in columns)}{share:>15}")
    return not any(each[FALSE] for each in counts.values())


def measure_speed() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "passes.mie.log")
        log.write_text(long_log(DUMPS, FUNCTIONS), "utf-8")
        plain, _ = cpu_seconds("passes", "--format=json", log)
        searching, output = cpu_seconds("passes", "--format=json", log, "--run")
    assert json.loads(output)["culprit"] is None
    print(f"{DUMPS} dumps of {FUNCTIONS} functions: `passes` takes {plain:.1f} s")
    print(f"  with `--run` {searching:.1f} s, {searching / plain:.1f} x (target {TARGET})")
    return searching <= TARGET * plain


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.miscompiles", description=__doc__)
    parser.add_argument("seeds", type=int, nargs="?", default=60, help="each gives two logs")
    return int(not all([measure_verdicts(parser.parse_args().seeds), measure_speed()]))


if __name__ == "__main__":
    sys.exit(main())
