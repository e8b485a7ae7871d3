"""The operators of `paft.version: 1`, kept so that its runs resume on the data they began with.

What a seed draws here must not change. No new run uses them unless it asks for that version.
"""
