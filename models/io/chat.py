"""Conversations as token ids, in the model's own chat template."""

import functools
import itertools
import json
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from transformers import AutoTokenizer

from models.io import templates
from models.io.call_syntax import HERMES, LLAMA, one_call_a_turn
from models.io.frames import BREAK, CALL_ID, SLOT, Frames, split_at
from models.io.plain_text import Pieces, PlainEncoder
from openagent_jax.agent import Tools
from openagent_jax.errors import InputError
from openagent_jax.messages import Message, as_written, calls_of, weight_of

_MERGING = 2  # tokens at the end of a text, which what follows may change
_OPENING_WORD = r"\A(?!<think>)\W*[^\W_]+"  # a thought decides nothing by opening


@dataclass(frozen=True)
class Example:
    """A conversation, split where it stops being common to all with the same system prompt."""

    prompt: tuple[int, ...]
    ids: tuple[int, ...]
    trained: tuple[float, ...]  # for each of `ids`, its weight: 0 unless the assistant wrote it


class Emphasis(NamedTuple):
    """A further weight on the tokens that decide a turn: its opening word, and some parts."""

    weight: float
    parts: Sequence[Sequence[str] | None]  # for each of the assistant's turns; None for no weight
    unlearned: Sequence[Sequence[str]] = ()  # likewise, the patterns of what gets no weight at all


class _Prompt(NamedTuple):
    ids: tuple[int, ...]
    # Where it runs on into the question with no control token between: all that comes before that.
    running_on: Pieces | None = None


