"""A scripted judge, and a short round for it."""

import asyncio
import json

from debater.journal import Playbook
from debater.judging import decide
from debater.models import Calls, parse_model
from tests.rounds import card, empty_round, then

HOSTED = parse_model("anthropic:claude-test")
SMALL = parse_model("local")


def bridge_round(last="The bridge saves forty lives, and that outweighs a small toll."):
    """A finished round: the neg kicks topicality and goes for a disadvantage."""
    evidence = card(1, "Ferries sink", read="The ferry is not safe in winter and forty people drown.")
    lives = {"position": "Lives", "text": "The bridge saves forty lives.", "cards": [evidence]}
    round = then(empty_round(), lives, opens={"Lives": "advantage"}, by="openai:secret-debater")
    round = then(
        round,
        {"position": "T", "text": "A causeway is no bridge."},
        {"position": "Toll DA", "text": "The toll ruins the market traders."},
        opens={"T": "topicality", "Toll DA": "disadvantage"},
    )
    round = then(round, {"target": "1NC.1"}, {"target": "1NC.2"}, {"act": "extend", "target": "1AC.1"})
    round = then(round, {"act": "extend", "target": "1NC.2", "also": ["2AC.2"]})
    round = then(round, {"target": "2AC.3"})
    round = then(
        round,
        {"act": "extend", "target": "2AC.2", "also": ["2NC.1"]},
        {"act": "extend", "target": "2AC.3", "also": ["1NR.1"]},
    )
    round = then(
        round,
        {"act": "extend", "target": "2NC.1", "also": ["1AR.1"], "text": "The toll ruins every trader."},
        {"act": "extend", "target": "1NR.1", "also": ["1AR.2"], "text": "Few people cross in winter."},
    )
    return then(
        round,
        {"act": "extend", "target": "1AR.1", "also": ["2NR.1"], "text": "The toll is only a penny."},
        {"act": "extend", "target": "1AR.2", "also": ["2NR.2"], "text": last},
    )


def decision(schema, **changes):
    """A sound reply to the ballot's schema."""
    speakers = schema.model_fields["speakers"].annotation.model_fields
    return {
        "flow": [{"slot": "1AC", "note": "Lives, from 1AC.1."}],
        "issues": [{"name": "Lives", "moves": ["1AC.1"], "reason": "It is carded.", "winner": "aff"}],
        "rfd": "Lives outweigh the toll.",
        "deciding": ["1AC.1"],
        "winner": "aff",
        "loser_needed": "Weigh the toll.",
        "speakers": {name: {"fix": "Weigh sooner.", "points": 28.5} for name in speakers},
    } | changes


class Script:
    """An answerer made from `reply(prompt, schema)`. It keeps the prompts that it is sent."""

    def __init__(self, reply=None, **changes):
        self._reply = reply or (lambda prompt, schema: decision(schema, **changes))
        self.prompts = []

    async def __call__(self, model, prompt, schema, seat):
        self.prompts.append(prompt)
        reply = self._reply(prompt, schema)
        return reply if isinstance(reply, str) else json.dumps(reply)


def ballot_from(answerer, round=None, model=HOSTED, **options):
    return asyncio.run(
        decide(round or bridge_round(), model, Calls(answerer=answerer), Playbook(), **options)
    )
