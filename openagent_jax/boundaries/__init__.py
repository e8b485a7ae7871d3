"""`boundary`, which runs inside a user's program. It imports only the standard library.

- `wrapper` tells the proxy of each call, and does as that says;
- `clients` makes a fault into what the function's HTTP client would raise or return;
- `plain` makes arguments and results into JSON.

The proxy's side is `eval/runners/program/boundaries.py`.
"""
