"""The ids by which a ballot refers to what was said, and where they fall in a person's own words."""

import re
from collections.abc import Collection

from debater.core.rounds import Round
from debater.core.speeches import Speech

_ID = re.compile(r"(\b\w+\.(?:CX)?\d+\b)")
_WORD = re.compile(r"[^\W_]+")
_OPENING_WORDS = 8


def known_ids(round: Round | None) -> set[str]:
    """The id of every move and every exchange of cross-examination."""
    if round is None:
        return set()
    return {*round.flow.moves, *(id for cx in round.cross_examinations for id in cx.by_id)}


def around_ids(text: str, known: Collection[str]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is the id of something said."""
    return [(piece, piece in known) for piece in _ID.split(text)]


def cited_ids(round: Round) -> set[str]:
    """The ids that the round's ballots name."""
    written = " ".join(ballot.model_dump_json().replace("\\n", " ") for ballot in round.ballots)
    return known_ids(round).intersection(_ID.findall(written))


def passages(speech: Speech) -> list[tuple[str, str]]:
    """A speech's whole text, cut where each move begins, as ids and words.

    What comes before the first move has no id. A move whose opening words are not found has no passage.
    """
    text, starts, reached = speech.text, [("", 0)], 0
    for move in speech.moves:
        words = [re.escape(word) for word in _WORD.findall(move.spoken)]
        patterns = (r"(?<!\S)[^\w\s]*" + r"[\W_]+".join(some) for some in (words, words[:_OPENING_WORDS]))
        for pattern in patterns if words else ():
            if found := re.compile(pattern).search(text, reached):
                starts.append((move.id, found.start()))
                reached = found.end()
                break
    ends = [*(start for _, start in starts[1:]), len(text)]
    cut = [(id, text[start:end].strip()) for (id, start), end in zip(starts, ends, strict=True)]
    return [(id, words) for id, words in cut if words]
