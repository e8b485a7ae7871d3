"""Runs a program behind the proxy as often as it is asked to, and explains a run that is no use."""

import copy
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from eval.costs import Budget
from eval.runners.program import command
from eval.runners.program.causes import why_untestable
from eval.runners.program.own_model import OwnModel
from eval.runners.program.proxy import Proxy
from eval.runners.program.relay import Begin, Model, Recordings, Relay
from eval.runners.program.remedying import Remembering
from eval.runners.program.upstream import Upstream
from eval.runners.program.wrapped_tools import WrappedTools
from openagent_jax.errors import InputError, RunError
from openagent_jax.excerpts import end_of
from openagent_jax.masking import masked_command
from openagent_jax.settings import TiersSettings
from sandbox.remedies.file import Remedies

_QUOTED_OUTPUT = 300  # characters
_PROVIDERS = ("OPENAI", "AZURE_OPENAI", "AZURE", "ANTHROPIC", "GEMINI", "GOOGLE")
# With a stand-in for its model, a program that goes round the proxy must not reach the real one.
_NO_KEYS = {f"{provider}_API_KEY": "none" for provider in _PROVIDERS}


class Run(NamedTuple):
    relay: Relay
    ending: command.Ending


class Program:
    def __init__(
        self, words: Sequence[str], endpoint: str | None, settings: TiersSettings, verb: str
    ) -> None:
        command.check_command(words, verb)
        self.words = words
        self.endpoint = endpoint
        self.name = shlex.join(masked_command(words))
        self.upstream = Upstream(endpoint, settings.program.request_timeout)
        self.budget = Budget(settings.endpoint, "endpoint")
        self.own_model = OwnModel(self.upstream, self.budget)
        self._idle_timeout = settings.program.idle_timeout
        self._model: Model = self.upstream
        self._remembering = Remembering(self.upstream)
        self._tried: Remedies | None = None

    def under(self, remedies: Remedies, remembers: bool = True) -> "Program":
        """The program with these remedies in place of its own. The two share a budget."""
        other = copy.copy(self)
        other._model = self._remembering if remembers else self.upstream
        other._tried = remedies
        return other

    def run(
        self,
        begin: Begin,
        recordings: Recordings | None = None,
        model: Model | None = None,
        check_model: Callable[..., str | None] = lambda *names: None,
        wrapped: WrappedTools | None = None,
    ) -> Run:
        """`check_model` gets the names of the models in use, and may give a reason to stop."""
        if reason := self.budget.why_stop():
            raise RunError(reason)
        relay = Relay(
            model or self._model,
            self.budget,
            begin,
            recordings,
            check_model,
            on_model=check_model,
            tried=self._tried,
            wrapped=wrapped,
        )
        keys = _NO_KEYS if model else {}
        ending = command.run_unattended(self.words, Proxy(relay.answer), self._idle_timeout, keys)
        if relay.first_answered and model is None:
            self.own_model.follow(relay.first_answered)
        return Run(relay, ending)

    def check_clean(self, run: Run) -> None:
        """Raises, with the cure, if an unchanged run cannot serve as a reference."""
        relay = run.relay
        ending = run.ending
        printed = end_of(ending.output.strip(), _QUOTED_OUTPUT)
        last_words = f" Its output ends: {printed}" if printed else ""
        if relay.stopped:
            raise RunError(relay.stopped)
        if ending.has_hung:
            raise RunError(
                f"{self.name} made no request for {self._idle_timeout:g} s and did not end, so "
                "it was stopped. It must ask its questions by itself, without input, and then "
                f"exit; if it is just slow, raise --set=program.idle_timeout.{last_words}"
            )
        if not relay.paths and ending.exit_status:
            raise InputError(
                f"{self.name} exited with {ending.exit_status} before any request to the proxy."
                f"{last_words}"
            )
        if self._tried and relay.unremedied:
            raise InputError(
                "remedies need requests to OpenAI's or Anthropic's API that hold their whole "
                f"conversation; {self.name} uses another API or `previous_response_id`, or retells "
                "its calls as text"
            )
        is_refused = any(status in (400, 401, 403, 404, 422) for status, _ in relay.rejections)
        may_pass = relay.dialogues and not (is_refused or relay.problems)  # as a time-out may
        if not (relay.conversations or may_pass):
            raise InputError(f"{self.name} {why_untestable(relay)}")

    def close(self) -> None:
        self.upstream.close()
