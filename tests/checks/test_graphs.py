from tests.checks.cases import programs
from tests.support import assert_diagnostics


@programs("""
    ; each label is a mistake, and nothing follows from it
    select.graph {
        +select.root %e
    «graph-shape:^a»(%n: i32):
        %e = +select.entry
    «graph-shape:^b»:
        arith.addi %n, %n : i32
    }

    ; a cycle is blamed at its first use
    select.graph {
        %out = arith.addi %b, %b : i32
        %a = arith.addi %k, «graph-cycle:%c» : i32
        %b = arith.addi %a, %k : i32
        %c = arith.addi %b, %b : i32
        %k = arith.constant 1 : i32
    }

    ; cycles that share an op are one, and others are not
    select.graph {
        %a = arith.addi «graph-cycle:%b», %c : i32
        %b = arith.addi %a, %a : i32
        %c = arith.addi %a, %a : i32
        %d = arith.addi %a, «graph-cycle:%d» : i32
    }

    ; a cycle may pass through an unknown op
    select.graph {
        %a = «unknown-dialect:+gpu.node» «graph-cycle:%b»
        %b = arith.addi %a, %a : i32
    }

    ; a register from outside must dominate the graph
    select.graph {
        arith.truncate «not-dominated:%n» : i64 -> i32
    }
    %n = arith.constant 1

    ; a graph has no terminators
    select.graph {
        *ivy.RET-N : ()
        %e = +select.entry
    }

    ; types are inferred in any order
    select.graph {
        +select.root «type-mismatch:%r»
        %r = +select.register @0 : i32
    }

    ; a generic graph is a graph
    ~select.graph() ({
        %a = arith.truncate «graph-cycle:%a» : i32 -> i32
    }) : () -> ()
""")
def test_graphs(program):
    assert_diagnostics(program)
