"""What a team's agents read, say to each other, and may spend."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from debater import Debate, Side, Team, read_round
from debater.core.errors import Refused
from debater.core.events import Called, CardNoted, CardReadied, Posted, Rejected, Working
from debater.core.text import sentences
from debater.journal import Playbook, read_events
from debater.journal.files import SHIPPED
from debater.players.allowance import RESEARCH_CHAT, research_calls, solo_turns
from tests.playing import SMALL, Listening, lines_in, practice, redone, steps, warnings_in

MORE = {"searches": ["ferries and buses"], "open": [1, 2], "filed_with": [1]}


def unread_sentences(card):
    return [each for each in sentences(card.text) if each[:25] not in card.read and len(each) > 40]


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    """Every prompt of the first three speeches, with the round."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEBATER_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("DEBATER_ENCODERS", "off")
        listening = Listening()
        listening.debate = practice(listening, model="anthropic:scripted")
        steps(listening.debate, 3)
    return listening


def shown(heard, *seat):
    return re.sub(r"[«»]|\(\d+\) ", "", heard.told(*seat))


def test_a_side_reads_whole_each_of_its_own_cards_before_it_reads_them_aloud(heard):
    unread = [each for card in heard.debate.speeches[0].cards for each in unread_sentences(card)]
    assert len(unread) > 10
    for role in ("researcher", "reviewer"):
        assert [each for each in unread if each not in shown(heard, Side.AFF, role, "1AC")] == []


def test_the_opponents_cards_are_read_whole_once_and_the_notes_last(heard):
    unread = [each for card in heard.debate.speeches[0].cards for each in unread_sentences(card)]
    assert all(each in shown(heard, Side.NEG, "questioner", "1AC") for each in unread)
    assert not any(each in shown(heard, Side.NEG, "writer", "1NC") for each in unread)
    notes = [
        e.note for e in read_events(heard.debate.folder) if isinstance(e, CardNoted) and e.seat.slot == "1AC"
    ]
    assert len(notes) == len(heard.debate.speeches[0].cards)
    assert all(note.gives_away in heard.told(Side.NEG, "witness", "1NC") for note in notes)


def test_a_witness_has_the_whole_of_the_card_that_it_is_asked_about(heard):
    round = heard.debate.round
    cards = [
        card for each in round.cross_examinations[0].exchanges for card in round.flow.moves[each.about].cards
    ]
    unread = [each for card in cards for each in unread_sentences(card)]
    assert unread and all(each in shown(heard, Side.AFF, "witness", "1AC") for each in unread)


def test_each_line_of_questions_has_heard_the_answers_before_it(heard):
    asked = [prompt.user for seat, prompt in heard.calls if (seat.role, seat.slot) == ("questioner", "1AC")]
    answers = [exchange.answer for exchange in heard.debate.round.cross_examinations[0].exchanges]
    known = [sum(answer in prompt for answer in answers) for prompt in asked]
    assert len(known) == 4 and known[0] == 0 and known == sorted(set(known))


def test_what_one_member_posts_is_what_the_next_reads_and_is_in_the_journal(heard):
    events = read_events(heard.debate.folder)
    posts = [e for e in events if isinstance(e, Posted) and (e.seat.slot, e.seat.chat) == ("2AC", "")]
    assert [post.seat.role for post in posts[:6]] == [
        *("librarian", "strategist", "researchers", "writer", "librarian", "coach")
    ]
    coach = heard.told(Side.AFF, "coach", "2AC")
    assert all(row in coach for post in posts[:5] for row in post.text.splitlines())
    stages = [e.stage for e in events if isinstance(e, Working) and (e.seat.slot, e.seat.chat) == ("2AC", "")]
    assert len(set(stages)) == 4


def test_every_prompt_of_a_side_begins_with_the_same_growing_record(heard):
    prompts = [prompt for seat, prompt in heard.calls if seat.side is Side.AFF]
    assert len({prompt.system for prompt in prompts}) == 1
    later = [prompt for seat, prompt in heard.calls if seat.side is Side.AFF and seat.slot == "2AC"]
    earlier = next(prompt for seat, prompt in heard.calls if (seat.role, seat.slot) == ("witness", "1AC"))
    opening = earlier.user[: earlier.shared[1]]
    assert heard.debate.speeches[0].cards[-1].read in opening
    assert all(prompt.user.startswith(opening) for prompt in later)


