import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from debater.core.errors import ProviderError, Refused
from debater.core.rules import broken_rules
from debater.journal import Playbook
from debater.models import Calls, parse_model
from debater.models.names import Model, Profile
from debater.reading.flower import price
from debater.reading.flowing import flowed, rough_flow
from debater.reading.pointing import Column, Flowed, sentences_of
from debater.reading.speeches import flow_by_signposts, flow_speech
from debater.reading.transcripts import from_turns, read_transcript
from tests.rounds import empty_round

BOOK = Playbook()
KINDS = BOOK.position_kinds()
MODEL = parse_model("openai:any")
CASE = """Plan: The town should build a bridge at Mill Ford.

Advantage one: Ambulances.
Patients wait forty minutes for the ferry. A bridge cuts that to five.

Advantage two: Orchard Trade.
Growers lose a third of their fruit in the queue."""
OFF = """Good morning. The town is nearly broke. A bridge would close the school.

Helicopters carry the urgent cases

Quill 24: every urgent patient in the valley has been flown to hospital since the spring."""
ANSWERS = "Tolls repay it. So the school stays open. Helicopters cannot fly in fog. Thank you."
READ = read_transcript(f"1AC\n{CASE}\n\n1NC\n{OFF}\n\n2AC\n{ANSWERS}", format="hs-policy").round


def at(start, sheet, act="argue", label="", theirs=(), ours=()):
    return {"start": start, "sheet": sheet, "act": act, "label": label, "theirs": theirs, "ours": ours}


def reply(*moves, **sheets):
    new = [{"name": name, "kind": kind, "side": "aff"} for name, kind in sheets.items()]
    return {"new_sheets": new, "moves": moves}


REPLIES = {
    "1AC": reply(
        at(1, "Case", label="plan"),
        at(2, "Rescue", label="uniqueness"),
        at(3, "Rescue", label="link"),
        at(4, "Orchard Trade", label="impact"),
        Rescue="advantage",
    ),
    "1NC": reply(
        at(1, "", "signpost"),
        at(2, "Budget", label="link"),
        at(4, "Rescue", label="Impact defense", theirs=["1AC.2", "1AC.3", "1NC.1", "9"]),
        Budget="DA",
        Unused="theory",
    ),
    "2AC": reply(
        at(1, "budget", label="link turn", theirs=["1NC.1"]),
        at(3, "Rescue", "extend", theirs=["1NC.2"], ours=["1AC.3", "1AC.2"]),
        at(4, "", "signpost"),
    ),
}


def run(round=READ, replies=REPLIES, model=MODEL, asked=None, **options):
    async def answerer(model, prompt, schema, seat):
        if asked is not None:
            asked.append(prompt)
        if isinstance(given := replies.get(seat.slot, reply(at(1, ""))), Exception):
            raise given
        return json.dumps(given)

    calls = Calls(answerer=answerer, **options)
    return (*asyncio.run(flowed(round, calls, model, BOOK)), calls)


def words(speech):
    return [word for move in speech.moves for word in move.spoken.split()]


def assert_legal_and_whole(round, read=READ):
    for speech, draft in zip(round.speeches, read.speeches, strict=True):
        assert broken_rules(round.before(speech.slot), speech) == []
        assert (words(speech), speech.cards, speech.text) == (words(draft), draft.cards, draft.text)


def test_a_model_cuts_paragraphs_into_moves_and_draws_their_arrows():
    round, notes, _ = run()
    assert [
        (m.position, m.act, m.attack or m.part, m.targets, m.keeps) for m in round.flow.moves.values()
    ] == [
        ("Case", "claim", "plan", (), ()),
        ("Rescue", "argue", "uniqueness", (), ()),
        ("Rescue", "argue", "link", (), ()),
        ("Orchard Trade", "argue", "impact", (), ()),
        ("Budget", "argue", "link", (), ()),
        ("Rescue", "argue", "impact defence", ("1AC.2", "1AC.3"), ()),
        ("Budget", "argue", "link turn", ("1NC.1",), ()),
        ("Rescue", "extend", "link", ("1AC.3", "1NC.2"), ("1AC.2",)),
    ]
    (budget,) = round.speeches[1].positions
    assert (budget.kind, budget.side, round.flow.moves["1NC.1"].signpost) == (
        "disadvantage",
        "neg",
        "Good morning.",
    )
    assert notes == []
    assert_legal_and_whole(round)


