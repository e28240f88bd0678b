"""Stepping in either does what it says, or says why not."""

from random import Random

import pytest

from debater import Debate, InputError, Side, Team, read_round
from debater.api.directions import Direction
from debater.api.example import example
from debater.bench.scripted import ScriptedDebater
from debater.checks.audit import audit_speech
from debater.core.cards import covers
from debater.core.rules import broken_rules
from debater.core.speeches import words_within
from debater.core.text import count_words
from debater.journal import Journal, Playbook
from tests.playing import SMALL, STRONG, Listening, practice
from tests.rounds import card

TYPED = "Plan: Dalmora should run night buses.\n\nAdvantage one is work. Nurses cannot reach late shifts."


def longer(debate, words):
    """The round's plan, with enough words added to put its speech this far over time."""
    speech = debate.speeches[0]
    plan = next(move.text for move in speech.moves if move.is_plan)
    spare = words_within(speech.seconds_allowed, speech.wpm) - count_words(speech.text)
    return f"{plan} {' '.join(['Fares'] * (spare + words))}."


def one_sentence(like, words):
    text = "Ferries " + "sail " * words + "on."
    return card(1, read=text, origin=like.origin)


def position_of(debate, side):
    kinds = Playbook().position_kinds()
    sheets = debate.round.flow.positions.values()
    return next(each.name for each in sheets if each.side == side and not kinds[each.kind].holds_plan)


@pytest.mark.parametrize("over", [1, *Random(1).sample(range(2, 300), 2)])
def test_a_longer_plan_is_read_whole_and_the_speech_is_cut_to_fit(over):
    debate = Debate.resume(example())
    was, kinds = debate.speeches[0], Playbook().position_kinds()
    faults = {mark.check for mark in audit_speech(debate.round, was, kinds)}
    said = debate.edit_plan(plan := longer(debate, over))
    round = read_round(debate.folder)
    (speech,) = round.speeches
    assert plan in speech.text and not broken_rules(round.before("1AC"), speech)
    assert speech.seconds > 0.93 * speech.seconds_allowed and speech.positions == was.positions
    assert {mark.check for mark in audit_speech(round, speech, kinds)} <= faults
    now = {card.id: card for card in speech.cards}
    changed = [card for card in was.cards if now.get(card.id) != card]
    assert len(changed) == len(debate.cuts) > 0
    for old in changed:
        assert old.spoken_cite in said
        if new := now.get(old.id):
            assert new.text == old.text and new.origin.our_highlight
            assert all(covers(old.read_spans, start) for start, _ in new.read_spans)


@pytest.mark.slow
def test_a_swap_that_is_longer_than_the_old_card_is_made_room_for():
    debate = Debate.resume(example())
    debate.edit_plan(longer(debate, 0))
    move = next(move for move in debate.speeches[0].moves if move.cards)
    long = one_sentence(move.cards[0], move.words + 40)
    assert debate.swap_card(move.id, long).read == long.read
    assert debate.cuts and debate.speeches[0].seconds <= debate.speeches[0].seconds_allowed


@pytest.mark.slow
@pytest.mark.parametrize("player", ["team", "solo", "simple"])
def test_a_redone_1ac_reads_the_long_plan_in_time_and_can_be_edited_again(player):
    debate = practice(aff=Team(player=player))
    debate.step()
    plan = "Dalmora should run night buses. " + "Its towns should share the fares among them. " * 12
    debate.edit_plan(plan)
    debate.redo("1AC")
    assert plan.strip() in debate.step().text
    debate.edit_plan(plan := f"{plan}{'The harbour board should enforce it. ' * 25}".strip())
    assert plan in debate.speeches[0].text and debate.speeches[0].seconds <= 480


@pytest.mark.slow
def test_a_card_that_cannot_fit_is_refused_and_nothing_is_set_aside():
    debate = Debate.resume(example())
    move = next(move for move in debate.speeches[0].moves if move.cards)
    with pytest.raises(InputError, match=r"seconds.*all that it can spare"):
        debate.swap_card(move.id, one_sentence(move.cards[0], 1800))
    assert debate.finished and debate.round.rewinds == 0


def test_a_typed_plan_is_edited_in_the_persons_own_words():
    debate = practice(model=SMALL, humans="1AC")
    with pytest.raises(InputError, match="a person's to give"):
        debate.edit_plan("Dalmora should buy trams.")
    debate.give(TYPED)
    debate.edit_plan("Plan: Dalmora should buy trams.")
    assert debate.speeches[0].text == TYPED.replace("run night buses", "buy trams")
    assert debate.directions == []


@pytest.mark.slow
def test_a_typed_1ac_with_no_plan_on_its_flow_says_so():
    debate = practice(humans="1AC")
    draft = debate.draft(TYPED)
    debate.give(draft.but(moves=[move.but(part="") for move in draft.moves]))
    with pytest.raises(InputError, match="No line of the 1AC was flowed as the plan"):
        debate.edit_plan("Dalmora should buy trams.")
    assert debate.directions == [] and debate.round.rewinds == 0


