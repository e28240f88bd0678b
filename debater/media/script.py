"""What there is to voice in a round: its parts, and who says each line."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from debater.core.addresses import without_addresses
from debater.core.digests import digest_of
from debater.core.frozen import Frozen
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import CrossExamination, Speech, seconds_for
from debater.core.text import count_words, one_line, plain_words, sentences
from debater.media.pronouncing import as_read
from debater.render.labels import called_for

JUDGE = "Judge"
TALKING_WPM = 180
"""Nobody spreads a cross-examination or an RFD."""

Kind = Literal["roadmap", "tag", "analytic", "cite", "card", "question", "answer", "rfd"]


class Utterance(Frozen):
    """A stretch that one speaker says."""

    speaker: str
    side: Side | None
    kind: Kind
    text: str
    move: str | None = None
    position: str = ""
    said: str = ""
    """The same words as a voice should see them, if that differs."""

    @property
    def to_say(self) -> str:
        return self.said or self.text


class Track(Frozen):
    """A speech, a cross-examination or an RFD: one file."""

    name: str
    title: str
    wpm: int
    seconds_allowed: int = 0
    fiction: bool = False
    note: str = ""
    lines: tuple[Utterance, ...]

    @property
    def is_speech(self) -> bool:
        return self.lines[0].kind not in {"question", "answer", "rfd"}

    def seconds_at(self, wpm: int) -> float:
        return seconds_for(sum(count_words(line.text) for line in self.lines), wpm)

    @property
    def source(self) -> str:
        """A fingerprint that changes when the words do."""
        return fingerprint(self.model_dump_json())


def fingerprint(*things: object) -> str:
    return digest_of(repr(things), 16)


def parts_of(round: Round) -> list[Track]:
    """Everything said in the round, in order."""
    parts = []
    for speech in round.speeches:
        slot = round.format.slot(speech.slot)
        parts.append(
            Track(
                name=re.sub(r"[^\w-]", "_", speech.slot),
                title=f"{slot.name}: {slot.title}" if slot.title else slot.name,
                wpm=speech.wpm,
                seconds_allowed=speech.seconds_allowed,
                fiction=round.settings.practice or any(card.origin.fiction for card in speech.cards),
                lines=tuple(_speech(speech)),
            )
        )
        if cx := round.cross_examination(speech.slot):
            parts.append(_cross_examination(cx, parts[-1], round))
    for chair, ballot in sorted(round.panel.items()):
        vote = f"I vote {ballot.winner.full_name}." if ballot.winner else "I abstain."
        said = (vote, *without_addresses(ballot.rfd).split("\n"), *map(called_for, ballot.called))
        lines = [Utterance(speaker=JUDGE, side=None, kind="rfd", text=one_line(text)) for text in said]
        title = "Reason for decision" + f" {chair + 1}" * (len(round.panel) > 1)
        parts.append(
            Track(
                name=f"RFD{chair + 1}",
                title=title,
                wpm=TALKING_WPM,
                fiction=round.is_fiction,
                lines=tuple(lines),
            )
        )
    note = one_line(round.settings.note)
    parts = [part.but(note=note, lines=[line for line in part.lines if line.text]) for part in parts]
    return [part for part in parts if any(plain_words(line.text) for line in part.lines)]


def _speech(speech: Speech) -> Iterator[Utterance]:
    def line(kind: Kind, text: str, move: Move | None = None) -> Utterance:
        said = Utterance(speaker=speech.speaker, side=speech.side, kind=kind, text=one_line(text))
        return said.but(move=move.id, position=move.position) if move else said

    if speech.text.split() != speech.but(verbatim=None).text.split():
        # The moves are only a flow of a person's words, so the words are what is read.
        for text, flowed in _under_moves(speech):
            yield line("analytic", text, flowed)
        return
    yield line("roadmap", speech.roadmap)
    for move in speech.moves:
        yield line("tag" if move.cards else "analytic", f"{move.signpost} {move.text}", move)
        for card in move.cards:
            yield line("cite", f"{card.spoken_cite}:", move)
            yield line("card", card.read, move).but(said=as_read(card))


def _under_moves(speech: Speech) -> Iterator[tuple[str, Move | None]]:
    """A person's words, cut at each paragraph and at the sentence that is most like each move in turn."""
    said = [
        (sentence, not count)
        for paragraph in speech.text.split("\n")
        for count, sentence in enumerate(sentences(paragraph))
    ]
    words = [set(plain_words(sentence)) for sentence, _ in said]
    begins: dict[int, Move] = {}
    reached = 0
    for move in speech.moves:
        wanted = set(plain_words(move.text)[:15])
        shares = [len(wanted & each) / max(len(wanted), 1) for each in words[reached:]]
        if shares and max(shares) >= 0.5:
            reached += shares.index(max(shares)) + 1
            begins[reached - 1] = move
    cuts = [at for at, (_, opens) in enumerate(said) if opens or at in begins]
    current = None
    for start, end in pairwise([*cuts, len(said)]):
        current = begins.get(start, current)
        yield " ".join(sentence for sentence, _ in said[start:end]), current


def _cross_examination(cx: CrossExamination, speech: Track, round: Round) -> Track:
    lines = []
    for said in cx.exchanges:
        turns: tuple[tuple[Kind, str, str], ...] = (
            ("question", said.asker or cx.asker, said.question),
            ("answer", said.answerer or cx.answerer, said.answer),
        )
        lines += [
            Utterance(speaker=who, side=round.format.speakers.get(who), kind=kind, text=one_line(text))
            for kind, who, text in turns
        ]
    needed = sum(count_words(line.text) for line in lines) * 60 // max(cx.seconds_allowed, 1) + 1
    return Track(
        name=f"{speech.name}.CX",
        title=f"Cross-examination of the {cx.of}",
        wpm=min(speech.wpm, max(TALKING_WPM, needed)),
        seconds_allowed=cx.seconds_allowed,
        fiction=speech.fiction,
        lines=tuple(lines),
    )
