"""What a scripted assistant and its user say."""

import re
from functools import partial

from pydantic import validate_call

from debater.api.assistant import Assistant

CASE = """Plan: The city should make every bus free to ride.

Advantage one is jobs. Workers miss shifts because of fares. Free buses get them to work. Lost wages hurt."""
ANSWER = "They say that nobody will ride, but people ride whatever is free. Extend our jobs argument."


def caller(assistant: Assistant):
    """Calls a tool with plain data, as a client would."""
    return lambda tool, **arguments: validate_call(getattr(assistant, tool))(**arguments)


def started(call, **options):
    """A new round's name, and `call` with it filled in."""
    name = re.search(r"The round is (\S+),", call("start_round", **options))[1]
    return name, partial(call, round=name)


def ids_in(results):
    return re.findall(r"(?m)^([0-9a-f]{16}) ", results)


def cut_one(call, query="fares buses ridership"):
    """Find a card, and cut it under the first words that it reads. Returns its id and READY number."""
    id = ids_in(call("search_cards", query=query))[0]
    words = re.search("«(.*?)»", call("open_cards", cards=[id]))[1].split()[:12]
    return id, int(
        re.search(r"READY (\d+)", call("cut_cards", cuts=[{"card": id, "tag": " ".join(words)}]))[1]
    )


def say(call, *sheets):
    """Give a short speech."""
    call("write_speech", sheets=list(sheets))
    return call("write_speech", give="anyway")


def on(sheet, *lines):
    return {"name": sheet, "lines": list(lines)}


def ballot(speakers, deciding, **changes):
    return {
        "flow": [],
        "issues": [{"name": "Jobs", "moves": [deciding], "reason": "It was never met.", "winner": "aff"}],
        "rfd": "The jobs argument stands.",
        "deciding": [deciding],
        "winner": "aff",
        "loser_needed": "An answer on jobs.",
        "speakers": [{"speaker": each, "fix": "Weigh.", "points": 28.5} for each in speakers],
    } | changes
