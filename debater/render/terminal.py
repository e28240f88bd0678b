"""Speeches, cards, flows and ballots in a terminal. Their text is never read as markup or control codes."""

from collections.abc import Sequence
from itertools import takewhile

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from debater.core.ballots import Ballot
from debater.core.cards import Card
from debater.core.marks import Mark
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import CrossExamination, Speech
from debater.core.text import counted, one_line, printable
from debater.render import labels
from debater.render.sheets import Cell, FlowSheet, sheets

COLOURS: dict[Side | None, str] = {Side.AFF: "red", Side.NEG: "bright_blue", None: "green"}
READING_WIDTH = 110
NARROWEST_COLUMN = 18


def line(*pieces: str | tuple[str, str]) -> Text:
    """Text from plain pieces and (piece, style) pairs."""
    pairs = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Text.assemble(*((printable(words), style) for words, style in pairs))


def say(console: Console, text: Text, indent: int = 0) -> None:
    """Print text wrapped for reading, or on one line where the output is a file."""
    if not console.is_terminal:
        console.print(Text(" " * indent) + text, soft_wrap=True)
        return
    rows = text.wrap(console, max(min(console.width, READING_WIDTH) - indent, 10))
    for row in rows:
        row.rstrip()
    console.print(Text("\n").join(Text(" " * indent) + row for row in rows))


def heading(console: Console, title: str, colour: str) -> None:
    """Print a blank line and a ruled title."""
    title = f"── {one_line(title)} "
    console.print()
    say(console, line((title.ljust(min(console.width, READING_WIDTH), "─"), f"bold {colour}")))


def show_round(console: Console, round: Round) -> None:
    """Print a round's speeches, cross-examinations and ballots."""
    show_title(console, round)
    for speech in round.speeches:
        show_speech(console, speech)
        if cx := round.cross_examination(speech.slot):
            show_cross_examination(console, cx)
    show_ballots(console, round.ballots)


def show_title(console: Console, round: Round) -> None:
    """Print a round's resolution and its notices."""
    say(console, line((round.resolution, "bold")))
    show_notices(console, round)


def show_notices(console: Console, round: Round) -> None:
    """Print that a round's cards are fiction, and how it was made, where either needs saying."""
    for notice in labels.notices(round):
        say(console, line((notice, "yellow")))


def show_speech(console: Console, speech: Speech) -> None:
    """Print a speech: what was said, with move ids and other notes dimmed."""
    colour = COLOURS[speech.side]
    heading(console, f"{speech.slot} · {speech.side.full_name} · {labels.time_used(speech)}", colour)
    say(console, line((f"{labels.given_by(speech)} · {counted(len(speech.cards), 'card')}", "dim")))
    if any(card.origin.fiction for card in speech.cards):
        say(console, line((labels.FICTION, "yellow")))
    if speech.verbatim is not None and speech.verbatim.split() != speech.but(verbatim=None).text.split():
        say(console, line(speech.verbatim, ("\n\nAs flowed:" if speech.moves else "", "bold")))
    elif speech.roadmap:
        say(console, line((speech.roadmap, "italic")))
    position = None
    for move in speech.moves:
        if move.position != position:
            say(console, line("\n", (one_line(position := move.position), f"bold underline {colour}")))
        notes = one_line(" · ".join(labels.notes_on(move)))
        said = (one_line(f"{move.signpost} {move.text}"), "bold" if move.cards else "")
        say(console, line((move.id, colour), " ", said, (f" [{notes}]" if notes else "", "dim")), 2)
        for card in move.cards:
            say(console, line((f"{card.spoken_cite}: ", "bold"), card.read, (_flags(card), "dim")), 6)


def _flags(card: Card) -> str:
    flags = ["fiction"] * card.origin.fiction + [labels.OUR_HIGHLIGHT] * card.origin.our_highlight
    return f" [{', '.join(flags)}]" if flags else ""


def show_card(console: Console, card: Card, full: bool = False) -> None:
    """Print a card's tag, cite and read words, or with `full` its whole body with the read words marked."""
    say(console, line((one_line(card.tag), "bold")))
    cite = one_line(card.cite).removeprefix(card.spoken_cite).strip()
    say(console, line((card.spoken_cite, "bold cyan"), (f" {cite}{_flags(card)}", "dim")), 2)
    if not full:
        say(console, line(card.read), 2)
        return
    body = [
        (piece.text, "black on bright_yellow" if piece.read else "underline" if piece.underline else "dim")
        for piece in labels.stretches(card)
    ]
    say(console, line(*body), 2)
    if console.color_system is None or console.no_color:
        say(console, line("Read: ", card.read), 2)


