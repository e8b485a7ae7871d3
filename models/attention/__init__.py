"""Attention: a dense form for accelerators, and sparse forms for a CPU."""
