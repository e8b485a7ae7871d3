"""Attention: a dense form, fused kernels for accelerators, and sparse forms for a CPU."""
