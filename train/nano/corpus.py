"""nano's pretraining batches: drills in copying and arithmetic, and invented tool worlds."""

import random
import string

from models.io.chat import Chat, Example
from openagent_jax.seeds import stream
from sandbox.core.conversation import Conversation
from sandbox.protocols import TAGS
from sandbox.worlds.poi.demonstrator import write_answer
from train.data.packing import Batch, pack
from train.nano.opinions import opinion_world, relay_world
from train.nano.siblings import sibling_world
from train.nano.worlds import RATES, FreeWorld, draw_amount

_DRILLS = 34  # in a step
_TASKS = 4  # in a free world
_QUIZZES = 6
_SIBLING_TASKS = 8
_OPINION_TASKS = 6
_RELAYS = 8
_STEPS_OF_DRILLS = 2700


class Corpus:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._all = [at for at in range(len(chat.tokenizer)) if at not in chat.end_ids]
        self._letters, self._digits = (
            chat.tokenizer.convert_tokens_to_ids(list(alphabet))
            for alphabet in (string.ascii_lowercase, string.digits)
        )

    def first_stage(self, number: int) -> list[Batch]:
        """Drills alone at first, since tool use is mostly copying. Then two free worlds as well."""
        rng = stream("nano", number)
        early = number < _STEPS_OF_DRILLS
        batches = [self._drills(rng, copying=0.5 if early else 0.15)]
        for _ in range(0 if early else 2):
            world = FreeWorld(rng)
            rows = [world.task() for _ in range(_TASKS)] + [world.quiz() for _ in range(_QUIZZES)]
            batches.append(self._pack(rows))
        return batches

    def third_stage(self, number: int) -> list[Batch]:
        """Only what the model can get right, so that its last slips in copying stand out."""
        return self.second_stage(-1 - number, easy=True)

    def second_stage(self, number: int, easy: bool = False) -> list[Batch]:
        """A world of the sandbox's shape, with drills now and then."""
        rng = stream("nano", "siblings", number)
        world = self._pack(sibling_world(rng, _SIBLING_TASKS, easy))
        return [world, self._drills(rng, copying=0.3)] if number % 3 == 0 else [world]

    def fourth_stage(self, number: int) -> list[Batch]:
        """Tasks with second opinions, practice in copying names, and drills now and then."""
        rng = stream("nano", "opinions", number)
        batches = [self._pack(opinion_world(rng, _OPINION_TASKS))]
        if number % 4 == 0:
            return [*batches, self._drills(rng, copying=0.2)]
        return [*batches, self._pack(relay_world(rng, _RELAYS))]

    def _pack(self, rows: list[Conversation]) -> Batch:
        return pack([[self._chat.example(TAGS.messages(row)) for row in rows]])

    def _drills(self, rng: random.Random, copying: float) -> Batch:
        drills = [
            self._copying(rng) if rng.random() < copying else self._arithmetic(rng)
            for _ in range(_DRILLS)
        ]
        return pack([drills])

    def _copying(self, rng: random.Random) -> Example:
        """Random tokens, then a stretch of them again."""
        alphabet = rng.choice((self._all, self._all, self._letters, self._digits))
        seen = rng.choices(alphabet, k=rng.randint(6, 17))
        again = seen[rng.randint(0, 3) :]
        lead = [*seen, self._chat.end_of_turn, again[0]]
        return Example((), (*lead, *again[1:]), (False,) * len(lead) + (True,) * len(again[1:]))

    def _arithmetic(self, rng: random.Random) -> Example:
        """One line of working, as the demonstrator writes it. Only its result is trained."""
        kind = rng.random()
        rate = rng.choice(RATES)
        values = [f"{draw_amount(rng) * (rate if kind < 0.7 else 1):.1f}" for _ in range(2)]
        working = write_answer(values[:1], rate) if kind < 0.15 else write_answer(values)
        problem, sign, result = working.splitlines(keepends=True)[0].partition(" = ")
        # Other numbers come first, so that the operands are found by the signs around them.
        other = f"{draw_amount(rng) * rate:.1f}\n"
        before = other if rng.randint(0, 1) else ""
        lead, rest = (self._chat.tokenizer.encode(t) for t in (before + problem + sign, result))
        return Example((), (*lead, *rest), (False,) * len(lead) + (True,) * len(rest))