def test_each_prompt_opens_with_what_the_one_before_it_cached():
    run(asked=(asked := []))
    _, second, third = asked
    assert len({prompt.system for prompt in asked}) == 1
    assert third.user[: third.shared[0]] == second.user[: second.shared[-1]]


@pytest.mark.parametrize("failure", [Refused("No."), "small talk", reply()])
def test_a_speech_that_the_model_fails_on_is_flowed_by_code_on_the_models_sheets(failure):
    read = read_transcript(f"1AC\n{CASE}\n\n1NC\nOn Ambulances. Few patients wait.\n\n2AC\nMany do.").round
    round, notes, _ = run(read, REPLIES | {"1NC": failure, "2AC": reply(at(1, "Rescue", theirs=["1NC.1"]))})
    assert [(move.position, move.target) for move in round.speeches[1].moves] == [("Rescue", "1AC.2")]
    assert [("1NC" in note, "2AC" in note) for note in notes] == [(True, False)]


def test_a_provider_that_is_down_is_not_asked_again():
    round, notes, _ = run(replies={"1AC": ProviderError("It is down.")}, asked=(asked := []))
    assert (round, len(asked)) == (rough_flow(READ, KINDS), 1)
    assert "1AC, 1NC, 2AC" in notes[0]


def test_a_note_never_holds_a_servers_address():
    _, notes, _ = run(replies={"1AC": Refused("No.")}, model=parse_model("compat:big@http://127.0.0.1:9/v1"))
    assert "big" in notes[0]
    assert "127.0.0.1" not in notes[0]


def test_a_small_model_is_not_asked_and_the_user_is_told():
    round, notes, calls = run(model=parse_model("local"))
    assert (round, calls.usage.calls, len(notes)) == (rough_flow(READ, KINDS), 0, 1)


@pytest.mark.parametrize("replies", [REPLIES, dict.fromkeys(REPLIES, "small talk")])
def test_flowing_leaves_the_cap_a_ballot(replies):
    ballot, call = price(MODEL, 0, 60_000), price(MODEL, 5_000, 500)
    _, notes, calls = run(replies=replies, cap=ballot + 2.5 * call)
    assert calls.usage.calls > 0
    assert calls.dollars_left > ballot - call
    assert "--cap" in notes[-1]


def test_a_long_speech_is_flowed_in_pieces_that_fit_a_short_context():
    long = "\n\n".join(f"Reason {count} is that the river floods the lower road." for count in range(150))
    read = from_turns("Build it.", [("pro", long), ("con", long)])
    every = reply(*(at(start, "") for start in range(1, 151)))
    short = Model(MODEL.name, MODEL.family, Profile(context_tokens=8_000, candidates=5, small=False))
    round, notes, _ = run(read, {each.slot: every for each in read.speeches}, short, asked := [])
    assert (notes, [len(speech.moves) for speech in round.speeches]) == ([], [150, 150])
    assert len(asked) > 2
    assert max(len(prompt.system + prompt.user) for prompt in asked) < 3 * 8_000
    assert_legal_and_whole(round, read)


def test_one_sides_speeches_extend_each_other_and_nothing_is_made_up_for_the_other():
    read = read_transcript(
        "1NC\nBudget DA. A bridge closes the school.\n\n2NC\nAT: Tolls. Nobody will pay."
    ).round
    sheet = read.speeches[0].positions[0].name
    by_model, _, _ = run(read, {"2NC": reply(at(1, sheet, theirs=["2AC.1"], ours=["1NC.1"]))})
    for round in (by_model, rough_flow(read, KINDS)):
        assert [speech.slot for speech in round.speeches] == ["1NC", "2NC"]
        assert {(move.act, move.targets) for move in round.speeches[1].moves} == {("extend", ("1NC.1",))}


