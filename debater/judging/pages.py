"""The round as a judge hears it: the words spoken, under their ids, and nothing else."""

from dataclasses import dataclass

from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, Speech
from debater.core.text import counted, one_line, plain_words
from debater.judging.overtime import Overtime, overtime_in
from debater.render.labels import VERBS


@dataclass(frozen=True)
class PageLine:
    """Some words. The label holds only ids and our own terms, so it is safe to leave unquoted."""

    label: str
    text: str


@dataclass(frozen=True)
class Page:
    """One speech or cross-examination."""

    heading: str
    lines: tuple[PageLine, ...]

    @property
    def characters(self) -> int:
        return len(self.heading) + sum(len(line.label) + len(line.text) + 4 for line in self.lines)


def pages_of(round: Round) -> list[Page]:
    """Every speech and cross-examination, in order."""
    pages = []
    for speech in round.speeches:
        heading = f"{speech.slot}, for the {speech.side.full_name}, by {speech.speaker}"
        over = overtime_in(speech)
        lines = _speech_lines(speech, is_flowed(round), over.late if over else ())
        if over:
            # A heading outlasts the lines, when a long round is cut down to notes.
            heading += f" ({_time_called(over)})"
            lines.append(PageLine("(the words after time begin)", one_line(over.opening)))
        pages.append(Page(one_line(heading), tuple(lines)))
        if (cx := round.cross_examination(speech.slot)) and cx.exchanges:
            pages.append(_questions(cx))
    return pages


def is_flowed(round: Round) -> bool:
    """Whether its moves say what they answer, as agents' do and as a flowed transcript's do."""
    return all(speech.verbatim is None for speech in round.speeches) or any(
        move.targets for move in round.flow.moves.values()
    )


def is_transcript(round: Round) -> bool:
    """Whether every speech is a person's words, so that any arrows, and the times, are only our guess."""
    return all(speech.verbatim is not None for speech in round.speeches)


def how_heard(round: Round) -> dict[str, object]:
    """What a prompt needs to tell a judge how far to trust the pages' arrows and times."""
    theirs = [speech for speech in round.speeches if speech.verbatim is not None]
    return {
        "guessed": [speech.slot for speech in theirs] if is_flowed(round) else [],
        "overtime_at": next((speech.wpm for speech in round.speeches if overtime_in(speech)), 0),
        "transcript": is_transcript(round),
    }


def words_by_id(round: Round) -> dict[str, str]:
    """The words spoken in each move and each exchange of cross-examination."""
    spoken = {move.id: move.spoken for move in round.flow.moves.values()}
    for cx in round.cross_examinations:
        spoken |= {id: f"{exchange.question}\n{exchange.answer}" for id, exchange in cx.by_id.items()}
    return spoken


def _time_called(over: Overtime) -> str:
    start = f", starting in {over.begins_in}" if over.begins_in else ""
    return f"the last {counted(over.words, 'word')} came after time{start}"


def _speech_lines(speech: Speech, sheets: bool, late: tuple[str, ...]) -> list[PageLine]:
    lines = []
    if speech.verbatim is None or plain_words(speech.verbatim) == plain_words(speech.but(verbatim=None).text):
        if speech.roadmap:
            lines.append(PageLine("(roadmap)", one_line(speech.roadmap)))
    else:
        lines.append(
            PageLine("(the exact words; the lines after are only a flow of them)", one_line(speech.text))
        )
    sheet = ""
    for move in speech.moves:
        if sheets and move.position != sheet:
            sheet = move.position
            lines.append(PageLine("(on the sheet)", one_line(sheet)))
        lines.append(PageLine(_label(move) + " (after time)" * (move.id in late), one_line(move.spoken)))
    return lines


def _label(move: Move) -> str:
    arrows = [f"{VERBS.get(move.act, 'answers')} {move.target}"] if move.target else []
    if move.premise and arrows:
        arrows[0] += " in part"
    if move.keeps:
        arrows.append(f"also extends {', '.join(move.keeps)}")
    if move.also:
        arrows.append(f"answers {', '.join(move.also)}")
    if move.cx:
        arrows.append(f"uses {move.cx}")
    return one_line(f"[{move.id}] ({'; '.join(arrows)})" if arrows else f"[{move.id}]")


def _questions(cx: CrossExamination) -> Page:
    lines = []
    for id, exchange in cx.by_id.items():
        lines.append(
            PageLine(one_line(f"[{id}] {exchange.asker or cx.asker} asks"), one_line(exchange.question))
        )
        lines.append(
            PageLine(one_line(f"{exchange.answerer or cx.answerer} answers"), one_line(exchange.answer))
        )
    return Page(one_line(f"Cross-examination after the {cx.of}"), tuple(lines))
