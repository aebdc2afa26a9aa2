"""A function that a pass only renames is not analysed or compared again, and no answer changes."""

import re
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.renaming import renaming_log
from benchmarks.varied import varied
from mie_lsp.incremental import bodies
from mie_lsp.incremental.log import checker
from mie_lsp.logs import history, renamings
from mie_lsp.syntax.renaming import Nameless, nameless
from mie_lsp.workspace.document import Document
from tests.properties.budget import share_of_examples
from tests.properties.starts import mutated_texts, project_of, starting_texts

BANNER = "*** IR Dump After X ***\n"
_NAME = re.compile(r"[%^][\w.]+")


def answers(text, folder="."):
    document = Document(text, project_of(folder))
    diagnostics, log = document.diagnostics(), history.History(document)
    assert not document.has_failed
    items = [chunk.top for chunk in log.log.log_chunks]
    return diagnostics, items, [log.notes(dump) for dump in range(len(log.steps))]


def assert_same_without_the_shortcut(text, folder="."):
    def exact(text):
        return Nameless(text, [])

    with (
        mock.patch.object(checker, "nameless", exact),
        mock.patch.object(renamings.Renamings, "is_only_renamed", lambda *_: False),
    ):
        expected = answers(text, folder)
    assert answers(text, folder) == expected


def longer_names(text):
    return _NAME.sub(r"\g<0>.new", text)


def test_only_the_functions_that_really_change_are_analysed_and_compared():
    def work(dumps):
        with (
            mock.patch.object(history, "compare", wraps=history.compare) as compare,
            mock.patch.object(bodies, "resolve_regions", wraps=bodies.resolve_regions) as analyse,
        ):
            answers(renaming_log(varied(300), dumps, changed=1))
        return analyse.call_count, compare.call_count

    (first, _), (analysed, compared) = work(1), work(4)
    assert first > 6
    assert compared == 3
    assert analysed <= first + 3 * 3  # Once to check it, and once for each side.


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("toy.op %a, %b, %a", "toy.op %b, %a, %a"),
        ("toy.op %a, %b", "toy.op %a, %a"),
        ("toy.op %a", "toy.op ^a"),
        ("toy.op $a", "toy.op $b"),
        ("toy.op @a", "toy.op @b"),
        ("toy.op %a, 1", "toy.op %b, 2"),
        ('toy.op "%a"', 'toy.op "%b"'),
        ("toy.op : !toy.box<(i8) -> tuple<i8>, %a>", "toy.op : !toy.box<(i8) -> tuple<i8>, %b>"),
    ],
)
def test_different_texts_have_different_keys(one, other):
    assert nameless(one).key != nameless(other).key


@pytest.mark.parametrize(
    "body",
    [
        "%one = arith.addi %arg, %arg : i32\nfunc.return\n^dead:",
        "toy.op %arg, %arh",
        "%one = func.call @elsewhere(%arg) : (i32) -> i32",
        "%one = toy.op %arg\n%two = func.call @f(%one) : (i32) -> i32",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_diagnostics_have_the_names_and_columns_of_their_own_dump(body, ending):
    dump = f"{BANNER}func.func @f(%arg: i32) {{\n{body}\nfunc.return\n}}\n".replace("\n", ending)
    assert answers(dump)[0]
    assert_same_without_the_shortcut(dump + longer_names(dump) + dump.replace("%arg", "%a"))


def test_a_method_that_takes_another_register_from_its_class_has_changed():
    dump = f"""{BANNER}ivy.class @C {{
      %x = ivy.object-var @x : i32 -> ptr
      %y = ivy.object-var @y : i32 -> ptr
      ivy.msgh.object get -> i32 {{
        %v = ptr.load %x : ptr -> i32
        func.return %v : i32
      }}\n}}\n"""
    _, _, (_, [note]) = answers(dump + dump.replace("load %x", "load %y"))
    assert note.kind == "changed"
    with mock.patch.object(history, "compare") as compare:
        assert answers(dump + longer_names(dump))[2] == [[], []]
    compare.assert_not_called()


def test_a_change_outside_the_functions_is_seen_when_they_are_renamed():
    dump = f"{BANNER}builtin.module {{\ntoy.op 1\nfunc.func @f(%a: i32) {{\nfunc.return\n}}\n}}\n"
    _, _, (_, [note]) = answers(dump + longer_names(dump).replace("op 1", "op 2"))
    assert note.kind == "changed"


@share_of_examples(4)
@given(starting_texts() | mutated_texts(), st.randoms(use_true_random=True))
def test_no_answer_changes(start, random):
    folder, text = start[0], start[1].lstrip("\ufeff") + "\n"
    names = _NAME.findall(text) or ["%a"]
    merged = text.replace(random.choice(names), random.choice(names), random.choice([1, -1]))
    dumps = [text, longer_names(text), merged, longer_names(longer_names(merged))]
    assert_same_without_the_shortcut("".join(BANNER + each for each in dumps), folder)
