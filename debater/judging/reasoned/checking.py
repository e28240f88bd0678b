"""Checking a judge's references and quotations against the round."""

import re
from collections.abc import Iterable

from debater.checks.quotations import misquoted
from debater.core.cards import Card
from debater.core.rounds import Round
from debater.core.text import QUOTED, printable
from debater.judging.pages import words_by_id

NO_SUCH_MOVE = "[no such move]"
NOT_SAID = "[quotation not found in the round]"


class Checker:
    """Strikes from a judge's words what the round does not bear out, and keeps a list of it."""

    def __init__(
        self, round: Round, also_quotable: Iterable[str] = (), called: Iterable[tuple[str, Card]] = ()
    ) -> None:
        """`called` are the cards that the judge has read whole, each with the move that read it."""
        self.faults: list[str] = []
        self._spoken = words_by_id(round)
        self._speeches = {speech.slot: speech.text for speech in round.speeches}
        self._whole = [(id, text) for id, card in called for text in (card.text, card.cite)]
        self._others = [round.resolution, *round.flow.positions, *also_quotable]
        self._others += [text for _, text in self._whole]
        slots = "|".join(re.escape(slot.name) for slot in round.format.slots)
        self._id = re.compile(rf"(?<!\w)(?:{slots}|[12][AN][CR])\.(?:CX)?\d+\b")

    def ids(self, given: Iterable[str]) -> tuple[str, ...]:
        """Those that name a move or an exchange, without repeats."""
        return tuple(filter(self._exists, dict.fromkeys(id.strip(" []") for id in given)))

    def ids_in(self, text: str) -> tuple[str, ...]:
        """The moves and exchanges that a text names."""
        return tuple(id for id in dict.fromkeys(self._id.findall(text)) if id in self._spoken)

    def prose(self, text: str) -> str:
        """The text with a notice in place of each false quotation or reference."""
        text = QUOTED.sub(self._quotation, printable(text).strip())
        return self._id.sub(lambda found: found[0] if self._exists(found[0]) else NO_SUCH_MOVE, text)

    def _exists(self, id: str) -> bool:
        if id not in self._spoken:
            self._fault(f"There is no move {id[:40]}.")
        return id in self._spoken

    def _quotation(self, found: re.Match[str]) -> str:
        credit = re.match(r"\s*[(\[]([^)\]]*)", found.string[found.end() :])
        credited = self.ids_in(credit[1]) if credit else ()
        if credited:
            # A quotation may run over the break between two passages, so the speech is close enough.
            sources = [self._spoken[id] for id in credited]
            sources += [self._speeches.get(id.rpartition(".")[0], "") for id in credited]
            sources += [text for id, text in self._whole if id in credited]
        else:
            sources = [*self._speeches.values(), *self._spoken.values(), *self._others]
        if not misquoted(found[0], sources):
            return found[0]
        self._fault(f"These words are not in {', '.join(credited) or 'the round'}: {found[1] or found[2]}")
        return NOT_SAID

    def _fault(self, fault: str) -> None:
        if fault not in self.faults:
            self.faults.append(fault)
