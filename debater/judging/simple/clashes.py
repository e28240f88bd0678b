"""A round cut down to a few pairs of sentences, for a model that can read no more."""

from collections.abc import Sequence
from dataclasses import dataclass

from debater.core.moves import Move
from debater.core.positions import Kinds, PositionKind
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.strategy import offence_on
from debater.core.text import count_words, plain_words, sentences
from debater.judging.pages import is_flowed, is_transcript

MOST_WORDS = 32
_MOST_PASSAGES = 3


@dataclass(frozen=True)
class Clash:
    """Each side's last word on one issue. A side that has nothing left on it is absent."""

    issue: str
    last_words: dict[Side, Move]
    offence: frozenset[Side]
    """The sides for which winning it is a reason to vote."""
    kind: PositionKind | None = None

    @property
    def procedural(self) -> bool:
        return bool(self.kind and self.kind.procedural)


def gist(move: Move) -> str:
    """A move's first words: whole sentences where they fit, and never more than MOST_WORDS."""
    kept: list[str] = []
    for sentence in sentences(move.text.replace('"', "'").replace("“", "'").replace("”", "'")):
        if (
            count_words(" ".join(kept)) >= MOST_WORDS / 2
            and count_words(" ".join([*kept, sentence])) > MOST_WORDS
        ):
            break
        kept.append(sentence)
    return " ".join(" ".join(kept).split()[:MOST_WORDS])


def clashes_in(round: Round, kinds: Kinds) -> list[Clash]:
    """The live issues: procedural ones first, then those argued latest."""
    is_known = is_flowed(round) and not is_transcript(round)
    return _on_sheets(round, kinds) if is_known else _in_last_speeches(round)


def _on_sheets(round: Round, kinds: Kinds) -> list[Clash]:
    flow = round.flow
    order = {id: count for count, id in enumerate(flow.moves)}
    clashes = []
    for name, position in flow.positions.items():
        offence = set() if flow.is_kicked(name) else {position.side}
        if offence_on(flow, name, kinds):
            offence.add(position.side.opponent)
        last_words = {side: move for side in Side if (move := _fullest(flow.alive(side, name), order))}
        if offence & set(last_words):
            clashes.append(Clash(name, last_words, frozenset(offence), kinds.get(position.kind)))
    return sorted(
        clashes,
        key=lambda clash: (not clash.procedural, -min(order[move.id] for move in clash.last_words.values())),
    )


def _fullest(moves: Sequence[Move], order: dict[str, int]) -> Move | None:
    """The move that says most, of those in the latest speech."""
    spoken = [move for move in moves if move.text.strip()]
    latest = max(spoken, key=lambda move: order[move.id], default=None)
    return latest and max((move for move in spoken if move.slot == latest.slot), key=_substance)


def _substance(move: Move) -> int:
    return len(_content(gist(move)))


def _content(text: str) -> set[str]:
    return {word for word in plain_words(text) if len(word) > 3}


def _in_last_speeches(round: Round) -> list[Clash]:
    """The fullest passages of the final speech, each against the most like it in the opponent's last."""
    spoken = [speech for speech in round.speeches if any(move.text.strip() for move in speech.moves)]
    if not spoken:
        return []
    final = spoken[-1]
    ours = sorted((move for move in final.moves if move.text.strip()), key=_substance, reverse=True)
    reply = next((speech for speech in reversed(spoken) if speech.side is not final.side), None)
    if reply is None:
        return [Clash(final.slot, {final.side: ours[0]}, frozenset({final.side}))]
    theirs = [move for move in reply.moves if move.text.strip()]
    clashes = []
    for move in ours[: min(_MOST_PASSAGES, len(theirs))]:
        words = _content(move.text)
        other = max(theirs, key=lambda each: (len(words & _content(gist(each))), _substance(each)))
        theirs.remove(other)
        last_words = {final.side: move, reply.side: other}
        clashes.append(Clash(f"the clash of {other.id} and {move.id}", last_words, frozenset(Side)))
    return clashes
