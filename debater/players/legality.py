"""Repairs or removes the lines of a sheet that would break a rule or a norm of the flow."""

import re
from dataclasses import replace

from debater.checks.quotations import quotable, without_misquotations
from debater.core.cards import Card
from debater.core.duplicates import is_among, overlap
from debater.core.moves import WEIGHING, Move
from debater.core.strategy import double_turns, is_new, offence_on
from debater.core.text import plain_words, sentences
from debater.players.drafts import Draft, Line, Priority
from debater.players.prep import Prep


def legal_lines(prep: Prep, draft: Draft, lines: list[Line]) -> list[Line]:
    """The lines that can be said: each aimed at something, true to its quotations, and said once."""
    assignment, flow = draft.assignment, prep.flow
    sources = quotable(prep.round, (line.card for line in lines if line.card))
    attacks = [flow.first_form(move).attack for move in flow.alive(prep.side, draft.name)]
    most_cards = len(lines) if assignment.new else len(assignment.searches) + bool(assignment.searches)
    kept: list[Line] = []
    for written in lines:
        cards: list[Card] = [line.card for line in kept if line.card]
        line: Line | None = written
        if written.card and (is_among(written.card, cards) or len(cards) >= most_cards):
            line = without_card(written)
        if line and line.move.part != "plan":
            line = line.but(text=without_misquotations(line.move.text, sources))
        if line and not assignment.new:
            line = _aimed(prep, draft, line)
        if line is None or not (line.card or plain_words(line.move.text)):
            continue
        repeats = (
            not line.essential and not line.card and any(_says_again(line.move, each.move) for each in kept)
        )
        if not repeats and not double_turns(assignment.position, line.move.attack, attacks, prep.kinds):
            attacks.append(line.move.attack)
            kept.append(line)
    return kept


def _says_again(move: Move, earlier: Move) -> bool:
    return (move.targets, move.part == WEIGHING) == (earlier.targets, earlier.part == WEIGHING) and (
        move.text == earlier.text or overlap(move.text, earlier.text) > 0.8
    )


def without_card(line: Line) -> Line | None:
    """What is left of a line whose card cannot be read: an analytic with none of its figures, or nothing."""
    if not line.essential:
        return None
    return line.but(cards=(), text=" ".join(s for s in sentences(line.move.text) if not re.search(r"\d", s)))


def _aimed(prep: Prep, draft: Draft, line: Line) -> Line | None:
    flow, move = prep.flow, line.move
    theirs, ours = flow.relevant(prep.side, draft.name), flow.alive(prep.side, draft.name)
    if move.target is None:
        answer = next(
            (a for a in prep.kind(draft.assignment.position).answers if a.name == move.attack), None
        )
        on_point = [each for each in theirs if answer and flow.first_form(each).part == answer.part]
        if ours and (not theirs or move.part == WEIGHING):
            move = move.but(act="extend", target=ours[-1].id, attack="")
        elif theirs:
            move = move.but(target=(on_point or theirs)[0].id)
        else:
            return None
    target = flow.moves[move.target or ""]
    if move.act == "extend" and not flow.is_alive(target):
        # An argument that was let go cannot be extended, but before the last speeches it can be made again.
        if not move.also:
            return None
        move = move.but(
            act="argue", target=move.also[0], also=move.also[1:], attack=flow.first_form(target).attack
        )
    if not prep.slot.new_arguments and is_new(flow, prep.side, move):
        return None
    return replace(line, move=move)


def kick(prep: Prep, draft: Draft) -> Line:
    """The sentence that lets a position go."""
    first = next(move for move in prep.flow.sheet(draft.name) if prep.flow.side_of(move) is prep.side)
    move = Move(id="", act="retract", position=draft.name, target=first.id, text="We are not going for it.")
    return Line(move, Priority.MUST)


def kick_lines(prep: Prep, draft: Draft, lines: list[Line]) -> list[Line]:
    """A kick, then whatever takes out the turns. Conceding a turn or extending the position would undo it."""
    turns = {prep.flow.first_form(turn).id for turn in offence_on(prep.flow, draft.name, prep.kinds)}

    def helps(move: Move) -> bool:
        target = prep.flow.first_form(prep.flow.moves[move.target or ""])
        return target.id not in turns if move.act == "concede" else move.act == "argue" or bool(move.also)

    return [kick(prep, draft), *(line for line in lines if helps(line.move))]