def show_cross_examination(console: Console, cx: CrossExamination, start: int = 0) -> None:
    """Print a cross-examination, or only its exchanges from `start` on."""
    if not start:
        heading(console, f"Cross-examination of the {cx.of}", "default")
    for said in cx.exchanges[start:]:
        say(console, line((f"{said.asker or cx.asker} asks: {one_line(said.question)}", "bold")))
        say(console, line((f"{said.answerer or cx.answerer}: ", "dim"), one_line(said.answer)), 2)


def show_ballots(console: Console, ballots: Sequence[Ballot]) -> None:
    """Print each ballot, then the decision."""
    for ballot in ballots:
        show_ballot(console, ballot, ballots)
    show_decision(console, ballots)


def show_ballot(console: Console, ballot: Ballot, panel: Sequence[Ballot] = ()) -> None:
    """Print one judge's findings, reason for decision and points."""
    heading(console, f"Judge {labels.model_name(ballot.judge)} · {labels.vote(ballot, panel)}", COLOURS[None])
    if ballot.paradigm:
        say(console, line((labels.paradigm(ballot), "dim")))
    say(console, line(ballot.rfd))
    if ballot.deciding:
        say(console, line(("Deciding moves: ", "bold"), ", ".join(ballot.deciding)))
    for card in ballot.called:
        say(console, line(one_line(labels.called_for(card))))
    for finding in ballot.findings:
        winner = (f" ({finding.winner or 'neither'}): ", COLOURS[finding.winner] if finding.winner else "")
        moves = (f" [{', '.join(finding.moves)}]" if finding.moves else "", "dim")
        say(console, line((one_line(finding.issue), "bold"), winner, one_line(finding.reason), moves), 2)
    if ballot.loser_needed:
        say(console, line(("What the losing side needed: ", "bold"), ballot.loser_needed))
    for score in ballot.points:
        points = (f"{score.speaker} {score.points:.1f}", "bold")
        say(console, line(points, (f" (rank {score.rank}) ", "dim"), one_line(score.fix)), 2)
    for caveat in ballot.caveats:
        say(console, line((f"Caveat: {one_line(caveat)}", "yellow")))


def show_decision(console: Console, ballots: Sequence[Ballot]) -> None:
    """Print what the ballots add up to."""
    if ballots:
        say(console, line("\n", (f"{labels.decision(ballots)}.", f"bold {COLOURS[None]}")))
    if agreed := labels.agreement(ballots):
        say(console, line(f"More than one judge decided on {', '.join(agreed)}."))


def show_flow(console: Console, round: Round, marks: Sequence[Mark] = ()) -> None:
    """Print a sheet per position: in columns where they fit, else with each answer under its target."""
    show_notices(console, round)
    for sheet in sheets(round, marks):
        title = f"{sheet.name} · {sheet.side}{' · kicked' if sheet.kicked else ''}"
        heading(console, title, COLOURS[sheet.side])
        for mark in sheet.marks:
            say(console, line((f"{mark.check}: {mark.message}", "yellow")))
        if console.width >= NARROWEST_COLUMN * len(sheet.columns):
            console.print(_table(sheet))
        else:
            _show_threads(console, sheet.threads, 0)


def show_unanswered(console: Console, round: Round, side: Side) -> None:
    """Print what the opponent has said since this side last spoke, which a flow has only in shorthand."""
    for speech in reversed([*takewhile(lambda each: each.side is not side, reversed(round.speeches))]):
        show_speech(console, speech)


def _table(sheet: FlowSheet) -> Table:
    table = Table(box=box.MINIMAL, expand=True, show_edge=False, show_lines=True)
    for speech in sheet.columns:
        title = line((f"{speech.slot} ({speech.side})", COLOURS[speech.side]))
        table.add_column(title, ratio=1, overflow="fold")
    for row in sheet.rows:
        cells = (row.cells.get(column) for column in range(len(sheet.columns)))
        table.add_row(*(_cell(cell) if cell else "" for cell in cells))
    return table


def _show_threads(console: Console, cells: Sequence[Cell], depth: int) -> None:
    for cell in cells:
        say(console, _cell(cell), 2 * depth)
        _show_threads(console, cell.replies, depth + 1)


def _cell(cell: Cell) -> Text:
    flags = cell.flags
    return line(
        (cell.move.id, f"bold {COLOURS[cell.side]}"),
        f" {cell.shorthand}",
        ("".join(f" ({card.spoken_cite})" for card in cell.move.cards), "dim"),
        (f" [{', '.join(flags)}]" if flags else "", "bold yellow"),
    )
