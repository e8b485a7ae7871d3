"""Agents under test, metrics and tables."""
