"""Chat requests to an OpenAI-compatible server. Retries and their waits are the SDK's."""

import os
import re
import time
import urllib.parse
from collections.abc import Iterator
from typing import Any

import httpx2
import openai

from eval.runners.rejections import limit_reached, quoted
from eval.runners.urls import remember_keys, shown
from openagent_jax import masking
from openagent_jax.agent import Stop
from openagent_jax.errors import InputError, LostError
from openagent_jax.settings import EndpointSettings
from sandbox.formats.rows import parse

MAX_RESPONSE = 10_000_000  # characters
_MAX_BYTES = 4 * MAX_RESPONSE
_MODEL = re.compile(r"model.{0,200}(not found|not exist|not_found)|(unknown|invalid) model")
# What a server may reject, and the setting that leaves it out.
_CURES = {
    "max_tokens": "max_tokens_name=max_completion_tokens (or none), or a lower max_tokens",
    "max_completion_tokens": "max_tokens_name=max_tokens (or none), or a lower max_tokens",
    "temperature": "temperature=none",
    "stop": "stop=false",
}


class LimitError(LostError):
    """The conversation, or the turn, is longer than the server takes."""

    def __init__(self, message: str, stop: Stop) -> None:
        super().__init__(message)
        self.stop = stop


def _from_environment(text: str, setting: str) -> str:
    """A value of the form `$NAME` is that of an environment variable."""
    value = os.environ.get(text[1:]) if re.fullmatch(r"\$\w+", text) else text
    if value is None:
        raise InputError(f"{setting} is {text}, which is not set")
    return value


def _with_secrets(value: Any, setting: str) -> Any:
    """A part of the body to send. A field that is named as a secret may be `$NAME`."""
    if isinstance(value, dict):
        return {key: _with_secrets(inner, f"{setting}.{key}") for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_secrets(inner, setting) for inner in value]
    if isinstance(value, str) and masking.names_a_secret(setting.rpartition(".")[2]):
        value = _from_environment(value, setting)
        masking.remember(value, setting)
    return value


def _header_values(settings: EndpointSettings, section: str) -> dict[str, str]:
    headers = {}
    for name, text in settings.headers.items():
        value = _from_environment(text, f"{section}.headers.{name}")
        if not (
            re.fullmatch(r"[\w-]+", name, re.ASCII) and value.isascii() and value.isprintable()
        ):
            raise InputError(f"{section}.headers.{name} has characters that no header may have")
        headers[name] = value.strip()
    return headers


class _BoundedBody(httpx2.SyncByteStream):
    """Gives up on a response that drips or never ends. The SDK's time-out is for each read."""

    def __init__(self, body: httpx2.SyncByteStream, seconds: float) -> None:
        self._body = body
        self._deadline = time.monotonic() + seconds

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._body:
            size += len(chunk)
            if size > _MAX_BYTES:
                raise httpx2.ReadError(f"the response has more than {_MAX_BYTES:,} bytes")
            if time.monotonic() > self._deadline:
                raise httpx2.ReadTimeout("the response did not end in time")
            yield chunk

    def close(self) -> None:
        self._body.close()


class Server:
    """A client for one model, which may be used from many threads."""

    def __init__(
        self, url: str, model: str, settings: EndpointSettings, section: str, key: str
    ) -> None:
        """`section` is that of the settings, and `key` the variable that holds the API key."""
        self.url = shown(url)
        self.model = model
        self._settings = settings
        self._section = section
        self._variable = key
        self._key = os.environ.get(key, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{key} holds characters that no key has; set it again")
        self._headers = _header_values(settings, section)
        self._body = _with_secrets(settings.body, f"{section}.body")
        remember_keys([("key", self._key), *self._headers.items()])
        self._client = openai.OpenAI(
            base_url=self.url,
            api_key=self._key or "none",
            default_query=dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(url).query)),
            default_headers=self._headers,
            max_retries=settings.retries,
            timeout=settings.timeout,
            http_client=openai.DefaultHttpxClient(event_hooks={"response": [self._bound]}),
        )

    def _bound(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _BoundedBody(response.stream, self._settings.timeout)

    def models(self) -> list[str]:
        try:
            return [model.id for model in self._client.with_options(max_retries=1).models.list()]
        except (openai.OpenAIError, AttributeError, TypeError, ValueError) as error:
            why = quoted(f"{error}")
            raise InputError(f"{self.url} lists no models ({why}); give --endpoint_model") from None

    def complete(self, messages: list[dict[str, Any]], **more: Any) -> dict[str, Any]:
        """The response. Raises `LostError` if it may work later, and `InputError` if it cannot."""
        settings = self._settings
        body = {"model": self.model, "messages": messages, **more}
        if settings.max_tokens_name != "none":
            body[settings.max_tokens_name] = settings.max_tokens
        if settings.temperature != "none":
            body["temperature"] = settings.temperature
        body.update(self._body)
        try:
            # The typed method would spend more time on a long history than a fast server does.
            text = self._client.post("/chat/completions", body=body, cast_to=str)
        except openai.APIStatusError as error:
            raise self._explained(error, body) from None
        except openai.APIError as error:
            raise LostError(quoted(f"{self.url}: {error} {error.__cause__ or ''}")) from None
        if len(text) > MAX_RESPONSE:
            raise LostError(f"the server's response has more than {MAX_RESPONSE:,} characters")
        try:
            response = parse(text)
            if isinstance(response["choices"][0]["message"], dict):
                return response
        except (ValueError, LookupError, TypeError):
            pass
        raise LostError(f"the server's response is no chat completion: {quoted(text)}")

    def _explained(self, error: openai.APIStatusError, body: dict[str, Any]) -> Exception:
        status = error.status_code
        for value in self._headers.values():  # a rejection may quote one that has no telling name
            masking.remember(value)
        said = f"{self.url} said: {quoted(error.message)}"
        text = error.message[:2000].lower()
        if status in (401, 403):
            return InputError(f"{said}; check {self._variable}")
        if limit := limit_reached(status, text):
            return LimitError(said, limit)
        if status == 404 or (status == 400 and _MODEL.search(text)):
            return InputError(f"{said}; check the model's name, and that the URL ends as in /v1")
        if status in (400, 422):
            for name in self._settings.body:
                if re.search(rf"\b{re.escape(name.lower())}\b", text):
                    return InputError(f"{said}; check {self._section}.body.{name}")
            for name, cure in _CURES.items():
                if name in body and re.search(rf"\b{name}\b", text):
                    return InputError(f"{said}; try --set={self._section}.{cure}")
            if "tool_choice" in text or "tool choice" in text or "--jinja" in text:
                return InputError(f"{said}; turn its tool calling on, or use --protocol=tags")
        return LostError(said)

    def close(self) -> None:
        self._client.close()
