"""A kind of position from a user's playbook is read, flowed, audited and judged by its traits."""

import asyncio
import re

import pytest

from debater.checks.audit.checks import audit
from debater.core.errors import InputError
from debater.core.sides import Side
from debater.journal import Playbook
from debater.journal.files import SHIPPED
from debater.judging import decide
from debater.models import Calls
from debater.reading.speeches import flow_by_signposts
from tests.judging.scripted import SMALL
from tests.judging.test_comparing import moved_by
from tests.reading.test_speeches import ANSWERS, CASE, OFF
from tests.rounds import empty_round, then

AMENDMENT = r"""
title = "Amendment"
aliases = ["AM"]
off_case = true
advocacy = true
cue = 'move to amend'

[[parts]]
name = "wording"
shows = "What is changed."
card = "none"
proposal = true

[[parts]]
name = "gain"
shows = "What is better."

[[parts]]
name = "price"
shows = "What it costs."

[[answers]]
name = "adoption"
shows = "The proposer accepts it."
part = "wording"
cue = 'friendly'
only_by = "aff"

[[answers]]
name = "too dear"
shows = "It costs too much."
part = "price"
"""


def playbook(folder, **kinds):
    (folder / "workflows/positions").mkdir(parents=True, exist_ok=True)
    for name, text in kinds.items():
        (folder / f"workflows/positions/{name}.toml").write_text(text, encoding="utf-8")
    return Playbook(folder)


def flowed(book, *sources):
    round = empty_round()
    for source in sources:
        round = round.but(speeches=(*round.speeches, flow_by_signposts(round, source, book)))
    return round


def test_a_users_kind_is_read_by_its_own_names_and_cues(tmp_path):
    round = flowed(
        playbook(tmp_path, amendment=AMENDMENT),
        CASE,
        "Next off, the Toll AM.\nCharge each car a pound. Price: one booth. Gain: the debt is paid.",
        "On the Toll AM. We take it as friendly.\nA booth is too dear for this town.",
    )
    assert round.flow.positions["Toll AM"].kind == "amendment"
    assert [move.part for move in round.speeches[1].moves] == ["wording", "price", "gain"]
    assert [(move.attack, move.target) for move in round.speeches[2].moves] == [
        ("adoption", "1NC.1"),
        ("too dear", "1NC.2"),
    ]


def test_a_kinds_cue_names_it_when_no_heading_does(tmp_path):
    round = flowed(playbook(tmp_path, amendment=AMENDMENT), CASE, "First off, tolls. We move to amend it.")
    assert [position.kind for position in round.speeches[1].positions] == ["amendment"]


def test_the_audit_holds_a_users_kind_to_its_traits(tmp_path):
    round = then(empty_round(), {"position": "Tolls"}, opens={"Tolls": "amendment"})
    round = then(
        round,
        {"target": "1AC.1", "attack": "adoption"},
        {"position": "Ferry", "text": "Conditionality is bad."},
        opens={"Ferry": "amendment"},
    )
    marks = audit(round, playbook(tmp_path, amendment=AMENDMENT))
    assert [mark.moves for mark in marks if mark.check == "contradiction"] == [("1NC.1",), ("1NC.2",)]


def test_position_files_with_no_traits_read_as_ours_do(tmp_path):
    first = "title|aliases|off_case|procedural|advice|name|shows|card|essential|search|opening|part|offence"
    plain = {
        path.stem: "\n".join(re.findall(rf"^(?:\[\[.*|(?:{first}) = .*)", path.read_text("utf-8"), re.M))
        for path in (SHIPPED / "workflows/positions").glob("*.toml")
    }
    book = playbook(tmp_path, **plain)
    assert book.position_kinds() == Playbook().position_kinds()
    assert flowed(book, CASE, OFF, ANSWERS) == flowed(Playbook(), CASE, OFF, ANSWERS)


def test_a_step_named_like_one_of_ours_has_its_traits(tmp_path):
    own = AMENDMENT.replace('"wording"', '"link"').replace('"too dear"', '"no link"')
    kind = playbook(tmp_path, precedent=own).position_kinds()["precedent"]
    assert kind.answers[1].is_cued_by("It doesn't link.")
    assert kind.parts[0].pivot and not kind.parts[0].leads


def test_a_cue_that_is_no_pattern_is_refused_by_name(tmp_path):
    book = playbook(tmp_path, amendment=AMENDMENT.replace("'friendly'", "'(friendly'"))
    with pytest.raises(InputError, match=r"amendment.toml: answers.0.cue: .*not a regular expression"):
        book.position_kinds()


@pytest.mark.parametrize(
    ("setting", "issues"), [("as argued", ["Lives", "Tolls"]), ("not voted on", ["Lives"])]
)
def test_a_paradigms_setting_governs_the_kind_that_names_it(tmp_path, setting, issues):
    book = playbook(tmp_path, amendment=f'judged_by = "kritiks"\n{AMENDMENT}')
    round = then(empty_round(), {"position": "Lives"}, opens={"Lives": "advantage"})
    round = then(round, {"position": "Tolls"}, opens={"Tolls": "amendment"})
    while slot := round.next_slot:
        round = then(round, {"act": "extend", "target": "1AC.1" if slot.side is Side.AFF else "1NC.1"})
    paradigm = f'+++\nkritiks = "{setting}"\n+++\nI judge as I please.'
    ballot = asyncio.run(decide(round, SMALL, Calls(answerer=moved_by("2AR")), book, paradigm=paradigm))
    assert sorted({finding.issue for finding in ballot.findings} - {"Weighing"}) == issues
