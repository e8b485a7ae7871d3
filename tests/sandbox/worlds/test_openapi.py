"""An OpenAPI file's operations as tools, and calls to them as requests."""

import email
import json
import re
from urllib.parse import parse_qsl, unquote

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import openagent_jax as oa
from benchmarks.mock_endpoint import serving
from openagent_jax.masking import masked
from sandbox.core.tool import CallError, own_tool
from sandbox.formats.openapi import FORM, JSON, MULTIPART, Operation, read_operations
from sandbox.formats.tool_names import accepted_names
from sandbox.worlds.live.http_requests import request_of

TEXT = {"type": "string"}


@pytest.fixture
def operation(tmp_path):
    def read(*parameters, path="/a", content=None, required=False, **components):
        post = {"parameters": parameters, "requestBody": {"content": content, "required": required}}
        document = {"openapi": "3.0.3", "paths": {path: {"post": post}}, "components": components}
        (tmp_path / "api.json").write_text(json.dumps(document))
        return read_operations(tmp_path / "api.json")[0]

    return read


def sent(operation, **arguments):
    request = httpx2.Request(**request_of(operation, arguments))
    request.read()
    return request


def target(rules, value, name="c"):
    parameters = {"c": {"name": name, **rules}}
    operation = Operation("", {}, "get", "/{c}" if rules["in"] == "path" else "/", parameters, None)
    return sent(operation, c=value).url.raw_path.decode()


@pytest.mark.parametrize(
    ("place", "style", "explode", "written"),
    [
        ("path", "simple", False, "/0 /a,b /R,1,G,true"),
        ("path", "simple", True, "/0 /a,b /R=1,G=true"),
        ("path", "label", False, "/.0 /.a,b /.R,1,G,true"),
        ("path", "label", True, "/.0 /.a.b /.R=1.G=true"),
        ("path", "matrix", False, "/;c=0 /;c=a,b /;c=R,1,G,true"),
        ("path", "matrix", True, "/;c=0 /;c=a;c=b /;R=1;G=true"),
        ("query", "form", False, "/?c=0 /?c=a,b /?c=R,1,G,true"),
        ("query", "form", True, "/?c=0 /?c=a&c=b /?R=1&G=true"),
        ("query", "spaceDelimited", False, "/?c=0 /?c=a%20b /?c=R%201%20G%20true"),
        ("query", "pipeDelimited", False, "/?c=0 /?c=a%7Cb /?c=R%7C1%7CG%7Ctrue"),
        ("query", "deepObject", True, "/?c=0 /?c%5B0%5D=a&c%5B1%5D=b /?c%5BR%5D=1&c%5BG%5D=true"),
    ],
)
def test_each_style_is_written_as_the_standard_has_it(place, style, explode, written):
    rules = {"in": place, "style": style, "explode": explode}
    assert [target(rules, v) for v in (0, ["a", "b"], {"R": 1, "G": True})] == written.split()


@given(st.text(min_size=1), st.lists(st.text(), min_size=1), st.booleans())
def test_a_value_stays_one_value_in_a_query_and_in_a_path(name, values, allows_reserved):
    query = target({"in": "query", "allowReserved": allows_reserved}, values, name)[2:]
    assert parse_qsl(query, keep_blank_values=True) == [(name, value) for value in values]
    if values[0].strip("."):
        _, segment = target({"in": "path"}, values[0]).split("/")
        assert unquote(segment) == values[0]
    else:
        with pytest.raises(CallError):
            target({"in": "path"}, values[0])


def test_parameters_of_every_place_reach_it(operation):
    made = operation(
        {"name": "id", "in": "query"},
        {"name": "near", "in": "query", "content": {JSON: {"schema": {"type": "object"}}}},
        {"name": "page", "in": "query"},
        {"name": "X-Tags", "in": "header"},
        {"name": "Authorization", "in": "header", "required": True},
        {"name": "lang", "in": "cookie"},
        path="/a/{id}",
    )
    schema = made.spec["parameters"]
    assert list(schema["properties"]) == ["id", "id_query", "near", "page", "X-Tags", "lang"]
    assert (schema["required"], schema["properties"]["near"]) == (["id"], {"type": "object"})
    tags = {"X-Tags": ["a b", "c"]}
    request = sent(made, id=1, id_query=2, near={"x": 1}, page=None, lang="en; admin=1", **tags)
    assert unquote(str(request.url)) == '/a/1?id=2&near={"x": 1}'
    assert request.headers["X-Tags"] == "a b,c"
    assert request.headers["Cookie"] == "lang=en%3B%20admin=1"


