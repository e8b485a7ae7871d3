"""Conversations as token ids, in the model's own chat template."""

import functools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from openagent_jax.agent import Message
from openagent_jax.errors import InputError

_SLOT = "\ue000"  # stands for a message's text while the template is probed
_Pieces = list[str | int]  # plain text, and ids of control tokens


@dataclass(frozen=True)
class Example:
    """A conversation, split where it stops being common to all with the same system prompt."""

    prompt: tuple[int, ...]
    ids: tuple[int, ...]
    trained: tuple[bool, ...]  # for each of `ids`, whether the assistant wrote it


class Chat:
    """Takes from the template the text that it puts around turns, and joins turns with that.

    So a conversation only ever grows at its end, in training as in sampling, even where the
    template would rewrite earlier turns. Control tokens come from the template alone, except that
    the system prompt and the assistant may use tags such as `<tool_call>`.
    """

    def __init__(self, folder: Path) -> None:
        try:
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        except (OSError, ValueError) as error:
            raise InputError(f"{folder}: the tokenizer cannot be read ({error})") from error
        added = self.tokenizer.added_tokens_decoder
        special = {token.content: at for at, token in added.items() if token.special}
        self._tags = {
            token.content: at
            for at, token in added.items()
            if not token.special and re.fullmatch(r"<[^<>]+>", token.content)
        }
        self._control = special | self._tags
        self._plain, self._true_ids = self._without_control_tokens()

        opening = self._probe(("system", "user"), True)
        going_on = self._probe(("system", "user", "assistant", "user"), True)
        closing = self._probe(("system", "user", "assistant"), False)[-1]
        self._head, self._before_question, self._after_question = opening
        self._before_observation, self._after_observation = going_on[-2:]
        self._closing = closing
        ends = [piece for piece in closing if isinstance(piece, int)]
        if not ends:
            raise InputError("the chat template ends the assistant's turn with no control token")
        self.end_of_turn = ends[0]
        self.end_ids = {self.end_of_turn, self.tokenizer.eos_token_id} - {None}
        # The shared part ends on a control token, across which no tokens can merge.
        marks = [at for at, piece in enumerate(self._before_question) if isinstance(piece, int)]
        self._shared = marks[-1] + 1 if marks else 0
        self.prompt = functools.lru_cache(maxsize=256)(self._prompt)

    def _prompt(self, system: str) -> tuple[int, ...]:
        tail = self._before_question[: self._shared]
        return tuple(self._ids([*self._head, *_split(system, self._tags), *tail]))

    def question(self, text: str) -> list[int]:
        """From the end of the prompt to where the assistant first speaks."""
        return self._ids([*self._before_question[self._shared :], text, *self._after_question])

    def observation(self, text: str) -> list[int]:
        """From the assistant's last word to its next: the end of its turn, then the user's."""
        return self._ids([*self._before_observation, text, *self._after_observation])

    def turn(self, text: str) -> list[int]:
        """What the assistant says, without its end of turn."""
        return self._ids(_split(text, self._tags))

    def without_end(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        """What stays of a sampled turn. The next observation brings the template's own end."""
        return ids[:-1] if ids and ids[-1] in self.end_ids else ids

    def example(self, messages: Sequence[Message]) -> Example:
        """Takes a system prompt, then user and assistant in turn, ending on the assistant."""
        system, question, *rest = (message["content"] for message in messages)
        ids = self.question(question)
        trained = [False] * len(ids)
        for at in range(0, len(rest), 2):
            said = self.turn(rest[at])
            after = self.observation(rest[at + 1]) if rest[at + 1 :] else self._ids(self._closing)
            ending = after.index(self.end_of_turn) + 1
            ids += said + after
            trained += [True] * (len(said) + ending) + [False] * (len(after) - ending)
        return Example(self.prompt(system), tuple(ids), tuple(trained))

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
            ids += [] if piece is None else [piece]
            text = ""
        return ids

    def _probe(self, roles: Sequence[str], generation_prompt: bool) -> list[_Pieces]:
        """What the template writes before, between and after the texts of such messages."""
        messages = [{"role": role, "content": _SLOT} for role in roles]
        try:
            frames = self.tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=generation_prompt
            ).split(_SLOT)
        except (ValueError, jinja2.TemplateError) as error:
            raise InputError(f"no usable chat template; use an instruct model ({error})") from error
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


def _split(text: str, tokens: dict[str, int]) -> _Pieces:
    if not tokens:
        return [text]
    parts = re.split(f"({'|'.join(map(re.escape, sorted(tokens, key=len, reverse=True)))})", text)
    return [tokens[part] if at % 2 else part for at, part in enumerate(parts) if part]
