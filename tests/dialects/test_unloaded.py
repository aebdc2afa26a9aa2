from tests.dialects.support import load
from tests.support import assert_diagnostics

DIALECT = """
name = "toy"
types.tensor = { colour = "red" }
ops.scale = { colour = "red", aliases = ["grow"] }
ops.print = { operands = { input = "!toy.tensor" }, format = "$input" }
"""


def test_the_uses_of_an_entry_with_a_mistake_get_no_error_of_their_own():
    registry = load(DIALECT)
    assert [error.key[:2] for error in registry.errors] == [("types", "tensor"), ("ops", "scale")]
    program = """
        %t = toy.scale by 2 -> !toy.tensor
        %u = ~toy.grow(%t) : (!toy.tensor) -> !toy.tensor
        toy.print %u «bad-form:twice»
        «unknown-op:toy.shrink» «undefined-register:%v»
    """
    assert_diagnostics(program, registry)
