import re

import pytest

from mie_lsp.compiler.lit_tests.updating import update_checks
from mie_lsp.compiler.running import CompilerFailure
from mie_lsp.workspace.compiler_settings import CompilerSettings
from mie_lsp.workspace.project import Project
from tests.compiler.lit_tests.support import LIT_CONFIG, updated
from tests.projects import write
from tests.support import snippet


def function(name, value=1):
    return f"func.func @{name}() {{\n\ttoy.put {value}\n}}\n"


def labels(test):
    """The prefix and the symbol of each label, and the symbol of each function, in order."""
    return " ".join(map("".join, re.findall(r"^(?:; (\w+)-LABEL.*)?func.func (@\w+)", test, re.M)))


def test_old_patterns_go_and_other_comments_stay(tmp_path):
    test = """
        ; RUN: cat %s \\
        ; RUN:   | FileCheck %s
        ; CHECK-NOT: old
        builtin.module {
            ; Why it matters.
            ; COM: CHECK: not yet
            func.func @f(%x: i8) -> i8 {
                ; CHECK: old
                %y = arith.addi %x, %x : i8 ; CHECK-NEXT: old
                func.return %y : i8
            }
        }
        ; OTHER: kept
        ; CHECK: old"""
    assert updated(tmp_path, test) == snippet("""
        ; RUN: cat %s \\
        ; RUN:   | FileCheck %s
        builtin.module {
            ; Why it matters.
            ; COM: CHECK: not yet
            ; CHECK-LABEL: {{^}} func.func @f(
            ; CHECK-SAME:  [[ARG_0:%[-.[:alnum:]_]+]]: i8) -> i8 {
            ; CHECK-NEXT:          [[VAL_0:%.+]] = arith.addi [[ARG_0]], [[ARG_0]] : i8
            ; CHECK-NEXT:          func.return [[VAL_0]] : i8
            ; CHECK-NEXT:      }
            func.func @f(%x: i8) -> i8 {
                %y = arith.addi %x, %x : i8
                func.return %y : i8
            }
        }
        ; OTHER: kept
    """)


@pytest.mark.parametrize("separator", ["; -----\n", "// -----\n", ""])
def test_each_part_gets_its_own_patterns(passes, tmp_path, separator):
    output = separator.join([function("f", 10), function("f", 20)])
    source = "; -----\n".join([function("f", 1), function("f", 2)])
    test = updated(tmp_path, "; RUN: cat out | FileCheck %s\n" + source, out=output)
    assert re.findall(r"put (\d+)", test) == ["10", "1", "20", "2"]
    assert passes(test, output)
    assert not passes(test, output.replace("20", "10"))


def test_functions_may_come_and_go_and_move(passes, tmp_path):
    output = "".join(map(function, ["a", "new", "d", "c"]))
    source = "".join(map(function, "abcd"))
    test = updated(tmp_path, "; RUN: cat out | FileCheck %s\n" + source, out=output)
    assert labels(test) == "CHECK@a CHECK@new @a @b @c CHECK@d CHECK@c @d"
    assert passes(test, output)


TWO_RUNS = (
    "; RUN: cat one | FileCheck %s --check-prefixes=ALL,ONE\n"
    "; RUN: cat two | filecheck -check-prefix ALL --check-prefix=TWO %s\n"
)


@pytest.mark.parametrize(
    ("two", "expected"),
    [
        (function("f") + function("g", 2), "ALL@f @f ONE@g TWO@g @g"),
        (function("f") + function("g"), "ALL@f @f ALL@g @g"),
        (function("g") + function("f"), "ONE@f @f TWO@g ONE@g TWO@f @g"),
    ],
)
def test_runs_share_the_prefix_where_they_agree(passes, tmp_path, two, expected):
    one = function("f") + function("g")
    test = updated(tmp_path, TWO_RUNS + one, one=one, two=two)
    assert labels(test) == expected
    assert passes(test, one, "--check-prefixes=ALL,ONE")
    assert passes(test, two, "--check-prefixes=ALL,TWO")
    assert passes(test, two, "--check-prefixes=ALL,ONE") == (one == two)


def test_patterns_for_results_and_messages_stay(tmp_path):
    test = "; RUN: echo 42 | FileCheck %s --check-prefix=RESULT\n; RESULT: 4{{.}}\n"
    test += "; RUN: false\n; RUN: cat %s | FileCheck %s\n" + function("f")
    text = updated(tmp_path, test)
    assert "; RESULT: 4{{.}}\n" in text and labels(text) == "CHECK@f @f"


@pytest.mark.parametrize(
    "script",
    [
        "cat < %s | cat | FileCheck-19 %s",
        "cat %S/%%out 2>&1 | /usr/bin/FileCheck %s",
        "cat %s > %t\n; RUN: FileCheck %s < %t",
        "cp %s %t.mie && FileCheck --input-file=%t.mie %s",
        "not sh -c 'cat \"$0\" >&2; exit 1' %s 2>&1 | FileCheck %s",
        "true\n; DEFINE: %{show} = cat %s\n; RUN: %{show} | FileCheck %s",
    ],
)
def test_forms_of_a_script_with_a_name_that_a_shell_would_run(tmp_path, script):
    name, files = "a b'; $(touch x) %t.mie", {"%out": function("f")}
    text = updated(tmp_path, f"; RUN: {script}\n{function('f')}", name, **files)
    assert labels(text) == "CHECK@f @f"
    assert {each.name for each in tmp_path.iterdir()} == {name, "%out"}


def test_the_suite_gives_substitutions_and_the_environment(tmp_path):
    config = """
        config.substitutions.append(("%opt", "printenv"))
        config.environment["OUT"] = "toy.put 7"
    """
    write(tmp_path, {"lit.cfg.py": LIT_CONFIG + snippet(config)})
    test = "; RUN: %opt OUT | FileCheck %s\n"
    path = write(tmp_path / "deep", {"a.mie": test}) / "a.mie"
    assert "toy.put 7" in update_checks(test, path, True, Project()).text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("missing %s", "line 1: cannot run `missing`: No such file"),
        ("cd sub && cat %s", "line 1: cannot follow `cd`"),
        ("sh -c 'cat $0; echo why >&2; exit 3' %s | cat", "failed with exit code 3\nwhy"),
        ("not sh -c 'cat $0; kill -SEGV $$' %s", "crashed with SIGSEGV"),
        ("not cat %s", "succeeded, but `not` expects it to fail"),
        ("true", "the output holds no op"),
        ("sh -c 'cat $0; echo Oh no' %s", "the output is not Mie: its line 6 is `Oh no`"),
        ("head -n 4 %s", "the output is not Mie"),
        ("printf '\\377'", "something other than UTF-8"),
        ("echo '*** IR Dump After X ***'", "a pass log"),
        ("cat < missing", "cannot use `.*missing`"),
        ("cat %s | FileCheck %s\n; RUN: sed s/1/2/ %s", "line 1: .* prints `@f` unlike another"),
    ],
)
def test_a_bad_run_is_named(tmp_path, command, message):
    with pytest.raises(CompilerFailure, match=message):
        updated(tmp_path, f"; RUN: {command} | FileCheck %s\n; CHECK-LABEL: x\n{function('f')}")


def test_a_run_that_hangs_is_stopped(tmp_path):
    project = Project(compiler=CompilerSettings(timeout=0.05))
    with pytest.raises(CompilerFailure, match=r"was stopped after 0\.05 s"):
        update_checks("; RUN: sleep 600 | FileCheck %s", tmp_path / "a.mie", False, project)
