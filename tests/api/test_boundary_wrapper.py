"""`boundary` inside a program, with a script in the proxy's place."""

import asyncio
import dataclasses
import inspect
import json
import subprocess
import sys
import urllib.error
import urllib.request

import aiohttp
import httpx
import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.mock_endpoint import serving
from openagent_jax import LostError, boundary
from openagent_jax.boundaries import wrapper
from openagent_jax.boundaries.plain import plain


@pytest.fixture
def proxy(monkeypatch):
    """Sets the fault that each call gets, and gives what the proxy is told."""
    told = []

    def script(reply=None, form="dict"):
        def ask(self, step, **facts):
            told.append(facts)
            return {"id": 1, "form": form, "reply": reply} if step == "begin" else None

        monkeypatch.setattr(wrapper._Wrapped, "ask", ask)
        return told

    monkeypatch.setenv(wrapper.VARIABLE, "unused")
    return script


# With a fault, none of these is ever run.
def with_requests():
    return requests.Session()


def with_httpx():
    return httpx.Client()


async def with_aiohttp():
    return aiohttp.ClientSession()


def with_urllib(request=None):
    return urllib.request.urlopen(request)


def called(function):
    result = boundary(function)()
    return asyncio.run(result) if inspect.iscoroutine(result) else result


def test_outside_a_test_it_is_the_function_itself_and_loads_no_other_package(monkeypatch):
    monkeypatch.delenv(wrapper.VARIABLE, raising=False)
    assert boundary(with_httpx) is boundary(key="reference")(with_httpx) is with_httpx
    code = (
        "import sys; before = set(sys.modules); from openagent_jax import boundary; "
        "new = {name.split('.')[0] for name in set(sys.modules) - before}; "
        "print(*new - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"openagent_jax"]


@pytest.mark.parametrize(
    ("function", "timeout", "status_error"),
    [
        (with_requests, requests.Timeout, requests.HTTPError),
        (with_httpx, httpx.TimeoutException, httpx.HTTPStatusError),
        (with_aiohttp, asyncio.TimeoutError, aiohttp.ClientResponseError),
        (with_urllib, TimeoutError, urllib.error.HTTPError),
        (dict, TimeoutError, ConnectionError),
    ],
)
def test_a_function_fails_as_its_client_would(proxy, function, timeout, status_error):
    proxy([None, "too slow"])
    with pytest.raises(timeout, match="too slow"):
        called(function)
    proxy([503, "closed"])
    with pytest.raises(status_error, match="closed"):
        called(function)


@pytest.mark.parametrize("library", [requests, httpx])
def test_a_function_that_gives_responses_gives_one_for_a_fault(proxy, library):
    proxy([429, '{"error": "später"}'], form=library.__name__)
    response = called(dict)
    assert isinstance(response, library.Response)
    assert (response.status_code, response.json()) == (429, {"error": "später"})
    with pytest.raises(library.HTTPError):
        response.raise_for_status()
    with pytest.raises(library.HTTPError):
        called(lambda: response.raise_for_status())


@pytest.mark.parametrize("library", [requests, httpx])
def test_a_real_response_is_reported_and_left_to_be_read(proxy, library):
    told = proxy()
    with serving(lambda request: (201, {"id": 7})) as url:
        assert boundary(library.post)(url, json={"a": 1}).json() == {"id": 7}
    assert told[0]["arguments"] == {"url": url, "json": {"a": 1}}
    assert (told[1]["status"], told[1]["text"]) == (201, '{"id": 7}')
    assert told[1]["form"] == library.__name__


@pytest.mark.parametrize(("form", "empty"), [("dict", {}), ("list", []), ("bytes", b'""')])
def test_an_empty_reply_has_the_type_of_the_functions_results(proxy, form, empty):
    proxy([200, '""', False], form)
    assert boundary(dict, fails=lambda status, text: 1 / 0)() == empty


def test_the_user_may_say_how_it_fails(proxy):
    proxy([503, "closed"])
    assert boundary(dict, fails=lambda status, text: {status: text})() == {503: "closed"}
    with pytest.raises(KeyError, match="closed"):
        boundary(dict, fails=lambda status, text: KeyError(text))()


def test_a_method_keeps_its_signature_its_errors_and_its_iterators(proxy):
    told = proxy()

    @dataclasses.dataclass
    class Refund:
        idempotency_key: str

    class Client:
        @boundary
        async def send(self, refund, rows, **more):
            raise KeyError(next(rows))

    assert inspect.iscoroutinefunction(Client.send)
    assert list(inspect.signature(Client().send).parameters) == ["refund", "rows", "more"]
    with pytest.raises(KeyError, match="first"):
        asyncio.run(Client().send(Refund("k"), iter(["first"]), to=object()))
    shown = {"refund": {"idempotency_key": "k"}, "rows": "<list_iterator>", "to": "<object>"}
    assert (told[0]["function"], told[0]["arguments"]) == ("Client.send", shown)
    assert told[1]["raised"]


def test_a_function_does_not_run_if_the_proxy_turns_it_away(monkeypatch):
    with serving(lambda request: (404, {})) as url, pytest.raises(LostError, match="404"):
        monkeypatch.setenv(wrapper.VARIABLE, url)
        boundary(pytest.fail)()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.recursive(
        st.one_of(st.none(), st.text(), st.binary(), st.integers(), st.decimals(), st.uuids()),
        lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.integers(), inner),
        max_leaves=10,
    )
)
def test_any_value_becomes_json_even_inside_itself(value):
    looped = [value]
    looped.append(looped)
    assert json.loads(json.dumps(plain(looped))) == plain(looped)
