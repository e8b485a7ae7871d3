"""The one decoder of all the families in `models.families`.

Shapes: G rows, N tokens of a row, M = G x N, D the model's width, V the vocabulary.
"""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from flax import nnx
from jax.experimental.xla_metadata import set_xla_metadata

from models.attention.dense import ATTENTION, PRODUCTS, Window
from models.attention.packed import packed_attention
from models.attention.rotary import Rotation, rotation
from models.config import DecoderConfig
from models.layers import INIT, Attend, Compute, Layer, Linear, Norm, scaled
from models.products import with_rows

_NO_WINDOW = 2**30  # as a size
_INPUT = "input"  # of a layer, which is always held for the way back


class Decoder(nnx.Module):
    def __init__(self, config: DecoderConfig, rngs: nnx.Rngs) -> None:
        self.config = config
        self.compute = Compute()
        self.embed_tokens = nnx.Embed(
            config.vocab_size, config.hidden_size, embedding_init=INIT, rngs=rngs
        )
        self.layers = nnx.List([Layer(config, rngs) for _ in range(config.num_hidden_layers)])
        self.norm = Norm(config.hidden_size, config)
        if not config.tie_word_embeddings:
            self.lm_head = Linear(config.hidden_size, config.vocab_size, rngs)

    @property
    def is_frozen(self) -> bool:
        """Whether it has adapters. Its other weights then get no gradient."""
        return bool(nnx.state(self, nnx.LoRAParam))

    def with_caches(
        self,
        tokens: jax.Array,
        positions_GN: jax.Array,
        attend: Callable[..., tuple[jax.Array, Any]],
        caches: Sequence[Any],
    ) -> tuple[jax.Array, list[Any]]:
        """Runs each layer with `attend(window, cache, q, k, v)`. Gives hidden states and caches."""
        config = self.config
        blocks = [config.block_of(number) for number in range(len(self.layers))]
        ropes = {block: rotation(positions_GN, config, block) for block in set(blocks)}

        @functools.partial(jax.jit, static_argnums=(0, 1))  # so that equal layers are traced once
        def run(
            graph: Any, block: int, weights: Any, cache: Any, x_MD: jax.Array
        ) -> tuple[jax.Array, Any]:
            attention = functools.partial(attend, config.pattern[block].window, cache)
            return nnx.merge(graph, weights)(x_MD, ropes[block], attention, self.compute)

        x_MD = self.embed(tokens)
        kept = []
        for layer, block, cache in zip(self.layers, blocks, caches, strict=True):
            graph, state = nnx.split(layer)
            x_MD, new = run(graph, block, nnx.to_pure_dict(state), cache, x_MD)
            if self.compute.one_cpu:  # whose compiler takes a third longer over one large body
                x_MD = set_xla_metadata(x_MD, inlineable="false")
            kept.append(new)
        return self._hidden(x_MD).reshape(*tokens.shape, -1), kept

    def packed(
        self, tokens_GN: jax.Array, positions_GN: jax.Array, ends_GN: jax.Array
    ) -> jax.Array:
        """The hidden states of rows of prefix trees, as `models.attention.trees` has them."""
        x_MD = self._looped(self.embed(tokens_GN), positions_GN, ends_GN)
        return self._hidden(x_MD).reshape(*tokens_GN.shape, -1)

    def head(self) -> jax.Array:
        """The matrix from hidden states to logits, as [D, V]."""
        tied = self.config.tie_word_embeddings
        matrix = self.embed_tokens.embedding[...].T if tied else self.lm_head.kernel[...]
        return self.compute.constrain(matrix.astype(self.compute.dtype), None, "vocab")

    def logits(self, hidden: jax.Array) -> jax.Array:
        if self.config.tie_word_embeddings and self.compute.one_cpu:
            return with_rows(hidden, self.embed_tokens.embedding[...].astype(hidden.dtype))
        return self.compute.product(hidden, self.head(), jnp.float32)

    def embed(self, tokens: jax.Array) -> jax.Array:
        # Each device looks all tokens up in its own columns, which spares gathering the table.
        tokens_M = self.compute.constrain(tokens.reshape(-1), "replica")
        table_VD = self.embed_tokens.embedding[...]
        if self.compute.one_cpu and table_VD.dtype == jnp.bfloat16:
            # Otherwise XLA widens the whole table, ahead of the loop over tokens.
            table_VD, tokens_M = jax.lax.optimization_barrier((table_VD, tokens_M))
        x_MD = self.compute.constrain(table_VD[tokens_M], "replica", "embed")
        x_MD = scaled(x_MD, self.config.embedding_multiplier)
        return self.compute.constrain(x_MD.astype(self.compute.dtype), "batch", None)

    def _hidden(self, x_MD: jax.Array) -> jax.Array:
        """What the head multiplies. Scaling this scales the logits, of which there are far more."""
        return scaled(self.norm(x_MD), 1 / self.config.logits_scaling)

    def _of_block(
        self, block: int | jax.Array, positions_GN: jax.Array, ends_GN: jax.Array
    ) -> tuple[Rotation, Attend]:
        """A layer's block is data, so that one loop serves a whole pattern."""
        config = self.config
        window = None
        if config.has_windows:
            sizes = jnp.array([each.window or _NO_WINDOW for each in config.pattern])
            window = Window(positions_GN, sizes[block])
        attention = packed_attention(ends_GN, self.compute, window)
        return rotation(positions_GN, config, block), attention

    def _looped(self, x_MD: jax.Array, positions_GN: jax.Array, ends_GN: jax.Array) -> jax.Array:
        """Runs equal layers as a loop, which compiles once and gathers one layer at a time.

        Layers below the adapters thus have a loop of their own, which no gradient goes through.
        """
        compute = self.compute
        period = len(self.config.pattern)
        of_all = self._of_block(0, positions_GN, ends_GN) if period == 1 else None
        # A CPU widens bfloat16 to stack or slice it, but moves mere bits as they are.
        as_bits = compute.one_cpu and compute.dtype == "bfloat16" and self.is_frozen
        held = jnp.uint16 if as_bits else compute.dtype

        def stack(*same: jax.Array, view: Any = compute.dtype) -> jax.Array:
            return jnp.stack([weight.astype(compute.dtype).view(view) for weight in same])

        def run(graph: Any, x_MD: jax.Array, layer: Any) -> tuple[jax.Array, None]:
            block, weights = layer
            rope, attention = of_all or self._of_block(block, positions_GN, ends_GN)
            weights = jax.tree.map(lambda weight: weight.view(compute.dtype), weights)
            x_MD = compute.keep(x_MD, _INPUT)
            return nnx.merge(graph, *weights)(x_MD, rope, attention, compute)[0], None

        names = {False: (ATTENTION, PRODUCTS), "partial": (ATTENTION,), True: ()}[compute.remat]
        kept = jax.checkpoint_policies.save_only_these_names(_INPUT, *names)
        blocks = itertools.cycle(range(period))
        for graph, layers in itertools.groupby(self.layers, nnx.graphdef):
            states = (nnx.state(layer, nnx.LoRAParam, ...) for layer in layers)
            adapters, rest = zip(*(map(nnx.to_pure_dict, each) for each in states), strict=True)
            stacked = (
                jax.tree.map(stack, *adapters),
                jax.tree.map(functools.partial(stack, view=held), *rest),
            )
            step = jax.checkpoint(functools.partial(run, graph), prevent_cse=False, policy=kept)
            own_blocks = None if of_all else jnp.array([next(blocks) for _ in rest])
            x_MD, _ = jax.lax.scan(step, x_MD, (own_blocks, stacked))
        return x_MD


def abstract_decoder(config: DecoderConfig, compute: Compute | None = None) -> Decoder:
    """A decoder with shapes in place of weights."""
    one_layer = dataclasses.replace(config, num_hidden_layers=1)  # tracing all takes a second
    decoder = nnx.eval_shape(lambda: Decoder(one_layer, nnx.Rngs(0)))
    layer = decoder.layers[0]
    layer.self_attn.config = config
    decoder.layers = nnx.List([nnx.clone(layer) for _ in range(config.num_hidden_layers)])
    decoder.config = config
    decoder.compute = compute or Compute()
    return decoder
