"""Gemini's own form of a schema."""

from sandbox.formats.apis import GEMINI


def test_only_a_schemas_types_change_their_case():
    place = {"type": "OBJECT", "default": {"type": "Home"}}
    entry = {"name": "ship", "parameters": {"type": "OBJECT", "properties": {"type": place}}}
    spec = GEMINI.spec(entry)
    assert spec["parameters"]["properties"]["type"] == {**place, "type": "object"}
    assert GEMINI.tool_entry(spec, entry)["parameters"] == entry["parameters"]
