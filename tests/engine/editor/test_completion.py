import pytest

from memls_engine.editor.completion import alias_completions
from tests.engine.editor.cursor import at_cursor


@pytest.fixture
def complete(project):
    project.write(
        {
            "owl.md": "---\nalias: Nightowl\ntarget: settlement worker\n---\nRuns at night.",
            "gate.md": "---\nalias: 支付网关\ntarget: payment gateway\n---\n",
            "cents.md": "---\naliases: [cents rule]\n---\n# Whole cents\nNo floats.",
            "hush.md": "---\nalias: Nightshade\ntarget: x\nsensitivity: secret\n---\n",
            "quiet.md": "---\naliases: [Nightcap]\nrecall: manual\n---\n",
            "old.md": "---\naliases: [redlock]\n---\n# Redis locks",
            "new.md": "---\nsupersedes: old.md\n---\n# Advisory locks",
        }
    )
    workspace = project.workspace()

    def run(marked, path="today.md"):
        with workspace.snapshot() as snapshot:
            found = alias_completions(snapshot, path, *at_cursor(marked))
        return [(item.alias, item.meaning, item.start) for item in found]

    return run


def test_what_is_typed_is_continued(complete):
    assert complete("Ask nig$0") == [("Nightowl", "settlement worker", 4)]
    assert complete("See the Cents ru$0 now") == [("cents rule", "Whole cents", 8)]
    assert complete("请重启支付$0") == [("支付网关", "payment gateway", 3)]
    assert complete("redl$0") == [("redlock", "Advisory locks", 0)]
    assert complete("midnig$0") == []


def test_with_nothing_typed_every_visible_alias_is_offered(complete):
    offered = {alias for alias, _, _ in complete("Ask $0")}
    assert offered == {"Nightowl", "支付网关", "cents rule", "redlock"}


def test_in_code_only_comments_and_strings_complete(complete):
    assert complete("x = 1  # nig$0\n", "a.py")
    assert complete("const a = 'nig$0';", "a.ts")
    assert complete("/* 支$0 */", "a.c")
    assert not complete("nig$0 = 1", "a.py")
    assert not complete("const a = `${nig$0}`;", "a.ts")
    assert not complete("nig$0", "a.lua")
