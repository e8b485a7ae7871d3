"""Everyday domains with a few tools each, written as data. No two splits share a domain."""
