"""The model APIs that agent programs speak. The same converters read logs and serve the proxy."""

from sandbox.formats.apis.anthropic import ANTHROPIC
from sandbox.formats.apis.api import Api
from sandbox.formats.apis.chat import CHAT
from sandbox.formats.apis.gemini import GEMINI
from sandbox.formats.apis.responses import RESPONSES

__all__ = ["ANTHROPIC", "CHAT", "GEMINI", "RESPONSES"]
APIS = (CHAT, RESPONSES, ANTHROPIC, GEMINI)
PROVIDERS = {provider.name: provider for api in APIS for provider in api.providers}


def api_at(path: str) -> Api | None:
    """The API that asks for a turn at this path, if any does."""
    return next((api for api in APIS if api.route.search(path.rstrip("/"))), None)