class Chat:
    """Takes from the template the text that it puts around turns, and joins turns with that.

    So a conversation only ever grows at its end, in training as in sampling, even where the
    template would rewrite earlier turns. Control tokens come from the template alone, except that
    the system prompt and the assistant may use tags such as `<tool_call>`.
    """

    def __init__(self, folder: Path, template: str = "") -> None:
        try:
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, mistral_format=False)
        except (OSError, ValueError) as error:
            raise InputError(f"{folder}: the tokenizer cannot be read ({error})") from error
        own = self.tokenizer.chat_template
        self.tokenizer.chat_template = templates.chosen(own, template)
        self.tokenizer.chat_template = templates.with_calls(self.tokenizer)
        self.has_changed_template = self.tokenizer.chat_template != own
        added = self.tokenizer.added_tokens_decoder
        special = {token.content: at for at, token in added.items() if token.special}
        self._tags = {
            token.content: at
            for at, token in added.items()
            if not token.special and re.fullmatch(r"<[^<>]+>", token.content)
        }
        self.syntax = templates.syntax_of(self.tokenizer)
        known = {token.content: at for at, token in added.items()}
        self._special = special
        self._sayable = self._tags | {m: known[m] for m in self.syntax.marks if m in known}
        control = special | self._sayable
        self._ids = PlainEncoder(self.tokenizer, control).encode
        self._frames = Frames(self.tokenizer, control)

        _, self._before_question, self._after_question = self._frames.around(
            ("system", "user"), True
        )
        _, before_turn, closing = self._frames.around(("user", "assistant"), False)
        # Mistral's template puts a space before a turn, which the model writes itself.
        has_lead = _ends_on_space(before_turn) and not _ends_on_space(self._after_question)
        self._lead = " " if has_lead else ""
        self._closing = closing
        ends = [piece for piece in closing if isinstance(piece, int)]
        if not ends:
            raise InputError("the chat template ends the assistant's turn with no control token")
        self.end_of_turn = ends[0]
        self.end_ids = {self.end_of_turn, self.tokenizer.eos_token_id} - {None}
        self.end_ids |= {known[end] for end in self.syntax.ends if end in known}
        # The shared part ends on a control token, across which no tokens can merge.
        self._shared = _through_last_control(self._before_question)
        self._prompts = functools.lru_cache(maxsize=256)(self._prompt)

    def prompt(self, system: str | None, tools: Tools = None) -> tuple[int, ...]:
        """The tokens that conversations share. Without `system`, the template may write its own."""
        return self._prompts(system, _dumped(tools)).ids

    def _prompt(self, system: str | None, tools: str) -> _Prompt:
        templates.refuse_switches(self.tokenizer, system or "")
        for token in self._special:
            tools = tools.replace(token, token[0] + BREAK + token[1:])
        options = {"tools": json.loads(tools.replace(SLOT, ""))} if tools else {}
        roles = ("user",) if system is None else ("system", "user")
        *head, tail, _ = self._frames.around(roles, True, **options)
        text = self._frames.as_rendered("system", system) if system else ""
        pieces = [*(head[0] if head else ()), *split_at(text, self._tags)]
        shared = _through_last_control(tail)
        if shared and tail[shared:] == self._before_question[self._shared :]:
            return _Prompt(tuple(self._ids(_replaced(pieces + tail[:shared], BREAK, ""))))
        # Llama has its tools in the user's message, and Mistral its system prompt.
        running_on = _replaced(pieces + tail, BREAK, "")
        return _Prompt(tuple(self._ids(running_on)[:-_MERGING]), running_on)

    def question(self, text: str) -> list[int]:
        """The tokens from a prompt that ends on a control token to where the assistant speaks."""
        before = self._before_question[self._shared :]
        return self._ids([*before, self._frames.as_rendered("user", text), *self._after_question])

    def _opening(
        self, system: str | None, tools: Tools, question: str
    ) -> tuple[tuple[int, ...], list[int]]:
        """The prompt, and the tokens from there to where the assistant first speaks."""
        prompt = self._prompts(system, _dumped(tools))
        if prompt.running_on is None:
            return prompt.ids, self.question(question)
        text = self._frames.as_rendered("user", question)
        whole = self._ids([*prompt.running_on, text, *self._after_question])
        shared = _common(prompt.ids, whole)
        return prompt.ids[:shared], whole[shared:]

    def between_turns(self, messages: Sequence[Message]) -> list[int]:
        """The tokens between two of the assistant's turns: the end of one, and the messages."""
        try:
            first, *frames = self._frames.after_turn(_roles(messages))
        except InputError:  # Mistral's template takes only one message between turns
            messages = _as_one_message(messages)
            first, *frames = self._frames.after_turn(_roles(messages))
        pieces = list(first)
        for message, frame in zip(messages, frames, strict=True):
            pieces += [self._frames.as_rendered(message["role"], message["content"]), *frame]
        # Each reply's id stands before its text or after it, so they come in the replies' order.
        ids = (
            templates.short_id(m.get("tool_call_id") or "") for m in messages if m["role"] == "tool"
        )
        return self._ids([next(ids) if piece is CALL_ID else piece for piece in pieces])

    def turn(self, text: str) -> list[int]:
        """What the assistant says, without its end of turn."""
        lead = "" if text.startswith(self.syntax.marks) else self._lead
        return self._ids(split_at(lead + text, self._sayable))

    def _written(self, message: Message) -> str:
        """The text of one of the assistant's turns, with its calls."""
        calls = calls_of(message)
        if not calls:
            return self._frames.as_rendered("assistant", message["content"] or "")
        if self.syntax is HERMES:
            return as_written(message)
        written = templates.written_calls(self.tokenizer, message["content"] or "", calls)
        return written.removeprefix(self._lead)

    def without_end(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        """What stays of a sampled turn. The next observation brings the template's own end."""
        return ids[:-1] if ids and ids[-1] in self.end_ids else ids

    def example(
        self, messages: Sequence[Message], tools: Tools = None, emphasis: Emphasis | None = None
    ) -> Example:
        """Encodes a conversation up to the last turn that is trained. The assistant must speak."""
        spoken = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
        last = max((at for at in spoken if weight_of(messages[at])), default=spoken[-1])
        return self._encode(messages[: last + 1], tools, closed=True, emphasis=emphasis)

    def history(self, messages: Sequence[Message], tools: Tools = None) -> Example:
        """Encodes a conversation up to where the assistant speaks next."""
        return self._encode(messages, tools, closed=False)

    def _encode(
        self,
        messages: Sequence[Message],
        tools: Tools,
        closed: bool,
        emphasis: Emphasis | None = None,
    ) -> Example:
        has_system = messages[0]["role"] in ("system", "developer")
        system = messages[0]["content"] if has_system else None
        rest = messages[1:] if has_system else messages
        numbers: Sequence[int] = range(len(rest))  # of each turn, as `emphasis` counts them
        if self.syntax is LLAMA:
            rest, numbers = one_call_a_turn(rest)
        turns = [at for at, message in enumerate(rest) if message["role"] == "assistant"]
        # Several messages before the first turn become one question, and none an empty one.
        question = "\n\n".join(m["content"] for m in rest[: min(turns, default=len(rest))])
        prompt, ids = self._opening(system, tools, question)
        trained = [0.0] * len(ids)
        for number, (at, end) in zip(
            numbers, itertools.pairwise([*turns, len(rest)]), strict=False
        ):
            text = self._written(rest[at])
            said = self.turn(text)
            last = closed and end == len(rest)
            after = self._ids(self._closing) if last else self.between_turns(rest[at + 1 : end])
            own = len(said) + after.index(self.end_of_turn) + 1
            weights = [weight_of(rest[at])] * own
            if emphasis and (parts := emphasis.parts[number]) is not None:
                for token in self._tokens_of([_OPENING_WORD, *map(re.escape, parts)], text, said):
                    weights[token] *= emphasis.weight
            if emphasis and emphasis.unlearned and (slips := emphasis.unlearned[number]):
                unlearned = self._tokens_of(slips, text, said)
                if len(said) - 1 in unlearned:  # then so is the end of the turn
                    unlearned.update(range(len(said), own))
                for token in unlearned:
                    weights[token] = 0.0
            trained += weights + [0.0] * (len(said + after) - own)
            ids += said + after
        return Example(prompt, tuple(ids), tuple(trained))

    def _tokens_of(self, patterns: Sequence[str], text: str, ids: Sequence[int]) -> set[int]:
        """The positions, among a turn's ids, of what the patterns match in its text."""
        positions: set[int] = set()
        for found in re.finditer("|".join(patterns), text):
            before = self.turn(text[: found.start()])
            first = _common(before, ids)
            end = len(self.turn(text[: found.end()]))
            positions.update(range(first, min(end, len(ids))))
        return positions

    def text(self, ids: Sequence[int]) -> str:
        return self.tokenizer.backend_tokenizer.decode(ids, skip_special_tokens=False)

    def used_tokens(self) -> int:
        """One more than the highest id that a conversation can hold.

        Gemma 3's tokenizer ends on a control token for images, for which a text model has no row.
        """
        count = len(self.tokenizer)
        template = str(self.tokenizer.chat_template)
        unused = {at for text, at in self._special.items() if text not in template} - self.end_ids
        while count - 1 in unused:
            count -= 1
        return count

    def token_texts(self) -> list[str]:
        """The text of each id that the tokenizer has."""
        singles = [[at] for at in range(len(self.tokenizer))]
        return self.tokenizer.backend_tokenizer.decode_batch(singles, skip_special_tokens=False)


def _ends_on_space(pieces: Pieces) -> bool:
    return bool(pieces) and str(pieces[-1]).endswith(" ")


def _roles(messages: Sequence[Message]) -> tuple[str, ...]:
    return tuple(message["role"] for message in messages)


def _as_one_message(messages: Sequence[Message]) -> list[Message]:
    """The tools' replies, and then all else as one message of the user's."""
    replies = [message for message in messages if message["role"] == "tool"]
    texts = [message["content"] for message in messages if message["role"] != "tool"]
    if replies and not texts:
        return replies
    return [*replies, Message(role="user", content="\n\n".join(texts))]


def _dumped(tools: Tools) -> str:
    return json.dumps(tools, ensure_ascii=False) if tools else ""


def _common(first: Sequence[int], second: Sequence[int]) -> int:
    """The length of the start that both have."""
    return sum(1 for _ in itertools.takewhile(bool, map(operator.eq, first, second)))


def _replaced(pieces: Pieces, old: str, new: str) -> Pieces:
    return [piece.replace(old, new) if isinstance(piece, str) else piece for piece in pieces]


def _through_last_control(pieces: Pieces) -> int:
    return max((at + 1 for at, piece in enumerate(pieces) if isinstance(piece, int)), default=0)
