"""What code guarantees of a team's speeches, and what it tells its agents."""

import pytest

from debater import Debate, InputError, Side, Team, read_round
from debater.checks.audit import report
from debater.core.strategy import is_off_case
from debater.journal import Playbook
from tests.playing import Listening, practice

KINDS = Playbook().position_kinds()


def sheets(speech):
    return {move.position for move in speech.moves if move.act not in {"retract", "concede"}}


def off_case(round):
    return {name for name, position in round.flow.positions.items() if is_off_case(position, KINDS)}


def steps(debate, count):
    return [debate.step() for _ in range(count)][-1]


def test_speeches_use_their_time(played):
    assert all(0.85 <= speech.time_used <= 1 for speech in report(read_round(played)).speeches)


def test_the_block_splits_and_the_2nr_collapses_though_the_strategist_takes_everything(played):
    round = read_round(played)
    assert len(off_case(round)) == 4
    assert sheets(round.speech("1NR"))
    assert not sheets(round.speech("2NC")) & sheets(round.speech("1NR"))
    kinds = {round.flow.positions[name].kind for name in sheets(round.speech("2NR")) & off_case(round)}
    assert len(kinds) == 1 or kinds == {"counterplan", "disadvantage"}
    assert sheets(round.speech("2NR")) & off_case(round) <= sheets(round.speech("2AR"))


def test_the_2ac_covers_every_off_case_position_though_the_strategist_lists_none():
    def forgetful(seat, schema, reply):
        if seat.slot == "2AC" and schema == "Strategy":
            reply["sheets"] = []

    debate = practice(Listening(forgetful))
    assert sheets(steps(debate, 3)) >= off_case(debate.round) != set()


def test_a_card_that_the_reviewer_rejects_is_not_read_when_the_turns_run_out():
    def severe(seat, schema, reply):
        for review in reply.values() if schema == "Reviews" else ():
            review["verdict"] = "helps the other side"

    speech = practice(Listening(severe)).step()
    assert speech.moves
    assert speech.cards == []


def test_a_tag_with_a_figure_that_its_card_lacks_is_not_spoken():
    def boastful(seat, schema, reply):
        for step in reply.values() if schema == "Shell" else ():
            if isinstance(step, dict) and step["card"] != "none":
                step["text"] = f"By 987,654 {step['text']}"

    speech = practice(Listening(boastful)).step()
    assert speech.cards
    assert "987,654" not in speech.text


def test_a_sentence_with_a_false_quotation_is_deleted_and_the_rest_is_kept():
    def misquoting(seat, schema, reply):
        for line in reply.get("lines", ()) if seat.slot == "1NC" else ():
            if line["card"] == "none":
                line |= {"text": 'They admit "the moon is cheese". To clarify, it fails.', "priority": "must"}

    text = steps(practice(Listening(misquoting)), 2).text
    assert "To clarify, it fails." in text
    assert "cheese" not in text


def test_a_writer_that_runs_short_is_asked_for_more():
    asked = set()

    def brief(seat, schema, reply):
        if schema == "Shell" and seat.chat not in asked:
            asked.add(seat.chat)
            reply["more"] = []

    debate = practice(Listening(brief), wpm=320)
    speech = debate.step()
    assert speech.seconds >= 0.85 * speech.seconds_allowed


def test_required_positions_are_run_and_barred_ones_are_not():
    neg = Team(require=("theory",), bar=("K", "Counterplans"))
    kinds = {position.kind for position in steps(practice(neg=neg), 2).positions}
    assert "theory" in kinds
    assert not kinds & {"kritik", "counterplan"}


def test_a_lay_team_runs_no_procedural_or_kritik():
    kinds = {position.kind for position in steps(practice(neg=Team(level="lay")), 2).positions}
    assert kinds == {"counterplan", "disadvantage"}


@pytest.mark.parametrize(
    ("team", "cause"),
    [
        (Team(require=("DA",)), "cannot run"),
        (Team(require=("advantage",), bar=("adv",)), "both required and barred"),
        (Team(roles={"janitor": "local"}), "no role called"),
    ],
)
def test_a_team_that_cannot_work_is_refused_before_any_call(team, cause):
    with pytest.raises(InputError, match=cause):
        practice(aff=team)


def test_a_sides_instructions_and_preparation_reach_neither_its_opponent_nor_the_judge():
    def thinking(seat, schema, reply):
        if schema == "Strategy" and seat.side is Side.AFF:
            reply["reasoning"] = "Zebrafish."

    heard = Listening(thinking)
    practice(
        heard, aff=Team(instructions="Mention marmots.", style="Plain as porridge."), format="lincoln-douglas"
    ).run()
    others = "\n".join(p.system + p.user for seat, p in heard.calls if seat.side is not Side.AFF)
    for secret in ("Zebrafish", "marmots", "porridge"):
        assert secret in heard.told(Side.AFF, "writer")
        assert secret not in others
    assert "scripted" not in others


def test_a_writer_is_shown_every_exchange_that_its_orders_name():
    def citing(seat, schema, reply):
        if schema == "Strategy" and seat.slot == "1NC":
            reply["sheets"][-1]["orders"] = "Use CX 1, 2 and 3, and CX 4."

    heard = Listening(citing)
    steps(practice(heard), 2)
    (task,) = [p.user for seat, p in heard.calls if seat.role == "writer" and 'sheet: "Use CX 1' in p.user][
        :1
    ]
    assert all(f"CX {number}, after the 1AC" in task for number in range(1, 5))


def test_a_new_warrant_that_the_reviewer_finds_in_the_2ar_is_not_spoken(played):
    def sly(seat, schema, reply):
        if schema == "LineByLine":
            reply["lines"][0]["text"] = "Also, otters prove it. Our old reason stands."
            reply["lines"][0]["priority"] = "must"
        elif schema == "Faults":
            reply["faults"] = [{"sentence": 1, "reason": "Never said.", "fault": "new"}]

    debate = Debate.resume(played, answerer=Listening(sly))
    debate.redo("2AR")
    text = debate.step().text
    assert "Our old reason stands." in text
    assert "otters" not in text


def test_later_speeches_are_told_what_cross_examination_won():
    def admitting(seat, schema, reply):
        if schema == "Answers":
            reply["answer_1"] = "We have no card on walruses."

    heard = Listening(admitting)
    steps(practice(heard), 2)
    assert "walruses" in heard.told(Side.NEG, "strategist", "1NC")
    assert "in the card but not read" in heard.told(Side.NEG, "questioner")
