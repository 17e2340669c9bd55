import pytest

from memls_engine import UsageError
from memls_engine.api.catalog import OPERATIONS, parse_request, request_type
from memls_engine.api.common import Node
from memls_engine.api.wire import to_json


def test_results_use_camel_case_and_leave_mappings_alone():
    node = Node("a.md", "note", "note", "A", "a.md", "file:///a.md", 1, 2)
    assert to_json({"user_key": (node,)})["user_key"][0]["endLine"] == 2


def test_keys_are_camel_case_and_a_repeatable_one_takes_a_list_or_one_value():
    listed = parse_request("expand", {"id": "a.md", "relation": ["links-to"], "maxNodes": 50})
    assert (listed.relation, listed.max_nodes) == (("links-to",), 50)
    assert parse_request("expand", {"id": "a.md", "relation": "links-to", "maxNodes": 50}) == listed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "JSON object"),
        ({}, "'query' is required"),
        ({"query": "a", "limt": 5}, "unknown key 'limt'"),
        ({"query": 5}, "query must be text"),
        ({"query": "a", "limit": True}, "limit must be a whole number"),
        ({"query": "a", "limit": 0}, "from 1 to 100"),
        ({"query": "a", "type": "notes"}, "one of note, code"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, message):
    with pytest.raises(UsageError, match=message):
        parse_request("search", arguments)


def test_half_a_surrogate_pair_cannot_reach_sqlite():
    assert parse_request("search", {"query": "a\ud83d"}).query == "a?"


@pytest.mark.parametrize("operation", OPERATIONS)
def test_every_operation_refuses_an_unknown_key(operation):
    assert request_type(operation).__name__ == f"{operation.capitalize()}Request"
    with pytest.raises(UsageError, match="unknown key"):
        parse_request(operation, {"nonsense": 1})
