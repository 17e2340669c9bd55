import codecs

import pytest

from memls_engine.errors import UnreadableError
from memls_engine.text.decoding import MAX_CHARACTERS, decode

TEXT = "# Café\n\nIt’s “done” – €5.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_a_saved_form_reads_as_the_clean_file_and_writes_back(mark, encoding, newline):
    data = mark + TEXT.replace("\n", newline).encode(encoding)
    decoded = decode(data)
    assert decoded.text == TEXT
    assert decoded.exact
    assert decoded.encode(decoded.text) == data


def test_one_damaged_byte_does_not_turn_utf8_into_windows_1252():
    decoded = decode("支付网关 café".encode() + b"\xff")
    assert (decoded.text, decoded.exact) == ("支付网关 café\ufffd", False)


def test_mixed_line_ends_cannot_be_written_back_exactly():
    decoded = decode(b"a\r\nb\r\nc\n")
    assert (decoded.text, decoded.newline, decoded.exact) == ("a\nb\nc\n", "\r\n", False)


def test_only_line_feeds_and_carriage_returns_end_a_line():
    assert decode("a\u2028b\fc\x85".encode()).text == "a\u2028b\fc\x85"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(1, 256)) * 4, b"\0" * 64, b"text\0"]
)
def test_binary_is_refused_with_advice(data):
    with pytest.raises(UnreadableError, match=r"binary.*exclude"):
        decode(data)


def test_one_stray_nul_does_not_lose_a_note():
    decoded = decode(b"word " * 50 + b"\0")
    assert (decoded.text, decoded.exact) == ("word " * 50 + "\ufffd", False)


def test_a_pasted_terminal_log_is_text():
    assert decode(b"\x1b[31mred\x1b[0m\n" * 50).text.count("red") == 50


def test_the_size_limit_counts_characters():
    assert len(decode("锁".encode() * MAX_CHARACTERS).text) == MAX_CHARACTERS
    with pytest.raises(UnreadableError, match=r"2,000,000 characters: split"):
        decode(b"a" * (MAX_CHARACTERS + 1))
