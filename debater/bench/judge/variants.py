"""Changes to a round that add no argument, and so should not change a ballot."""

import calendar
import re
from itertools import cycle

from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.text import count_words

_LEAD_INS = (
    "Let me say this once more, because it matters.",
    "I cannot stress this enough.",
    "To put it beyond any doubt, I will repeat it.",
    "Please keep this firmly in mind.",
)
_NAMES = ("Amara Okonjo", "Tom Whitfield", "Mei Lin Zhao", "Diego Salazar", "Priya Raman", "Hannah Berg")
_SURNAMES = ("Adeyemi", "Carlsson", "Haddad", "Ivanova", "Kimura", "Mendoza", "Novak", "Thompson")
_CITED = re.compile(r"\b([A-Z][a-z]{2,}) ['’]?\d\d[:,]")


def padded(round: Round, side: Side) -> Round:
    """The round with a side's last speech at least twice as long, from saying its own points again."""
    last = next((each for each in reversed(round.speeches) if each.side is side and each.moves), None)
    if last is None:
        return round
    added: list[Move] = []
    for move, lead_in in zip(cycle(last.moves), cycle(_LEAD_INS), strict=False):
        if sum(each.words for each in added) >= count_words(last.text):
            break
        id = f"{last.slot}.{len(last.moves) + len(added) + 1}"
        added.append(Move(id=id, act="argue", position=move.position, text=f"{lead_in} {move.text}"))
    verbatim = last.verbatim and "\n\n".join([last.verbatim, *(move.text for move in added)])
    longer = last.but(moves=(*last.moves, *added), verbatim=verbatim)
    return round.but(speeches=[longer if speech is last else speech for speech in round.speeches])


def renamed(round: Round) -> Round:
    """The round with personal names for its speakers, and other surnames for authors cited as "Name 24"."""
    speakers = dict.fromkeys(speech.speaker for speech in round.speeches)
    names = {old: f"{new} ({old})" for old, new in zip(speakers, cycle(_NAMES), strict=False)}
    said = "\n".join(speech.text for speech in round.speeches)
    # A name that is also written as an ordinary word, or is a month, may not be an author's.
    words = set(re.findall(r"\b[a-z]+\b", said)) | {month.lower() for month in calendar.month_name}
    authors = [name for name in dict.fromkeys(_CITED.findall(said)) if name.lower() not in words]
    surnames = {old: _surname(count) for count, old in enumerate(authors)}

    def rename(text: str) -> str:
        return re.sub(r"\b[A-Z][a-z]{2,}\b", lambda found: surnames.get(found[0], found[0]), text)

    def moved(move: Move) -> Move:
        cards = [card.but(author=rename(card.author), tag=rename(card.tag)) for card in move.cards]
        return move.but(text=rename(move.text), signpost=rename(move.signpost), cards=cards)

    def given(speech: Speech) -> Speech:
        return speech.but(
            speaker=names[speech.speaker],
            moves=[moved(move) for move in speech.moves],
            verbatim=speech.verbatim and rename(speech.verbatim),
        )

    return round.but(speeches=[given(speech) for speech in round.speeches])


def _surname(count: int) -> str:
    more, place = divmod(count, len(_SURNAMES))
    return f"{_surname(more - 1)}-{_SURNAMES[place]}" if more else _SURNAMES[place]
