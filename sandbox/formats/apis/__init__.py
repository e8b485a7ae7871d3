"""The model APIs that agent programs speak. The same converters read logs and serve the proxy."""

from sandbox.formats.apis.anthropic import AnthropicMessages
from sandbox.formats.apis.chat import ChatCompletions
from sandbox.formats.apis.responses import Responses

CHAT = ChatCompletions()
RESPONSES = Responses()
ANTHROPIC = AnthropicMessages()
APIS = (CHAT, RESPONSES, ANTHROPIC)
