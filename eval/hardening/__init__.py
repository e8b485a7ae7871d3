"""Finds remedies on some tasks and wordings, and confirms them on others.

`hardening` runs it all: `halves` parts the tasks, `trials` plays a half under some of the
`candidates`, `effects` says what they did, and `summary` puts that in words.
"""
