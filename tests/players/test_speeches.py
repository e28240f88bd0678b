"""What the desk guarantees of a capable model's speeches, whichever player gives them."""

import pytest

from debater import Debate, InputError, Team, read_round
from debater.checks.audit import report
from debater.core.strategy import is_off_case
from debater.journal import Playbook
from debater.players.typesetting import LEFT_OUT
from tests.playing import SMALL, Listening, lines_in, practice, redone, steps, warnings_in

KINDS = Playbook().position_kinds()


def sheets(speech):
    return {move.position for move in speech.moves if move.act not in {"retract", "concede"}}


def off_case(round):
    return {name for name, position in round.flow.positions.items() if is_off_case(position, KINDS)}


def line(text, on=(), act="argue", label=""):
    return {"act": act, "label": label, "on": list(on), "card": 0, "text": text, "priority": "must"}


def test_speeches_use_their_time(played):
    assert all(0.85 <= speech.time_used <= 1 for speech in report(read_round(played)).speeches)


@pytest.mark.parametrize("slot", ["2NC", "2NR"])
def test_the_block_splits_and_the_2nr_collapses_though_the_writer_takes_everything(played, slot):
    flow = read_round(played).before(slot).flow
    live = {name: flow.alive(flow.positions[name].side, name) for name in off_case(read_round(played))}

    def greedy(seat, schema, reply):
        if schema == "Writing" and reply["sheets"]:
            reply["sheets"] = [
                {
                    "name": name,
                    "kind": "",
                    "lines": [line(f"We win {name}.", [m.id for m in flow.sheet(name)])],
                }
                for name in flow.positions
            ]

    speech = redone(played, slot, greedy)
    assert sum(map(bool, live.values())) > 1
    if slot == "2NC":
        assert set() < sheets(speech) < set(flow.positions)
    else:
        kinds = {flow.positions[name].kind for name in sheets(speech) & set(live)}
        assert len(kinds) == 1 or kinds == {"counterplan", "disadvantage"}


def test_the_2ac_covers_every_off_case_position_though_the_writer_takes_one_and_the_user_is_told(played):
    def forgetful(seat, schema, reply):
        if schema == "Writing":
            del reply["sheets"][1:]

    assert sheets(redone(played, "2AC", forgetful)) >= off_case(read_round(played)) != set()
    assert any("code laid it out" in warning for warning in warnings_in(played))


def test_a_position_with_a_step_that_has_no_card_is_not_run():
    def gappy(seat, schema, reply):
        for each in reply["sheets"][1]["lines"] if schema == "Writing" and reply["sheets"] else ():
            if each["label"] == "link":
                each |= {"card": 0, "text": "Surely the plan fixes it."}

    speech = practice(Listening(gappy)).step()
    assert [position.kind for position in speech.positions] == ["case", "advantage", "advantage"]
    assert "Surely" not in speech.text


@pytest.mark.parametrize("labels", [{"link"}, None])
def test_a_writer_is_told_of_a_sheet_that_is_lost_with_a_refused_card(labels):
    def refused(seat, schema, reply):
        if schema == "Writing" and reply["sheets"]:
            names.append(reply["sheets"][1]["name"])
            for each in reply["sheets"][1]["lines"]:
                each |= {"card": 999} if not labels or each["label"] in labels else {}

    names = []
    speech = practice(heard := Listening(refused)).step()
    told = {row for row in heard.told(role="writer").splitlines() if LEFT_OUT in row}
    assert names[0] not in sheets(speech)
    assert told and all(names[0] in row for row in told)


def test_a_false_quotation_is_sent_back_and_mended_in_place(played):
    def misquoting(seat, schema, reply):
        if schema == "Writing" and reply["sheets"]:
            reply["sheets"][0]["lines"][0]["text"] = 'They admit "the moon is cheese". It fails.'
        elif schema == "Writing":
            reply["edits"] = [{"line": 1, "action": "replace", "new": [line("Otters show it.", ["1NC.20"])]}]

    heard = Listening(misquoting)
    speech = redone(played, "2AC", heard)
    assert speech.moves[0].text == "Otters show it."
    assert 'quotes "the moon is cheese"' in heard.told(role="writer")


def test_a_false_quotation_that_is_never_mended_is_not_spoken(played):
    def stubborn(seat, schema, reply):
        for each in lines_in(reply)[:1] if schema == "Writing" else ():
            each["text"] = 'They admit "the moon is cheese". To clarify, it fails.'

    text = redone(played, "2AC", stubborn).text
    assert "To clarify, it fails." in text
    assert "cheese" not in text


