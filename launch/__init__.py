"""Presets, and the commands that join the other packages."""
