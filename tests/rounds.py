"""Short ways to write rounds in tests."""

import random

from debater.core.cards import Card, Origin
from debater.core.moves import Move
from debater.core.positions import Position
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.speeches import Speech
from debater.journal import Playbook

RESOLUTION = "Resolved: The town should build a bridge."


def card(seed, tag="The bridge shortens the trip", read=None, **fields):
    """An invented card whose body depends on `seed`, with `read` as its highlighted words."""
    rng = random.Random(seed)
    filler = " ".join("".join(rng.choices("aeilnorst", k=6)) for _ in range(40))
    read = read or f"{tag} {filler[:62]}."
    defaults = {
        "author": "Testor",
        "year": 2025,
        "cite": "Testor 25 (invented)",
        "origin": Origin(fiction=True),
    }
    return Card(tag=tag, text=f"{read} {filler}.", highlight=((0, len(read)),), **defaults | fields)


def empty_round(format="hs-policy", **settings):
    return Round(settings=Settings(resolution=RESOLUTION, format=Playbook().format(format), **settings))


def speech(round, *moves, opens=None, **fields):
    """The round's next speech. Each move is a dict of Move's fields; `opens` maps new positions to kinds."""
    slot = round.next_slot
    made = []
    for count, move in enumerate(moves, 1):
        sheet = round.flow.moves[move["target"]].position if move.get("target") in round.flow.moves else ""
        defaults = {"act": "argue", "position": sheet, "text": f"Point {count} of the {slot.name} holds up."}
        made.append(Move(id=f"{slot.name}.{count}", **defaults | move))
    positions = [Position(name=name, kind=kind, side=slot.side) for name, kind in (opens or {}).items()]
    defaults = {
        "slot": slot.name,
        "side": slot.side,
        "speaker": slot.speaker,
        "seconds_allowed": slot.seconds,
    }
    return Speech(positions=positions, moves=made, **defaults | fields)


def then(round, *moves, **fields):
    """The round with its next speech given."""
    return round.but(speeches=(*round.speeches, speech(round, *moves, **fields)))
