import pickle
from functools import cached_property

import pytest

from mie_lsp.base.record import Record, replace


class Word(Record):
    text: str
    note: str = ""

    _uncompared = ("note",)

    @cached_property
    def length(self):
        return len(self.text)


class Name(Word):
    sigil: str = "%"


class Place(Record, eq=False):
    row: int


def test_records_are_equal_by_their_class_and_compared_fields():
    assert {Word("a"), Word("a", note="other"), Word(text="a")} == {Word("a")}
    assert Word("a") != Word("b") != Name("b") != Name("b", "", "^")
    assert Place(1) != Place(1)


def test_a_record_never_changes_and_a_copy_forgets_what_was_cached():
    name = Name("ab", sigil="^")
    assert name.length == 2
    with pytest.raises(AttributeError):
        name.text = "c"
    with pytest.raises(TypeError, match="no field `txet`"):
        replace(name, txet="c")
    assert replace(name, text="c").length == 1
    assert repr(replace(name, text="c")) == "Name(text='c', note='', sigil='^')"
    assert pickle.loads(pickle.dumps(name)) == name
