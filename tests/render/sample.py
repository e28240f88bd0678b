"""A finished round with one of everything that a view must show."""

from debater.core.ballots import Ballot, Finding, SpeakerPoints
from debater.core.cards import Origin
from debater.core.events import BallotCast, Questioned, SpeechGiven, Usage
from debater.core.marks import Mark
from debater.core.speeches import CrossExamination, Exchange
from debater.journal import Journal
from tests.rounds import card, empty_round, then

MARK = Mark(check="new argument", side="aff", slot="2AR", moves=("2AR.2",), message="It is new in the 2AR.")


def ballot(winner, **fields):
    return Ballot(
        **{"judge": "test:judge", "rfd": "The turn in 2AC.2 decides it.", "winner": winner} | fields
    )


def sample(word="plain"):
    """The round, with `word` in every field that a card, a model or a person fills."""
    bridge, toll = f"Bridge {word}", f"Toll DA {word}"
    cut = card(
        1, f"Old tag {word}", f"Trips get shorter {word}", cite=f"Cite {word}", author=f"Testor {word}"
    )
    ours = card(2, origin=Origin(fiction=True, our_highlight=True))
    round = empty_round()
    round = round.but(settings=round.settings.but(resolution=f"Resolved: {word}"))
    round = then(
        round,
        {"position": bridge, "part": f"harms {word}", "text": f"New tag {word}", "cards": [cut]},
        {"position": bridge, "signpost": f"Next {word}.", "text": f"Ferries are slow {word}"},
        opens={bridge: f"advantage {word}"},
        roadmap=f"One advantage {word}.",
        by=f"test:{word}",
    )
    round = then(
        round,
        {"position": toll, "part": "link", "cards": [ours]},
        {"target": "1AC.1", "attack": f"no link {word}", "premise": word, "cx": "1AC.CX1"},
        opens={toll: "disadvantage"},
    )
    round = then(round, {"target": "1NC.1"}, {"target": "1NC.1"}, {"target": "1NC.2"})
    round = then(round, {"act": "extend", "target": "1NC.1", "also": ["2AC.2"]})
    round = then(round, {"target": "2AC.3"}, verbatim=f"My own words {word}.\nA second line.")
    round = then(round, {"act": "extend", "target": "2AC.1"}, {"act": "concede", "target": "1NR.1"})
    round = then(round, {"act": "extend", "target": "1NC.1"})
    round = then(round, {"act": "extend", "target": "2AC.1"}, {"position": bridge})
    said = Exchange(question=f"Who pays {word}?", answer=f"The town {word}.", about="1AC.1")
    cast = ballot(
        "aff",
        judge=f"test:{word}",
        paradigm=f"flow {word}",
        rfd=f"I vote on 2AR.1 {word}.\nNothing else is close.",
        findings=[Finding(issue=toll, reason=f"Dropped {word}.", winner="aff", moves=("2AC.1", "2NR.1"))],
        deciding=("2AR.1",),
        loser_needed=f"An answer {word}.",
        points=[SpeakerPoints(speaker="1A", points=28.5, rank=1, fix=f"Slow down {word}.")],
        caveats=(f"Same family {word}.",),
    )
    return round.but(
        cross_examinations=[CrossExamination(of="1AC", asker="2N", answerer="1A", exchanges=[said])],
        panel={0: cast},
        usage=Usage(calls=3, input_tokens=1200, output_tokens=300, cost=0.25),
    )


def events_of(round):
    for speech in round.speeches:
        yield SpeechGiven(speech=speech)
        if cx := round.cross_examination(speech.slot):
            yield Questioned(cross_examination=cx)
    for chair, cast in round.panel.items():
        yield BallotCast(ballot=cast, chair=chair)


def saved(round, folder):
    return Journal.create(folder, round.settings, tuple(events_of(round))).folder
