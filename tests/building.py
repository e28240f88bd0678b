"""A round with a library and both sides' files, which waits for a person's 2AC."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from debater.core.cards import Origin
from debater.core.rounds import as_events
from debater.core.settings import Team
from debater.core.speeches import CrossExamination
from debater.journal import Journal
from debater.reading.files import read_files
from tests.rounds import empty_round, then
from tests.team_files import AFF, NEG, filed_card, word_file

FOR_AFF = filed_card("Tidal sluices last a century").but(origin=Origin(source="ours", side="aff"))
FOR_NEG = filed_card("Silt chokes every turbine").but(origin=Origin(source="theirs", side="neg"))
THEIRS_READ = filed_card("The plan blows up spending")


def due_2ac():
    grid = {"position": "Blackouts", "text": "The grid is failing now", "cards": [filed_card("The grid")]}
    round = then(empty_round(), grid, opens={"Blackouts": "advantage"})
    link = {"position": "Budget DA", "part": "link", "text": THEIRS_READ.tag, "cards": [THEIRS_READ]}
    storms = {"target": "1AC.1", "text": "Storms cause outages"}
    round = then(round, link, storms, opens={"Budget DA": "disadvantage"})
    asked = [CrossExamination(of=each.name, asker="1A", answerer="1N") for each in round.format.slots[:2]]
    return round.but(cross_examinations=asked)


@cache
def _files():
    with TemporaryDirectory() as folder:
        return [
            read_files(word_file(Path(folder, f"{side}.docx"), outline), side).but(loose=[loose])
            for side, outline, loose in (("aff", AFF, FOR_AFF), ("neg", NEG, FOR_NEG))
        ]


def waiting_round(folder, model, **changes):
    """The round's folder. Each side is kept to its files, so that it needs no library."""
    round, team = due_2ac(), Team(model=model)
    settings = round.settings.but(
        **{"aff": team, "neg": team, "judges": [model], "humans": ["2AC"]} | changes
    )
    for files in _files():
        settings = settings.with_files(files, only=True)
    journal = Journal.create(folder, settings, as_events(round))
    for files in _files():
        journal.keep_files(files)
    return journal.folder
