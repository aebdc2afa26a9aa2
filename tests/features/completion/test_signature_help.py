import pytest

from mie_lsp.features.completion.signature_help import signature_help
from tests.support import analysed_at


def shown(source):
    """The form, with the active parameter between `«` and `»`."""
    analysis, position = analysed_at(source)
    found = signature_help(analysis.module, analysis.registry, position)
    if found is None or found.active is None:
        return found and found.label
    start, end, _ = found.parameters[found.active]
    return f"{found.label[:start]}«{found.label[start:end]}»{found.label[end:]}"


@pytest.mark.parametrize(
    ("source", "part"),
    [
        ("%r = arith.cmpi ‸", "%result = arith.cmpi «PREDICATE» %lhs, %rhs : T"),
        ("arith.cmpi eq %a‸", "«%lhs»"),
        ("arith.cmpi eq %‸a, %b : i32", "«%lhs»"),
        ("arith.cmpi eq %a,‸", "«%rhs»"),
        ("arith.cmpi eq %a, \\\n\t‸", "«%rhs»"),
        ("arith.cmpi eq %a, %b : i‸32", "«T»"),
        ("arith.cmpi eq %a, %b : i32 ‸", "«T»"),
        ("arith.cmpi nope %a, ‸", "«PREDICATE»"),
        ("func.call @f(%a, %b, ‸", "(«%arguments, ...»)"),
        ("func.call @f(%a) : (i32) -> ‸", "-> «T, ...»"),
        ("cf.br-cond %c, ^a, ^b(%x: i32, ‸", "«^if-false»"),
        ("scf.for %i = %a to %b step ‸ {\n}", "step «%step»"),
        ("scf.for %i = %a to %b step %c iter-args(%x = ‸", "= «%initial»"),
        ("scf.if %c {‸\n}", "«{}» [else {}]"),
        ("scf.if %c {\n} else ‸", "[else «{}»]"),
        ("ivy.try -> void {\n}\ncatch (%e = ‸", "«%atoms»"),
        ("ivy.global-ref @g : ‸", "| : «T»"),
        ('ivy.string-builder.add %b << "a‸', '«"text"»'),
        ("i32.constant ‸", "i32.constant «VALUE"),
        ("~arith.addi(%a, ‸", "%result = ~arith.addi(%lhs, «%rhs») : (T, T) -> T"),
        ("~arith.cmpi(%a, %b) {predicate = ‸", "{predicate = «PREDICATE»}"),
        ("~cf.br-cond(%c) [^a, ‸", "«^if-false»"),
        ("~arith.addi(%a, %b) : (i8, i8) -> ‸", "-> «T»"),
        ("ivy.string-builder.begin ‸", "= ivy.string-builder.begin"),
    ],
)
def test_it_follows_the_cursor(source, part):
    assert part in shown(source)


@pytest.mark.parametrize(
    "source", ["‸", "%r = ‸", "gpu.op ‸", "arith.addi %a ; ‸", "scf.if %c {\n\t‸\n}"]
)
def test_there_is_none_outside_a_known_op(source):
    assert shown(source) is None
