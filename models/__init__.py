"""The decoder, its weights, chat rendering and the sampler."""

import os

# transformers is here for tokenizers only, so its advice to install PyTorch does not apply.
os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
