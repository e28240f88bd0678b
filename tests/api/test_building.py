"""A speech built from cards, blocks and analytics, from Python and at the command line."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from debater import Debate
from debater.bench.scripted import ScriptedDebater
from debater.cli.sparring import instructions
from debater.core.drafts import MAX_PIECES, DraftPiece, SpeechDraft
from debater.core.errors import InputError
from debater.core.settings import Team
from debater.core.turns import Waiting
from debater.journal import JOURNAL_FILE, Journal, Playbook, read_round
from debater.library import Library
from debater.library.word import read_cards
from debater.reading.speeches import flow_by_signposts, read_speech
from debater.render.word import speech_document
from tests.building import FOR_AFF, FOR_NEG, due_2ac, waiting_round
from tests.playing import SMALL, STRONG
from tests.rounds import card, empty_round
from tests.team_files import filed_card, word_file

BOOK = Playbook()
WORDS = st.lists(st.sampled_from(["tolls", "fall", "Ferries", "sink.", "no", "link"]), min_size=1, max_size=9)
PIECES = st.lists(
    st.one_of(
        WORDS.map(" ".join),
        st.integers(0, 40).map(lambda number: filed_card(f"Tag {number}")),
        st.sampled_from(["Budget DA", "Case"]).map(DraftPiece.heading),
    ),
    max_size=8,
)


@pytest.fixture
def debate(tmp_path):
    return Debate.resume(waiting_round(tmp_path / "round", SMALL), answerer=ScriptedDebater())


@settings(max_examples=20)
@given(PIECES)
def test_flowing_keeps_every_word_and_card_of_a_draft_and_so_its_time(parts):
    draft = SpeechDraft.of(*parts, "That is all.")
    speech = flow_by_signposts(due_2ac(), draft, BOOK)
    assert (speech.text.split(), speech.cards) == (draft.text.split(), draft.cards)
    assert speech.seconds == draft.seconds(speech.wpm)


def test_a_draft_of_words_alone_is_flowed_as_those_words_are():
    said = "2AC\nOn the Budget DA, no link.\n\nOn Blackouts, extend the grid card."
    as_draft = flow_by_signposts(due_2ac(), SpeechDraft.of(said), BOOK)
    assert as_draft == flow_by_signposts(due_2ac(), said, BOOK) and len(as_draft.moves) == 2


def test_a_block_goes_on_its_sheet_and_a_signpost_after_it_turns_to_another(debate):
    block = debate.find_blocks()[0]
    speech = debate.give(SpeechDraft.of(block, "On Blackouts, storms are no answer to firm power."))
    assert [(move.position, move.block) for move in speech.moves] == [
        *[("Budget DA", block.id)] * 3,
        ("Blackouts", ""),
    ]
    assert (block.title, "read") in [
        (use.block.title, use.status) for use in debate.files_report().sides[0].blocks
    ]


def test_a_search_offers_the_sides_own_cards_and_leaves_no_trace(debate):
    journal = (debate.folder / JOURNAL_FILE).read_bytes()
    assert [each.tag for each in debate.find_cards("tidal sluices")] == [FOR_AFF.tag]
    assert not debate.find_cards("herons mudflats") and not debate.find_blocks("herons")
    assert [block.title for block in debate.find_blocks("lunar orbit")] == ["2AC — AT: Moon DA"]
    assert (debate.folder / JOURNAL_FILE).read_bytes() == journal
    assert FOR_NEG.id not in {each.id for each in debate.find_cards(FOR_NEG.tag)}


def test_a_card_keeps_its_words_under_a_new_tag_and_highlighting(debate):
    (found,) = debate.find_cards("tidal sluices")
    piece = DraftPiece.reading(found, "My own tag").highlighted([(0, 9)])
    (move,) = debate.give(SpeechDraft.of(piece)).moves
    assert (move.text, move.cards[0].text, move.cards[0].read) == ("My own tag", found.text, found.text[:9])
    with pytest.raises(InputError, match="outside"):
        piece.highlighted([(0, len(found.text) + 1)])


def test_practice_cards_and_real_cards_never_mix(debate):
    with pytest.raises(InputError, match="never mix"):
        SpeechDraft.of(card(1), FOR_AFF)
    with pytest.raises(InputError, match="never mix"):
        debate.dry_run(SpeechDraft.of(card(1)))


def test_a_draft_refuses_what_is_no_piece_and_too_many(tmp_path):
    with pytest.raises(InputError, match="read_speech"):
        SpeechDraft.of(tmp_path)
    with pytest.raises(InputError, match="1,000"):
        SpeechDraft.of(*["No link."] * (MAX_PIECES + 1))


def test_a_speech_document_reads_back_as_the_same_speech(debate, tmp_path):
    unmarked = filed_card("Read whole").but(highlight=())
    mine = DraftPiece.reading(FOR_AFF, "My own tag").highlighted([(0, 9)])
    draft = SpeechDraft.of(
        debate.find_blocks()[0], DraftPiece.heading("Blackouts"), "Extend it.", mine, unmarked
    )
    (path := tmp_path / "2AC.docx").write_bytes(speech_document(draft, "2AC"))
    back = read_speech(path, "2AC")
    assert (back.text, back.notes) == (draft.text, ())
    assert [move.position for move in debate.draft(path).moves] == ["Budget DA"] * 3 + ["Blackouts"] * 3


def test_a_real_speech_document_is_flowed_the_same_through_a_draft(shared):
    paths = sorted(shared.rglob("*1[aA][cC]*.docx"))[:1]
    assert paths
    for path in paths:
        assert flow_by_signposts(empty_round(), read_speech(path), BOOK) == flow_by_signposts(
            empty_round(), path, BOOK
        )


def test_a_failed_flowing_model_is_told_of(tmp_path):
    async def nonsense(*_):
        return "{}"

    tried = Debate.resume(waiting_round(tmp_path / "round", STRONG), answerer=nonsense).dry_run("No link.")
    assert tried.is_rough and "guess from signposts" in tried.notes[0]


def test_a_person_cannot_take_their_assistants_turn(tmp_path):
    seats = empty_round(humans=("1AC", "1NC"), assistant=("1AC",), aff=Team(model=SMALL)).settings
    with pytest.raises(InputError, match="assistant's turn"):
        Debate.resume(Journal.create(tmp_path / "round", seats, ()).folder).give("Build it.")


def test_a_dry_run_lists_what_is_left_unanswered_and_keeps_that_out_of_the_round(debate, cli, tmp_path):
    (path := tmp_path / "2AC.txt").write_text("On the Budget DA, the plan does not blow up spending.")
    note = "Unanswered on Blackouts, by the flow's arrows: 1NC.2 Storms cause outages"
    assert debate.dry_run(path).notes == (note,)
    assert note in " ".join(cli("resume", debate.folder, "--speech", path, "--dry-run").err.split())
    debate.give(path)
    assert "Unanswered" not in (debate.folder / "journal.jsonl").read_text()


def test_a_dry_run_shows_the_moves_and_time_and_gives_nothing(debate, cli, tmp_path):
    path = word_file(
        tmp_path / "2AC.docx", "## Budget DA\nNo link at all.\nC The deficit has burst", words=105
    )
    done = cli("resume", debate.folder, "--speech", path, "--dry-run", "--json")
    told = json.loads(done.out)
    assert [move["position"] for move in told["moves"]] == ["Budget DA"] * 2
    assert told["seconds"] == round(len(told["text"].split()) * 60 / 230, 1) > 25
    assert "2 arguments, 1 card, 0:3" in cli("resume", debate.folder, "--speech", path, "--dry-run").out
    assert read_round(debate.folder) == debate.round
    assert "--speech FILE" in cli("resume", debate.folder, "--dry-run").err
    assert "changes nothing" in cli("resume", debate.folder, "--speech", path, "--dry-run", "--cap", 3).err


@pytest.mark.slow
def test_a_search_writes_the_chosen_cards_to_word_in_the_order_chosen(cli, tmp_path):
    search, out = ("evidence", "search", "buses", "--practice"), tmp_path / "cards.docx"
    assert cli(*search, "--pick", "4,1-2", "--out", out).code == 0
    found = Library.practice().search("buses")
    assert [each.id for each in read_cards(out.read_bytes())] == [found[at].id for at in (3, 0, 1)]
    out.unlink()
    for wrong, fix in (("11", "raise --top"), ("2-1", "1,3-5"), ("first", "1,3-5"), ("", "1,3-5")):
        assert fix in cli(*search, "--pick", wrong, "--out", out).err
    assert "--out" in cli(*search, "--pick", "1").err and not out.exists()


def test_the_terminal_says_how_much_of_a_cross_examination_is_left():
    assert "1:35 of" in instructions(Waiting(kind="question", slot="1NC", speaker="1A", seconds=95), "resume")
