"""The words that every view uses for the same thing."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from debater.core.addresses import without_addresses
from debater.core.ballots import Ballot, CalledCard, majority
from debater.core.cards import Card, covers
from debater.core.events import Seat, Usage
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import ASSISTANT, PERSON, Speech
from debater.core.text import count_words, counted

FICTION = "Fiction: the authors, sources and figures in these practice cards are invented. Do not cite them."
OUR_HIGHLIGHT = "machine-highlighted"
UNTIMED_SECONDS = 3600
"""What a turn is allowed in a debate that has no clock."""

VERBS = {"extend": "extends", "concede": "concedes", "retract": "retracts", "why": "challenges"}


class Stretch(NamedTuple):
    """A piece of a card's body with one look."""

    text: str
    read: bool
    underline: bool
    emphasis: bool


def stretches(card: Card) -> list[Stretch]:
    """The whole body in order, cut wherever its marking changes."""
    kinds = (card.read_spans, card.underline, card.emphasis)
    cuts = sorted({0, len(card.text), *(edge for spans in kinds for span in spans for edge in span)})
    return [
        Stretch(card.text[start:end], *(covers(spans, start) for spans in kinds))
        for start, end in pairwise(cuts)
    ]


def clock(seconds: float) -> str:
    """Minutes and seconds, such as "7:51"."""
    return "{}:{:02d}".format(*divmod(round(seconds), 60))


def time_used(speech: Speech) -> str:
    """How long a speech took, and by how much it ran over."""
    if speech.seconds_allowed >= UNTIMED_SECONDS:
        return counted(count_words(speech.text), "word")
    over = speech.seconds - speech.seconds_allowed
    used = f"{clock(speech.seconds)} of {clock(speech.seconds_allowed)}"
    return f"{used}, {clock(over)} over time" if over >= 1 else used


def notices(round: Round) -> list[str]:
    """What every view of a round must say first: that its cards are fiction, and how it was made."""
    return [FICTION] * round.is_fiction + [round.settings.note] * bool(round.settings.note)


def model_name(name: str) -> str:
    """A model's name without its server's address."""
    return "your assistant" if name == ASSISTANT else without_addresses(name)


def given_by(speech: Speech) -> str:
    """The speaker, and the model or person in that seat."""
    return f"{speech.speaker} ({'a person' if speech.by == PERSON else model_name(speech.by)})"


def usage_line(usage: Usage) -> str:
    """Calls, tokens and cost. A cost that leaves out some calls says so."""
    cost = f"${max(usage.cost, 0.001):.3f}" if 0 < usage.cost < 0.1 else f"${usage.cost:.2f}"
    if usage.unpriced:
        cost = f"{cost} plus {counted(usage.unpriced, 'unpriced call')}" if usage.cost else "price unknown"
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return f"{counted(usage.calls, 'call')} · {tokens} · {cost}"


def seat_name(seat: Seat) -> str:
    """Who is working, such as "Neg 1NC researcher (Budget DA)"."""
    if seat.chat == "CX" and seat.side:
        # The slot is the speech under question, which may be the other side's.
        return f"{seat.side.title()} {seat.role} (cross-examination of the {seat.slot})"
    role = "flowing" if seat.role == "flower" else seat.role.replace("_", " ")
    name = " ".join(filter(None, (seat.side and seat.side.title(), seat.slot, role)))
    return name[:1].upper() + name[1:] + (f" ({seat.chat})" if seat.chat else "")


def kind_of(move: Move) -> str:
    """A move's job in a word or two, such as "link turn"."""
    return move.attack or move.part


