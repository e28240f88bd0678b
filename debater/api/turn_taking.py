"""A person's own turns in a round."""

from pathlib import Path
from typing import Literal

from debater.api.held import HeldRound, remark
from debater.core.blocks import Block
from debater.core.cards import Card
from debater.core.drafts import SpeechDraft, refuse_fiction
from debater.core.errors import InputError
from debater.core.events import Noted, Questioned, Seat
from debater.core.formats import Slot
from debater.core.frozen import Frozen
from debater.core.moves import Move
from debater.core.shorthand import shorthand_of
from debater.core.speeches import PERSON, Speech
from debater.core.turns import OpenQuestioning, Waiting, open_questioning
from debater.core.unanswered import by_sheet, unanswered_by
from debater.desk.lookup import CardLookup, credited
from debater.journal.paths import looks_like_document
from debater.models import parse_model, run_sync
from debater.reading.documents import left_unread
from debater.reading.speeches import flow_by_signposts, flow_speech


class DryRun(Frozen):
    """A person's speech as it would be given."""

    speech: Speech
    warnings: tuple[str, ...] = ()
    """Which cards do not count as read, and why the flow is rough if it is."""
    is_rough: bool = False
    """The model failed to flow it, so that its flow is a guess from signposts."""
    unanswered: tuple[Move, ...] = ()
    """The opponent's arguments from its last turn that no arrow of the flow takes up."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before giving it: the warnings, then each sheet's unanswered arguments."""
        left = (
            f"Unanswered on {sheet}, by the flow's arrows: "
            + "; ".join(f"{move.id} {shorthand_of(move)}" for move in moves)
            for sheet, moves in by_sheet(self.unanswered).items()
        )
        return (*self.warnings, *left)


class TurnTaking(HeldRound):
    """The part of `Debate` with which a person builds a speech, gives it, asks and answers."""

    def find_cards(self, query: str, top: int = 10) -> list[Card]:
        """Cards that the person who is to speak may read, from their side's files and the library."""
        return run_sync(self._lookup().search(query, top))

    def find_blocks(self, query: str = "") -> list[Block]:
        """That side's unread blocks: those that match, or else all, with those for this speech first."""
        return self._lookup().blocks(query)

    def dry_run(self, source: SpeechDraft | str | Path) -> DryRun:
        """Flow a person's speech, and give nothing. A str is its words, and a Path is a file."""
        slot, round, runner = self._speech_due(), self.round, self._runner
        if isinstance(source, str) and looks_like_document(source):
            raise InputError(
                f'"{source.strip()}" is the name of a file, not a speech. Give its words, '
                "or in Python give the name as a pathlib.Path."
            )
        if not isinstance(source, str):
            read = flow_by_signposts(round, source, runner.playbook) if isinstance(source, Path) else source
            refuse_fiction(read.cards, practice=round.is_fiction)

        async def flowed() -> DryRun:
            failures: list[str] = []
            model = parse_model(round.settings.team(slot.side).model)
            async with runner.working() as calls:
                speech = await flow_speech(round, source, calls, model, runner.playbook, failures.append)
            if isinstance(source, SpeechDraft) and any(piece.block for piece in source.pieces):
                speech = credited(speech, source, runner.files(slot.side))
            return DryRun(
                speech=speech,
                warnings=(*failures, *left_unread(source, round.format, slot.name)),
                is_rough=bool(failures),
                unanswered=tuple(unanswered_by(speech, round)),
            )

        return run_sync(flowed())

    def draft(self, source: SpeechDraft | str | Path) -> Speech:
        """A person's speech, flowed but not yet given. The warnings of its `dry_run` are journalled."""
        tried = self.dry_run(source)
        clerk = Seat(side=None, role="clerk", slot=tried.speech.slot)
        with self._runner.journal.writing():
            for note in tried.warnings:
                self._runner.record(Noted(seat=clerk, text=note, warning=True))
        return tried.speech

    def give(self, speech: Speech | SpeechDraft | str | Path) -> Speech:
        """Give a person's speech: one that is flowed, perhaps with corrections, or what `draft` takes."""
        given = speech.but(by=PERSON) if isinstance(speech, Speech) else self.draft(speech)
        with self._runner.journal.writing():
            self._expect("speech")
            refuse_fiction(given.cards, practice=self.round.is_fiction)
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
            self._refuse_the_assistants_turn()
            self._runner.record(Questioned(cross_examination=due.cx))

    def _speech_due(self) -> Slot:
        return self.round.format.slot(self._expect("speech").slot)

    def _lookup(self) -> CardLookup:
        slot = self._speech_due()
        return CardLookup(self._runner.desk(slot, slot.speaker))

    def _refuse_the_assistants_turn(self) -> None:
        if (turn := self.waiting) and self.round.settings.is_assistant(turn.speaker):
            raise InputError("It is your assistant's turn. Tell it to go on in your chat.")

    def _expect(self, kind: Literal["speech", "question", "answer"]) -> Waiting:
        self._refuse_the_assistants_turn()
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
