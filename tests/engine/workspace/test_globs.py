import pytest
from hypothesis import given
from hypothesis import strategies as st

from memls_engine.workspace.globs import matcher


@pytest.mark.parametrize(
    ("pattern", "matches", "misses"),
    [
        ("*.py", ["a.py", "src/a.py", "src/.hidden.py"], ["a.pyi", "py"]),
        ("/*.py", ["a.py"], ["src/a.py"]),
        ("./docs", ["docs/a.md"], ["src/docs/a.md"]),
        ("docs", ["docs", "docs/a/b.md", "src/docs/a.md"], ["docs2/a.md"]),
        ("docs/", ["docs/a.md"], ["docs"]),
        ("docs/*.md", ["docs/a.md"], ["docs/a/b.md", "x/docs/a.md"]),
        ("docs/**", ["docs/a.md", "docs/a/b.md"], ["docs.md"]),
        ("**/gen/**/*.ts", ["gen/a.ts", "x/gen/y/gen/a.ts"], ["gen.ts", "regen/a.ts"]),
        ("src/**/*.{ts,tsx}", ["src/a.ts", "src/b/c.tsx"], ["src/a.js"]),
        ("{a,b/{c,d}}/*.md", ["a/x.md", "b/d/x.md"], ["b/x.md"]),
        ("v[0-9]?.md", ["v1a.md"], ["vx1.md", "v1/.md"]),
        ("[!a]*.md", ["b.md"], ["a.md"]),
        ("app/[id]/page.tsx", ["app/[id]/page.tsx"], ["app/[x]/page.tsx"]),
        ("@personal/**", ["@personal/a.md"], ["personal/a.md"]),
        ("**", ["a", "a/b"], []),
        (".", ["a", "a/b"], []),
        ("", [], ["a"]),
    ],
)
def test_what_a_glob_matches(pattern, matches, misses):
    assert list(filter(matcher([pattern]), matches + misses)) == matches


def test_the_last_pattern_decides():
    matches = matcher(["vendor", "!vendor/ours/**"])
    assert matches("vendor/x.md")
    assert not matches("vendor/ours/x.md")


@pytest.mark.parametrize(
    "pattern", ["*a" * 200 + "b", "**/a/" * 100 + "b", "{a,b}" * 150 + "c", "[" * 1000], ids=len
)
def test_a_pattern_that_invites_backtracking_still_ends(pattern):
    matches = matcher([pattern])
    assert not matches("a" * 250)
    assert not matches("a/" * 250 + "c")


@given(st.text("ab*?[]!^-\\/{},.:&~|", max_size=12))
@pytest.mark.filterwarnings("error")
def test_any_text_is_a_pattern_that_matches_itself(text):
    path = f"x{text}x"
    assert matcher([path])(path)


def test_accents_match_however_they_are_composed():
    assert matcher(["caf\u00e9/**"])("cafe\u0301/a.md")
    assert matcher(["cafe\u0301"])("caf\u00e9/a.md")
