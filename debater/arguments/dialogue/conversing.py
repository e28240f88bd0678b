"""The players of a persuasion dialogue, and the chat in which the referee calls on them."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from debater.arguments.counter.brief import affirms, denies
from debater.arguments.counter.replies import one_sentence
from debater.arguments.dialogue.prakken import Dialogue
from debater.arguments.dialogue.referee import IllegalMove, legal_replies, menu, play
from debater.arguments.dialogue.statements import in_words, negate
from debater.chats import hold
from debater.core.dialogues import ROLES, Reply, Role
from debater.core.errors import ReplyError
from debater.core.events import Seat
from debater.core.text import plain_words
from debater.journal import Playbook
from debater.models import Calls, Model, Prompt, render_prompt
from debater.render.dialogue import dialogue_tree

Player = Callable[[Dialogue], Awaitable[Dialogue | None]]
"""Gives the dialogue after one move, or None to leave it unfinished."""

_SMALL_TRIES = 3
_SAME_WORDS = 0.8


async def converse(
    dialogue: Dialogue,
    players: Mapping[Role, Player],
    playbook: Playbook,
    max_moves: int,
    on_move: Callable[[Dialogue], object],
) -> None:
    """Play until the dialogue ends, a player leaves or it has `max_moves`. `on_move` is given each state."""
    left = False

    async def referee() -> str:
        return "over" if left or dialogue.ending or len(dialogue.moves) >= max_moves else dialogue.turn

    async def speak(role: Role) -> str:
        nonlocal dialogue, left
        if await referee() != role:
            return "waited"
        if after := await players[role](dialogue):
            dialogue = after
            on_move(dialogue)
        left = after is None
        return "moved"

    await hold(playbook, "dialogue", {"referee": referee} | {role: partial(speak, role) for role in ROLES})


class _Tactic(BaseModel):
    answer: Literal["deny", "ask"]


@cache
def _choice(most: int) -> Any:
    return create_model(
        "Move",
        thinking=(str, ...),
        move=(int, Field(ge=0, le=most)),
        premises=(list[str], ...),
        scheme=(str, ...),
    )


@dataclass(frozen=True)
class ModelPlayer:
    """A model that chooses among the legal moves and writes its arguments' premises."""

    model: Model
    calls: Calls
    playbook: Playbook
    max_moves: int

    async def __call__(self, dialogue: Dialogue) -> Dialogue:
        return await (self._sentence(dialogue) if self.model.profile.small else self._choose(dialogue))

    def _prompt(self, dialogue: Dialogue, **values: object) -> Prompt:
        shared = {"small": self.model.profile.small, "claim": dialogue.claim, "role": dialogue.turn}
        return render_prompt(self.playbook, "dialogue", **shared | values)

    async def _choose(self, dialogue: Dialogue) -> Dialogue:
        legal, schemes = legal_replies(dialogue), self.playbook.schemes()

        def after(choice: Any) -> Dialogue:
            if choice.move == 0:
                return dialogue.but(resigned=True)
            reply = legal[choice.move - 1]
            if reply.act == "argue":
                reply = reply.but(premises=choice.premises, scheme=choice.scheme * (choice.scheme in schemes))
            return play(dialogue, reply)

        def refusal(choice: Any) -> str | None:
            try:
                after(choice)
            except IllegalMove as illegal:
                return f"The referee refused it by the {illegal.rule} rule: {illegal.reason}."
            return None

        prompt = self._prompt(
            dialogue,
            tree=dialogue_tree(dialogue.transcript(), width=10_000),
            menu=menu(legal),
            schemes=schemes,
            left=self.max_moves - len(dialogue.moves),
        )
        seat = Seat(side=None, role=dialogue.turn)
        return after(await self.calls.ask(self.model, prompt, _choice(len(legal)), seat, refusal))

    async def _sentence(self, dialogue: Dialogue) -> Dialogue:
        """A small model attacks the latest move that matters, and resigns when it has nothing new to say."""
        seat = Seat(side=None, role=dialogue.turn)
        attacks = [
            reply
            for reply in legal_replies(dialogue)
            if reply.attacks and reply.target in dialogue.relevant and _is_plain(dialogue, reply)
        ]
        if len(attacks) > 1 and attacks[0].act == "why":
            prompt = self._prompt(dialogue, reply=attacks[0], about=attacks[0].statement)
            if (await self.calls.ask(self.model, prompt, _Tactic, seat)).answer == "deny":
                targets = [reply.target for reply in attacks]
                attacks.sort(key=lambda reply: (targets.index(reply.target), reply.act == "why"))
        for reply in attacks[:_SMALL_TRIES]:
            try:
                if reply.act == "argue":
                    reply = reply.but(premises=(await self._premise(dialogue, reply, seat),))
                return play(dialogue, reply)
            except (IllegalMove, _Unconvincing):
                continue
        return dialogue.but(resigned=True)

    async def _premise(self, dialogue: Dialogue, reply: Reply, seat: Seat) -> str:
        about = negate(reply.statement) if reply.attack else reply.statement
        opening = "That is wrong, because" if reply.attack else "That is right, because"
        used = [premise for move in dialogue.moves if move.by == dialogue.turn for premise in move.premises]
        prompt = self._prompt(dialogue, reply=reply, about=in_words(about), used=used[-2:])
        written = (await self.calls.ask(self.model, prompt, one_sentence(opening), seat)).sentence
        premise = re.sub(r"^That is \w+, because ", "", str(written))
        said = (dialogue.claim, *(each for move in dialogue.moves for each in move.premises))
        if any(_repeats(premise, each) for each in said) or await (affirms if reply.attack else denies)(
            premise, about
        ):
            raise _Unconvincing
        return premise[:1].upper() + premise[1:]


class _Unconvincing(ReplyError):
    """A small model's premise was old, or on the other side."""


def _is_plain(dialogue: Dialogue, reply: Reply) -> bool:
    """Whether the reply is about a sentence as it was written: a small model loses track of denials."""
    about = negate(reply.statement) if reply.attack else reply.statement
    written = (dialogue.claim, *(premise for move in dialogue.moves for premise in move.premises))
    return reply.attack != "undercut" and about in written


def _repeats(premise: str, earlier: str) -> bool:
    words = set(plain_words(premise))
    return len(words & set(plain_words(earlier))) >= _SAME_WORDS * len(words)
