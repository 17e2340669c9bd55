import pytest
from hypothesis import given
from hypothesis import strategies as st

from memls_engine.text.terms import (
    EXTRAS,
    analyse,
    fold,
    indexed,
    is_unspaced,
    name_term,
    split_identifier,
    stem,
)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("getUserById", "get user by id"),
        ("MAX_RETRIES", "max retries"),
        ("multi-agent", "multi agent"),
        ("HTTPServer", "http server"),
        ("parseURLs", "parse urls"),
        ("XMLToJson", "xml to json"),
        ("__init__", "init"),
        ("v1.2.3", "v 1 2 3"),
        ("utf8Decode", "utf 8 decode"),
        ("s3", "s3"),
        ("C++17, C# and C", "cpp 17 csharp and c"),
        ("abc# i++", "abc i"),
        ("größeÄndern", "grosse andern"),
        ("重构API网关", "重构 api 网关"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_identifiers_are_split_into_words(name, parts):
    assert split_identifier(name) == parts.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("résumé", "resume"),
        ("re\u0301sume\u0301", "RÉSUMÉ"),
        ("ＡＰＩ", "api"),
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδός"),
        ("Łódź", "lodz"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("hy\u00adphen", "hyphen"),
        ("chose", "choosing"),
        ("retries", "retried"),
    ],
)
def test_spellings_of_one_word_give_the_same_terms(one, other):
    assert analyse(one) == analyse(other) != []


@pytest.mark.parametrize(
    ("word", "relative", "stranger"),
    [("container", "containers", "contains"), ("authorization", "authorised", "author")],
)
def test_terms_of_art_stay_apart_from_everyday_words(word, relative, stranger):
    assert stem(word) == stem(relative) != stem(stranger)


def test_marks_that_make_another_letter_are_kept():
    assert fold("ガ") != fold("カ")


def test_unspaced_text_gives_bigrams_and_its_last_character():
    assert analyse("分布式锁") == ["分布", "布式", "式锁", "锁"]


def test_whole_identifiers_and_unstemmed_words_follow_the_terms():
    assert indexed("running getUser").split() == [
        "run",
        "get",
        "user",
        "|",
        "_running",
        "getus",
        "_getuser",
    ]


def test_numbers_in_a_version_stay_apart():
    assert indexed("1.23").split()[-1] != indexed("12.3").split()[-1]


def test_a_name_is_one_term_however_it_is_written():
    assert name_term("get_user") == name_term("Get user") == name_term("getUser")
    assert name_term("get_user") != name_term("get_users")


@given(st.text("abcsABCS019_-.+# /", max_size=20))
def test_the_quick_way_for_ascii_agrees_with_the_general_one(text):
    # A soft hyphen is dropped, but it sends its word the general way.
    general = " ".join(f"{word}\u00ad" for word in text.replace("/", " ").split())
    assert indexed(text) == indexed(general)
    assert analyse(text) == [stem(word) for word in split_identifier(text)]


@given(st.text())
def test_every_term_is_one_token_for_fts5(text):
    for term in indexed(text).split(" ")[1:]:
        ascii_part = "".join(filter(str.isascii, term)).replace("_", "")
        assert term == EXTRAS or term.split() == [term]
        assert term == EXTRAS or not ascii_part or ascii_part.isalnum()
        assert ascii_part == ascii_part.lower()
        assert not is_unspaced(term) or len(term) <= 2
