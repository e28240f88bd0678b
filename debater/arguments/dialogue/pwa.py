"""The protocol of Parsons, Wooldridge and Amgoud, which two agents' beliefs and attitudes play out alone."""

from typing import Any

from pydantic import Field, field_validator

from debater.arguments.dialogue.logic import Language, spelled
from debater.arguments.dialogue.reasoner import Acceptance, Assertion, Proof, Reasoner
from debater.core.dialogues import ROLES, DialogueMove, Role, Status, Transcript, next_id, other
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.moves import Act

MAX_BELIEFS = 12


class Believer(Frozen):
    """An agent: what it believes, and how readily it asserts and accepts."""

    beliefs: dict[str, int] = Field(max_length=MAX_BELIEFS)
    """Formulas with their levels, where higher is more certain. A plain list puts them all at 1."""
    assertion: Assertion = "thoughtful"
    acceptance: Acceptance = "skeptical"

    @field_validator("beliefs", mode="before")
    @classmethod
    def _level_a_list(cls, beliefs: Any) -> Any:
        plain = isinstance(beliefs, list | tuple) and all(isinstance(each, str) for each in beliefs)
        return dict.fromkeys(beliefs, 1) if plain else beliefs

    @field_validator("assertion", "acceptance", mode="before")
    @classmethod
    def _in_any_case(cls, attitude: Any) -> Any:
        return attitude.strip().casefold() if isinstance(attitude, str) else attitude


class Knowledge(Frozen):
    """Both agents, as a knowledge file gives them."""

    proponent: Believer
    opponent: Believer


def play_pwa(claim: str, knowledge: Knowledge) -> Transcript:
    """The whole dialogue about a formula. If the agents end without agreeing, there is no winner."""
    game = _Game(claim, knowledge)
    claim = spelled(claim)
    opening = game.warrant("proponent", claim, knowledge.proponent.assertion)
    if opening is None:
        raise InputError(
            f'A {knowledge.proponent.assertion} proponent with these beliefs cannot claim "{claim}". '
            "Give it beliefs that imply the claim, or a bolder assertion attitude."
        )
    game.discuss(game.say("proponent", "claim", claim, None), claim, opening.level)
    winner: Role | None = None
    outcome = "The agents did not reach agreement."
    if game.has("opponent", "concede", claim):
        winner, outcome = "proponent", "The opponent conceded the claim."
    elif game.has("proponent", "concede", game.language.denial(claim)):
        winner, outcome = "opponent", "The proponent conceded the claim's denial."
    return Transcript(
        protocol="pwa",
        claim=claim,
        moves=tuple(game.moves),
        status={move.id: game.status(move) for move in game.moves},
        commitments={role: game.commitments(role) for role in ROLES},
        winner=winner,
        outcome=outcome,
    )


class _Game:
    def __init__(self, claim: str, knowledge: Knowledge) -> None:
        self.agents: dict[Role, Believer] = {"proponent": knowledge.proponent, "opponent": knowledge.opponent}
        formulas = [claim, *knowledge.proponent.beliefs, *knowledge.opponent.beliefs]
        self.language = Language(formulas)
        for formula in formulas:
            self.language.meaning(formula)
        self.known = {
            role: {spelled(formula): level for formula, level in agent.beliefs.items()}
            for role, agent in self.agents.items()
        }
        self.moves: list[DialogueMove] = []

    def discuss(self, claim: DialogueMove, formula: str, level: int) -> None:
        """The hearer concedes, or else claims the denial, or else asks why. No move is made twice."""
        speaker, hearer = claim.by, other(claim.by)
        # A hearer takes in a set's premises one by one, each at the level that its speaker gives it.
        self.known[hearer][formula] = max(level, self.known[hearer].get(formula, level))
        if self._concedes(claim, formula):
            return
        denial = self.language.denial(formula)
        if not self.has(hearer, "claim", denial) and (
            against := self.warrant(hearer, denial, self.agents[hearer].assertion)
        ):
            self.discuss(self.say(hearer, "claim", denial, claim), denial, against.level)
        elif not self.has(hearer, "why", formula):
            why = self.say(hearer, "why", formula, claim)
            if grounds := self.warrant(speaker, formula, "confident"):
                support = self.say(speaker, "claim", formula, why, grounds.support)
                for premise in grounds.support:
                    self.discuss(support, premise, self.known[speaker][premise])
                self._concedes(claim, formula)

    def _concedes(self, claim: DialogueMove, formula: str) -> bool:
        hearer = other(claim.by)
        if self.has(hearer, "concede", formula):
            return True
        if accepted := self.warrant(hearer, formula, self.agents[hearer].acceptance):
            self.say(hearer, "concede", formula, claim)
        return accepted is not None

    def warrant(self, role: Role, formula: str, attitude: Assertion | Acceptance) -> Proof | None:
        return Reasoner(self.known[role], self.language).warrant(self.language.meaning(formula), attitude)

    def say(
        self, by: Role, act: Act, formula: str, to: DialogueMove | None, support: tuple[str, ...] = ()
    ) -> DialogueMove:
        move_id, target = next_id(self.moves, by), to.id if to else None
        move = DialogueMove(id=move_id, by=by, act=act, statement=formula, target=target, premises=support)
        self.moves.append(move)
        return move

    def has(self, role: Role, act: Act, formula: str) -> bool:
        """Whether the player has done this with an equivalent formula."""
        done = (move for move in self.moves if (move.by, move.act) == (role, act))
        meanings = {self.language.meaning(each) for move in done for each in _asserted(move)}
        return self.language.meaning(formula) in meanings

    def status(self, move: DialogueMove) -> Status:
        if move.act != "claim":
            return ""
        agreed = all(self.has(other(move.by), "concede", each) for each in _asserted(move))
        return "agreed" if agreed else "disputed"

    def commitments(self, role: Role) -> tuple[str, ...]:
        """All that the player has claimed or conceded: this protocol has no retraction."""
        own = (move for move in self.moves if move.by == role and move.act != "why")
        return tuple(dict.fromkeys(each for move in own for each in _asserted(move)))


def _asserted(move: DialogueMove) -> tuple[str, ...]:
    return move.premises or (move.statement,)
