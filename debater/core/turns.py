"""Whose turn it is."""

from typing import Literal

from debater.core.formats import Questioning, Slot
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, seconds_for, words_within
from debater.core.text import count_words

_CONVERSATION_WPM = 200
"""Nobody spreads in cross-examination."""
_LAST_WORDS = 20
CROSSFIRE_RUN = 2
"""How many questions one side asks in a crossfire with a person before the other asks."""


class Waiting(Frozen):
    """What a person must do before the round can go on."""

    kind: Literal["speech", "question", "answer"]
    slot: str
    """The speech to give, or the one being asked about."""
    speaker: str
    seconds: float
    """The time that is left for it."""
    question: str = ""


class OpenQuestioning(Frozen):
    """A cross-examination that is due or under way."""

    slot: Slot
    rules: Questioning
    cx: CrossExamination
    pending: str = ""

    def seats(self, turn: int | None = None) -> tuple[str, str]:
        """Who asks and who answers. In a crossfire they change places each turn."""
        turn = len(self.cx.exchanges) // CROSSFIRE_RUN if turn is None else turn
        rules = self.rules
        return (rules.answerer, rules.asker) if rules.shared and turn % 2 else (rules.asker, rules.answerer)


def open_questioning(round: Round) -> OpenQuestioning | None:
    """The cross-examination that must come before the next speech, if there is one."""
    if not round.speeches or round.settings.case_only:
        return None
    slot = round.format.slot(round.speeches[-1].slot)
    if slot.cx is None or round.cross_examination(slot.name):
        return None
    if asked := round.questioning:
        return OpenQuestioning(slot=slot, rules=slot.cx, cx=asked.cross_examination, pending=asked.pending)
    rules = slot.cx
    cx = CrossExamination(
        of=slot.name, asker=rules.asker, answerer=rules.answerer, seconds_allowed=rules.seconds
    )
    return OpenQuestioning(slot=slot, rules=rules, cx=cx)


def words_left(round: Round, cx: CrossExamination) -> int:
    """How many more words a cross-examination has time for."""
    allowed = words_within(cx.seconds_allowed, min(round.settings.wpm, _CONVERSATION_WPM))
    return allowed - sum(count_words(f"{each.question} {each.answer}") for each in cx.exchanges)


def is_over(round: Round, cx: CrossExamination) -> bool:
    """Whether there is no time for another question."""
    return words_left(round, cx) < _LAST_WORDS


def is_person(round: Round, speaker: str, questioned: Slot) -> bool:
    """Whether a person has this seat in cross-examination: for their own speech, or as the speaker."""
    humans = round.settings.humans
    own = [slot.name for slot in round.format.slots if slot.speaker == speaker]
    return all(name in humans for name in own) or (questioned.name in own and questioned.name in humans)


def waiting(round: Round) -> Waiting | None:
    """What a person must do now; None if it is an agent's turn or the round is over."""
    if questioning := open_questioning(round):
        asker, answerer = questioning.seats()
        speaker = answerer if questioning.pending else asker
        if not is_person(round, speaker, questioning.slot):
            return None
        left = seconds_for(words_left(round, questioning.cx), min(round.settings.wpm, _CONVERSATION_WPM))
        return Waiting(
            kind="answer" if questioning.pending else "question",
            slot=questioning.slot.name,
            speaker=speaker,
            seconds=max(left, 0),
            question=questioning.pending,
        )
    slot = round.next_slot
    if slot and slot.name in round.settings.humans and not is_finished(round):
        return Waiting(kind="speech", slot=slot.name, speaker=slot.speaker, seconds=slot.seconds)
    return None


def seat_of(round: Round, turn: Waiting) -> str:
    """The slot whose person has this turn. In cross-examination it is one of the speaker's own."""
    own = [slot.name for slot in round.format.slots if slot.speaker == turn.speaker]
    return turn.slot if turn.slot in own else own[0]


def owed_chairs(round: Round) -> list[int]:
    """The chairs of the judges who have no ballot yet, or are to be asked again."""
    return [
        chair
        for chair in range(len(round.settings.judges))
        if chair not in round.panel or round.panel[chair].retry
    ]


def is_finished(round: Round) -> bool:
    """Whether every speech and ballot that the round asks for is in."""
    if round.settings.case_only:
        return bool(round.speeches)
    return round.next_slot is None and len(round.panel) >= len(round.settings.judges)