def test_a_real_teams_block_points_at_its_first_speech(shared):
    first, *block = rough_flow(
        read_transcript(shared / "word/policy/neg-antitrust.docx").round, KINDS
    ).speeches
    sheets = {move.id: move.position for move in first.moves}
    assert len(block) == 2
    assert all(sheets[move.target] == move.position for speech in block for move in speech.moves)


def test_a_round_that_was_played_keeps_its_own_flow():
    played = READ.but(speeches=[speech.but(verbatim=None) for speech in READ.speeches])
    assert run(played)[:2] == (played, [])
    assert rough_flow(played, KINDS) == played


def test_a_seated_speech_that_the_model_fails_on_comes_with_a_warning():
    async def answerer(*_):
        return "Happy to help!"

    round, warnings = empty_round("hs-policy"), []
    speech = asyncio.run(flow_speech(round, CASE, Calls(answerer=answerer), MODEL, BOOK, warnings.append))
    assert (speech, len(warnings)) == (flow_by_signposts(round, CASE, BOOK), 1)


@pytest.mark.parametrize("turn", ["\nOrchard Trade.", " Orchard.", "\n\nLast, orchard trade:", "\nOrchard –"])
def test_a_sheets_name_alone_turns_to_it(turn):
    said = f"Ambulances advantage. Nobody dies.{turn} Patients wait happily."
    speech = flow_by_signposts(READ.before("1NC"), said, BOOK)
    assert [move.position for move in speech.moves] == ["Ambulances", "Orchard Trade"]


@pytest.mark.parametrize(("opening", "sheets"), [("", 2), ("Contention one: Money.\n", 1)])
def test_a_constructive_opens_a_sheet_by_its_title_unless_it_numbers_them(opening, sheets):
    said = f"{opening}First, Orchard Trade. Fruit rots.\nNext, Tourism. Visitors turn back."
    assert len(flow_by_signposts(empty_round("public-forum"), said, BOOK).positions) == sheets


NAMES = st.sampled_from(["Case", "case", "Ambulances", "New", "", 'A "b"'])
IDS = st.lists(st.sampled_from(["1AC.1", "1AC.2", "1NC.1", "2AC.1", "x"]), max_size=3)
POINTERS = st.builds(
    at,
    st.integers(-1, 6),
    NAMES,
    st.sampled_from(["argue", "extend", "why", "concede", "retract", "signpost"]),
    st.sampled_from(["", "plan", "text", "link", "no link", "weighing", "x"]),
    IDS,
    IDS,
)


@settings(max_examples=40)
@given(st.lists(POINTERS, max_size=5), st.dictionaries(NAMES, st.sampled_from(["counterplan", "case", "x"])))
def test_any_reply_gives_a_legal_speech_with_every_word_in_order(pointers, sheets):
    round = rough_flow(READ, KINDS)
    for draft in round.speeches:
        before = round.before(draft.slot)
        column = Column(draft, before.flow, KINDS)
        column.write(Flowed(**reply(*pointers, **sheets)), sentences_of(draft))
        speech = column.speech()
        assert broken_rules(before, speech) == []
        assert (words(speech), speech.cards) == (words(draft), draft.cards)


def test_a_counterplans_solvency_stays_on_its_sheet():
    said = "Counterplan: The county should run a second ferry.\nSolvency: It halves the wait."
    speech = flow_by_signposts(READ.before("1NC"), said, BOOK)
    assert [(move.position, move.part) for move in speech.moves][1] == ("Counterplan", "solvency")


def test_a_move_may_begin_inside_captions_that_have_no_full_stops():
    (draft,) = from_turns("Build it.", [("pro", "the ferry is slow and the queue is long " * 10)]).speeches
    pieces = [each.text.split() for each in sentences_of(draft)]
    assert max(map(len, pieces)) < 15
    assert [word for piece in pieces for word in piece] == words(draft)
