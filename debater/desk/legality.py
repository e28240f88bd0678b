"""Which lines can be said. Each that cannot comes with a fault that tells its writer what to mend."""

import re

from debater.checks.quotations import misquoted, quotable, without_misquotations
from debater.core.cards import Card
from debater.core.duplicates import overlap, same_evidence
from debater.core.moves import WEIGHING, Move
from debater.core.positions import Position
from debater.core.strategy import double_turns, is_new
from debater.core.text import plain_words
from debater.desk.desk import Desk
from debater.desk.lines import Sheets

_SAME_WORDS = 0.8


class _Illegal(Exception):
    """A line that cannot be said. The message says why, and how to mend it."""


def legal_lines(desk: Desk, sheets: Sheets) -> tuple[Sheets, list[str]]:
    """The lines that are aimed at something, true to their quotations and said once; and the faults."""
    sources = quotable(desk.round, (line.card for lines in sheets.values() for line in lines if line.card))
    ruled_out, shell_cards = desk.ruled_out(), desk.round.cards
    other_cards: list[Card] = []
    legal: Sheets = {}
    faults = []
    for position, lines in sheets.items():
        is_shell = position.name not in desk.flow.positions
        kept = legal[position] = []
        for line in lines:
            is_filed = bool(line.move.block)
            if is_filed and not line.move.is_plan and misquoted(line.move.text, sources):
                # A block is read as written, but what this round cannot verify is not shown as a quotation.
                line = line.but(text=re.sub('["“”]', "", line.move.text))
            elif not line.move.is_plan and (false := misquoted(line.move.text, sources)):
                faults.append(
                    f'Line {line.number} quotes "{false[0]}", which no card or speaker in the round has word '
                    "for word. Quote exactly, with nothing left out, or drop the marks and say it truly."
                )
                line = line.but(text=without_misquotations(line.move.text, sources))
            if not (is_filed or plain_words(line.move.text)):
                continue
            is_counted = not (is_shell or (is_filed and desk.slot.new_arguments))
            try:
                if card := line.card:
                    _check_card(card, ruled_out, [*shell_cards, *other_cards])
                    if is_counted and len(other_cards) >= desk.slot.cards:
                        raise _Illegal(f"is over the limit of {desk.slot.cards} new cards in this speech")
                line = line if is_shell else line.but(**dict(_aimed(desk, position, line.move)))
                _check_answer(desk, position, line.move, [each.move for each in kept])
            except _Illegal as illegal:
                faults += [] if is_filed else [f"Line {line.number} {illegal}."]
                continue
            kept.append(line)
            (other_cards if is_counted else shell_cards).extend(line.move.cards)
    return legal, faults


def _check_card(card: Card, ruled_out: frozenset[str], read: list[Card]) -> None:
    if card.id in ruled_out:
        raise _Illegal(f"reads {card.spoken_cite}, which was rejected. Make the point without it")
    if twin := next((other for other in read if same_evidence(card, other)), None):
        raise _Illegal(
            f"reads {card.spoken_cite}, which is the same passage as {twin.spoken_cite}, read earlier. "
            "A passage is read once, whichever words are marked. Refer to that reading"
        )


def _check_answer(desk: Desk, position: Position, move: Move, before: list[Move]) -> None:
    answer = desk.kind(position).answer(move.attack)
    if answer and answer.only_by is desk.side.opponent:
        raise _Illegal(f"is a {answer.name}, which only the {desk.side.opponent.full_name} may make")
    made = [desk.flow.first_form(each) for each in desk.flow.alive(desk.side, position.name)]
    if double_turns(position, move.attack, (each.attack for each in (*made, *before)), desk.kinds):
        raise _Illegal("makes a double turn with another of our answers on this sheet. Keep one of them")
    if not (move.cards or move.block) and any(_says_again(move, each) for each in before):
        raise _Illegal("repeats an earlier line")


def _says_again(move: Move, earlier: Move) -> bool:
    return (move.targets, move.part) == (earlier.targets, earlier.part) and (
        move.text == earlier.text or overlap(move.text, earlier.text) > _SAME_WORDS
    )


def _aimed(desk: Desk, position: Position, move: Move) -> Move:
    flow = desk.flow
    if move.act == "retract":
        return move
    theirs, ours = flow.relevant(desk.side, position.name), flow.alive(desk.side, position.name)
    if move.target is None:
        answer = desk.kind(position).answer(move.attack)
        on_point = [each for each in theirs if answer and flow.first_form(each).part == answer.part]
        if ours and not move.cards and (not theirs or move.part == WEIGHING):
            move = move.but(act="extend", target=ours[-1].id, attack="")
        elif theirs:
            move = move.but(act="argue", target=(on_point or theirs)[0].id)
        elif not (move.cards or move.part == WEIGHING):
            raise _Illegal("points at nothing on its sheet. Name the lines that it answers or extends")
    if move.act == "extend" and not flow.is_alive(target := flow.moves[move.target or ""]):
        # An argument that was let go cannot be extended, but before the last speeches it can be made again.
        if not move.also or not desk.slot.new_arguments:
            raise _Illegal(f"extends {target.id}, which our last turn let go. Rest it on a line that is live")
        attack = flow.first_form(target).attack
        move = move.but(act="argue", target=move.also[0], also=move.also[1:], attack=attack)
    if not desk.slot.new_arguments and is_new(flow, desk.side, move):
        raise _Illegal("is a new argument. Rest it on one of our live lines and name that line, or weigh")
    return move
