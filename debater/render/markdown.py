"""A round as Markdown."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from debater.core.addresses import without_addresses
from debater.core.ballots import Ballot
from debater.core.cards import Card
from debater.core.marks import Mark
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, Speech
from debater.core.text import one_line
from debater.render import labels
from debater.render.references import around_ids, cited_ids
from debater.render.sheets import Cell, FlowSheet, sheets

_MARKUP = re.compile(r"[\\`*_\[\]|~$]|^[#+=-]|#$|(?<=\d)[.)](?= |$)")
_ENTITY = re.compile(r"&(?=#?\w+;)")


def to_markdown(round: Round, marks: Sequence[Mark] = ()) -> str:
    """The speeches, the flow and the ballots. No text in them can become markup."""
    return "\n\n".join(filter(None, _round(round, marks))) + "\n"


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """A table of cells that are Markdown already."""
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _plain(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        # A full stop after a number starts a list only at the head of a line.
        harmless = found[0] in ".)" and not found.string[: found.start()].isdigit()
        return found[0] if harmless else f"\\{found[0]}"

    text = _ENTITY.sub("&amp;", one_line(without_addresses(text))).replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(escaped, text)


def _anchor(id: str) -> str:
    return "at-" + re.sub(r"\W", "-", id.lower())


def _linked(text: str, cited: Collection[str]) -> str:
    """Plain text in which each of these ids is a link to what was said."""
    ids = {_plain(piece): piece for piece, is_id in around_ids(text, cited) if is_id}
    if not ids:
        return _plain(text)
    # After an exclamation mark, a link would be an image.
    pattern = rf"(!?)(?<![^\W_])({'|'.join(map(re.escape, ids))})\b"
    return re.sub(
        pattern,
        lambda found: f"{'&#33;' * len(found[1])}[{found[2]}](#{_anchor(ids[found[2]])})",
        _plain(text),
    )


def _paragraphs(text: str) -> Iterator[str]:
    return (_plain(line) for line in text.split("\n"))


def _round(round: Round, marks: Sequence[Mark]) -> Iterator[str]:
    yield f"# {_plain(round.resolution) or 'A debate round'}"
    yield from (f"> **{_plain(notice)}**" for notice in labels.notices(round))
    yield _plain(" · ".join(filter(None, (round.format.title, labels.decision(round.ballots)))))
    cited = cited_ids(round)
    for speech in round.speeches:
        yield from _speech(speech, cited)
        if cx := round.cross_examination(speech.slot):
            yield from _cross_examination(cx, cited)
    if drawn := sheets(round, marks):
        yield "## Flow"
    for sheet in drawn:
        yield f"### {_plain(sheet.name)} ({sheet.side}{', kicked' if sheet.kicked else ''})"
        yield _sheet(sheet)
    if marks:
        yield "## Audit"
        yield "\n".join(f"- **{_plain(mark.slot)}, {mark.check}:** {_plain(mark.message)}" for mark in marks)
    if round.ballots:
        yield f"## {labels.decision(round.ballots)}"
    for ballot in round.ballots:
        yield from _ballot(ballot, round.ballots, cited)
    if round.usage.calls:
        yield f"*{_plain(labels.usage_line(round.usage))}*"


def _speech(speech: Speech, cited: Collection[str]) -> Iterator[str]:
    yield f"## {_plain(speech.slot)} ({speech.side.full_name})"
    yield f"*{_plain(labels.given_by(speech))} · {labels.time_used(speech)}*"
    if speech.verbatim is None:
        yield _plain(speech.roadmap)
    else:
        yield from _paragraphs(speech.verbatim)
        yield "**As flowed:**" if speech.moves else ""
    position = None
    for move in speech.moves:
        if move.position != position:
            yield f"### {_plain(position := move.position)}"
        text = _plain(f"{move.signpost} {move.text}")
        notes = _plain(" · ".join((move.id, *labels.notes_on(move))))
        if move.id in cited:
            notes += f' · <a id="{_anchor(move.id)}"></a>cited on the ballot'
        yield f"**{text}** *({notes})*" if move.cards and text else f"{text} *({notes})*".lstrip()
        for card in move.cards:
            yield _card(card, move.text)


def _card(card: Card, tag: str) -> str:
    notes = [
        _plain(card.cite),
        f"Original tag, not spoken: {_plain(card.tag)}" if card.tag and card.tag != tag else "",
        labels.OUR_HIGHLIGHT if card.origin.our_highlight else "",
        "fiction" if card.origin.fiction else "",
    ]
    quoted = f"> **{_plain(card.spoken_cite)}:** {_plain(card.read)}"
    return f"{quoted}\n>\n> *{' · '.join(filter(None, notes))}*" if any(notes) else quoted


def _cross_examination(cx: CrossExamination, cited: Collection[str]) -> Iterator[str]:
    yield f"## Cross-examination of the {_plain(cx.of)}"
    for id, said in cx.by_id.items():
        if id in cited:
            yield f'> *<a id="{_anchor(id)}"></a>{_plain(id)} · cited on the ballot*'
        yield f"**Q ({_plain(said.asker or cx.asker)}):** {_plain(said.question)}"
        yield f"**A ({_plain(said.answerer or cx.answerer)}):** {_plain(said.answer)}"


def _sheet(sheet: FlowSheet) -> str:
    columns = range(len(sheet.columns))
    rows = ([_cell(row.cells.get(column)) for column in columns] for row in sheet.rows)
    return table([_plain(speech.slot) for speech in sheet.columns], rows)


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return ""
    flags = cell.flags
    cites = "".join(f" ({card.spoken_cite})" for card in cell.move.cards)
    return _plain(f"{cell.move.id} {cell.shorthand}{cites}") + (f" **{', '.join(flags)}**" if flags else "")


def _ballot(ballot: Ballot, panel: Sequence[Ballot], cited: Collection[str]) -> Iterator[str]:
    yield f"### Judge {_plain(ballot.judge)}: {labels.vote(ballot, panel).lower()}"
    yield _plain(labels.paradigm(ballot)) if ballot.paradigm else ""
    yield from (_linked(line, cited) for line in ballot.rfd.split("\n"))
    yield f"Deciding moves: {_linked(', '.join(ballot.deciding), cited)}" if ballot.deciding else ""
    yield from (_linked(labels.called_for(card), cited) for card in ballot.called)
    yield "\n".join(
        f"- **{_plain(finding.issue)} ({finding.winner or 'neither'}):** {_linked(finding.reason, cited)}"
        + (f" ({_linked(', '.join(finding.moves), cited)})" if finding.moves else "")
        for finding in ballot.findings
    )
    yield f"What the losing side needed: {_linked(ballot.loser_needed, cited)}" if ballot.loser_needed else ""
    if ballot.points:
        rows = ((_plain(p.speaker), f"{p.points:.1f}", p.rank, _linked(p.fix, cited)) for p in ballot.points)
        yield table(("Speaker", "Points", "Rank", "To fix"), rows)
    yield from (f"*Caveat: {_plain(caveat)}*" for caveat in ballot.caveats if caveat.strip())
