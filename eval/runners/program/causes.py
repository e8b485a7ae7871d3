"""Names the true cause, and its cure, where a run of a program has given nothing to test."""

import re
from collections.abc import Sequence

from eval.runners.program.dialogue import Dialogue
from eval.runners.program.relay import Relay
from sandbox.formats.apis import PROVIDERS

_VARIABLES = ", ".join(provider.variables[0] for provider in PROVIDERS.values())
_NEVER_CALLED = (
    f"made no request to the proxy. It must take its server from one of {_VARIABLES}, as the SDKs "
    "do: remove any `base_url` from its code, or a .env file that overrides them, and give that "
    "URL as --endpoint. Azure's variable must be set before the command starts"
)
_NO_ANSWER = "used its tools, but came to no answer: its model gave up, or the program stopped it"
_CALL_AS_TEXT = re.compile(r"<tool_call>|\[TOOL_CALLS\]|<function|\"(arguments|parameters)\":")


def why_untestable(relay: Relay) -> str:
    """What a finished run that gave no task did. It reads on from the program's name."""
    dialogues = relay.conversations
    if not relay.paths:
        return _NEVER_CALLED
    if relay.problems:
        return f"cannot be followed: {relay.problems.most_common()[0][0]}"
    if dialogues:
        return _why_no_task(dialogues) or _last_error(relay) or _NO_ANSWER
    if relay.rejections:
        return _last_error(relay)
    if relay.without_functions:
        return relay.without_functions.most_common()[0][0]
    paths = ", ".join(list(relay.paths)[:3])
    return (
        f"asked for no model's turn, but only for {paths}. The proxy speaks Chat Completions, "
        "Responses, Anthropic's Messages and Gemini's generateContent, over HTTP"
    )


def _last_error(relay: Relay) -> str:
    if not relay.rejections:
        return ""
    cure = "check the program's key and model, and --endpoint"
    return f"got an error from its model's server, {relay.rejections[-1][1]}; {cure}"


def _why_no_task(dialogues: Sequence[Dialogue]) -> str:
    """Why no call was made, or no reply came back, if that is so."""
    calls = [call for each in dialogues for call in each.episode.calls]
    if any(call.answered_by for call in calls):
        return ""
    if calls:
        return (
            f"never sent its model the reply to a call, though the model called {calls[0].name}. "
            "Each request must hold the conversation so far, with the calls and their replies; a "
            "tool that only takes the answer cannot be shifted"
        )
    if any(each.stop == "token_limit" for each in dialogues):
        return "had its model cut off before any call; raise the program's limit on tokens"
    said = (turn.speech.answer for each in dialogues for turn in each.episode.turns if turn.speech)
    if any(map(_CALL_AS_TEXT.search, said)):
        return "got its model's calls as plain text; turn the server's parser for tool calls on"
    return "offered tools, but its model answered without a call; ask what it must use a tool for"