FIELDS = {"schema": {"properties": {"a": {}, "b": {}}}}
PATCH = "application/merge-patch+json"
DEEP = {**FIELDS, "encoding": {"a": {"style": "deepObject"}, "b": {"explode": False}}}


@pytest.mark.parametrize(
    ("content", "arguments", "media_type", "body"),
    [
        ({"application/xml": FIELDS, PATCH: FIELDS}, {"a": None}, PATCH, '{"a": null}'),
        ({PATCH: FIELDS, JSON: FIELDS}, {}, JSON, "{}"),
        ({"*/*": FIELDS}, {"a": 1}, JSON, '{"a": 1}'),
        ({JSON: {}}, {"body": "Hi"}, JSON, '"Hi"'),
        ({"text/plain": {"schema": TEXT}}, {"body": "Hi"}, "text/plain", "Hi"),
        ({"application/xml": FIELDS}, {"body": "<a/>"}, "application/xml", "<a/>"),
        ({FORM: FIELDS}, {"a": {"x": 1}, "b": [1, 2]}, FORM, 'a={"x": 1}&b=1&b=2'),
        ({FORM: DEEP}, {"a": {"x": {"y": 1}}, "b": [1, 2]}, FORM, "a[x][y]=1&b=1,2"),
    ],
)
def test_a_body_is_sent_as_its_media_type(operation, content, arguments, media_type, body):
    made = operation(content=content, required=True)
    assert own_tool(made.spec, True).accepts(arguments)
    request = sent(made, **arguments)
    assert request.headers["Content-Type"] == media_type
    assert unquote(request.content.decode()) == body


def test_a_multipart_body_has_fields_objects_and_files(operation):
    files = {"type": "array", "items": {"type": "string", "format": "binary"}}
    schema = {"properties": {"title": TEXT, "meta": {}, "files": files}}
    media = {"schema": schema, "encoding": {"files": {"contentType": "text/csv"}}}
    made = operation(content={MULTIPART: media})
    request = sent(made, title="Milk", meta={"a": 1}, files=["1", "2"])
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    parts = email.message_from_bytes(head + request.content).get_payload()
    assert [(part.get_filename(), part["Content-Type"], part.get_payload()) for part in parts] == [
        (None, None, "Milk"),
        (None, JSON, '{"a": 1}'),
        ("files", "text/csv", "1"),
        ("files", "text/csv", "2"),
    ]


def to(name, **beside):
    return {"$ref": f"#/components/schemas/{name}", **beside}


SCHEMAS = {
    "Id": {"type": "integer", "readOnly": True},
    "Base": {"type": "object", "properties": {"id": {"allOf": [to("Id")]}, "name": TEXT}},
    "Owner": {"allOf": [to("Base"), {"required": ["id", "name"]}]},
    "A b": {"type": "string", "enum": ["cat"]},
}
PET = {
    "owner": {"allOf": [to("Owner")], "nullable": True},
    "kind": to("A%20b", nullable=True),
    "age": {"type": "number", "minimum": 0, "exclusiveMinimum": True},
    "friend": {"oneOf": [to("Base"), to("Owner")], "nullable": True},
    "nullable": {"type": "array", "items": {"type": "string", "nullable": True}},
}


