"""A small model as a player of a persuasion dialogue: code picks the move, and it adds a sentence."""

import re
from typing import Literal

from pydantic import BaseModel

from debater.arguments.counter.brief import affirms, denies
from debater.arguments.counter.simple import one_sentence
from debater.arguments.dialogue.arguer import Arguer
from debater.arguments.dialogue.prakken import Dialogue
from debater.arguments.dialogue.referee import IllegalMove, legal_replies, play
from debater.arguments.dialogue.statements import in_words, negate
from debater.core.dialogues import Reply
from debater.core.errors import ReplyError
from debater.core.events import Seat
from debater.core.text import plain_words
from debater.journal import Playbook
from debater.models import Calls, Model

_TRIES = 3
_SAME_WORDS = 0.8


class _Tactic(BaseModel):
    answer: Literal["deny", "ask"]


class SimpleArguer(Arguer):
    """Attacks the latest move that matters, and resigns when it has nothing new to say."""

    async def __call__(self, dialogue: Dialogue) -> Dialogue:
        seat = Seat(side=None, role=dialogue.turn)
        attacks = [
            reply
            for reply in legal_replies(dialogue)
            if reply.attacks and reply.target in dialogue.relevant and _is_plain(dialogue, reply)
        ]
        if len(attacks) > 1 and attacks[0].act == "why":
            prompt = self.prompt(dialogue, reply=attacks[0], about=attacks[0].statement)
            if (await self.calls.ask(self.model, prompt, _Tactic, seat)).answer == "deny":
                targets = [reply.target for reply in attacks]
                attacks.sort(key=lambda reply: (targets.index(reply.target), reply.act == "why"))
        for reply in attacks[:_TRIES]:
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
        prompt = self.prompt(dialogue, reply=reply, about=in_words(about), used=used[-2:])
        written = (await self.calls.ask(self.model, prompt, one_sentence(opening), seat)).sentence
        premise = re.sub(r"^That is \w+, because ", "", str(written))
        said = (dialogue.claim, *(each for move in dialogue.moves for each in move.premises))
        if any(_repeats(premise, each) for each in said) or await (affirms if reply.attack else denies)(
            premise, about
        ):
            raise _Unconvincing
        return premise[:1].upper() + premise[1:]


def arguer_for(model: Model, calls: Calls, playbook: Playbook, max_moves: int) -> Arguer:
    """The player that suits this model."""
    return (SimpleArguer if model.profile.small else Arguer)(model, calls, playbook, max_moves)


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
