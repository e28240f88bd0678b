"""An assistant in a round against its user."""

import os
import threading
import time
from functools import partial

import docx
import pytest

from debater.api.assistant import Assistant
from debater.api.debate import Debate
from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.events import CardReadied, Directed, Noted, Searched, Seat
from debater.core.notes import CardNote, Cut
from debater.core.sides import Side
from debater.journal import Journal, read_round, write_whole
from debater.journal.drafts import seat_path
from debater.library import Library
from tests.assistant.chat import ANSWER, CASE, ballot, caller, cut_one, ids_in, on, say, started

DOUBT = {
    "text": "Nobody misses a shift over a fare.",
    "on": ["1AC.2"],
    "shorthand": "No link: fares are small",
}


@pytest.fixture
def at_1nc(call, fresh_home):
    """The round's folder, the tools with the round filled in, and the sheet of the user's advantage."""
    name, call = started(call, my_side="neg")
    call("relay_speech", text=CASE, rough=True)
    call("cross_examine", by="me", end=True)
    folder = fresh_home / "rounds" / name
    return folder, call, read_round(folder).flow.moves["1AC.2"].position


def test_a_speech_is_the_assistants_and_reads_the_librarys_own_words(at_1nc):
    folder, call, sheet = at_1nc
    id, number = cut_one(call)
    say(call, on(sheet, DOUBT, {"card": number, "on": ["1AC.2"]}))
    theirs, ours = read_round(folder).speeches
    assert (theirs.by, theirs.verbatim, ours.by) == ("person", CASE, "assistant")
    assert ours.moves[0].shorthand == DOUBT["shorthand"]
    assert ours.cards[0].text == Library.practice().cuts(id)[0].text
    with pytest.raises(InputError, match="has been read"):
        call("cut_cards", cuts=[{"card": id, "tag": ours.moves[1].text}])


def test_a_card_that_cannot_be_read_is_explained_when_it_is_cut(at_1nc, fresh_home):
    _, call, sheet = at_1nc
    id, number = cut_one(call)
    card = Library.practice().cuts(id)[0]
    longer = Card(**card.model_dump(exclude={"id"}) | {"text": f"{card.text} It ends so.", "author": "Twin"})
    (kept := fresh_home / "assistant" / ".cards").mkdir(parents=True, exist_ok=True)
    (kept / f"{longer.id}.json").write_text(longer.model_dump_json(), "utf-8")
    call("open_cards", cards=[longer.id])
    told = call("cut_cards", cuts=[{"card": longer.id, "tag": " ".join(card.read.split()[:12])}])
    assert f"same passage as READY {number}" in told
    lines = [{"card": each, "on": ["1AC.2"]} for each in (number, number + 1)]
    assert f"same passage as {card.spoken_cite}" in call("write_speech", sheets=[on(sheet, *lines)])
    with pytest.raises(InputError, match="quote them exactly in an analytic"):
        call("cut_cards", cuts=[{"card": "1AC.2", "tag": "Fares are small"}])


def test_an_assistant_learns_that_the_user_is_writing_and_none_of_their_words(call, fresh_home):
    name, call = started(call, my_side="neg")
    assert "relay_speech" in call("see_round")
    write_whole(draft := seat_path(fresh_home / "rounds" / name, "1AC"), "zebras")
    assert "writing it on the page" in (told := call("see_round")) and "zebras" not in told
    os.utime(draft, (0, time.time() - 20 * 60))
    assert "20 minutes ago" in call("see_round")


def test_a_speechs_cards_can_be_saved_without_its_analytics(at_1nc, files):
    _, call, sheet = at_1nc
    say(call, on(sheet, DOUBT, {"card": cut_one(call)[1], "on": ["1AC.2"]}))
    for name, only in (("whole", False), ("cards", True)):
        assert "with 1 card" in call("write_word_file", name=name, speech="1NC", cards_only=only)
        words = [each.text for each in docx.Document(files / f"{name}.docx").paragraphs]
        assert (DOUBT["text"] in " ".join(words)) is not only


