"""A person's own turns in a round."""

from pathlib import Path
from typing import Literal

from debater.api.held import HeldRound, remark
from debater.core.errors import InputError
from debater.core.events import Noted, Questioned, Seat
from debater.core.speeches import PERSON, Speech
from debater.core.turns import OpenQuestioning, Waiting, open_questioning
from debater.journal.paths import looks_like_document
from debater.models import run_sync
from debater.reading.documents import left_unread


class TurnTaking(HeldRound):
    """The part of `Debate` with which a person speaks, asks and answers."""

    def draft(self, source: str | Path) -> Speech:
        """A person's speech, flowed but not yet given. A str is its words, and a Path is a file."""
        slot = self.round.format.slot(self._expect("speech").slot)
        if isinstance(source, str) and looks_like_document(source):
            raise InputError(
                f'"{source.strip()}" is the name of a file, not a speech. Give its words, '
                "or in Python give the name as a pathlib.Path."
            )

        async def flowed() -> Speech:
            async with self._runner.working() as calls:
                speech = await self._runner.flow(source, slot, calls)
                clerk = Seat(side=None, role="clerk", slot=slot.name)
                for note in left_unread(source, self.round.format, slot.name):
                    self._runner.record(Noted(seat=clerk, text=note, warning=True))
                return speech

        return run_sync(flowed())

    def give(self, speech: Speech | str | Path) -> Speech:
        """Give a person's speech: a draft, perhaps with its flow corrected, or what `draft` takes."""
        given = speech.but(by=PERSON) if isinstance(speech, Speech) else self.draft(speech)
        with self._runner.journal.writing():
            self._expect("speech")
            self._runner.give(given)
        return given

    def ask(self, question: str) -> str:
        """Put a question in cross-examination. Returns the answer, or "" if a person is to give it."""

        async def answered() -> str:
            async with self._runner.working() as calls:
                cx = self._questioning("question").cx
                self._runner.record(
                    Questioned(cross_examination=cx, finished=False, pending=remark(question))
                )
                if self.waiting or not (due := open_questioning(self.round)):
                    return ""
                await self._runner.question(due, calls)
            now = (
                self.round.questioning.cross_examination
                if self.round.questioning
                else self.round.cross_examinations[-1]
            )
            return now.exchanges[-1].answer

        return run_sync(answered())

    def answer(self, text: str) -> None:
        """Answer the question in `waiting.question`."""
        with self._runner.journal.writing():
            self._runner.answer(self._questioning("answer"), remark(text))

    def end_cross_examination(self) -> None:
        """Ask, or take, no more questions."""
        with self._runner.journal.writing():
            if (due := open_questioning(self.round)) is None:
                raise InputError("No cross-examination is under way. Go on with the round.")
            self._runner.record(Questioned(cross_examination=due.cx))

    def _expect(self, kind: Literal["speech", "question", "answer"]) -> Waiting:
        turn = self.waiting
        if turn is None or turn.kind != kind:
            now = f"a person's {turn.kind}" if turn else "no person: run it on, or seat one with humans="
            raise InputError(f"It is not the time for a person's {kind}. The round is waiting for {now}.")
        return turn

    def _questioning(self, kind: Literal["question", "answer"]) -> OpenQuestioning:
        self._expect(kind)
        due = open_questioning(self.round)
        assert due is not None
        return due
