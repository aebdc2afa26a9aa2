from mie_lsp.base.framing import take_messages


def test_whole_messages_are_taken_and_the_rest_waits():
    data = bytearray(
        b"Content-Length: 2\r\n\r\n{}"
        b"Content-Type: x\r\ncontent-length: 1\r\nOther: y\r\n\r\n1"
        b"Content-Length: 4\r\n\r\nnu"
    )
    assert list(take_messages(data)) == [b"{}", b"1"]
    data += b"ll"
    assert list(take_messages(data)) == [b"null"]
    assert data == b""


def test_junk_before_a_header_is_passed_over():
    assert list(take_messages(bytearray(b"junk\r\n\r\nContent-Length: 0\r\n\r\n"))) == [b""]