def test_a_researcher_may_search_again_and_rehighlight():
    asked = Counter()

    def thorough(seat, schema, reply):
        if schema == "ResearchTurn":
            asked[seat.chat] += 1
            reply["requests"] = MORE | {"searches": ["walrus migration ferries"]}
            for cut in reply["cuts"]:
                cut["read"] = ["1-2"] if asked[seat.chat] > 1 else []

    heard = Listening(thorough)
    cards = practice(heard).step().cards
    assert set(asked.values()) == {2}
    assert "Search: walrus migration ferries" in heard.told(role="researcher")
    ours = [card for card in cards if card.origin.our_highlight]
    assert ours and all(card.read.startswith(sentences(card.text)[0]) for card in ours)


def test_the_reviewer_is_given_the_cards_of_every_turn_together():
    def two_batches(seat, schema, reply):
        if schema == "ResearchTurn":
            reply["cuts"], reply["requests"] = (
                (reply["cuts"][3:] if seen.count(seat.chat) else reply["cuts"][:3]),
                MORE,
            )
            seen.append(seat.chat)

    seen = []
    debate = practice(Listening(two_batches))
    debate.step()
    posts = [e for e in read_events(debate.folder) if isinstance(e, Posted) and e.seat.chat == "Topic 1"]
    cut = {number for post in posts for number in re.findall(r"^Cut (\d+)", post.text, re.MULTILINE)}
    assert len(cut) > 3
    assert set(re.findall(r"^READY (\d+)", posts[-2].text, re.MULTILINE)) == cut


def test_a_card_that_was_never_opened_cannot_be_cut(played):
    def hasty(seat, schema, reply):
        if schema == "ResearchTurn":
            reply["cuts"] = [reply["cuts"][0] | {"card": number} for number in range(1, 60)]

    heard = Listening(hasty)
    debate = practice(heard)
    debate.step()
    cut = [event.cut.card for event in read_events(debate.folder) if isinstance(event, CardReadied)]
    assert cut and all(sentences(card.text)[-1] in shown(heard, None, "researcher") for card in cut)


def test_a_card_that_the_reviewer_rejects_or_passes_over_is_not_read(played):
    def severe(seat, schema, reply):
        if schema == "Review":
            reply["verdicts"] = [each | {"verdict": "reject"} for each in reply["verdicts"][:2]]

    before = {
        e.cut.card.id for e in read_events(played) if isinstance(e, CardReadied) and e.seat.slot == "1AC"
    }
    debate = Debate.resume(played, answerer=Listening(severe)).fork("2AC")
    assert before and debate.step().cards == []
    assert any(isinstance(event, Rejected) for event in read_events(debate.folder))


def test_the_tag_that_is_spoken_is_the_reviewers_and_the_writer_cannot_inflate_it():
    def exacting(seat, schema, reply):
        for each in reply["cuts"] if schema == "ResearchTurn" else ():
            each["tag"] = f"By 987,654 {each['tag']}"
        for each in reply["verdicts"][1:] if schema == "Review" else ():
            each |= {
                "verdict": "mend",
                "tag": "Dalmora transport buses ferries villages provinces plan matter.",
            }
        for each in lines_in(reply) if schema == "Writing" else ():
            each["text"] = "Two." if each["card"] else each["text"]

    moves = [move for move in practice(Listening(exacting)).step().moves if move.cards]
    assert moves and all(
        move.text.endswith("plan matter.") and move.signpost.endswith("Two.") for move in moves
    )


