"""The world, its tasks and shifts, and PAFT, in pure Python."""
