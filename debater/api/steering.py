"""Stepping into a round from outside it."""

from collections.abc import Mapping, Sequence

from debater.api import directions, edits, reseating
from debater.api.directions import Direction
from debater.api.held import HeldRound, Names, listed, remark
from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.events import BallotCast, Changed, Directed, Lifted, Noted, Rewound, Seat
from debater.core.moves import Move
from debater.core.sides import Side, side_called
from debater.core.text import counted, one_line
from debater.players import is_capable

_CANDIDATES = 20
"""How many search results a swap tries, since the rules may refuse the best."""


class Steering(HeldRound):
    """The part of `Debate` with which a coach directs the agents and changes what they said."""

    @property
    def directions(self) -> list[Direction]:
        """The instructions, vetoes, plan and barred cards in force. `lift` takes any of them."""
        return directions.in_force(self.round)

    @property
    def cuts(self) -> list[str]:
        """What the last edit of the plan or swap of a card cut, to keep its speech in time."""
        return edits.cuts_in(self._runner.journal.events)

    def direct(
        self,
        side: Side | str,
        instructions: str = "",
        *,
        plan: str = "",
        veto: Names = (),
        bar_cards: Names = (),
        redo: str = "",
    ) -> str:
        """Tell a side's agents what to do from here on, and return what that will change.

        `veto` names positions or kinds; `bar_cards`, ids. `redo` names a speech to go back to with them.
        What could have no effect is refused. After a side's last speech, they are kept for a later redo.
        """
        named = side_called(side)
        instructions, plan = (remark(text) if text else "" for text in (instructions, plan))
        names, cards = tuple(map(one_line, listed(veto))), listed(bar_cards)
        with self._runner.journal.writing():
            round, kinds = self.round, self._runner.playbook.position_kinds()
            then = round.before(self._given(redo)) if redo else round
            unheard = directions.why_unheard(then, named)
            if unheard and (redo or not directions.agents_of(round, named)):
                raise InputError(unheard)
            if plan and edits.plan_slot(round).side is not named:
                raise InputError(f"The {named.full_name} reads no plan. Give it instructions instead.")
            said = [directions.vetoed(round, named, name, kinds) for name in names]
            if redo:
                self.redo(redo)
            new = directions.not_yet_vetoed(self.round, named, names)
            self._runner.record(
                Directed(side=named, instructions=instructions, plan=plan, veto=new, barred_cards=cards)
            )
        if unheard:
            return f"{unheard} Your directions are kept, and count only if a speech is redone."
        if instructions and is_capable(round.settings.team(named).model):
            said.insert(0, f"The {named.full_name}'s agents have your directions.")
        elif instructions:
            said.insert(0, f"Kept, but the {named.full_name}'s model is too small to follow instructions.")
        if plan:
            slot = edits.plan_slot(round).name
            said.append(f"The {slot} will read this plan{' if it is redone' if then.speech(slot) else ''}.")
        if cards:
            said.append(f"The {named.full_name} will not be offered {counted(len(cards), 'card')}.")
        return " ".join(said)

    def lift(self, direction: Direction | str, side: Side | str | None = None) -> Direction:
        """Take back one of `directions`, or the one with these words. What has been said stays."""
        with self._runner.journal.writing():
            found = _called(self.directions, direction, side_called(side) if side else None)
            settings = self.round.settings
            team = settings.team(found.side)
            if found.kind == "veto":
                team = team.but(bar=[name for name in team.bar if name != found.text])
            elif found.kind == "instructions" and team.instructions == found.text:
                team = team.but(instructions="")
            if team != settings.team(found.side):
                self._runner.record(Changed(settings=settings.but(**{found.side.value: team})))
            self._runner.record(Lifted(side=found.side, kind=found.kind, text=found.text))
        return found

    def edit_plan(self, text: str) -> str:
        """Set the plan, and return what that changed. If it has been read, the round goes back to just
        after the speech that read it, which is cut to fit its time: see `cuts`.
        """
        text = remark(text)
        with self._runner.journal.writing():
            round = self.round
            read = next((move for move in round.flow.moves.values() if move.is_plan), None)
            slot = edits.plan_slot(round)
            is_agents = slot in directions.agents_of(round, slot.side)
            if read is None:
                edits.refuse_unread_plan(round, slot, is_agents)
                return self.direct(slot.side, plan=text)
            if one_line(read.text) == text:
                return "That is the plan already, so nothing was changed."
            self._replace(edits.with_move(round, read.but(text=text), self._runner.playbook.position_kinds()))
            if is_agents:
                self._runner.record(Directed(side=slot.side, plan=text))
            return edits.report("The plan is changed.", self.cuts)

    def swap_card(self, move_id: str, card: Card | str | None = None) -> Card:
        """Have a move read another card, by id or else the next best. The round goes back to that speech,
        which is cut to fit its time: see `cuts`.
        """
        with self._runner.journal.writing():
            move = edits.move_called(self.round, move_id)
            cards = self._candidates(move, card)
            edit = edits.with_card(self.round, move, cards, self._runner.playbook.position_kinds())
            self._replace(edit)
            return edit.move.cards[0]

    def redo(self, slot: str) -> None:
        """Go back to just before a speech, so that it is prepared or given again."""
        with self._runner.journal.writing():
            self._runner.record(Rewound(slot=self._given(slot)))

    def reseat(
        self,
        *,
        aff: str | None = None,
        neg: str | None = None,
        roles: Mapping[str, str] | None = None,
        judges: Names | None = None,
        cap: float | None = None,
    ) -> None:
        """Go on with another model for a side, for a role or speaker, or as a judge, or with another cap."""
        runner = self._runner
        with runner.journal.writing():
            settings = reseating.reseated(self.round, aff, neg, roles or {}, listed(judges), cap)
            if settings != self.round.settings:
                reseating.check(self.round.settings, settings, runner.playbook, runner.hooks.answerer is None)
                runner.record(Changed(settings=settings))

    def ask_again(self) -> None:
        """Have the next `run` ask each judge who abstained. One who could not be reached is asked anyway."""
        with self._runner.journal.writing():
            abstained = {chair: each for chair, each in self.round.panel.items() if each.winner is None}
            if not abstained:
                raise InputError("No judge has abstained, so there is nobody to ask again.")
            for chair, ballot in abstained.items():
                if not ballot.retry:
                    self._runner.journal.append(BallotCast(ballot=ballot.but(retry=True), chair=chair))

    def _candidates(self, move: Move, card: Card | str | None) -> Sequence[Card]:
        library = self._runner.library
        if card is None:
            return library.search(move.text, _CANDIDATES, side=self.round.flow.side_of(move))
        return library.cuts(card) if isinstance(card, str) else [card]

    def _given(self, slot: str) -> str:
        if (speech := self.round.speech(slot)) is None:
            raise InputError(f"The {slot} has not been given. Choose a speech that has.")
        return speech.slot

    def _replace(self, edit: edits.SpeechEdit) -> None:
        self._runner.record(Rewound(slot=edit.speech.slot))
        self._runner.give(edit.speech)
        seat = Seat(side=None, role=edits.TIMEKEEPER, slot=edit.speech.slot)
        for cut in edit.cuts:
            self._runner.record(Noted(seat=seat, text=cut, warning=True))


def _called(given: list[Direction], wanted: Direction | str, side: Side | None) -> Direction:
    if isinstance(wanted, str):
        words = one_line(wanted).casefold()
        sided = (each for each in given if side in {None, each.side})
        found = [each for each in sided if one_line(each.text).casefold() == words]
    else:
        found = [each for each in given if each == wanted]
    if len({each.side for each in found}) > 1:
        raise InputError("Both sides have been told that. Name the side too.")
    if not found:
        choices = f"These are: {'; '.join(map(str, given))}" if given else "None is."
        raise InputError(f"No such direction is in force. {choices}")
    return found[0]
