"""Persuasion dialogues between models, people or knowledge bases."""

from collections.abc import Callable, Iterable
from pathlib import Path

from debater.arguments.dialogue.conversing import Mover, converse
from debater.arguments.dialogue.notation import play_typed
from debater.arguments.dialogue.prakken import MAX_MOVES, Dialogue, Variant
from debater.arguments.dialogue.pwa import Believer, Knowledge, play_pwa
from debater.arguments.dialogue.referee import IllegalMove
from debater.arguments.dialogue.simple import arguer_for
from debater.core.defaults import DEFAULT_CAP
from debater.core.dialogues import ROLES, DialogueMove, Role, Transcript
from debater.core.errors import CapReached, InputError, ProviderError, ReplyError
from debater.journal import Playbook
from debater.journal.files import parse_toml, read_text, validated
from debater.models import Answerer, Calls, check_ready, default_debater, parse_model, run_sync
from debater.models.tasks import in_background
from debater.render.dialogue import dialogue_tree

__all__ = ["Believer", "IllegalMove", "Knowledge", "Person", "Persuasion", "play_beliefs"]

Person = Callable[[Dialogue, IllegalMove | None], str | None]
"""Given the dialogue and any refusal of their last try, returns a typed move, or None to stop."""


class Persuasion:
    """A dialogue under Prakken's protocol. Type its moves with `say`, or let players `run` it."""

    def __init__(self, claim: str, *, variant: Variant = "relevant", whys: int = 2) -> None:
        self.dialogue = Dialogue.about(claim, variant, whys)

    @property
    def transcript(self) -> Transcript:
        """The moves so far, with their status, the commitments and the outcome."""
        return self.dialogue.transcript()

    def __str__(self) -> str:
        return dialogue_tree(self.transcript)

    def say(self, *moves: str) -> Transcript:
        """Make typed moves, each for the player whose turn it is. An illegal one raises `IllegalMove`."""
        for move in moves:
            self.dialogue = play_typed(self.dialogue, move)
        return self.transcript

    def run(
        self,
        proponent: str | Person | None = None,
        opponent: str | Person | None = None,
        *,
        max_moves: int = 20,
        cap: float | None = DEFAULT_CAP,
        seed: int | None = None,
        playbook: str | Path | None = None,
        on_move: Callable[[DialogueMove], object] = lambda _: None,
        notify: Callable[[str], object] | None = None,
        answerer: Answerer | None = None,
    ) -> Transcript:
        """Play on, to the end or to `max_moves` in all. A player is a model's name or a `Person`.

        It works inside a running event loop. If a model fails after moves were made, the outcome says so.
        """
        if not 1 <= max_moves <= MAX_MOVES:
            raise InputError(f"A dialogue cannot stop at {max_moves} moves. Give 1 to {MAX_MOVES}.")
        if self.dialogue.ending:
            return self.transcript
        book, start = Playbook(playbook), self.dialogue
        calls = Calls(cap=cap, seed=seed, notify=notify, answerer=answerer)
        players = dict(zip(ROLES, _seated((proponent, opponent), calls, book, max_moves), strict=True))

        def moved(after: Dialogue) -> None:
            new, self.dialogue = after.moves[len(self.dialogue.moves) :], after
            for move in new:
                on_move(move)

        async def talk(players: dict[Role, Mover]) -> None:
            async with calls:
                await converse(start, players, book, max_moves, moved)

        try:
            run_sync(talk(players))
        except (ReplyError, ProviderError, CapReached) as error:
            if self.dialogue is start:
                raise
            return self.transcript.but(outcome=f"{self.transcript.outcome} {error}", usage=calls.usage)
        return self.transcript.but(usage=calls.usage)


def play_beliefs(claim: str, knowledge: Knowledge | str | Path) -> Transcript:
    """The PWA dialogue about a formula, between two agents given as a record or a TOML file."""
    if not isinstance(knowledge, Knowledge):
        name = str(knowledge)
        knowledge = validated(Knowledge, parse_toml(read_text(knowledge, 100_000), name), name)
    return play_pwa(claim, knowledge)


def _seated(
    players: Iterable[str | Person | None], calls: Calls, playbook: Playbook, max_moves: int
) -> Iterable[Mover]:
    for player in players:
        if callable(player):
            yield _typing(player)
        else:
            model = parse_model(player or default_debater())
            check_ready(model)
            yield arguer_for(model, calls, playbook, max_moves)


def _typing(person: Person) -> Mover:
    def move(dialogue: Dialogue) -> Dialogue | None:
        refusal = None
        while (line := person(dialogue, refusal)) is not None:
            try:
                return play_typed(dialogue, line)
            except IllegalMove as illegal:
                refusal = illegal
        return None

    return lambda dialogue: in_background(lambda: move(dialogue))
