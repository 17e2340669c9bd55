import pytest

from tests.support import ask


@pytest.fixture
def search(project):
    """Search the files written so far, and return the result."""

    def run(query, **arguments):
        return ask(project.workspace(), "search", query=query, **arguments)

    return run


@pytest.fixture
def paths(search):
    """The files of a search's hits, best first."""

    def run(query, **arguments):
        return [hit["path"] for hit in search(query, **arguments)["hits"]]

    return run


@pytest.fixture
def explain(project):
    def run(query, **arguments):
        return ask(project.workspace(), "explain", query=query, **arguments)

    return run
