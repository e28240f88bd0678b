"""A speech, a draft, a round, its ballots or a block of cards as a Word file."""

from collections.abc import Iterable
from functools import partial

from debater.core.ballots import Ballot
from debater.core.cards import Card
from debater.core.drafts import SpeechDraft
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, Speech
from debater.core.text import count_words, counted, one_line
from debater.render import labels
from debater.render.references import known_ids, passages
from debater.render.word.writer import WordWriter

_LONGEST_SIGNPOST = 8
"""In words. A longer heading that is said aloud is written as a tag, since our own headings are silent."""


def round_document(round: Round, slot: str | None = None) -> bytes:
    """One speech, or every speech so far with the cross-examinations and the ballots.

    With ballots, each move has its id in the margin, and the ballots link to them.
    """
    with_ballots = not slot and bool(round.ballots)
    speeches = round.speeches
    if slot:
        if not (given := round.speech(slot)):
            raise InputError(f"The {slot} has not been given. Resume the round, or name another speech.")
        speeches = (given,)
    writer = _writer(round.is_fiction)
    if not speeches:
        _introduce(writer, round)
    for speech in speeches:
        writer.heading(1, speech.slot)
        if speech is speeches[0]:
            _introduce(writer, round)
        _speech(writer, speech, with_ballots)
        if not slot and (cx := round.cross_examination(speech.slot)):
            _cross_examination(writer, cx, with_ballots)
    if with_ballots:
        writer.heading(1, "Ballots")
        _ballots(writer, round)
    return writer.finish()


def cards_document(title: str, entries: Iterable[Card | str]) -> bytes:
    """A block of cards under their own tags. A string among them is an analytic."""
    entries = list(entries)
    is_fiction = any(isinstance(entry, Card) and entry.origin.fiction for entry in entries)
    writer = _writer(is_fiction)
    if title.strip():
        writer.heading(3, one_line(title))
    writer.note(labels.FICTION if is_fiction else "")
    for entry in entries:
        if isinstance(entry, Card):
            writer.heading(4, entry.tag)
            writer.card(entry)
        else:
            writer.analytic(entry)
    return writer.finish()


def speech_document(draft: SpeechDraft, title: str = "") -> bytes:
    """A draft as a speech document, under a title such as "2AC". `read_speech` reads it back."""
    is_fiction = any(card.origin.fiction for card in draft.cards)
    writer = _writer(is_fiction)
    if title.strip():
        writer.heading(1, one_line(title))
    writer.note(labels.FICTION if is_fiction else "")
    # A note also tells a reader of the file that every card in it is to be read just as it is printed.
    writer.note(f"{counted(len(draft.cards), 'card')}, {counted(count_words(draft.text), 'word')} to read")
    for piece in draft.pieces:
        words = one_line(piece.text)
        if piece.card:
            if words:
                writer.heading(4, words)
            writer.card(piece.card)
        elif piece.is_heading and count_words(piece.spoken) <= _LONGEST_SIGNPOST:
            if piece.sheet not in {"", words}:
                writer.heading(2, piece.sheet)
            if words:
                writer.heading(2 if piece.sheet == words else min(max(piece.level, 2), 3), words)
        else:
            for line in filter(None, map(one_line, piece.text.splitlines())):
                writer.heading(4, line) if piece.level else writer.analytic(line)
    return writer.finish()


def _writer(is_fiction: bool) -> WordWriter:
    return WordWriter(labels.FICTION if is_fiction else "")


def _introduce(writer: WordWriter, round: Round) -> None:
    if resolution := one_line(round.resolution):
        writer.note(resolution if resolution.lower().startswith("resolved") else f"Resolution: {resolution}")
    for notice in labels.notices(round):
        writer.note(notice)


def _speech(writer: WordWriter, speech: Speech, ids: bool) -> None:
    writer.note(f"{speech.side.full_name.title()}, {speech.speaker} · {labels.time_used(speech)}")
    if speech.verbatim is not None and not speech.cards:
        _own_words(writer, speech) if ids else writer.text(speech.verbatim)
        return
    writer.text(speech.roadmap)
    position = None
    for move in speech.moves:
        if move.position != position:
            writer.heading(2, one_line(position := move.position))
        if ids:
            writer.bookmark(move.id)
        if not move.cards:
            said = " ".join(filter(None, (move.signpost, move.text)))
            if move.is_proposal:
                writer.heading(4, said)
            else:
                writer.analytic(said)
            continue
        # The signpost stands apart, so that the card can be filed under its tag alone.
        writer.analytic(move.signpost)
        writer.heading(4, move.text)
        for card in move.cards:
            writer.card(card)


def _own_words(writer: WordWriter, speech: Speech) -> None:
    """A person's words under their moves' ids. A move that only sums words up follows as a note."""
    found = passages(speech)
    for id, words in found:
        if id:
            writer.bookmark(id)
        writer.text(words)
    placed = {id for id, _ in found}
    for move in speech.moves:
        if move.id not in placed:
            writer.bookmark(move.id)
            writer.remark("As flowed:", move.spoken)


def _cross_examination(writer: WordWriter, cx: CrossExamination, ids: bool) -> None:
    writer.heading(1, f"Cross-examination of the {cx.of}")
    for id, said in cx.by_id.items():
        if ids:
            writer.bookmark(id)
        writer.text(said.question, f"{said.asker or cx.asker}:")
        writer.text(said.answer, f"{said.answerer or cx.answerer}:")


def _ballots(writer: WordWriter, round: Round) -> None:
    writer.text(labels.decision(round.ballots) or "No ballot has been cast.")
    for ballot in round.ballots:
        _ballot(writer, ballot, round)


def _ballot(writer: WordWriter, ballot: Ballot, round: Round) -> None:
    writer.heading(3, f"Judge {one_line(ballot.judge)}: {labels.vote(ballot, round.ballots).lower()}")
    writer.note(labels.paradigm(ballot) if ballot.paradigm else "")
    write = partial(writer.text, links=known_ids(round))
    write(ballot.rfd, "Reason for decision:")
    moves = {move.id: move for speech in round.speeches for move in speech.moves}
    for name in ballot.deciding:
        write(moves[name].text if name in moves else name, f"Deciding move {name}:")
    for card in ballot.called:
        write(labels.called_for(card))
    for finding in ballot.findings:
        turns_on = f" ({', '.join(finding.moves)})" if finding.moves else ""
        write(finding.reason + turns_on, f"{finding.issue} ({finding.winner or 'neither'}):")
    write(ballot.loser_needed, "What the losing side needed:")
    for each in ballot.points:
        write(f"{each.points:.1f} points, rank {each.rank}. {each.fix}", f"{each.speaker}:")
    for caveat in ballot.caveats:
        writer.note(caveat)
