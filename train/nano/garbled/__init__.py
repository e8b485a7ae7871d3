"""Wordings with made-up words among them, for a model such as `nano` that knows no English."""
