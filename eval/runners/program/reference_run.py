"""`reference.jsonl`: the conversations of a program's first run, which are its tasks."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eval.costs import Usage, of_conversation, tokens_in
from eval.log.first_run import REFERENCE, read_conversations
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.openings import Opening, opening_of, task_ids
from openagent_jax.folders import write_whole
from openagent_jax.messages import Message
from sandbox.core.conversation import Conversation

UNUSABLE = "unusable-run.jsonl"


@dataclass(frozen=True)
class ReferenceConversation:
    conversation: Conversation
    opening: Opening
    usage: Usage


def write(dialogues: Sequence[Dialogue], folder: Path) -> None:
    """Writes a log, whose rows also have their `task`, `opening` (in messages) and `usage`.

    A sub-agent's row has the task of its `parent`, and the number of the `call` that started it.
    """
    own = [each for each in dialogues if not each.is_sub_agent]
    tasks = zip(task_ids([each.opening for each in own]), own, strict=True)
    rows = (row for task, each in tasks for row in _rows(each, {"task": task}))
    write_whole(folder / REFERENCE, [json.dumps(row) + "\n" for row in rows])


def _rows(dialogue: Dialogue, names: dict[str, Any]) -> Iterator[dict[str, Any]]:
    episode = dialogue.episode
    usage = [dialogue.responses, episode.prompt_tokens, episode.completion_tokens]
    yield {**dialogue.as_row(), **names, "opening": episode.opening, "usage": usage}
    task = names["task"]
    for count, (call, each) in enumerate(dialogue.sub_agents, 1):
        yield from _rows(each, {"task": f"{task}>{count}", "parent": task, "call": call})


def set_aside(folder: Path) -> None:
    """Keeps a first run that is of no use where it can be read, and frees its place."""
    (folder / REFERENCE).replace(folder / UNUSABLE)


def read(folder: Path, skipped: list[str]) -> dict[str, ReferenceConversation]:
    """The conversations by task. Those that no log could hold go into `skipped`, with the cause."""
    return {
        task: ReferenceConversation(each, opening_of(_first_request(each)), _usage(each))
        for task, each in read_conversations(folder, skipped).items()
    }


def _first_request(conversation: Conversation) -> list[Message]:
    row = conversation.extra["row"]
    return row["messages"][: row["opening"]]


def _usage(conversation: Conversation) -> Usage:
    """With that of its sub-agents."""
    row = conversation.extra["row"]
    usage = Usage(*row["usage"])
    if not usage.read:  # the server did not count, as in a stream without `include_usage`
        prompt = tokens_in([_first_request(conversation), row["tools"]])
        usage = of_conversation(prompt, int(usage.requests))
    return sum((_usage(each) for _, each in conversation.extra["sub_agents"]), usage)
