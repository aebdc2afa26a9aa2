from mie_lsp.checks import literals
from tests.support import assert_diagnostics


def test_an_internal_error_in_one_check_is_logged_and_the_others_go_on(monkeypatch, caplog):
    monkeypatch.setattr(literals, "check", lambda scope: 1 / 0)
    assert_diagnostics("arith.constant 256 : i8\nptr.load «undefined-register:%p» : ptr -> i8")
    assert "ZeroDivisionError" in caplog.text
