"""The decoder of Qwen2, Qwen3 and Llama.

Shapes: G groups, R rows of a group, T new tokens, S tokens attended to, P prompt tokens, N all the
new tokens of a group, M = G x N, D the model's width, V the vocabulary.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx

from models.attention import KeyValues, attend_prompt_and_rows, attend_rows
from models.config import DecoderConfig
from models.layers import INIT, Compute, Layer, Linear, Mix, Norm


class Past(NamedTuple):
    """Tokens computed earlier: their keys and values by layer, and which of them may be seen."""

    layers: Sequence[KeyValues]
    mask_GRTS: jax.Array


class Decoder(nnx.Module):
    def __init__(self, config: DecoderConfig, rngs: nnx.Rngs) -> None:
        self.config, self.compute = config, Compute()
        self.embed_tokens = nnx.Embed(
            config.vocab_size, config.hidden_size, embedding_init=INIT, rngs=rngs
        )
        self.layers = nnx.List([Layer(config, rngs) for _ in range(config.num_hidden_layers)])
        self.norm = Norm(config.hidden_size, config)
        if not config.tie_word_embeddings:
            self.lm_head = Linear(config.hidden_size, config.vocab_size, rngs)

    def __call__(
        self, tokens_GRT: jax.Array, positions_GRT: jax.Array, past: Sequence[Past] = ()
    ) -> tuple[jax.Array, list[KeyValues]]:
        """Runs new tokens after any earlier blocks. Gives hidden states, and keys and values."""
        groups, rows, length = tokens_GRT.shape
        masks = [*(block.mask_GRTS for block in past), jnp.tri(length, dtype=bool)[None, None]]
        x_MD, written = self._embed(tokens_GRT), []
        for index, layer in enumerate(self.layers):
            mix = functools.partial(attend_rows, rows, [b.layers[index] for b in past], masks)
            x_MD, new = layer(x_MD, positions_GRT.reshape(groups, -1), mix, self.compute)
            written.append(new)
        return self.norm(x_MD).reshape(*tokens_GRT.shape, -1), written

    def after_prompts(
        self,
        prompt_GP: jax.Array,
        length_G: jax.Array,
        tokens_GRT: jax.Array,
        positions_GRT: jax.Array,
        segments_GRT: jax.Array,
    ) -> jax.Array:
        """The hidden states of rows that follow their group's prompt, which is computed once.

        Prompt and rows go through each layer together, so its weights are fetched once.
        Segments keep the episodes of a row apart.
        """
        groups, size = prompt_GP.shape
        at_GP = jnp.broadcast_to(jnp.arange(size), prompt_GP.shape)
        tokens_GN, positions_GN = (
            jnp.concatenate([first, rest.reshape(groups, -1)], 1)
            for first, rest in ((prompt_GP, tokens_GRT), (at_GP, positions_GRT))
        )
        mix = functools.partial(attend_prompt_and_rows, at_GP < length_G[:, None], segments_GRT)
        x_MD = self._through_layers(self._embed(tokens_GN), positions_GN, mix)
        x_GND = x_MD.reshape(*tokens_GN.shape, -1)
        return self.norm(x_GND[:, size:]).reshape(*tokens_GRT.shape, -1)

    def head(self) -> jax.Array:
        """The matrix from hidden states to logits, as [D, V]."""
        tied = self.config.tie_word_embeddings
        matrix = self.embed_tokens.embedding[...].T if tied else self.lm_head.kernel[...]
        return self.compute.lay(matrix.astype(self.compute.dtype), None, "vocab")

    def logits(self, hidden: jax.Array) -> jax.Array:
        return jnp.matmul(hidden, self.head(), preferred_element_type=jnp.float32)

    def _embed(self, tokens: jax.Array) -> jax.Array:
        # Each device looks all tokens up in its own columns, which spares gathering the table.
        tokens_M = self.compute.lay(tokens.reshape(-1), "replica")
        x_MD = self.compute.lay(self.embed_tokens.embedding[...][tokens_M], "replica", "embed")
        return self.compute.lay(x_MD.astype(self.compute.dtype), "batch", None)

    def _through_layers(self, x_MD: jax.Array, positions_GN: jax.Array, mix: Mix) -> jax.Array:
        compute = self.compute
        if not compute.remat:
            for layer in self.layers:
                x_MD, _ = layer(x_MD, positions_GN, mix, compute)
            return x_MD

        # A loop compiles one layer for all, and gathers the shards of one layer at a time.
        graph = nnx.graphdef(self.layers[0])
        stacked = jax.tree.map(
            lambda *same: jnp.stack([weight.astype(compute.dtype) for weight in same]),
            *(nnx.to_pure_dict(nnx.state(layer)) for layer in self.layers),
        )

        def run(x_MD: jax.Array, weights: Any) -> tuple[jax.Array, None]:
            return nnx.merge(graph, weights)(x_MD, positions_GN, mix, compute)[0], None

        return jax.lax.scan(jax.checkpoint(run, prevent_cse=False), x_MD, stacked)[0]


def abstract_decoder(config: DecoderConfig, compute: Compute | None = None) -> Decoder:
    """A decoder with shapes in place of weights."""
    decoder = nnx.eval_shape(lambda: Decoder(config, nnx.Rngs(0)))
    decoder.compute = compute or Compute()
    return decoder