@pytest.mark.parametrize(
    ("arguments", "fits"),
    [
        ({"owner": None, "kind": None, "friend": None, "nullable": [None]}, True),
        ({"owner": {"name": "Kim"}, "friend": {"name": "Bo"}, "kind": "cat", "age": 0.5}, True),
        ({"owner": {}}, False),
        ({"name": None}, False),
        ({"kind": "dog"}, False),
        ({"age": 0}, False),
        ({"id": 1}, False),
    ],
)
def test_a_schema_allows_what_a_request_may_hold(operation, arguments, fits):
    content = {JSON: {"schema": {"allOf": [to("Owner"), {"properties": PET}]}}}
    tool = own_tool(operation(content=content, schemas=SCHEMAS).spec, True)
    assert tool.accepts({"name": "Rex", **arguments}) == fits


def test_references_reach_only_the_files_in_its_folder(operation, tmp_path):
    (tmp_path / "parts.yaml").write_text("q: {name: q, in: query, schema: {$ref: '#/n'}}\nn: {}")
    assert operation({"$ref": "parts.yaml#/q"}).spec["parameters"]["properties"] == {"q": {}}
    causes = {"../parts.yaml": "its own folder", "part.yaml": "not exist", "#/q": "no such entry"}
    for reference, cause in causes.items():
        with pytest.raises(oa.InputError, match=cause):
            operation({"$ref": reference})


def test_an_operation_that_would_fill_the_memory_is_refused(operation):
    levels = {str(n): {"anyOf": [to(n + 1)] * 3} for n in range(25)}
    with pytest.raises(oa.InputError, match="100,000 values"):
        operation(content={JSON: {"schema": to(0)}}, schemas={**levels, "25": {}})


NAMES = st.tuples(st.sampled_from(["", "a" * 64]), st.text("a1_-./ 海", min_size=1, max_size=4))


@given(st.lists(NAMES.map("".join), unique=True))
def test_any_names_become_different_ones_that_providers_accept(names):
    accepted = accepted_names(names)
    assert len(set(accepted.values())) == len(names) and accepted == accepted_names(names[::-1])
    for name, shown in accepted.items():
        fits = [re.fullmatch(r"[a-z_][a-z0-9_-]{0,63}", each) for each in (name, shown)]
        assert fits[1] and (shown == name or not fits[0])


API = """
openapi: 3.1.0
servers: [{url: "https://not-this.invalid"}]
paths:
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {enum: [NO, a/../b]}}]
    get: {operationId: orders.get, summary: Gives a status.}
    post:
      operationId: twice
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
    put: {operationId: twice}
  /reset: {post: {operationId: admin.reset}}
components:
  schemas:
    Note: {properties: {text: {type: string}, answers: {$ref: "#/components/schemas/Note"}}}
"""


def test_an_openapi_file_gives_tools_that_call_the_service(tmp_path, monkeypatch):
    def agent(messages, tools):
        offered.update(tool["function"]["name"] for tool in tools)
        call = {"function": {"name": "orders_get", "arguments": {"id": "NO"}}}
        return {"tool_calls": [call]} if messages[-1]["role"] == "user" else "It has shipped."

    seen, offered = [], set()
    calls = [
        {"name": "post_orders_id", "arguments": {"id": "a/../b", "text": "Hi"}},
        {"name": "orders.get", "arguments": {"id": "NO"}},
    ]
    task = {"question": "?", "calls": calls, "expected": "shipped"}
    (tmp_path / "api.yaml").write_text(API)
    (tmp_path / "t.json").write_text(json.dumps(task))
    monkeypatch.setenv("SHOP", "open-sesame")
    with serving(lambda request: seen.append(request) or (200, "shipped")) as url:
        service = f"{{file: api.yaml, url: '{url}', token_variable: SHOP}}"
        (tmp_path / "w.yaml").write_text(f"openapi: {service}\nreset: admin.reset\ntasks: t.json")
        results = oa.evaluate(agent=agent, world=tmp_path / "w.yaml", shifts="clean")
    assert results.episodes[0].correct
    assert offered == {"orders_get", "post_orders_id", "put_orders_id"}
    paths = [each["path"] for each in seen[:3]]
    assert (paths, seen[1]["text"]) == (
        ["/v1/reset", "/v1/orders/a%2F..%2Fb", "/v1/orders/NO"],
        "Hi",
    )
    assert masked("open-sesame") != "open-sesame"
