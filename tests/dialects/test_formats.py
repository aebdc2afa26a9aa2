"""The format compiler, and the checks of a compiled format."""

import re

import pytest

from mie_lsp.asm.format.directives import Types
from mie_lsp.asm.format.groups import Choice, Repeat
from mie_lsp.asm.format.keyword import Keyword
from mie_lsp.asm.format.variable import Variable
from tests.dialects.support import mistake, toy

PARTS = {
    "a": "operands.a = 'any'",
    "b": "operands.b = 'any'",
    "opt": "operands.opt.optional = true",
    "opt2": "operands.opt2 = { optional = true, count = 'opt' }",
    "many": "operands.many.variadic = true",
    "r": "results.r = 'any'",
    "n": "attributes.n = 'integer'",
    "num": "attributes.num = 'number'",
    "word": "attributes.word = { kind = 'word', optional = true }",
    "fast": "attributes.fast = 'flag'",
    "fn": "attributes.fn = 'function-type'",
    "to": "successors.to = {}",
    "body": "regions.body = {}",
    "loop": "regions.loop.parameters.i = 'i32'",
}


def op(format_, also=""):
    """An op with the parts that the format names, and those in `also`."""
    names = dict.fromkeys([*re.findall(r"\$(\w+)", format_), *also.split()])
    return "\n".join([*(PARTS[name] for name in names if name in PARTS), f"format = '{format_}'"])


def compiled(format_, also=""):
    return toy(op(format_, also)).ops["toy.op"].format


def test_elements():
    assert compiled("$a (`,` $many)* (`to` $n | $n) `:` type($a) `->` type($r)") == (
        Variable("a", is_list=False),
        Repeat((Keyword(","), Variable("many", is_list=False)), with_commas=False),
        Choice(((Keyword("to"), Variable("n", False)), (Variable("n", False),)), False),
        Keyword(":"),
        Types(("a",), is_list=False, before_arrow=True),
        Keyword("->"),
        Types(("r",), is_list=False),
    )


@pytest.mark.parametrize(
    ("mlir", "ours", "also"),
    [
        ("$a (`,` $opt^)?", "$a (`,` $opt)?", ""),
        ("$opt", "($opt)?", ""),
        ("(`fast` $fast^)? $a", "$fast $a", ""),
        ("$a ` ` `:` qualified(type($a))", "$a `:` type($a)", ""),
        ("(`to` $opt^):(`none`)?", "(`to` $opt | `none`)", ""),
        ("operands", "$a `,` $b (`,` $many)*", "a b many"),
        ("$a `:` functional-type(operands, results)", "$a `:` type-list($a) `->` type($r)", "r"),
        ("attr-dict-with-keyword", "(`attributes`)? attr-dict", ""),
    ],
)
def test_what_an_mlir_user_writes_means_the_same(mlir, ours, also):
    assert compiled(mlir, also) == compiled(ours, also)


@pytest.mark.parametrize(
    "format_",
    [
        "$a `,` $b attr-dict `:` type($a) `,` type($b) `->` type($r)",
        "$many `,` $n",
        "($a `,` $opt | $a)",
        "$fast type($r)",
        "(`(` $opt `)`)? $a",
        "$many `:` type-list($many) `,` `align` $n",
        "($opt `,` $opt2)?",
        "$i `in` $a $loop $body",
        "$loop",
    ],
)
def test_a_sound_format_loads(format_):
    assert compiled(format_)


@pytest.mark.parametrize(
    ("format_", "also", "advice"),
    [
        ("$a by $b", "", "put words and punctuation in backticks"),
        ("a", "a", "write `$a`"),
        ("$a type(a)", "", "write `$a`"),
        ("$a `,", "", "backtick is not closed"),
        ("`{` $body `}`", "", "their own braces"),
        ("`two words`", "", "one word"),
        ("`(` $a", "", "add `)`"),
        ("`[` ($opt `]`)?", "", "closes nothing"),
        ("type(??)", "", "the op has no"),
        ("`(` ($i)? `)` $loop", "", "`optional = true`"),
        ("$opt?", "", "write `(...)?`"),
        ("($many)+", "", "`list(...)`"),
        ("($opt", "", "expected `)`"),
        ("$mny", "many", "write `$many`"),
        ("$r", "", "write `type($r)`"),
        ("$a typ($a)", "", "did you mean `type`?"),
        ("custom<Thing>($a)", "", "holds no code"),
        ("oilist(`x` $n)", "", "optional group for each"),
        ("($a)*", "", "`variadic = true`"),
        ("(`x` ($many)*)*", "", "cannot hold another"),
        ("list(list($many))", "", "cannot be repeated"),
        ("(($many)?)*", "", "must not fit an empty text"),
        ("(" * 21 + ")" * 21, "", "nest more than"),
        ("`x` " * 401, "", "at most 400"),
        ("$a type($a, $r)", "", "results a `type(...)` of their own"),
        ("type($n)", "", '`kind = "type"`'),
        ("$a type($a?)", "", "drop the `?`"),
        ("$a type($a) `,` type($a)", "", "twice"),
        ("$a `,` $a", "", "twice"),
        ("attr-dict attr-dict", "", "once"),
        ("$a", "b", "add `$b`"),
        ("", "many", "add `$many`"),
        ("", "to", "add `$to`"),
        ("", "body", "add `$body`"),
        ("", "n", "add `$n` or `attr-dict`"),
        ("($a)?", "", "`optional = true`"),
        ("($a | `none`)", "", "`optional = true`"),
        ("$a", "r", "put `type($r)` in the format"),
        ("(`->` type($r))?", "", "cannot be inferred"),
        ("returns($fn)", "", 'add `signature = "fn"`'),
        ("$loop $i", "", "followed by its region"),
        ("$i $body $loop", "", "followed by its region"),
        ("($i)? $loop", "", "`optional = true`"),
        ("type($i) $i $loop", "", "must come after `$i`"),
        ("$many `,` $a", "", "`$many` would take text that is meant for the `$a`"),
        ("$many $a", "", "put the list in brackets"),
        ("$opt $a", "", "start the optional part with a keyword"),
        ("(`,` $opt)? (`,` $opt2)?", "", "ambiguous"),
        ("($a | $a `,` $opt)", "", "put the longer option first"),
        ("($many | `none`)", "", "hides those after it"),
        ("($word)? `to` $a", "", "ambiguous"),
        ("$many `:` type($many) `,` type($r)", "", "write `type-list(...)`"),
        ("$num `:` type($r)", "", "a number states its own type"),
        ("$to `(` $many `)`", "", "already holds its arguments"),
    ],
)
def test_a_mistake_says_what_to_write(format_, also, advice):
    found = mistake(op(format_, also))
    assert found.startswith("ops.op.format: ")
    assert advice in found


def test_a_result_tied_to_an_operand_that_may_be_absent_cannot_be_inferred():
    assert "cannot be inferred" in mistake(op("$opt") + "\nresults.r = 'type(opt)'")
