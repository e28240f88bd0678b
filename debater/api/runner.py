"""The round loop: each turn is played, checked and journalled before the next begins."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from debater.api import preflight, setup
from debater.api.example import relabelled
from debater.api.files import seating_warning
from debater.api.files_report import unmet
from debater.api.standing import noting_stops
from debater.checks.audit import audit_speech
from debater.core.blocks import Files
from debater.core.errors import InputError
from debater.core.events import (
    BallotCast,
    BlockTaken,
    Called,
    Changed,
    Event,
    Noted,
    Preparation,
    Questioned,
    Rewound,
    Seat,
    SpeechGiven,
)
from debater.core.formats import Slot
from debater.core.rounds import Round
from debater.core.rules import broken_rules
from debater.core.sides import Side
from debater.core.speeches import PERSON, CrossExamination, Exchange, Speech
from debater.core.turns import (
    OpenQuestioning,
    is_finished,
    is_over,
    is_person,
    open_questioning,
    owed_chairs,
    waiting,
)
from debater.desk import Desk
from debater.journal import Journal, Playbook
from debater.journal.cover import keep_stop
from debater.judging import decide
from debater.library import Library
from debater.models import Answerer, Calls, Gate, parse_model, together
from debater.players import Player, cross_examine, player_at
from debater.reading.speeches import flow_speech


@dataclass(frozen=True)
class Hooks:
    """How a program watches a round and shares limits with others."""

    on_event: Callable[[Event], None] | None = None
    notify: Callable[[str], None] | None = None
    gate: Gate | None = None
    answerer: Answerer | None = None


class Runner:
    """Plays the agents' turns of one round."""

    def __init__(self, journal: Journal, hooks: Hooks, library: Library | None = None) -> None:
        self.journal = journal
        self.hooks = hooks
        self._library = library
        self._playbook: Playbook | None = None
        self._files: dict[str, Files | None] = {}
        self._seen: set[Event] = set()

    @property
    def round(self) -> Round:
        return self.journal.round

    @property
    def library(self) -> Library:
        if self._library is None:
            self._library = setup.library_of(self.round.settings, len(self.round.speeches))
        return self._library

    @property
    def playbook(self) -> Playbook:
        if self._playbook is None:
            self._playbook = Playbook(self.round.settings.playbook)
        return self._playbook

    def files(self, side: Side) -> Files | None:
        if (index := self.round.settings.files.get(side)) is None:
            return None
        if index.path not in self._files:
            self._files[index.path] = self.journal.files(side)
        return self._files[index.path]

    def record(self, event: Event) -> None:
        """Journal an event and show it. Preparation that a resume goes through again is kept once."""
        if isinstance(event, Preparation):
            if event in self._seen:
                return
            self._seen.add(event)
        if isinstance(event, Rewound | SpeechGiven | Questioned | BallotCast) and (
            settings := relabelled(self.round.settings)
        ):
            self.record(Changed(settings=settings))
        self.journal.append(event)
        if isinstance(event, Changed):
            keep_stop(self.journal.folder, None)
        if self.hooks.on_event:
            self.hooks.on_event(self.journal.events[-1])

    @asynccontextmanager
    async def working(self) -> AsyncIterator[Calls]:
        """Hold the journal, with calls that replay what it already has."""
        with self.journal.writing():
            events, settings = self.journal.events, self.round.settings
            fresh = max(
                (count for count, event in enumerate(events) if isinstance(event, Rewound)), default=0
            )
            self._seen = {e.but(at=0) for e in events[fresh:] if isinstance(e, Preparation)}
            # Calls from before a redo still count as spent, but replaying them would give the same speech.
            remembered = [
                event if count >= fresh else event.but(accepted=False)
                for count, event in enumerate(events)
                if isinstance(event, Called)
            ]
            async with Calls(
                record=self.record,
                remembered=remembered,
                cap=settings.cap,
                at_once=settings.at_once,
                seed=(settings.seed or 0) + self.round.rewinds if self.round.rewinds else settings.seed,
                notify=self.hooks.notify,
                answerer=self.hooks.answerer,
                gate=self.hooks.gate,
                effort=settings.effort,
                playbook=self.playbook,
            ) as calls:
                yield calls

    async def step(self, calls: Calls) -> Speech | None:
        """The next speech, after any cross-examination that is due; None at a person's turn or the end."""
        with noting_stops(self.journal.folder, self.hooks.gate):
            return await self._step(calls)

    async def _step(self, calls: Calls) -> Speech | None:
        await self._preflight(calls)
        while (due := open_questioning(self.round)) and not waiting(self.round):
            await self._question(due, calls)
        slot = self.round.next_slot
        if waiting(self.round):
            return None
        if slot is None:
            await self._decide(calls)
        if slot is None or is_finished(self.round):
            return None
        if document := self.round.settings.cases.get(slot.name):
            path = self.journal.folder / document
            self._warn(seating_warning(self.round, slot.name, path, self.playbook), slot.name)
            speech = await self.flow(path, slot, calls)
        else:
            desk = self.desk(slot, slot.speaker)
            speech = await player_at(desk, calls).speak(desk)
            read = {move.block for move in speech.moves}
            for block in (each for each in desk.files.blocks if each.id in read) if desk.files else ():
                self.record(BlockTaken(seat=desk.seat("librarian"), block=block))
        self.give(speech)
        why = (
            "its files have no such shell, or it has no time"
            if self.round.settings.is_kept_to_files(slot.side)
            else "it had no such position, or no time"
        )
        for wanted in unmet(self.round, slot.name, self.playbook.position_kinds()):
            self._warn(f'The {slot.name} did not run "{wanted}", which was required: {why}.', slot.name)
        return speech

    def _warn(self, warning: str, slot: str = "") -> None:
        if warning:
            self.record(Noted(seat=Seat(side=None, role="clerk", slot=slot), text=warning, warning=True))

    async def _preflight(self, calls: Calls) -> None:
        """Stop a round that cannot be played, and warn of one that will go badly, before it spends."""
        is_real = self.hooks.answerer is None
        thin = preflight.library_warning(self.round, lambda: self.library)
        costly = preflight.cost_warning(self.round) if is_real else ""
        for warning in (thin, costly, *self.playbook.outdated()):
            self._warn(warning)
        if is_real:
            await preflight.check_models(self.round, self.journal.events, calls)

    async def prepare(self, calls: Calls) -> None:
        """While a person prepares a speech, let the opponent do what it can for its own next one."""
        turn, settings = waiting(self.round), self.round.settings
        if turn is None or turn.kind != "speech" or settings.case_only:
            return
        side = settings.format.slot(turn.slot).side
        theirs = next(
            (each for each in settings.format.slots[len(self.round.speeches) :] if each.side is not side),
            None,
        )
        if theirs and theirs.name not in (*settings.humans, *settings.cases):
            await self._preflight(calls)
            desk = self.desk(theirs, theirs.speaker)
            await player_at(desk, calls).prepare(desk)

    def desk(self, slot: Slot, speaker: str) -> Desk:
        """A speaker's view of the round as it stands, for this speech or its cross-examination."""
        settings, side = self.round.settings, self.round.format.speakers[speaker]
        library = self.library if settings.format.evidence and not settings.is_kept_to_files(side) else None
        if (files := self.files(side)) and not library:
            library = None
        return Desk(
            self.round, slot, speaker, self.playbook, library, self.journal.events, self.record, files
        )

    async def flow(self, source: Path | str, slot: Slot, calls: Calls) -> Speech:
        """A person's words as the next speech, not yet given."""
        model = parse_model(self.round.settings.team(slot.side).model)
        return await flow_speech(
            self.round, source, calls, model, self.playbook, lambda note: self._warn(note, slot.name)
        )

    def give(self, speech: Speech) -> None:
        if broken := broken_rules(self.round, speech):
            raise InputError(f"The {speech.slot} cannot be given. {' '.join(broken[:3])}")
        self.record(SpeechGiven(speech=speech))
        marks = (
            audit_speech(self.round, speech, self.playbook.position_kinds()) if speech.by == PERSON else []
        )
        for mark in marks:
            if mark.check in {"overtime", "repeated card"}:
                self._warn(f"The {speech.slot}: {mark.message}", speech.slot)

    async def question(self, due: OpenQuestioning, calls: Calls) -> None:
        """A whole cross-examination between agents, or one agent's turn in one with a person."""
        with noting_stops(self.journal.folder, self.hooks.gate):
            await self._question(due, calls)

    async def _question(self, due: OpenQuestioning, calls: Calls) -> None:
        asker, answerer = due.seats()

        def seated(speaker: str, role: str) -> tuple[Player, Desk]:
            desk = self.desk(due.slot, speaker)
            return player_at(desk, calls, role), desk

        if not any(is_person(self.round, speaker, due.slot) for speaker in (asker, answerer)):
            self.record(Questioned(cross_examination=await cross_examine(self.round, due, seated)))
        elif due.pending:
            witness, desk = seated(answerer, "witness")
            (exchange,) = await witness.answer(desk, due.cx, [Exchange(question=due.pending, answer="")])
            self.answer(due, exchange.answer)
        else:
            questioner, desk = seated(asker, "questioner")
            asked = await questioner.ask(desk, due.cx, 1)
            pending = asked[0].question if asked else ""
            self.record(Questioned(cross_examination=due.cx, finished=not pending, pending=pending))

    def answer(self, due: OpenQuestioning, text: str) -> None:
        asker, answerer = due.seats() if due.rules.shared else ("", "")
        exchange = Exchange(question=due.pending, answer=text, asker=asker, answerer=answerer)
        cx: CrossExamination = due.cx.but(exchanges=(*due.cx.exchanges, exchange))
        self.record(Questioned(cross_examination=cx, finished=is_over(self.round, cx)))

    async def _decide(self, calls: Calls) -> None:
        round, settings = self.round, self.round.settings
        debaters = [parse_model(name) for name in setup.debaters(settings)]

        async def cast(chair: int, judge: str) -> None:
            ballot = await decide(
                round, parse_model(judge), calls, self.playbook, settings.paradigm, chair, debaters
            )
            self.record(BallotCast(ballot=ballot, chair=chair))

        await together(*(cast(chair, settings.judges[chair]) for chair in owed_chairs(round)))