def test_the_coachs_correction_reaches_the_writer_who_edits_one_line(played):
    def coached(seat, schema, reply):
        if schema == "Coaching":
            reply["corrections"] = [{"line": 1, "note": "Mention narwhals."}]
        elif schema == "Writing" and not reply["sheets"]:
            new = {"act": "argue", "label": "", "on": [], "card": 0, "text": "Narwhals.", "priority": "must"}
            reply["edits"] = [{"line": 1, "action": "add after", "new": [new]}]

    heard = Listening(coached)
    speech = redone(played, "1AR", heard)
    assert "L1: Mention narwhals." in heard.told(role="writer")
    assert speech.moves[1].text == "Narwhals."


def test_a_weak_answer_sends_a_rebuttal_back_and_the_coach_hears_it_twice(played):
    def exacting(seat, schema, reply):
        if schema == "Coaching":
            points = {"weak": "Puffins deny the premise.", "strong": "Gannets."}
            reply["their_points"] = [
                {"point": "Cost", "answers": how, "better": text} for how, text in points.items()
            ]

    heard = Listening(exacting)
    redone(played, "2NR", heard)
    roles = [seat.role for seat, _ in heard.calls]
    assert roles == ["strategist", "writer", "coach", "writer", "coach", "writer", "reviewer"]
    assert "Puffins" in heard.told(role="writer") and "Gannets" not in heard.told(role="writer")


def test_a_new_warrant_in_the_2ar_is_mended_by_the_reviewer(played):
    def sly(seat, schema, reply):
        if schema == "Writing" and reply["sheets"]:
            lines_in(reply)[0]["text"] = "Also, otters prove it."
        elif schema == "Mends":
            reply["mends"] = [{"line": 1, "fault": "new", "text": "Our old reason stands."}]

    speech = redone(played, "2AR", sly)
    assert speech.moves[0].text == "Our old reason stands."
    assert "otters" not in speech.text


def test_a_sides_instructions_and_preparation_reach_neither_its_opponent_nor_the_judge():
    def thinking(seat, schema, reply):
        if schema == "Strategy" and seat.side is Side.AFF:
            reply["assessment"] = "Zebrafish."
        elif schema == "Questions" and seat.side is Side.AFF:
            reply["notes"][0]["gives_away"] = "Lemurs."

    heard = Listening(thinking)
    aff = Team(instructions="Mention marmots.", style="Plain as porridge.")
    practice(heard, aff=aff, format="lincoln-douglas", model="anthropic:scripted").run()
    others = "\n".join(p.system + p.user for seat, p in heard.calls if seat.side is not Side.AFF)
    for secret in ("Zebrafish", "Lemurs", "marmots", "porridge"):
        assert secret in heard.told(Side.AFF, "writer")
        assert secret not in others
    assert "scripted" not in others


@pytest.mark.slow
@pytest.mark.parametrize("format", Playbook().names("workflows/formats"))
@pytest.mark.parametrize(("player", "most"), [("team", 140), ("solo", 40)])
def test_a_model_that_always_asks_for_more_stays_within_its_calls(player, most, format):
    seats = []

    def insatiable(seat, schema, reply):
        seats.append(seat)
        if "requests" in reply:
            reply["requests"] = MORE
        if (
            schema == "Strategy"
            and looks.update([seat.slot]) is None
            and looks[seat.slot] < 3
            and opens(seat)
        ):
            reply["research"] = []
        elif schema == "Strategy":
            reply["research"] = [{"topic": "More", "need": "", "searches": ["buses"], "cards": []}] * 30
        elif schema == "Coaching":
            reply["corrections"] = [{"line": 0, "note": "Again."}]
        for each in lines_in(reply.get("writing", reply))[:1] if schema in {"Writing", "SoloTurn"} else ():
            each["text"] = 'They said "never in a thousand years".'

    def opens(seat):
        return Playbook().format(format).slot(seat.slot).opens

    looks, heard, team = Counter(), Listening(insatiable), Team(player=player)
    round = practice(heard, model="anthropic:scripted", format=format, aff=team, neg=team).run()
    assert len(round.speeches) == len(round.format.slots)
    # The limit counts the ballot as one call. A judge takes more to read cards, or to mend a reply.
    judging = sum(seat.role == "judge" for seat in seats)
    assert judging and round.usage.calls - (judging - 1) <= most
    assert format != "hs-policy" or round.usage.calls > 0.9 * most


