"""Python runs this first in the processes that tests start."""

import gc
import sys

# Users need not have PyTorch. Where it is installed, transformers spends seconds importing it.
sys.modules["torch"] = None
gc.set_threshold(100_000)  # as in conftest.py
