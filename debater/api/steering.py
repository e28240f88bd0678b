"""Stepping into a round from outside it."""

from debater.api import edits
from debater.api.held import HeldRound, Names, listed, remark, side_called
from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.events import Directed, Rewound
from debater.core.sides import Side
from debater.core.speeches import Speech


class Steering(HeldRound):
    """The part of `Debate` with which a coach directs the agents and changes what they said."""

    def direct(
        self,
        side: Side | str,
        instructions: str = "",
        *,
        plan: str = "",
        veto: Names = (),
        bar_cards: Names = (),
    ) -> None:
        """Tell a side's agents what to do from here on. `veto` names positions or kinds; `bar_cards`, ids."""
        named = side_called(side)
        instructions, plan = (remark(text) if text else "" for text in (instructions, plan))
        directed = Directed(
            side=named,
            instructions=instructions,
            plan=plan,
            veto=listed(veto),
            barred_cards=listed(bar_cards),
        )
        self._runner.record(directed)

    def edit_plan(self, text: str) -> None:
        """Set the plan. If it has been read, the round goes back to just after the speech that read it."""
        if not self.round.format.plans:
            raise InputError(f"{self.round.format.title} has no plans. Give the side instructions instead.")
        with self._runner.journal.writing():
            if read := next((move for move in self.round.flow.moves.values() if move.is_plan), None):
                self._replace(edits.with_move(self.round, read.but(text=remark(text))))
            self.direct(Side.AFF, plan=remark(text))

    def swap_card(self, move_id: str, card: Card | str | None = None) -> Card:
        """Have a move read another card, by id or else the next best. The round goes back to that speech."""
        with self._runner.journal.writing():
            move = edits.move_called(self.round, move_id)
            library, side = self._runner.library, self.round.flow.side_of(move)
            cards = (
                library.cuts(card)
                if isinstance(card, str)
                else [card]
                if card
                else library.search(move.text, 20, side=side)
            )
            self._replace(edits.with_card(self.round, move, cards))
            return self.round.flow.moves[move.id].cards[0]

    def redo(self, slot: str) -> None:
        """Go back to just before a speech, so that it is prepared or given again."""
        with self._runner.journal.writing():
            if (speech := self.round.speech(slot)) is None:
                raise InputError(f"The {slot} has not been given. Choose a speech that has.")
            self._runner.record(Rewound(slot=speech.slot))

    def _replace(self, speech: Speech) -> None:
        self._runner.record(Rewound(slot=speech.slot))
        self._runner.give(speech)
