"""A program's real tools run again and again only if its user has agreed."""

import os
import sys

from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError


class Consent:
    def __init__(self, yes: bool) -> None:
        self._is_given = yes or os.environ.get("OPENAGENT_YES", "").lower() in ("1", "true", "yes")

    def ask(self, notice: str, is_needed: bool = True) -> None:
        """Says what is about to happen, and on a terminal asks whether it may."""
        log(notice)
        if self._is_given:
            return
        if sys.stdin is not None and sys.stdin.isatty():
            print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise RunError("stopped, as you did not answer yes")
        elif is_needed:
            raise InputError(
                "there is no terminal to ask on, so nothing was run. If the program's tools may "
                "run that often, give --yes or set OPENAGENT_YES=1"
            )
