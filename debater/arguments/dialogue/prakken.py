"""A dialogue under Prakken's protocol: its reply tree, each move's status, and the commitment stores."""

from functools import cached_property
from typing import Literal, Self

from debater.arguments.dialogue.statements import MAX_CHARACTERS, key, negate
from debater.core.dialogues import ROLES, DialogueMove, Role, Transcript, other
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.text import one_line, plain_words

Variant = Literal["relevant", "liberal"]

MAX_MOVES = 200


class Dialogue(Frozen):
    """The moves so far. `Dialogue.about` starts one, and `referee.play` gives the next."""

    variant: Variant = "relevant"
    whys: int = 2
    """How many times a player may ask why down one line before the referee shifts the burden."""
    moves: tuple[DialogueMove, ...]
    resigned: bool = False
    """The player whose turn it is has nothing more to say."""

    @classmethod
    def about(cls, claim: str, variant: Variant = "relevant", whys: int = 2) -> Self:
        """A dialogue in which the proponent has made this claim."""
        if len(claim) > MAX_CHARACTERS or not plain_words(claim):
            raise InputError(f"A claim is 1 to {MAX_CHARACTERS:,} characters of words. Give one sentence.")
        if variant not in ("relevant", "liberal"):
            raise InputError(f'There is no variant called "{variant}". Choose relevant or liberal.')
        if whys < 1:
            raise InputError("The opponent must be able to ask why once. Set whys to 1 or more.")
        first = DialogueMove(id="P1", by="proponent", act="claim", statement=one_line(claim))
        return cls(variant=variant, whys=whys, moves=(first,))

    @property
    def claim(self) -> str:
        return self.moves[0].statement

    @cached_property
    def by_id(self) -> dict[str, DialogueMove]:
        return {move.id: move for move in self.moves}

    def replies_to(self, move: DialogueMove) -> list[DialogueMove]:
        return [each for each in self.moves if each.target == move.id]

    def line(self, move: DialogueMove) -> list[DialogueMove]:
        """The move, the move that it answers, and so on up to the claim."""
        line = [move]
        while target := line[-1].target:
            line.append(self.by_id[target])
        return line

    @cached_property
    def surrendered(self) -> frozenset[str]:
        """The moves given in to. Conceding a premise does not give in to its argument."""
        return frozenset(
            move.target
            for move in self.moves
            if move.target
            and not move.attacks
            and key(move.statement) == key(self.by_id[move.target].statement)
        )

    @cached_property
    def standing(self) -> frozenset[str]:
        """The moves that are in: surrendered to, or with every attack on them out. Surrenders are out."""
        return self._standing(set())

    @cached_property
    def relevant(self) -> frozenset[str]:
        """The moves that, if attacked now, would change the claim's status."""
        holds = "P1" in self.standing
        return frozenset(each for each in self.standing if ("P1" in self._standing({each})) != holds)

    def _standing(self, beaten: set[str]) -> frozenset[str]:
        standing = set()
        # Replies come after their targets, so going backwards settles a move's attackers before it.
        for move in reversed(self.moves):
            if move.act in ("concede", "retract") or move.ruling:
                continue
            if move.id in self.surrendered or move.id not in beaten:
                standing.add(move.id)
                beaten.add(move.target or "")
        return frozenset(standing)

    @property
    def turn(self) -> Role:
        """Whoever is losing speaks, so the turn passes when the claim's status flips."""
        return "opponent" if "P1" in self.standing else "proponent"

    @cached_property
    def commitments(self) -> dict[Role, dict[str, str]]:
        """What each player stands by, under its `key`. To concede a statement withdraws its denial."""
        stores: dict[Role, dict[str, str]] = {role: {} for role in ROLES}
        for move in self.moves:
            store = stores[move.by]
            if move.act == "retract":
                store.pop(key(move.statement), None)
            elif move.act != "why":
                for statement in (move.statement, *move.premises):
                    store.pop(key(negate(statement)), None)
                    store.setdefault(key(statement), statement)
        return stores

    @property
    def ending(self) -> str:
        """Why the players have stopped, or "" if they have not."""
        if key(self.claim) in self.commitments["opponent"]:
            return "The opponent conceded the claim."
        if key(self.claim) not in self.commitments["proponent"]:
            return "The proponent gave up the claim."
        return f"The {self.turn} had no further move." if self.resigned else ""

    def transcript(self) -> Transcript:
        """The record. An unfinished dialogue has no winner, since whoever spoke last is always ahead."""
        state = "in" if "P1" in self.standing else "out"
        return Transcript(
            protocol=self.variant,
            claim=self.claim,
            moves=self.moves,
            status={move.id: "in" if move.id in self.standing else "out" for move in self.moves},
            commitments={role: tuple(store.values()) for role, store in self.commitments.items()},
            winner=other(self.turn) if self.ending else None,
            outcome=self.ending or f"Unfinished: the claim is {state}, and it is the {self.turn}'s turn.",
        )