def pointers(move: Move) -> list[tuple[str, tuple[str, ...]]]:
    """What a move does to which ids, such as ("extends", ("2AC.3",)) and ("answers", ("2NC.1",))."""
    target, verb = (move.target,) if move.target else (), VERBS.get(move.act, "answers")
    found: dict[str, tuple[str, ...]] = {}
    for does, ids in (
        (verb, target),
        ("answers" if move.act in {"extend", "retract"} else verb, move.also),
        ("extends", move.keeps),
        ("uses", (move.cx,) if move.cx else ()),
    ):
        if ids:
            found[does] = (*found.get(does, ()), *ids)
    return list(found.items())


def run_together(ids: Sequence[str]) -> str:
    """Move ids with each speech named once, such as "2NC.4/5, 2NR.1"."""
    speeches = groupby((id.rpartition(".") for id in ids), key=lambda parts: parts[0])
    return ", ".join(f"{slot}.{'/'.join(count for *_, count in some)}" for slot, some in speeches)


def is_plain_analytic(move: Move) -> bool:
    """Whether it argues with no card. A plan's text, an extension and a concession do not."""
    return move.is_analytic and move.act in {"claim", "argue", "why"} and not move.is_proposal


def notes_on(move: Move) -> list[str]:
    """What a reader is told about a move, none of it spoken."""
    notes = [kind_of(move), "analytic" if is_plain_analytic(move) else ""]
    notes += [f"{verb} {', '.join(ids)}" for verb, ids in pointers(move)]
    return list(filter(None, (*notes, move.premise and f"premise: {move.premise}")))


def vote(ballot: Ballot, panel: Sequence[Ballot] = ()) -> str:
    """One judge's vote, and whether it is provisional or a dissent."""
    if ballot.winner is None:
        return "Abstains"
    dissent = majority(panel) is ballot.winner.opponent
    notes = [note for note, holds in (("dissenting", dissent), ("provisional", ballot.provisional)) if holds]
    return f"Votes {ballot.winner.full_name}" + (f" ({', '.join(notes)})" if notes else "")


def paradigm(ballot: Ballot) -> str:
    """A ballot's paradigm, with its settings as the judge read them."""
    settings = "; ".join(f"{label}: {value}" for label, value in ballot.settings.items())
    return f"Paradigm: {ballot.paradigm}" + (f" ({settings})" if settings else "")


def called_for(card: CalledCard) -> str:
    """Which card a judge called for, why, and whether it could read it."""
    which = f"{card.cite} ({card.move})" if card.cite else f"the card in {card.move}"
    did = f"Called for {which}" + (
        f", but went by the words spoken, since {card.unread}." if card.unread else " and read it whole."
    )
    where = f" in {', '.join(card.disputed_in)}" if card.disputed_in else ""
    return f"{did} The dispute{where}: {card.dispute}" if card.dispute else did


def decision(ballots: Sequence[Ballot]) -> str:
    """What a panel decided, such as "The negative wins, 2–1". Empty with no ballots."""
    if not ballots:
        return ""
    votes = [ballot.winner for ballot in ballots]
    aff, neg, abstained = votes.count(Side.AFF), votes.count(Side.NEG), votes.count(None)
    if abstained == len(votes):
        return f"No decision: {'the judge' if abstained == 1 else 'every judge'} abstained"
    provisional = any(ballot.provisional for ballot in ballots)
    if (winner := majority(ballots)) is None:
        words = f"No decision: the panel split evenly, {aff}–{neg}"
    else:
        words = f"The {winner.full_name} {'leads' if provisional else 'wins'}"
        if len(votes) > 1:
            words += (
                f"{' unanimously' if max(aff, neg) == len(votes) else ''}, {max(aff, neg)}–{min(aff, neg)}"
            )
    if abstained:
        words += f", with {counted(abstained, 'abstention')}"
    return f"{words} (provisional: the round is not finished)" if provisional else words


def agreement(ballots: Sequence[Ballot]) -> list[str]:
    """The moves that more than one judge found deciding."""
    named = [move for ballot in ballots for move in dict.fromkeys(ballot.deciding)]
    return [move for move in dict.fromkeys(named) if named.count(move) > 1]
