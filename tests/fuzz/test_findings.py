"""Inputs that the fuzzer found, cut down. They run here through the same targets."""

import logging

import pytest

from tests.fuzz.targets import TARGETS

FINDINGS = [
    ("analysis", b"^c^o"),
    ("analysis", b"^i{\n}{"),
    ("analysis", b"^i({\n\n}, %a: i8) a.b %a"),
]


@pytest.mark.parametrize(("target", "data"), FINDINGS)
def test_a_finding(target, data, caplog):
    TARGETS[target][0](data)
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


@pytest.mark.parametrize("target", TARGETS)
def test_the_texts_that_fuzzing_starts_from(target, caplog):
    run, seeds = TARGETS[target]
    for seed in list(seeds())[::10]:
        run(seed.encode())
    assert caplog.records == []
