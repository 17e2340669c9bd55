"""What people type, and the note that it must find."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memls_engine import UsageError
from memls_engine.api.search import MAX_QUERY_CHARS
from memls_engine.search.query import MAX_TERMS
from memls_engine.search.syntax import MAX_NESTING
from tests.support import ask


@pytest.mark.parametrize(
    ("query", "wanted", "rival"),
    [
        ("multi-agent", "We run a multi-agent setup.", "# Multi tenant agent\nagent, multi"),
        ("DEC-0054", "Agreed in DEC-0054.", "# DEC-0055\nDEC-0053 and ticket 0054"),
        ("2026.4.10", "Shipped as 2026.4.10.", "# 2026.10.4\n4 of 10 in 2026"),
        ("1.2.3", "Shipped as v1.2.3.", "# 3.2.1"),
        ("node.js", "It needs node.js to run.", "# JS tree node\nA node in js."),
        ("nodejs", "It needs Node.js to run.", "A node."),
        ("src/db.py", "Look in src/db.py first.", "# db\nsrc/web.py, lib/db.py"),
        ("C++", "Templates in C++ are hard.", "# C\nC is small. C, C."),
        ("C#", "Records in C# are neat.", "# C\nC and C++."),
        ("C", "Pointers in C are hard.", "# C++\nC++ and C#."),
        ("why did we pick postgres over mongo", "# Chose Postgres", "# Why we did it"),
        ("user by id", "Call getUserById.", "The user left."),
        ("getUserById", "We get the user by id.", "The user left."),
        ("getuserbyid", "Call get_user_by_id.", "The user left."),
        ("getUserById", "call getuserbyid", "The user left."),
        ("tool bar", "The toolbar is gone.", "It is gone."),
        ("JWT", "We sign JWTs.", "Other."),
        ("sdks", "The SDK is old.", "Other."),
        ("resume", "Send your résumé.", "Other."),
        ("résumé", "Send your re\u0301sume\u0301.", "Other."),
        ("ＡＰＩ", "The api.", "Other."),
        ("ПРИВЕТ", "привет мир", "Other."),
        ("“connection pool”", "The connection pool.", "# Pool connection"),
        ("Anna’s", "Anna's laptop.", "It's here."),
        ("支付", "我们的支付系统很慢", "我们的系统"),
        ("锁", "使用分布式锁来保护", "使用分布式"),
        ("锁", "发生了死锁", "发生了"),
        ("api", "重构API网关", "重构网关"),
        ("API网关", "重构API网关的计划", "网关和API"),
        ("データベース", "データベースの接続が遅い", "データの接続"),
        ("결제", "결제를 처리합니다", "처리합니다"),
        ("결제가", "결제를 처리합니다", "처리합니다"),
        ("락을", "락이 걸렸다", "걸렸다"),
        ("ภาษา", "ฉันเรียนภาษาไทย", "ฉันเรียน"),
        ("to be or not to be", "To be, or not to be: that is it.", "# Not to be\nor be to, not or"),
    ],
)
def test_the_note_with_the_text_comes_first(project, paths, query, wanted, rival):
    project.write({"rival.md": rival, "wanted.md": wanted, "z.md": "Nothing here."})
    assert paths(query)[0] == "wanted.md"


ANIMALS = {
    "1.md": "The quick fox.",
    "2.md": "A fox, and a quick hen.",
    "3.md": "A hen is running.",
    "4.md": "Owls run.",
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("fox hen", "123"),
        ("fox OR owl", "124"),
        ("fox AND hen", "2"),
        ("fox and hen", "123"),
        ("fox NOT hen", "1"),
        ("fox AND NOT hen", "1"),
        ("fox owl NOT quick", "4"),
        ("fox NOT hen owl", "14"),
        ("(fox OR owl) AND (run OR hen)", "24"),
        ("fox AND hen OR owl", "24"),
        ("quick NOT (hen OR owl)", "1"),
        ("the fox AND quick", "12"),
        ('"quick fox"', "1"),
        ('"fox quick"', ""),
        ('"quick fox" owl', "14"),
        ('hen NOT "quick hen"', "3"),
        ("qui*", "12"),
        ("runn*", "3"),
        ("running*", "34"),
        ("qui", ""),
        ("*fox*", "12"),
        # Not well formed, so plain words.
        ("what's \"fox", "12"),
        ("fox AND", "12"),
        ("NOT fox", "12"),
        ("(fox AND owl", "124"),
        ("fox) AND owl", "124"),
        ("title:owl", "4"),
        ("-owl", "4"),
        ("NEAR(owl", "4"),
        ("title:", ""),
        ("-", ""),
        ("*", ""),
        ('""', ""),
        ("", ""),
    ],
)
def test_syntax(project, paths, query, expected):
    project.write(ANIMALS)
    assert sorted(paths(query, weak=True)) == [f"{digit}.md" for digit in expected]


def test_prefix_makes_only_an_unfinished_last_word_one(project, paths):
    project.write(ANIMALS | {"5.py": "def get_user_profile(): pass"})
    assert paths("ow", prefix=True) == ["4.md"]
    assert paths("qui ow", prefix=True) == ["4.md"]
    assert paths("ow ", prefix=True) == []
    assert paths("getUserProf", prefix=True) == ["5.py"]


def test_no_query_is_an_error(project):
    workspace = project.write(ANIMALS | {"a.py": "def fox(): pass"}).workspace()
    pieces = [*"()\"“*'-:^+{}\\_. \0", "AND", "OR", "NOT", "NEAR", "fox", "the", "锁", "C++", "n't"]
    texts = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12)

    @settings(max_examples=400)
    @given(texts, st.sampled_from(["", " "]), st.booleans())
    def check(words, gap, prefix):
        result = ask(workspace, "explain", query=gap.join(words), prefix=prefix, id="2.md")
        for hit in result["hits"]:
            assert 0 <= hit["confidence"] <= 1
            assert hit["matched"] <= hit["terms"]

    check()


@pytest.mark.parametrize(
    "unit", ["fox ", "(", '"', "a-", "fox AND ", "fox NOT ", "锁", "x* ", "aB"]
)
def test_the_longest_queries_are_answered(project, paths, unit):
    project.write(ANIMALS)
    query = f"owl OR {unit * MAX_QUERY_CHARS}"[:MAX_QUERY_CHARS]
    assert "4.md" in paths(query, prefix=True, weak=True)


def test_the_deepest_nesting_is_still_syntax(project, search):
    project.write(ANIMALS)

    def nested(depth):
        return search("x OR fox y AND fox NOT z w NOT (" * depth + "hen" + ")" * depth)

    assert nested(MAX_NESTING)["notices"] == []
    assert f"at most {MAX_NESTING} deep" in nested(MAX_NESTING + 1)["notices"][0]


def test_limits_are_named(project, search):
    project.write(ANIMALS)
    result = search("fox " + " ".join(map(str, range(100, 100 + MAX_TERMS))))
    assert len(result["hits"]) == 2
    assert f"at most {MAX_TERMS} terms" in result["notices"][0]
    with pytest.raises(UsageError, match="the limit is 10,000"):
        search("x" * (MAX_QUERY_CHARS + 1))


@pytest.mark.parametrize("operation", ["search", "explain"])
def test_an_unknown_kind_does_not_read_as_an_empty_store(project, operation):
    workspace = project.write({"a.md": "walrus", "a.py": "class Walrus: ..."}).workspace()

    def notices(**filters):
        return ask(workspace, operation, query="walrus", **filters)["notices"]

    assert notices(kind="lessons") == [
        "no note or symbol has the kind 'lessons': did you mean lesson?"
    ]
    assert notices(kind="lesson", type="code") == [
        "no symbol has the kind 'lesson': the kinds are class, file"
    ]
    assert notices(kind="Lesson") == notices(kind="class") == []


def test_a_path_filter_may_be_absolute(project):
    files = dict.fromkeys(["a.md", "docs/a.md", "docs/b.mdx"], "Walrus locks. [x](gone.md)")
    workspace = project.write(files).workspace()

    def paths(glob):
        path = str(project.root / glob)
        hits = ask(workspace, "search", query="walrus", path=path)["hits"]
        problems = ask(workspace, "check", path=path)["problems"]
        assert sorted(hit["path"] for hit in hits) == [problem["path"] for problem in problems]
        return [problem["path"] for problem in problems]

    assert paths("a.md") == ["a.md"]
    assert paths("docs/*.mdx") == ["docs/b.mdx"]
    assert paths("") == [*files]
    recalled = ask(workspace, "recall", question="walrus locks", path=str(project.root / "docs"))
    assert recalled["memories"][0]["path"] == "docs/a.md"