def test_a_crossfire_says_when_the_sides_change_and_a_long_speech_is_told_before_it_is_given(call):
    _, call = started(call, my_side="neg", format="public-forum")
    assert "of its 240 seconds" in call("relay_speech", text=f"{CASE} " + "Fares hurt the poor. " * 300)
    assert "of its 240 seconds" not in call("relay_speech", text=CASE)
    call("relay_speech", rough=True)
    told = say(call, {"name": "Costs", "kind": "contention", "lines": [{"card": cut_one(call)[1]}]})
    assert "a side asks 2 questions" in told
    for _ in range(2):
        call("cross_examine", by="user", text="Who pays?")
        told = call("cross_examine", by="me", text="Everyone does.")
    assert "YOUR TURN to ask" in told


def test_nothing_is_left_out_of_a_speech_unless_the_assistant_was_told(at_1nc):
    folder, call, sheet = at_1nc
    lines = [
        {"text": 'They said "buses are a human right" today.', "on": ["1AC.2"]},
        {"card": 9},
        {"text": "It is false.", "on": ["1AC.77"]},
        {"text": "Very long indeed. " * 110 + "Unheard ending.", "on": ["1AC.2"]},
        {"text": ""},
    ]
    with pytest.raises(InputError) as refusal:
        call("write_speech", sheets=[on(sheet, *lines)], give="anyway")
    for told in (
        "Line 1 quotes",
        "card 9",
        "1AC.77",
        "Line 4 would not be spoken in full",
        "left out: 1, 2, 5",
    ):
        assert told in str(refusal.value)
    with pytest.raises(InputError, match="was not given"):
        call("write_speech", give="yes")
    with pytest.raises(InputError, match="no line 40"):
        call("write_speech", edits=[{"line": 40, "action": "delete"}])
    assert len(read_round(folder).speeches) == 1
    assert "Not spoken: L1, L2, L5" in call("write_speech", give="anyway")
    assert "human right" not in read_round(folder).speeches[1].text


@pytest.mark.slow
def test_a_speech_that_fills_its_time_is_given_at_once_and_a_long_one_is_not(call, fresh_home):
    name, call = started(call, my_side="neg", format="lincoln-douglas", wpm=80)
    call("relay_speech", text="Contention one is jobs. Free buses get people to work.", rough=True)
    call("cross_examine", by="me", end=True)
    move = list(read_round(fresh_home / "rounds" / name).flow.moves.values())[-1]
    lines = [{"text": " ".join(f"w{n}x{k}" for k in range(60)), "on": [move.id]} for n in range(11)]
    with pytest.raises(InputError, match="too long"):
        call("write_speech", sheets=[on(move.position, *lines)], give="yes")
    cuts = [{"line": line, "action": "delete"} for line in (10, 11)]
    assert "is given" in call("write_speech", edits=cuts, give="yes")


def test_the_draft_and_the_ready_cards_outlast_a_restart(at_1nc):
    folder, call, sheet = at_1nc
    id, number = cut_one(call)
    call("write_speech", sheets=[on(sheet, {"card": number, "on": ["1AC.2"]})])
    again = caller(Assistant())
    assert folder.name in again("see_round")
    again("write_speech", round=folder.name, give="anyway")
    assert [card.id for card in read_round(folder).speeches[1].cards] == [id]


def test_a_card_is_cut_only_once_opened_and_under_a_tag_that_it_bears_out(at_1nc):
    _, call, _ = at_1nc
    (id, *_) = ids_in(call("search_cards", query="fares buses ridership"))
    with pytest.raises(InputError, match="open_cards first"):
        call("cut_cards", cuts=[{"card": id, "tag": "Buses"}])
    call("open_cards", cards=[id])
    with pytest.raises(InputError, match="98765"):
        call("cut_cards", cuts=[{"card": id, "tag": "Buses lose 98765 riders"}])
    for pointer in ("900", "1: purple unicorns", "the first sentence", "2-1"):
        with pytest.raises(InputError, match="points at no words"):
            call("cut_cards", cuts=[{"card": id, "tag": "Buses", "read": [pointer]}])


def test_the_other_sides_preparation_never_shows(at_1nc):
    folder, call, _ = at_1nc
    seat, card = Seat(side=Side.AFF, role="writer", slot="2AC"), next(Library.practice().cards())
    cut = Cut(card=card, tag="SECRET tag", note=CardNote(card=card.id, proves="SECRET note"))
    for event in (
        Noted(seat=seat, text="SECRET plan"),
        Searched(seat=seat, query="SECRET search", offered=()),
        CardReadied(seat=seat, cut=cut),
        Directed(side=Side.AFF, instructions="SECRET orders"),
    ):
        Journal(folder).append(event)
    shown = [call("see_round", show=each) for each in ("now", "rules", "record")] + [call("read_for_ballot")]
    assert "SECRET" not in "".join(shown)
    assert cut_one(call)[1] == 1