@pytest.mark.parametrize("format", Playbook().formats().values(), ids=lambda format: format.name)
def test_every_speech_that_reads_cards_has_calls_to_find_them(format):
    reading = [slot for slot in format.slots if format.evidence and slot.cards and slot.new_arguments]
    assert all(research_calls(format, slot) >= RESEARCH_CHAT for slot in reading)
    assert all(solo_turns(format, slot) >= 2 for slot in reading)


def test_a_refused_card_costs_its_research_and_the_user_is_told_the_category():
    class Squeamish(Listening):
        async def __call__(self, model, prompt, schema, seat):
            if seat.chat == "Topic 1":
                raise Refused("No.", "bio")
            return await super().__call__(model, prompt, schema, seat)

    debate = practice(Squeamish())
    assert len(debate.step().cards) > 5
    assert any("bio" in warning for warning in warnings_in(debate.folder))


def test_a_refusal_of_the_opponents_card_is_asked_again_without_it(played):
    sore = read_round(played).speeches[1].cards[0].read

    class Squeamish(Listening):
        async def __call__(self, model, prompt, schema, seat):
            if sore in prompt.user:
                raise Refused("No.", "cyber")
            return await super().__call__(model, prompt, schema, seat)

    speech = redone(played, "2AC", Squeamish())
    assert speech.seconds > 0.85 * speech.seconds_allowed
    assert {"cyber" in warning for warning in warnings_in(played) if "2AC" not in warning} == {True}


def test_while_a_person_prepares_the_opponent_researches_and_its_cards_wait_on_its_desk(played):
    heard = Listening()
    debate = Debate.resume(played, answerer=heard).fork("1NR", humans="1NR")
    debate.prepare()
    cut = [event for event in read_events(debate.folder) if isinstance(event, CardReadied)]
    assert cut and {(event.seat.side, event.seat.slot) for event in cut} == {(Side.AFF, "1AR")}
    assert "writer" not in {seat.role for seat, _ in heard.calls}
    made = len(heard.calls)
    debate.prepare()
    assert len(heard.calls) == made
    debate.give(read_round(played).speech("1NR").but(moves=()))
    debate.step()
    first = next(prompt for seat, prompt in heard.calls[made:] if seat.role == "strategist")
    assert all(event.cut.tag in first.user for event in cut)


def test_no_prompt_outgrows_a_small_context(played):
    sizes = [
        event.prompt_chars for event in read_events(played) if isinstance(event, Called) and event.seat.side
    ]
    assert 60_000 < max(sizes) < 32_000 * 3.2


@pytest.mark.slow
def test_the_stand_in_plays_the_same_speeches_whatever_the_prompts_say(played, tmp_path):
    folder = shutil.copytree(SHIPPED / "agents" / "debaters", tmp_path / "book" / "agents" / "debaters")
    for path in Path(folder).rglob("*.md"):
        path.write_text(f"Do the job of the {path.stem}.", encoding="utf-8")
    options = {"model": "anthropic:scripted"}
    reworded, usual = practice(playbook=tmp_path / "book", **options), practice(**options)
    assert steps(reworded, 2) == steps(usual, 2)


def test_a_playbook_file_that_is_no_longer_read_is_named_with_its_successor(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents" / "coach.md").write_text("Be kind. <!-- task --> {{ speech }}", encoding="utf-8")
    debate = practice(playbook=tmp_path)
    assert debate.step().cards
    assert any("agents/debaters/coach.md" in warning for warning in warnings_in(debate.folder))


def test_a_capable_reviewer_checks_a_small_models_cards():
    def severe(seat, schema, reply):
        if schema == "TagReview":
            reply["verdicts"][0]["verdict"] = "reject"

    debate = practice(Listening(severe), model=SMALL, aff=Team(roles={"reviewer": "anthropic:scripted"}))
    read = {card.id for card in debate.step().cards}
    rejected = {e.card for e in read_events(debate.folder) if isinstance(e, Rejected) and e.seat.chat}
    assert read and rejected and not read & rejected
