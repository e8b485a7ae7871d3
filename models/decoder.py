"""The Qwen2 decoder. Modules carry the names that their weights have in a Hugging Face folder.

Shapes: G groups, R rows of a group, T new tokens, S tokens attended to, P prompt tokens, D the
model's width, V the vocabulary.
"""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx

from models.attention import KeyValues, attend, rotate
from models.config import DecoderConfig

_INIT = nnx.initializers.normal(0.02)


class Past(NamedTuple):
    """Tokens computed earlier: their keys and values by layer, and which of them may be seen."""

    layers: Sequence[KeyValues]
    mask_GRTS: jax.Array


def _linear(inputs: int, outputs: int, rngs: nnx.Rngs, bias: bool = False) -> nnx.Linear:
    return nnx.Linear(inputs, outputs, use_bias=bias, kernel_init=_INIT, rngs=rngs)


def _norm(config: DecoderConfig, rngs: nnx.Rngs) -> nnx.RMSNorm:
    return nnx.RMSNorm(config.hidden_size, epsilon=config.rms_norm_eps, rngs=rngs)


class Attention(nnx.Module):
    def __init__(self, config: DecoderConfig, rngs: nnx.Rngs) -> None:
        self.config = config
        queries = config.num_attention_heads * config.head_dim
        keys = config.num_key_value_heads * config.head_dim
        self.q_proj = _linear(config.hidden_size, queries, rngs, bias=True)
        self.k_proj = _linear(config.hidden_size, keys, rngs, bias=True)
        self.v_proj = _linear(config.hidden_size, keys, rngs, bias=True)
        self.o_proj = _linear(queries, config.hidden_size, rngs)

    def __call__(
        self,
        x_ND: jax.Array,
        positions_GRT: jax.Array,
        past: Sequence[KeyValues],
        masks_GRTS: Sequence[jax.Array],
    ) -> tuple[jax.Array, KeyValues]:
        config = self.config

        def heads(projection: nnx.Linear) -> jax.Array:
            shape = (*positions_GRT.shape, config.num_key_value_heads, -1, config.head_dim)
            return jnp.moveaxis(projection(x_ND).reshape(shape), 3, 1)

        q = rotate(heads(self.q_proj), positions_GRT, config.rope_theta)
        k = rotate(heads(self.k_proj), positions_GRT, config.rope_theta)
        new = KeyValues(k.squeeze(4), heads(self.v_proj).squeeze(4))
        out = attend(q, [*past, new], masks_GRTS)
        return self.o_proj(jnp.moveaxis(out, 1, 3).reshape(len(x_ND), -1)), new


class Mlp(nnx.Module):
    def __init__(self, config: DecoderConfig, rngs: nnx.Rngs) -> None:
        self.gate_proj = _linear(config.hidden_size, config.intermediate_size, rngs)
        self.up_proj = _linear(config.hidden_size, config.intermediate_size, rngs)
        self.down_proj = _linear(config.intermediate_size, config.hidden_size, rngs)

    def __call__(self, x_ND: jax.Array) -> jax.Array:
        return self.down_proj(jax.nn.silu(self.gate_proj(x_ND)) * self.up_proj(x_ND))


class Layer(nnx.Module):
    def __init__(self, config: DecoderConfig, rngs: nnx.Rngs) -> None:
        self.input_layernorm = _norm(config, rngs)
        self.self_attn = Attention(config, rngs)
        self.post_attention_layernorm = _norm(config, rngs)
        self.mlp = Mlp(config, rngs)

    def __call__(
        self,
        x_ND: jax.Array,
        positions_GRT: jax.Array,
        past: Sequence[KeyValues],
        masks_GRTS: Sequence[jax.Array],
    ) -> tuple[jax.Array, KeyValues]:
        attended, new = self.self_attn(self.input_layernorm(x_ND), positions_GRT, past, masks_GRTS)
        x_ND += attended
        return x_ND + self.mlp(self.post_attention_layernorm(x_ND)), new


class Decoder(nnx.Module):
    """Runs new tokens after any number of earlier blocks: a shared prompt, a cache, or none."""

    def __init__(self, config: DecoderConfig, rngs: nnx.Rngs) -> None:
        self.config = config
        self.embed_tokens = nnx.Embed(
            config.vocab_size, config.hidden_size, embedding_init=_INIT, rngs=rngs
        )
        self.layers = nnx.List([Layer(config, rngs) for _ in range(config.num_hidden_layers)])
        self.norm = _norm(config, rngs)
        if not config.tie_word_embeddings:
            self.lm_head = _linear(config.hidden_size, config.vocab_size, rngs)

    def __call__(
        self,
        tokens_GRT: jax.Array,
        positions_GRT: jax.Array,
        past: Sequence[Past] = (),
        segments_GRT: jax.Array | None = None,
    ) -> tuple[jax.Array, list[KeyValues]]:
        """Hidden states, and the new keys and values. Segments keep packed episodes apart."""
        own = jnp.tri(tokens_GRT.shape[-1], dtype=bool)[None, None]
        if segments_GRT is not None:
            own &= segments_GRT[..., :, None] == segments_GRT[..., None, :]
        masks = [*(block.mask_GRTS for block in past), own]
        x_ND = self.embed_tokens(tokens_GRT.reshape(-1))
        written = []
        for index, layer in enumerate(self.layers):
            x_ND, new = layer(x_ND, positions_GRT, [block.layers[index] for block in past], masks)
            written.append(new)
        return self.norm(x_ND).reshape(*tokens_GRT.shape, -1), written

    def read_prompt(self, tokens_GP: jax.Array, lengths_G: jax.Array) -> Past:
        """Computes each group's prompt once, for all of the group's rows to attend to."""
        tokens_GRP = tokens_GP[:, None]
        positions_GRP = jnp.broadcast_to(jnp.arange(tokens_GP.shape[1]), tokens_GRP.shape)
        _, layers = self(tokens_GRP, positions_GRP)
        return Past(layers, (positions_GRP < lengths_G[:, None, None])[:, :, None])

    def logits(self, hidden: jax.Array) -> jax.Array:
        if self.config.tie_word_embeddings:
            return self.embed_tokens.attend(hidden)
        return self.lm_head(hidden)
