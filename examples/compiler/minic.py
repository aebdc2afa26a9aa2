"""A stand-in for a real compiler. It reads Mie a line at a time, and one of its passes is wrong.

python3 minic.py validate FILE
python3 minic.py opt -O0|-O1|-O2 [--renumber] [--print-after-all] FILE
"""

import argparse
import operator
import re
import sys
from collections.abc import Iterator
from pathlib import Path

REGISTER = r"%[\w.-]+"
STRING = r'"(?:\\.|[^"\\])*"'
CONSTANT = re.compile(rf"\s*({REGISTER}) = arith\.constant (-?\d+) : i\d+$")
BINARY = re.compile(
    rf"(\s*)({REGISTER}) = arith\.(addi?|sub|mul|div) ({REGISTER}), ({REGISTER}) : .*i(\d+)$"
)
FOLDS = {"add": operator.add, "addi": operator.add, "sub": operator.sub, "mul": operator.mul}
# The planted fault: `sub` does not belong here.
COMMUTATIVE = {"add", "addi", "mul", "sub"}


def without_comment(line: str) -> str:
    return re.sub(rf"({STRING})|;.*", r"\1", line).rstrip()


def arithmetic(lines: list[str]) -> Iterator[tuple[int, re.Match[str], dict[str, int]]]:
    """Each binary op with its row, and the constants that are known there."""
    constants: dict[str, int] = {}
    for row, line in enumerate(lines):
        if "func.func" in line:
            constants = {}
        elif binary := BINARY.match(line):
            constants.pop(binary[2], None)
            yield row, binary, constants
        if constant := CONSTANT.match(lines[row]):
            constants[constant[1]] = int(constant[2])


def validate(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    for row, op, constants in arithmetic(lines):
        if int(op[6]) > 64:
            yield row, op.start(6) - 1, f"error: the target has no i{op[6]} arithmetic"
        elif op[3] == "div" and constants.get(op[5]) == 0:
            yield row, op.start(5), "warning: division by zero"


def fold(lines: list[str]) -> None:
    for row, op, constants in arithmetic(lines):
        indent, result, name, left, right, width = op.groups()
        if name in FOLDS and left in constants and right in constants:
            half = 2 ** (int(width) - 1)
            value = (FOLDS[name](constants[left], constants[right]) + half) % (2 * half) - half
            lines[row] = f"{indent}{result} = arith.constant {value} : i{width}"


def commute(lines: list[str]) -> None:
    """Put a constant operand last, where the target takes an immediate."""
    for row, op, constants in arithmetic(lines):
        if op[3] in COMMUTATIVE and op[4] in constants and op[5] not in constants:
            lines[row] = f"{op.string[: op.start(4)]}{op[5]}, {op[4]}{op.string[op.end(5) :]}"


def dce(lines: list[str]) -> None:
    used: set[str] = set()
    for row in reversed(range(len(lines))):
        constant = CONSTANT.match(lines[row])
        if constant and constant[1] not in used:
            del lines[row]
        elif "func.func" in lines[row]:
            used = set()
        else:
            used.update(re.findall(REGISTER, lines[row]))


def renumber(lines: list[str]) -> None:
    """Name each function's registers and blocks by their order, as most printers do."""
    names: dict[str, str] = {}

    def new_name(match: re.Match[str]) -> str:
        if match[0].startswith('"'):
            return match[0]
        sigil = "%" if match[0].startswith("%") else "^bb"
        count = sum(name.startswith(sigil) for name in names.values())
        return names.setdefault(match[0], f"{sigil}{count}")

    for row, line in enumerate(lines):
        if "func.func" in line:
            names.clear()
        lines[row] = re.sub(rf"{STRING}|{REGISTER}|\^[\w.-]+", new_name, line)


PIPELINES = {"0": [], "1": [fold, dce], "2": [fold, commute, dce]}


def show(lines: list[str], title: str = "") -> None:
    if title:
        print(f"// -----// IR Dump {title} //----- //")
    print(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n"))


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["validate", "opt"])
    parser.add_argument("file", help="or - for standard input")
    parser.add_argument("-O", dest="level", choices=PIPELINES, default="1")
    parser.add_argument("--renumber", action="store_true")
    parser.add_argument("--print-after-all", action="store_true")
    arguments = parser.parse_args()
    data = sys.stdin.buffer.read() if arguments.file == "-" else Path(arguments.file).read_bytes()
    source = re.split(r"\r?\n", data.decode("utf-8-sig"))
    lines = [without_comment(line) for line in source]

    problems = list(validate(lines))
    for row, column, message in problems:
        print(f"{arguments.file}:{row + 1}:{column + 1}: {message}", file=sys.stderr)
    if any(message.startswith("error") for _, _, message in problems):
        return 1
    if arguments.command == "validate":
        return 0

    # Comments go, but blank lines and the separators of a test's parts stay.
    kept = zip(lines, source, strict=True)
    lines = [code or line.strip() for code, line in kept if code or line.strip() in ("", "; -----")]
    passes = PIPELINES[arguments.level] + ([renumber] if arguments.renumber else [])
    if arguments.print_after_all and passes:
        show(lines, f"Before {passes[0].__name__}")
    for run in passes:
        run(lines)
        if arguments.print_after_all:
            show(lines, f"After {run.__name__}")
    if not arguments.print_after_all:
        show(lines)
    return 0


if __name__ == "__main__":
    sys.exit(main())
