"""Remedies, which stand between an agent's loop and its model, in a test as in production.

They go only by a request: its messages and its list of tools. They keep no state.
- `file` is what `openagent harden` writes;
- `turns` gets a turn under them, by `retries`, `notes` and `writes`, and sends nothing itself;
- `clients` and `functions` do the sending in a user's code, as the proxy does in a test.
"""
