import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from memls_lsp.convert import file_name_of
from memls_lsp.documents import Document
from memls_lsp.settings import Settings, read_settings

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
texts = st.text("ab 😀支é\n\u2028\x0c", max_size=12)


@pytest.mark.parametrize(
    ("uri", "on_windows", "elsewhere"),
    [
        ("file:///c%3A/My%20Notes/a.md", "C:/My Notes/a.md", "/c:/My Notes/a.md"),
        ("file:///C:/a%23b%25;c.md", "C:/a#b%;c.md", "/C:/a#b%;c.md"),
        ("file://server/share/a.md", "//server/share/a.md", None),
        ("file://localhost/a/%F0%9F%98%80.md", "/a/😀.md", "/a/😀.md"),
        ("untitled:Untitled-1", None, None),
        ("git:/a.md?ref", None, None),
        ("file:///a%00.md", None, None),
        ("file://[", None, None),
    ],
)
def test_uris_name_files(uri, on_windows, elsewhere):
    assert file_name_of(uri, windows=True) == on_windows
    assert file_name_of(uri, windows=False) == elsewhere


def position_in(text, offset, encoding):
    codec, width = CODECS[encoding]
    column = len(text[:offset].rpartition("\n")[2].encode(codec)) // width
    return types.Position(text.count("\n", 0, offset), column)


@given(
    texts, texts, st.data(), st.sampled_from(list(CODECS)), st.sampled_from(["\n", "\r\n", "\r"])
)
def test_an_edit_lands_where_the_client_made_it(text, typed, data, encoding, newline):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    document = Document.of("untitled:a", text.replace("\n", newline), encoding)
    edited = types.Range(position_in(text, start, encoding), position_in(text, end, encoding))
    change = types.TextDocumentContentChangePartial(edited, typed.replace("\n", newline))
    assert document.changed(change, 2).text == text[:start] + typed + text[end:]
    assert document.position(*document.place(edited.end)) == edited.end


def test_a_position_past_the_end_or_inside_a_character_is_clamped():
    document = Document.of("untitled:a", "a😀\ud83d\nb", "utf-16")
    assert document.place(types.Position(0, 2)) == (1, 1)
    assert document.place(types.Position(0, 99)) == (1, 3)
    assert document.place(types.Position(9, 0)) == (2, 1)


@pytest.mark.parametrize(
    "section",
    [
        {"hover": {"enabled": False}, "server": {"path": "x"}, "completion": []},
        {"memls": {"hover": {"enabled": False}}},
        {"memls.hover.enabled": False},
        {"hover": False},
    ],
)
def test_settings_are_read_in_any_shape(section):
    assert read_settings(section, Settings()) == (Settings(hover=False), [])
