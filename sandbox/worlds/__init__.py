"""The worlds that an agent can be tested in. Only `registry` imports them."""
