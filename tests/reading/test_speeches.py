import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.errors import InputError, ProviderError
from debater.core.rules import broken_rules
from debater.journal import Playbook
from debater.models import Calls, parse_model
from debater.reading.lines import lines_of_file
from debater.reading.speeches import check_document, flow_by_signposts, flow_speech
from tests.rounds import empty_round

PLAYBOOK = Playbook()
CASE = """Plan: The town should build a bridge at Mill Ford.

Advantage one: Ambulances.
Patients wait forty minutes for the ferry now.
The plan cuts that to five.
That prevents deaths."""
OFF = """First off, topicality. Interpretation: a bridge means a road. Violation: it is a footway.

Next off, the Budget DA.
The budget is balanced now.
The plan costs ten million.
The impact is that schools close.

Counterplan: The county should run a second ferry. That solves the wait.

On Ambulances. No impact: helicopters carry urgent patients, so there are no deaths."""
ANSWERS = """The order is T, the DA, the counterplan, then case.
On topicality. We meet: it carries cars.
On the Budget DA. Non-unique: the town is in debt. Second, turn: tolls pay for schools.
Now the counterplan. Perm do both.
On Ambulances, extend that we prevent deaths: helicopters cannot fly in fog."""


def after(*sources, format="hs-policy"):
    round = empty_round(format)
    for source in sources:
        speech = flow_by_signposts(round, source, PLAYBOOK)
        assert broken_rules(round, speech) == []
        round = round.but(speeches=(*round.speeches, speech))
    return round


def flowed(answerer, model="openai:any"):
    round = after(CASE, OFF)
    return asyncio.run(flow_speech(round, ANSWERS, Calls(answerer=answerer), parse_model(model), PLAYBOOK))


def test_signposts_give_positions_and_parts():
    round = after(CASE, OFF)
    assert [(move.position, move.act, move.part) for move in round.flow.moves.values()][:-1] == [
        ("Case", "claim", "plan"),
        *(("Ambulances", "argue", part) for part in ("uniqueness", "link", "impact")),
        *(("Topicality", "argue", part) for part in ("interpretation", "violation")),
        *(("Budget DA", "argue", part) for part in ("uniqueness", "link", "impact")),
        *(("Counterplan", "argue", part) for part in ("text", "solvency")),
    ]
    kinds = [position.kind for position in round.flow.positions.values()]
    assert kinds == ["case", "advantage", "topicality", "disadvantage", "counterplan"]


def test_answers_aim_at_the_part_that_they_attack():
    speech = after(CASE, OFF, ANSWERS).speeches[-1]
    assert [(move.act, move.target, move.attack, move.also) for move in speech.moves] == [
        ("argue", "1NC.2", "we meet", ()),
        ("argue", "1NC.3", "non-unique", ()),
        ("argue", "1NC.4", "link turn", ()),
        ("argue", "1NC.6", "permutation", ()),
        ("extend", "1AC.4", "", ("1NC.8",)),
    ]
    assert (speech.text, speech.by) == (ANSWERS, "person")


@pytest.mark.parametrize("failure", ["small talk", "provider", "small model"])
def test_the_speech_is_flowed_by_code_when_no_model_can_help(failure):
    async def answerer(*_):
        assert failure != "small model"
        if failure == "provider":
            raise ProviderError("It is down.")
        return "Happy to help!"

    speech = flowed(answerer, "local" if failure == "small model" else "openai:any")
    assert speech == after(CASE, OFF, ANSWERS).speeches[-1]


PIECES = st.sampled_from(
    [*f"{CASE}\n{OFF}\n{ANSWERS}".split("\n"), "We concede 1NC.2.", "Extend 1AC 9.", "2AC: no", "# Off"]
)


@given(st.lists(st.lists(PIECES, max_size=8), min_size=1, max_size=5))
def test_any_typed_speech_is_legal_and_keeps_its_words(speeches):
    texts = ["\n".join(("Hello all.", *pieces)) for pieces in speeches]
    for text, speech in zip(texts, after(*texts).speeches, strict=True):
        typed = [word.strip(".:") for word in text.split() if word != "#"]
        assert [word.strip(".:") for word in speech.text.split()] == typed
        assert [word.strip(".:") for move in speech.moves for word in move.spoken.split()] == typed


def test_a_note_above_a_tag_is_kept_but_is_no_argument():
    speech = after("## Ambulances\n\n#### *find a card\n\n#### Patients wait for the ferry now.").speeches[0]
    assert [(move.signpost, move.text) for move in speech.moves] == [
        ("Ambulances. *find a card", "Patients wait for the ferry now.")
    ]


def test_the_negative_never_opens_an_advantage():
    speech = after(CASE, "## Adv 2\n\nNobody minds a queue.").speeches[1]
    assert (speech.positions, speech.moves[0].target[:3]) == ((), "1AC")


def test_a_whole_round_document_gives_the_part_headed_with_the_slot(tmp_path):
    path = tmp_path / "round.txt"
    path.write_text(f"1AC\n{CASE}\n\n2AC\n{ANSWERS}", encoding="utf-8")
    assert after(path).speeches[0].text == CASE
    with pytest.raises(InputError, match="has the 1AC, 2AC, but no 1NC"):
        check_document(path, PLAYBOOK.format("hs-policy"), "1nc")


@pytest.mark.parametrize("name", ["empty.txt", "empty.docx", "case.pdf", "missing.txt"])
def test_a_document_that_cannot_be_seated_fails_early(tmp_path, name):
    if name != "missing.txt":
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=name):
        check_document(tmp_path / name, PLAYBOOK.format("hs-policy"), "1AC")


def test_real_documents_keep_every_card_and_show_their_positions(shared):
    paths = [shared / "word/policy" / name for name in ("1ac-arms-sales.docx", "1nc-water.docx")]
    round = after(*paths)
    for path, speech in zip(paths, round.speeches, strict=True):
        assert speech.cards == [line.card for line in lines_of_file(path) if line.card]
    assert round.flow.moves["1AC.1"].part == "plan"
    kinds = [position.kind for position in round.speeches[1].positions]
    assert kinds == ["topicality"] * 2 + ["counterplan"] * 2 + ["disadvantage"] * 3
    assert sum(move.part == "text" for move in round.speeches[1].moves) == 2
