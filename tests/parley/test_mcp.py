import httpx2
import pytest

from parley.api import api
from parley.mcp.main import main
from parley.mcp.marking import marked
from parley.mcp.tools import operations_in

FIXED_WORDS = {"currency", "next", "continue_url", "scopes", "scam_caution"}


def plain_strings(schema, name=None):
    """The names of the fields that can hold any text, and are not marked."""
    for each in schema.get("anyOf", [schema]):
        for inner, field in each.get("properties", {}).items():
            yield from plain_strings(field, inner)
        if "items" in each:
            yield from plain_strings(each["items"], name)
        bound = each.keys() & {"enum", "const", "format", "pattern", "x-untrusted"}
        if each.get("type") == "string" and not bound:
            yield name


def test_no_tool_gives_an_agent_users_text_unmarked():
    operations = operations_in(api.document).values()
    assert {name for it in operations for name in plain_strings(it.reply_schema)} == FIXED_WORDS


def test_a_list_of_filters_or_places_repeats_its_parameter():
    search = operations_in(api.document)["search_catalog"]
    _, parts = search.request({"field": ["year>=2005", "size=M"], "near": ["York"], "ships": True})
    assert httpx2.QueryParams(parts["params"]).multi_items() == [
        ("field", "year>=2005"),
        ("field", "size=M"),
        ("near", "York"),
        ("ships", "true"),
    ]


def test_long_text_is_clipped_and_a_field_that_the_schema_lacks_is_marked():
    schema = {"properties": {"title": {"anyOf": [{"x-untrusted": True}, {"type": "null"}]}}}
    assert marked({"title": "Oak desk", "new": ["Buy"]}, schema, origin="", longest=3) == {
        "title": {"untrusted_text": "Oak", "clipped": True},
        "new": [{"untrusted_text": "Buy"}],
    }


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        ("localhost:8000", "", "like https://"),
        ("http://localhost/api/v1", "", "like https://"),
        ("http://localhost:port", "", "--url"),
        ("http://localhost", "parley_…", "http://localhost/accounts/tokens/"),
    ],
)
def test_a_bad_address_or_token_is_refused_at_the_start(monkeypatch, capsys, url, token, cause):
    monkeypatch.setenv("PARLEY_API_TOKEN", token)
    with pytest.raises(SystemExit):
        main(["--url", url])
    assert cause in capsys.readouterr().err
