"""`python -m benchmarks.renaming`: `passes` on a log in which every pass renames every register."""

from __future__ import annotations

import json
import re
import sys
import tempfile
from itertools import count
from pathlib import Path

from benchmarks.diff import cpu_seconds
from benchmarks.logs import log_of
from benchmarks.varied import varied

DUMPS, LINES, TARGET = 40, 5_000, 12


def renumbered(text: str, first: int) -> str:
    """Each function numbers its registers and blocks from `first`, as a compiler would."""

    def function(code: str) -> str:
        numbers = dict(zip(dict.fromkeys(re.findall(r"[%^][\w.]+", code)), count(first)))
        return re.sub(r"[%^][\w.]+", lambda name: f"{name[0][0]}{numbers[name[0]]}", code)

    return "".join(map(function, re.split(r"(?=func\.func)", text)))


def renaming_log(program: str, dumps: int, changed: int) -> str:
    """Each dump also makes real changes in up to `changed` functions."""
    _, *texts = re.split(r"(?=// -----//)", log_of(program, dumps, changed))
    return "".join(renumbered(text, first) for first, text in enumerate(texts))


def main() -> int:
    program, missed = varied(LINES), False
    with tempfile.TemporaryDirectory() as folder:
        dump, log = Path(folder, "dump.mie"), Path(folder, "passes.mie.log")
        dump.write_text(program, "utf-8")
        check, _ = cpu_seconds("check", dump)
        print(f"{DUMPS} dumps of {LINES:,} varied lines; one check takes {check:.2f} s")
        for changed, target in ((0, TARGET), (1, TARGET), (10, None)):
            log.write_text(renaming_log(program, DUMPS, changed), "utf-8")
            seconds, output = cpu_seconds("passes", "--format=json", log)
            found = sum(len(each["changed"]) for each in json.loads(output)["dumps"])
            missed |= target is not None and seconds > target * check
            ratio = f"{seconds / check:5.1f} x" + (f" (target {target})" if target else "")
            print(f"  {found:3} functions changed in all {seconds:6.2f} s {ratio}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
