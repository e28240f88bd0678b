"""What a coach meets in a first week at the command line."""

import json

import pytest
from rich.console import Console

from debater import Debate
from debater.api.drill import Drill
from debater.bench.scripted import ScriptedDebater
from debater.cli.reports import show_attempts
from debater.core.drafts import SpeechDraft
from debater.core.errors import InputError
from debater.journal import Playbook
from debater.reading.speeches import flow_by_signposts
from debater.render.word import speech_document
from tests.building import waiting_round
from tests.mock_providers import MockProviders
from tests.playing import SMALL
from tests.rounds import card
from tests.squad import SPEECH, Judging, kept_round
from tests.web.served import scripted


def test_an_audit_is_estimated_without_a_call(cli):
    folder = kept_round()
    with MockProviders(scripted) as mock:
        found = json.loads(cli("audit", folder, "--model", mock.compat(), "--estimate", "--json").out)
        assert not mock.requests
    assert found["calls"] > 0
    assert "$" in cli("audit", folder, "--model", "anthropic:any", "--estimate").out
    refused = cli("audit", folder, "--estimate")
    assert refused.code == 1 and "--model" in refused.err


def test_set_up_names_the_embedded_model_and_says_how_to_use_any_server(cli):
    shown = cli("setup").out
    assert shown.startswith("By default, the embedded model debates and judges.")
    assert "--model compat:" in shown


def test_a_real_round_refuses_practice_cards_in_a_file_or_a_flowed_speech(tmp_path):
    agents = ScriptedDebater()
    debate = Debate.resume(waiting_round(tmp_path / "round", SMALL), answerer=agents)
    speech = flow_by_signposts(debate.round, SpeechDraft.of(card(1)), Playbook())
    (path := tmp_path / "2ac.docx").write_bytes(speech_document(SpeechDraft.of(card(1))))
    for source in (path, speech):
        with pytest.raises(InputError, match="never mix"):
            debate.give(source)
    assert debate.waiting.slot == "2AC"


def shown(drill):
    console = Console(record=True, width=300)
    show_attempts(console, drill.round, drill.attempts)
    return console.export_text()


def test_feedback_shows_the_ids_that_it_cites_and_the_time_and_gives_a_long_fix_once(cli):
    judge = Judging(fix="Weigh the toll. Say that a fare is smaller than a life.", dropped=["2NC.1"])
    drill = Drill(kept_round(), "1AR", student="Ana", answerer=judge)
    attempt = drill.attempt(SPEECH)
    text, dropped = shown(drill), drill.round.flow.moves["2NC.1"]
    assert all(f"{move.id} " in text for move in attempt.speech.moves) and "Undertime" in text
    assert f"  {dropped.position}\n    2NC.1 " in text
    assert (text.count("Weigh the toll."), text.count("a fare is smaller")) == (2, 1)
    record = cli("progress", "Ana").out
    assert "Weigh the toll." in record and "fare" not in record
    unused = int(attempt.speech.seconds_allowed - attempt.speech.seconds)
    assert f" {unused} " in judge.calls[-1][1].user


def test_a_drop_is_mended_by_an_answer_and_not_by_the_judges_silence():
    judge = Judging()
    drill = Drill(kept_round(), "1AR", answerer=judge)
    theirs = [move.id for move in drill.round.flow.moves_by(drill.round.speeches[-1].side)]
    answered, ignored, unconvincing = theirs[-3:]
    speech = flow_by_signposts(drill.round, SPEECH, Playbook())
    speech = speech.but(moves=[speech.moves[0].but(act="argue", target=answered, also=(unconvincing,))])
    judge.said["dropped"] = [answered, ignored, unconvincing]
    drill.attempt(SPEECH)
    judge.said["dropped"] = [unconvincing]
    drill.attempt(speech)
    assert f"No longer dropped: {answered}\n" in shown(drill)
