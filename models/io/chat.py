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

from tokenizers import Tokenizer
from transformers import AutoTokenizer

from models.io import templates
from openagent_jax.agent import Tools
from openagent_jax.errors import InputError
from openagent_jax.messages import Message, as_written, weight_of

_SLOT = "\ue000"  # stands for a message's text while the template is probed
_BREAK = "\ue001"  # keeps a control token in a tool's description from being one
_Pieces = list[str | int]  # plain text, and ids of control tokens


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


class Chat:
    """Takes from the template the text that it puts around turns, and joins turns with that.

    So a conversation only ever grows at its end, in training as in sampling, even where the
    template would rewrite earlier turns. Control tokens come from the template alone, except that
    the system prompt and the assistant may use tags such as `<tool_call>`.
    """

    def __init__(self, folder: Path, template: str = "") -> None:
        try:
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        except (OSError, ValueError) as error:
            raise InputError(f"{folder}: the tokenizer cannot be read ({error})") from error
        self.tokenizer.chat_template = templates.chosen(self.tokenizer.chat_template, template)
        self._frames = functools.cache(self._after_turn)
        added = self.tokenizer.added_tokens_decoder
        special = {token.content: at for at, token in added.items() if token.special}
        self._tags = {
            token.content: at
            for at, token in added.items()
            if not token.special and re.fullmatch(r"<[^<>]+>", token.content)
        }
        self._special = special
        self._control = special | self._tags
        self._plain, self._true_ids = self._without_control_tokens()

        opening = self._probe(("system", "user"), True)
        closing = self._probe(("system", "user", "assistant"), False)[-1]
        _, self._before_question, self._after_question = opening
        self._closing = closing
        ends = [piece for piece in closing if isinstance(piece, int)]
        if not ends:
            raise InputError("the chat template ends the assistant's turn with no control token")
        self.end_of_turn = ends[0]
        self.end_ids = {self.end_of_turn, self.tokenizer.eos_token_id} - {None}
        # The shared part ends on a control token, across which no tokens can merge.
        self._shared = _through_last_control(self._before_question)
        self._prompts = functools.lru_cache(maxsize=256)(self._prompt)

    def prompt(self, system: str | None, tools: Tools = None) -> tuple[int, ...]:
        """The tokens that conversations share. Without `system`, the template may write its own."""
        return self._prompts(system, json.dumps(tools, ensure_ascii=False) if tools else "")

    def _prompt(self, system: str | None, tools: str) -> tuple[int, ...]:
        for token in self._special:
            tools = tools.replace(token, token[0] + _BREAK + token[1:])
        options = {"tools": json.loads(tools.replace(_SLOT, ""))} if tools else {}
        roles = ("user",) if system is None else ("system", "user")
        *head, tail, _ = self._probe(roles, True, **options)
        pieces = [*(head[0] if head else ()), *_split(system or "", self._tags)]
        pieces += tail[: _through_last_control(tail)]
        return tuple(
            self._ids([p.replace(_BREAK, "") if isinstance(p, str) else p for p in pieces])
        )

    def question(self, text: str) -> list[int]:
        """The tokens from the end of the prompt to where the assistant first speaks."""
        return self._ids([*self._before_question[self._shared :], text, *self._after_question])

    def observation(self, text: str) -> list[int]:
        return self.heard([Message(role="user", content=text)])

    def heard(self, messages: Sequence[Message]) -> list[int]:
        """The tokens between two of the assistant's turns: the end of one, and the messages."""
        first, *frames = self._frames(tuple(message["role"] for message in messages))
        pairs = zip(messages, frames, strict=True)
        return self._ids([*first, *(p for m, frame in pairs for p in (m["content"], *frame))])

    def _after_turn(self, roles: tuple[str, ...]) -> list[_Pieces]:
        return self._probe(("system", "user", "assistant", *roles), True)[3:]

    def turn(self, text: str) -> list[int]:
        """What the assistant says, without its end of turn."""
        return self._ids(_split(text, self._tags))

    def without_end(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        """What stays of a sampled turn. The next observation brings the template's own end."""
        return ids[:-1] if ids and ids[-1] in self.end_ids else ids

    def example(
        self, messages: Sequence[Message], tools: Tools = None, emphasis: Emphasis | None = None
    ) -> Example:
        """Encodes a conversation up to the assistant's last turn, which it must have."""
        last = max(at for at, message in enumerate(messages) if message["role"] == "assistant")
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
        turns = [at for at, message in enumerate(rest) if message["role"] == "assistant"]
        # Several messages before the first turn become one question, and none an empty one.
        ids = self.question(
            "\n\n".join(m["content"] for m in rest[: min(turns, default=len(rest))])
        )
        trained = [0.0] * len(ids)
        for number, (at, end) in enumerate(itertools.pairwise([*turns, len(rest)])):
            text = as_written(rest[at])
            said = self.turn(text)
            last = closed and end == len(rest)
            after = self._ids(self._closing) if last else self.heard(rest[at + 1 : end])
            own = len(said) + after.index(self.end_of_turn) + 1
            weights = [weight_of(rest[at])] * own
            if emphasis and (parts := emphasis.parts[number]) is not None:
                for token in self._deciding_tokens(text, said, parts):
                    weights[token] *= emphasis.weight
            trained += weights + [0.0] * (len(said + after) - own)
            ids += said + after
        return Example(self.prompt(system, tools), tuple(ids), tuple(trained))

    def _deciding_tokens(self, text: str, ids: Sequence[int], parts: Sequence[str]) -> set[int]:
        """The positions, among a turn's ids, of its opening word and of the given parts."""
        pattern = "|".join([r"\A\W*[^\W_]+", *map(re.escape, parts)])
        positions: set[int] = set()
        for found in re.finditer(pattern, text):
            before = self.turn(text[: found.start()])
            first = sum(1 for _ in itertools.takewhile(bool, map(operator.eq, before, ids)))
            end = len(self.turn(text[: found.end()]))
            positions.update(range(first, min(end, len(ids))))
        return positions

    def text(self, ids: Sequence[int]) -> str:
        return self.tokenizer.backend_tokenizer.decode(ids, skip_special_tokens=False)

    def token_texts(self) -> list[str]:
        """The text of each id that the tokenizer has."""
        singles = [[at] for at in range(len(self.tokenizer))]
        return self.tokenizer.backend_tokenizer.decode_batch(singles, skip_special_tokens=False)

    def _ids(self, pieces: _Pieces) -> list[int]:
        ids: list[int] = []
        text = ""
        for piece in [*pieces, None]:
            if isinstance(piece, str):
                text += piece
                continue
            if text:
                found = self._plain.encode(text, add_special_tokens=False).ids
                ids += [self._true_ids.get(at, at) for at in found]
            if piece is not None:
                ids.append(piece)
            text = ""
        return ids

    def _probe(
        self, roles: Sequence[str], generation_prompt: bool, **options: Any
    ) -> list[_Pieces]:
        """What the template writes before, between and after the texts of such messages."""
        messages = [
            {"role": role.replace("developer", "system"), "content": _SLOT} for role in roles
        ]
        frames = templates.render(
            self.tokenizer, messages, add_generation_prompt=generation_prompt, **options
        ).split(_SLOT)
        if len(frames) != len(roles) + 1:
            raise InputError("the chat template drops or repeats messages")
        return [_split(frame, self._control) for frame in frames]

    def _without_control_tokens(self) -> tuple[Tokenizer, dict[int, int]]:
        """A tokenizer that spells control tokens out, and the true ids of those it renumbers."""
        spec = json.loads(self.tokenizer.backend_tokenizer.to_str())
        kept = [token for token in spec["added_tokens"] if token["content"] not in self._control]
        changes = {"added_tokens": kept, "truncation": None, "padding": None}
        plain = Tokenizer.from_str(json.dumps(spec | changes))
        new_ids = plain.get_vocab()
        return plain, {new_ids[token["content"]]: token["id"] for token in kept}


def _through_last_control(pieces: _Pieces) -> int:
    return max((at + 1 for at, piece in enumerate(pieces) if isinstance(piece, int)), default=0)


def _split(text: str, tokens: dict[str, int]) -> _Pieces:
    if not tokens:
        return [text]
    parts = re.split(f"({'|'.join(map(re.escape, sorted(tokens, key=len, reverse=True)))})", text)
    return [tokens[part] if at % 2 else part for at, part in enumerate(parts) if part]