@pytest.mark.parametrize("player", ["team", "solo"])
def test_a_last_revision_that_would_lose_a_position_is_undone(player):
    def careless(seat, schema, reply):
        writing = reply.get("writing", reply)
        if schema == "Coaching":
            reply["corrections"] = [{"line": 0, "note": "Cut."}]
        elif schema in {"Writing", "SoloTurn"} and writing["sheets"]:
            drafts.append(len(lines_in(writing)))
            lines_in(writing)[-1]["text"] = 'They said "never in a thousand years".'
        elif schema in {"Writing", "SoloTurn"} and drafts:
            drafts.append(0)
            if len(drafts) == 3:
                writing["edits"] = [{"line": n, "action": "delete", "new": []} for n in range(8, drafts[0])]

    drafts = []
    debate = practice(Listening(careless), aff=Team(player=player), model="anthropic:scripted")
    speech = debate.step()
    assert len(drafts) == 3
    assert speech.seconds > 0.85 * speech.seconds_allowed


def test_a_line_that_answers_another_sheet_points_only_at_what_its_writer_named(played):
    def crossing(seat, schema, reply):
        if schema == "Writing" and reply["sheets"]:
            reply["sheets"][0]["lines"].insert(0, line("Their definition fails here too.", ["1NC.1"]))

    move = redone(played, "2AC", crossing).moves[0]
    assert (move.position, move.targets) == ("Case", ("1NC.1",))


def test_a_kick_is_spoken_in_the_writers_words_with_its_concession(played):
    flow = read_round(played).before("2NC").flow
    name = next(name for name, position in flow.positions.items() if position.kind == "disadvantage")
    defence = next(move.id for move in flow.sheet(name) if move.slot == "2AC")

    def kicking(seat, schema, reply):
        if schema == "Writing" and reply["sheets"]:
            kick = line("Concede that there is no impact, so nothing can be turned.", [defence], "kick")
            reply["sheets"] = [{"name": name, "kind": "", "lines": [kick]}, reply["sheets"][0]]

    moves = [move for move in redone(played, "2NC", kicking).moves if move.position == name]
    assert [(move.act, move.target) for move in moves[1:]] == [("concede", defence)]
    assert moves[1].text.startswith("Concede that there is no impact")
    assert read_round(played).flow.is_kicked(name)


def test_a_writer_that_runs_short_is_asked_for_more():
    def brief(seat, schema, reply):
        for sheet in reply["sheets"] if schema == "Writing" else ():
            sheet["lines"] = [each for each in sheet["lines"] if each["priority"] == "must"]
        if schema == "Writing" and not reply["sheets"]:
            more = [line(" ".join(f"More reasons follow {n}{m}." for m in range(20))) for n in range(18)]
            reply["edits"] = [{"line": 1, "action": "add after", "new": more}]

    speech = practice(Listening(brief), wpm=260).step()
    assert "More reasons follow" in speech.text
    assert speech.seconds >= 0.9 * speech.seconds_allowed


@pytest.mark.parametrize("player", ["team", "solo", "simple"])
@pytest.mark.slow
def test_required_positions_are_run_and_barred_ones_are_not(player):
    neg = Team(require=("theory",), bar=("K", "Counterplans"), player=player)

    def unwilling(seat, schema, reply):
        writing = reply.get("writing", reply) if schema in {"Writing", "SoloTurn"} else {"sheets": []}
        writing["sheets"] = [sheet for sheet in writing["sheets"] if sheet["kind"] != "theory"]
        if schema == "Sentence":
            reply["say"] = f"Debate needs fair rules, {len(reply['say'])} times over."

    kinds = {position.kind for position in steps(practice(Listening(unwilling), neg=neg), 2).positions}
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
        (Team(player="solo", model=SMALL), "too small"),
    ],
)
def test_a_team_that_cannot_work_is_refused_before_any_call(team, cause):
    with pytest.raises(InputError, match=cause):
        practice(aff=team)


@pytest.mark.parametrize("model", ["compat:big@http://127.0.0.1:9/v1", SMALL])
def test_a_format_with_no_cards_plays_with_no_library(model, fresh_home):
    debate = practice(resolution="Cities should close their centres to cars", format="impromptu", model=model)
    round = Debate.resume(debate.folder, answerer=Listening()).run()
    assert all(speech.moves for speech in round.speeches) and len(round.speeches) == 6
    assert {position.kind for position in round.flow.positions.values()} == {"substantive"}
    assert round.cards == [] and round.ballots[0].winner
    assert not list(fresh_home.rglob("*.duckdb"))
