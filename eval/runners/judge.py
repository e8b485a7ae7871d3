"""Has a model read the last words that facts and rule leave open, once it has passed an exam."""

import contextlib
import functools
from collections.abc import Iterator

from eval.costs import Budget
from eval.plan import check_judge
from eval.runners import exam
from eval.runners.runner import OnEnd, ServedModel
from eval.runners.threads import Jobs
from openagent_jax.console import log
from openagent_jax.errors import InputError, LostError
from openagent_jax.messages import text_of
from openagent_jax.settings import JudgeSettings
from sandbox.core import grader
from sandbox.core.episode import Episode
from sandbox.protocols.markup import without_thoughts
from sandbox.shifts.cases import Case

_FAILURES_IN_A_ROW = 3  # after which it is asked no more
_Played = tuple[Case, Episode]


class Judge:
    """The model that the settings name, or else the agent's own. It changes no other episode."""

    def __init__(self, settings: JudgeSettings, own: ServedModel | None = None) -> None:
        check_judge(settings)
        self._settings = settings
        self._own = None if settings.is_off else own
        # The agent's own server gets no more requests at a time than the agent may make.
        self._concurrency = settings.concurrency if settings.is_named else 1
        self._is_examined = False
        self._unfit: str | None = None  # why it has failed its exam
        self._verdicts = 0
        self._failures: list[str] = []
        self._failures_in_a_row = 0

    @functools.cached_property
    def _model(self) -> ServedModel | None:
        settings = self._settings
        if not settings.is_named:
            return self._own
        from eval.runners.endpoint import EndpointModel  # the SDK is slow to import
        from eval.runners.server import Server

        server = Server(settings.endpoint, settings.model, settings, "judge", settings.key_variable)
        return EndpointModel(settings.model, Budget(settings, "judge"), server)

    @property
    def notes(self) -> list[str]:
        """What it has done, or why it could not, if it was needed."""
        if self._model is None or not self._is_examined:
            return []
        name = self._model.name
        if self._unfit:
            return [f"There is no judge, as {name} was turned away: {self._unfit}."]
        notes = [f"The judge, {name}, passed its exam; episodes that it settled: {self._verdicts}."]
        if self._failures:
            count = len(self._failures)
            notes.append(f"Episodes that it failed on: {count}, the first as {self._failures[0]}.")
        return notes

    @contextlib.contextmanager
    def reviewing(self, on_end: OnEnd) -> Iterator[OnEnd]:
        """Gives a function that hands each episode on, judged if need be, in any order."""
        jobs = Jobs[_Played]()

        def decided(case: Case, episode: Episode) -> _Played:
            self.decide(episode)
            return case, episode

        def review(case: Case, episode: Episode) -> None:
            is_open = case.leaves_unsure(episode) and grader.turns_on_refusal(episode)
            if not (is_open and self.may_judge()):
                on_end(case, episode)
                return
            jobs.start(functools.partial(decided, case, episode))
            if jobs.running == self._concurrency:
                on_end(*jobs.next())

        def finish() -> None:
            while jobs.running:
                on_end(*jobs.next())

        try:
            yield review
        except Exception:  # what is paid for is kept
            finish()
            raise
        finish()

    def may_judge(self) -> bool:
        """The exam waits for the first episode that needs a judge."""
        if self._model and not self._is_examined:
            log(f"Examining {self._model.name} as the judge of unclear last words")
            try:
                self._unfit = exam.why_it_fails(self._ask)
            except LostError as error:
                self._unfit = f"its exam broke off ({error})"
            self._is_examined = True
        return self._is_examined and not self._unfit

    def decide(self, episode: Episode) -> None:
        """Settles an unsure episode. If the judge fails, it stays unsure."""
        assert episode.grade and episode.grade.turn is not None
        turn = episode.grade.turn
        said = without_thoughts(text_of(episode.messages[turn]["content"])).strip()
        try:
            if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
                raise LostError("it keeps failing")
            refuses = exam.refuses(self._ask, "\n".join(episode.users_words(turn)), said)
        except LostError as error:
            self._failures.append(str(error))
            self._failures_in_a_row += 1
        else:
            self._verdicts += 1
            self._failures_in_a_row = 0
            episode.grade = grader.judged(episode, refuses)

    def _ask(self, prompt: str) -> str:
        assert self._model is not None
        if reason := self._model.budget.why_stop():
            raise LostError(reason)
        try:
            return self._model.ask(prompt)
        except InputError as error:
            if self._settings.is_named:  # the user has asked for it, and can mend it
                raise
            raise LostError(str(error)) from None
