"""The steps by which `log_files` reads a log.

`conversion` makes chat rows: `envelopes` finds a row's request and response, `dialects` converts
each, and `spans` does both for traces. `prefixes` then joins rows, and `tools` completes their
lists of tools.
"""
