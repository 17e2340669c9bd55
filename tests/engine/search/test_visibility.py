"""Policy inside the query."""

import json
import time

import pytest

from memls_engine import MemlsError, UsageError
from memls_engine.api.search import SearchRequest
from memls_engine.operations import Access
from memls_engine.search.searching import ranked
from tests.support import ask, found

HIDING = ["recall: manual", "sensitivity: secret", "status: archived", "expires_at: 2001-01-01"]


@pytest.mark.parametrize("field", HIDING)
def test_hidden_notes_are_shown_only_on_request(project, paths, field):
    project.write({"a.md": f"---\n{field}\n---\nwalrus"})
    assert paths("walrus") == []
    assert paths("walrus", hidden=True) == ["a.md"]


def test_hidden_notes_change_nothing_that_is_shown(project, explain):
    project.write({"a.md": "# Zoo\nOne walrus among many other words.", "b.md": "A seal."})
    queries = ["walrus seal", "narwhal", "narwhall", "walrus narwhal"]
    before = [explain(query, id="b.md") for query in queries]
    project.write(
        {f"{n}.md": f"---\n{HIDING[n % 4]}\n---\n# Walrus\nwalrus narwhal" for n in range(200)}
    )
    assert [explain(query, id="b.md") for query in queries] == before
    assert before[0]["hits"]


def test_audience_and_boundary(project, paths):
    project.write(
        {
            "personal.md": "---\naudience: personal\n---\nwalrus",
            "public.md": "---\naudience: public\n---\nwalrus",
            "team.md": "---\nboundary: acme\n---\nwalrus",
        }
    )
    assert paths("walrus") == ["personal.md", "public.md", "team.md"]
    assert paths("walrus", audience="team") == ["public.md", "team.md"]
    assert paths("walrus", audience="public", hidden=True) == ["public.md"]
    assert paths("walrus", boundary="other") == ["personal.md", "public.md"]


def test_a_note_that_expires_stops_counting_without_a_new_index(project):
    project.write({"a.md": "walrus", "b.md": "---\nexpires_at: 2200-01-01\n---\nwalrus seal"})
    request = SearchRequest("walrus")
    with project.workspace().snapshot() as now:
        later = now._replace(viewer=now.viewer._replace(now=time.time() + 1e10))
        assert len(ranked(now, request)) == 2
        [hit] = ranked(later, request)
    project.write({"b.md": "---\nrecall: never\n---\n"})
    with project.workspace().snapshot() as alone:
        assert ranked(alone, request) == (hit,)


CHAIN = {
    "v1.md": "---\nsuperseded_by: v2.md\ntags: old\n---\n# Use Mongo\nmongo first\n## Why\nmongo",
    "v2.md": "# Use MySQL",
    "v3.md": "---\nsupersedes: v2.md\ntags: db\n---\n# Use SQLite\nIt is small.",
}


def test_the_latest_successor_takes_the_place_of_a_superseded_note(project, search, paths):
    project.write(CHAIN)
    [hit] = search("mongo")["hits"]
    assert (hit["path"], hit["replaces"], hit["snippet"]) == ("v3.md", "v1.md", "It is small.")
    assert paths("use") == paths("mongo", tag="db") == ["v3.md"]
    assert paths("mongo", tag="old") == []
    assert set(paths("mongo", hidden=True)) == {"v1.md"}


@pytest.mark.parametrize("hidden", ["v1.md", "v3.md"])
def test_nothing_leads_from_or_to_a_hidden_note(project, paths, hidden):
    project.write(CHAIN | {hidden: CHAIN[hidden].replace("tags:", "sensitivity: secret\ntags:")})
    assert paths("mongo") == []


def test_no_correction_comes_from_a_superseded_note(project, search):
    project.write(CHAIN)
    assert search("mongu")["corrections"] == []


def test_tracing_a_hidden_note_gives_the_reason_and_none_of_its_text(project, explain):
    project.write({"a.md": "---\nsensitivity: secret\ntags: narwhal\n---\n# Narwhal\nwalrus"})
    result = explain("walrus", id="a.md")
    assert (result["target"]["excluded"], result["target"]["termHits"]) == ("policy", [])
    assert "narwhal" not in json.dumps(result).lower()


def test_to_an_agent_a_hidden_note_does_not_exist(project):
    project.write({"a.md": "---\nsensitivity: secret\n---\nwalrus"})
    workspace = project.workspace(access=Access(agent=True))
    for name in ("a.md", "b.md"):
        with pytest.raises(MemlsError, match=f"^no note or symbol has the ID '{name}'$"):
            ask(workspace, "explain", query="walrus", id=name)


def test_an_agent_cannot_leave_the_boundary_of_the_settings(project):
    project.write({".memls.toml": 'boundary = "beta"', "a.md": "---\nboundary: acme\n---\nRates."})
    assert found(project.workspace(), "rates", boundary="acme") == ["a.md"]
    with pytest.raises(UsageError, match="fixed at 'beta'"):
        found(project.workspace(access=Access(agent=True)), "rates", boundary="acme")


def test_hidden_notes_are_found_without_reading_every_note(project):
    with project.write({"a.md": "Plain."}).workspace().snapshot() as snapshot:
        query = f"EXPLAIN QUERY PLAN SELECT * FROM notes WHERE {snapshot.viewer.could_hide()}"
        assert "notes_restricted" in str(snapshot.db.execute(query).fetchall())
