"""The JSON that outside scripts read. Fields may be added; none is renamed or removed within a version."""

from typing import Any

from debater.core.addresses import without_addresses
from debater.core.ballots import Ballot
from debater.core.cards import Card
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.core.speeches import CrossExamination, Speech
from debater.render.labels import FICTION, decision
from debater.render.sheets import drops

EXPORT_VERSION = 1


def to_json(round: Round) -> dict[str, Any]:
    """A round as plain data. It holds what was said, and none of either side's preparation."""
    cards: dict[str, Card] = {}
    for card in round.cards:
        cards.setdefault(card.id, card)
    shown = {
        "version": EXPORT_VERSION,
        "resolution": round.resolution,
        "format": round.format.name,
        "fiction": round.is_fiction,
        "notice": FICTION if round.is_fiction else None,
        "note": round.settings.note or None,
        "speeches": [_speech_json(speech) for speech in round.speeches],
        "cross_examinations": [_cross_examination_json(cx) for cx in round.cross_examinations],
        "cards": {id: card_json(card) for id, card in cards.items()},
        "dropped_by": {side.value: [move.id for move in drops(round, side)] for side in Side},
        "ballots": [ballot.model_dump(mode="json") for ballot in round.ballots],
        "winner": round.winner and round.winner.value,
        "decision": decision(round.ballots) or None,
        "usage": round.usage.model_dump(),
    }
    # All at once, so that one name on two servers stays two names.
    return without_addresses(shown)


def card_json(card: Card) -> dict[str, Any]:
    """A card with its spans, its origin and the words read aloud."""
    computed = {"read": card.read, "spoken_cite": card.spoken_cite, "fiction": card.origin.fiction}
    return card.model_dump(mode="json") | computed


def speech_json(speech: Speech) -> dict[str, Any]:
    """A speech with every word spoken and its length. Its moves name their cards by id."""
    return without_addresses(_speech_json(speech))


def _speech_json(speech: Speech) -> dict[str, Any]:
    moves = [
        move.model_dump(mode="json", exclude={"cards"})
        | {"shorthand": move.shorthand, "cards": [card.id for card in move.cards]}
        | {"analytic": move.is_analytic, "spoken": move.spoken}
        for move in speech.moves
    ]
    computed = {"seconds": round(speech.seconds, 1), "text": speech.text, "moves": moves}
    return speech.model_dump(mode="json", exclude={"moves", "verbatim"}) | computed


def ballot_json(ballot: Ballot) -> dict[str, Any]:
    """A ballot. Its winner is null if the judge abstained."""
    return without_addresses(ballot.model_dump(mode="json"))


def _cross_examination_json(cx: CrossExamination) -> dict[str, Any]:
    exchanges = [
        {
            "id": id,
            **said.model_dump(),
            "asker": said.asker or cx.asker,
            "answerer": said.answerer or cx.answerer,
        }
        for id, said in cx.by_id.items()
    ]
    return cx.model_dump(mode="json") | {"exchanges": exchanges}
