"""Wordings that read as real services, APIs and assistants write them."""