def test_only_the_assistants_own_rounds_can_be_named(call, fresh_home):
    Debate(humans="aff", out=fresh_home / "rounds" / "theirs")
    for name in ("theirs", "../rounds/theirs", str(fresh_home / "rounds" / "theirs"), "\0"):
        with pytest.raises(InputError, match="no round called"):
            call("see_round", round=name)
    assert "theirs" not in call("see_round")


def test_each_takes_only_their_own_turn_in_cross_examination(call, fresh_home):
    name, call = started(call, my_side="neg")
    with pytest.raises(InputError, match="not the time for your speech"):
        call("write_speech", sheets=[on("Case", DOUBT)])
    call("relay_speech", text=CASE, rough=True)
    for by, text, why in (
        ("user", "Why?", "out of turn"),
        ("me", 'You said "fares are theft, always"?', "word for word"),
        ("me", "Why " * 40, "limit is 35"),
    ):
        with pytest.raises(InputError, match=why):
            call("cross_examine", by=by, text=text)
    call("cross_examine", by="me", text='Who says "workers miss shifts"?')
    with pytest.raises(InputError, match="out of turn"):
        call("cross_examine", by="me", text="Nobody.")
    call("cross_examine", by="user", text="I do.")
    call("cross_examine", by="user", end=True)
    (cx,) = read_round(fresh_home / "rounds" / name).cross_examinations
    assert [each.answer for each in cx.exchanges] == ["I do."]


def test_the_assistant_flows_the_users_words_and_cannot_change_them(at_1nc):
    folder, call, sheet = at_1nc
    say(call, on(sheet, DOUBT))
    call("cross_examine", by="user", end=True)
    call("relay_speech", text=ANSWER)
    assert len(read_round(folder).speeches) == 2

    def flow(*starts, theirs="1NC.1"):
        line = {"sheet": sheet, "act": "argue", "label": "", "theirs": [theirs], "ours": []}
        return {"new_sheets": [], "moves": [line | {"start": start} for start in starts]}

    with pytest.raises(InputError, match="no line of the negative"):
        call("relay_speech", flow=flow(1, theirs="1AC.1"))
    with pytest.raises(InputError, match="from 1 to 2"):
        call("relay_speech", flow=flow(1, 7))
    call("relay_speech", flow=flow(1, 2))
    speech = read_round(folder).speeches[2]
    assert (speech.text, [move.target for move in speech.moves]) == (ANSWER, ["1NC.1", "1NC.1"])


@pytest.mark.slow
def test_waiting_ends_when_the_user_has_spoken_elsewhere(call, fresh_home):
    name, call = started(call, my_side="neg")
    student = threading.Thread(target=Debate.resume(fresh_home / "rounds" / name).give, args=(CASE,))
    student.start()
    assert "Workers miss shifts" in call("see_round", wait=45)
    student.join()


@pytest.mark.slow
def test_a_turn_waits_for_another_writer_to_let_go(at_1nc):
    folder, call, _ = at_1nc
    held = Journal(folder).writing()
    held.__enter__()
    threading.Timer(0.3, partial(held.__exit__, None, None, None)).start()
    assert ids_in(call("search_cards", query="fares"))


def test_a_ballot_before_the_end_is_checked_but_not_saved(at_1nc):
    folder, call, _ = at_1nc
    assert "not saved" in call("cast_ballot", **ballot(["1A"], "1AC.2"))
    assert not read_round(folder).panel


@pytest.mark.slow
def test_a_disputed_card_is_read_whole_before_the_ballot_counts(at_1nc):
    folder, call, sheet = at_1nc
    say(call, on(sheet, {"card": cut_one(call)[1], "on": ["1AC.2"]}))
    call("cross_examine", by="user", end=True)
    call("relay_speech", text="Their card says the opposite of its tag.", rough=True)
    dispute = {"move": "1NC.1", "author": "", "disputed_in": ["2AC.1"], "dispute": "What it says."}
    vote = ballot(["1A", "1N", "2A"], "1AC.2", call_for=[dispute])
    unread = read_round(folder).cards[0]
    assert unread.cite.split()[-1].replace('"', "'") in call("cast_ballot", **vote)
    assert "passes the checks" in call("cast_ballot", **vote)
