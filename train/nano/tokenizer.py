"""nano's tokenizer: bytes, plus the words and the JSON punctuation of the training text.

`AutoTokenizer` puts Qwen2's pre-tokenizer on any `qwen2` folder, and that would cut phrases up.
So words and phrases are added tokens, which are matched first, and there are no merges. Random
names and digits stay single characters, which is what a small model can copy.
"""

import functools
from pathlib import Path

from tokenizers import AddedToken, pre_tokenizers
from transformers import Qwen2Tokenizer

from sandbox.protocols import markup, rules, tags

_END = "<|end|>"
_SPECIAL = (_END, "<|system|>", "<|user|>", "<|assistant|>")
_TEMPLATE = (
    "{% for m in messages %}{{ '<|' + m.role + '|>' + m.content }}"
    "{% if m.role == 'assistant' %}<|end|>{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>{% endif %}"
)
_PHRASES = (
    *(f"<{slash}{tag}>" for tag in markup.TAG_NAMES for slash in ("", "/")),
    *(tags.INTRODUCTION, tags.CALL_RULE, tags.REPLY_RULE),
    *(rules.PAPER_ANSWER_RULE, rules.REFUSAL_RULE, "TOOL", "PARAMETER", "VALUE", "REASON"),
    *(tags.OBSERVATION, tags.OBSERVATION + '{"'),
    *('{"name": "', '", "arguments": {"', '", "description": "', '"]}}, {"name": "', '"]}}]'),
    '.", "parameters": {"type": "object", "properties": {"',
    *(
        f'": {{"type": "{kind}"}}{then}'
        for kind in ("string", "number", "integer")
        for then in (', "', '}, "required": ["')
    ),
    *('": "', '": ', '": {"', '", "', ', "', '"}', '"}}', "}}", "'s", " a", " + ", " / ", " = "),
)


@functools.cache
def word_tokens() -> list[str]:
    """The words of the training text, bare or after an underscore or a space (written `+`).

    They are listed, not derived, so that a new wording does not change the ids.
    """
    listed = Path(__file__).with_name("words.txt").read_text().split()
    return [word.replace("+", " ") for word in listed]


def write_tokenizer(folder: Path) -> None:
    added = [*_PHRASES, *word_tokens()]
    tokens = [*_SPECIAL, *sorted(pre_tokenizers.ByteLevel.alphabet()), *added]
    tokenizer = Qwen2Tokenizer(
        vocab={token: at for at, token in enumerate(tokens)},
        merges=[],
        unk_token=None,
        eos_token=_END,
        pad_token=_END,
        chat_template=_TEMPLATE,
    )
    tokenizer.add_tokens(list(_SPECIAL), special_tokens=True)
    tokenizer.add_tokens([AddedToken(token, normalized=False) for token in added])
    tokenizer.save_pretrained(folder)
