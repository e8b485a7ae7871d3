"""Text as tokens, with any control token in it spelt out, so that it stays text."""

import json
from collections.abc import Collection
from typing import Any

from tokenizers import Tokenizer

Pieces = list[str | int]  # plain text, and ids of control tokens


class PlainEncoder:
    def __init__(self, tokenizer: Any, control: Collection[str]) -> None:
        """Makes a copy of the tokenizer that lacks the control tokens."""
        spec = json.loads(tokenizer.backend_tokenizer.to_str())
        kept = [token for token in spec["added_tokens"] if token["content"] not in control]
        spec |= {"added_tokens": kept, "truncation": None, "padding": None}
        # SentencePiece puts a space before a whole text, and each piece here is only a part.
        if (spec["pre_tokenizer"] or {}).get("prepend_scheme") == "first":
            spec["pre_tokenizer"]["prepend_scheme"] = "never"
        self._plain = Tokenizer.from_str(json.dumps(spec))
        new_ids = self._plain.get_vocab()
        self._true_ids = {new_ids[token["content"]]: token["id"] for token in kept}

    def encode(self, pieces: Pieces) -> list[int]:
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
