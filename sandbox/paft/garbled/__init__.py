"""Wordings with made-up words among them, for a model such as `nano` that knows no English.

Runs with `paft.version: 1` resume on these, so what a seed draws from them must not change.
"""