@pytest.mark.slow
def test_a_veto_that_would_rule_out_nothing_is_refused_with_the_reason(played):
    debate = Debate.resume(played)
    ours, theirs = position_of(debate, "neg"), position_of(debate, "aff")
    for side, name, why in [
        ("neg", ours[:2] + ours[3:], f'Did you mean "{ours}"'),
        ("neg", "counterplna", '(?i)Did you mean "counterplan'),
        ("neg", theirs, "is the affirmative's position"),
        ("aff", "counterplans", "runs no counterplan"),
        ("aff", "solvency", "holds the plan"),
        ("neg", "Otter spotting", f"Choose among .*{ours}"),
        ("neg", "?!", "empty"),
    ]:
        with pytest.raises(InputError, match=why):
            debate.direct(side, "Be brief.", veto=name)
    assert debate.directions == []


def test_a_position_that_is_not_yet_run_can_be_vetoed_and_that_is_said():
    assert 'no position called "Otter DA" yet' in practice().direct("neg", veto="Otter DA")


@pytest.mark.slow
def test_directions_that_no_agent_will_hear_are_refused_or_said_to_wait_for_a_redo(played, cli):
    with pytest.raises(InputError, match="No agent speaks for the affirmative"):
        practice(humans="aff").direct("aff", "Be brief.")
    refused = cli("steer", played, "--side", "neg", "--tell", "Be brief.")
    assert refused.code == 1 and "last speech, the 2NR" in refused.err
    assert cli("steer", played, "--side", "neg", "--tell", "Be brief.", "--redo", "2AR").code == 1
    assert (read_round(played).directions, read_round(played).rewinds) == ((), 0)
    assert "only if a speech is redone" in Debate.resume(played).direct("neg", "Be brief.")
    assert "too small" in practice(model=SMALL).direct("neg", "Be brief.")


def test_a_lifted_direction_reaches_no_agent_and_no_copy():
    heard = Listening()
    debate = practice(heard, aff=Team(instructions="Mention herons.", bar=["Otters"], player="solo"))
    debate.direct("aff", "Mention walruses.", plan="Dalmora should ban carts.")
    debate.direct("aff", "Mention puffins.", plan="Dalmora should ban sleds.")
    assert [each.kind for each in debate.directions] == [*["instructions"] * 3, "veto", "plan"]
    for text in ("mention herons.", "Otters", "Mention walruses.", "Dalmora should ban sleds."):
        debate.lift(text)
    kept = [Direction(Side.AFF, "instructions", "Mention puffins.")]
    assert Debate.resume(debate.folder).directions == debate.fork("1AC").directions == kept
    debate.step()
    told = heard.told()
    assert "puffins" in told and not any(w in told for w in ("herons", "walruses", "Otters", "ban carts"))
    with pytest.raises(InputError, match=r"No such direction.*puffins"):
        debate.lift("Mention walruses.")


@pytest.mark.slow
def test_the_command_lists_directions_and_lifts_one_by_its_number(cli):
    folder = practice().folder
    cli("steer", folder, "--side", "neg", "--tell", "Be brief.", "--veto", "K")
    assert cli("steer", folder, "--list").out == "1. Neg, instructions: Be brief.\n2. Neg, veto: K\n"
    assert cli("steer", folder, "--lift", "1", "--list").out == "1. Neg, veto: K\n"


@pytest.mark.parametrize("change", ["redo", "plan", "take over"])
def test_a_changed_copy_of_the_example_no_longer_says_that_nothing_was_edited(change):
    debate = Debate.resume(example(), answerer=ScriptedDebater())
    assert "nothing was edited" in debate.round.settings.note
    if change == "redo":
        debate.redo("2AR")
    elif change == "plan":
        debate.edit_plan("Dalmora should buy trams.")
    else:
        debate = debate.fork("1AC", humans="1AC")
        debate.give(read_round(example()).speeches[0])
    example()
    note = read_round(debate.folder).settings.note
    assert "nothing was edited" not in note and "changed copy" in note


def test_instructions_of_several_lines_can_be_lifted_by_their_words():
    debate = practice(aff=Team(instructions="Be brief.\nWeigh early."))
    debate.lift(debate.directions[0].text)
    assert debate.directions == []


def test_a_veto_given_twice_is_lifted_once():
    debate = practice()
    debate.direct("neg", veto="Counterplan")
    debate.direct("neg", veto=["counterplan", "COUNTERPLAN"])
    debate.lift("counterplan")
    assert debate.directions == []


def test_the_example_opens_while_it_is_being_played_with_other_models():
    folder = Debate.resume(example(), model=STRONG, answerer=ScriptedDebater()).folder
    with Journal(folder).writing():
        assert read_round(example()).settings.aff.model == STRONG
