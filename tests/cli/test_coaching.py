"""What a coach meets in a first week at the command line."""

import json
import shlex
from pathlib import Path

import pytest
from rich.console import Console

from debater import Debate
from debater.api.drill import Drill
from debater.bench.scripted import ScriptedDebater
from debater.cli.reports import show_attempts
from debater.core.drafts import SpeechDraft
from debater.core.errors import InputError
from debater.core.sides import Side
from debater.core.topics import Mapped, Prospect, Step
from debater.journal import Playbook
from debater.reading.speeches import flow_by_signposts, read_speech
from debater.render.terminal import show_speech
from debater.render.word import speech_document
from tests.building import due_2ac, waiting_round
from tests.mock_providers import MockProviders
from tests.playing import SMALL
from tests.prep.researching import MODEL, RESOLUTION, Researcher, articles
from tests.rounds import card
from tests.squad import SPEECH, Judging, kept_round
from tests.team_files import word_file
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


@pytest.mark.slow
def test_research_ends_with_a_command_that_debates_from_its_files(cli, tmp_path, monkeypatch):
    researcher, out = Researcher(), tmp_path / "our files"
    with MockProviders(answer=lambda request: researcher.answer(request.name, request.user)) as mock:
        mock.use(monkeypatch)
        done = cli(
            "research", RESOLUTION, "--from", articles(tmp_path / "in"), "--model", MODEL, "--out", out
        )
        command = shlex.split(done.err.partition("To debate the topic: debater ")[2].splitlines()[0])
        assert command[:2] == ["round", RESOLUTION]
        assert [Path(each).is_file() for each in command[3::2]] == [True, True]
        assert cli(*command, "--estimate").code == 0


def test_a_topics_map_says_when_one_card_stands_for_two_steps():
    steps = [
        Step(name=name, cards=(card(n),)) for n, name in ((1, "link"), (2, "internal link"), (2, "impact"))
    ]
    position = Prospect(name="Toll DA", kind="disadvantage", side=Side.NEG)
    facts = dict(Mapped(position=position, title="Disadvantage", steps=steps, answers=(), missing=()).facts())
    assert [card(n).tag in facts[step] for n, step in ((1, "Link:"), (2, "Internal link:"))] == [True, True]
    assert "same card as for the internal link" in facts["Impact:"]


WHOLE_FILE = """
# Aff
## Case
### 1AC — Case
T Plan: The town should build a bridge.
C Ferries are slow
### Extension — Inherency
C Nobody will build it
## Fog Advantage
### 1AC — Fog Advantage
C Fog stops the ferry
## AT: Toll DA
### No link
C The toll is small
"""


def test_of_a_teams_whole_file_a_first_speech_reads_only_its_own_blocks(tmp_path):
    draft = read_speech(word_file(tmp_path / "Aff.docx", WHOLE_FILE), "1AC")
    assert [each.tag for each in draft.cards] == ["Ferries are slow", "Fog stops the ferry"]
    assert "build a bridge" in draft.text and "only those" in draft.notes[0]


@pytest.mark.parametrize(
    ("slot", "outline"),
    [("1AC", WHOLE_FILE.replace("Extension — ", "")), ("2AC", WHOLE_FILE.replace("1AC", "2AC"))],
)
def test_a_speech_document_is_read_whole_though_only_some_headings_name_the_speech(tmp_path, slot, outline):
    draft = read_speech(word_file(tmp_path / "speech.docx", outline), slot)
    assert (len(draft.cards), draft.notes) == (4, ())


def test_a_persons_words_are_printed_above_their_flow_only_if_it_lacks_some():
    flowed = flow_by_signposts(due_2ac(), SpeechDraft.of("Tolls are small.", card(1)), Playbook())
    for more, times in (("", 1), (" Thank you.", 2)):
        console = Console(record=True, width=300)
        show_speech(console, flowed.but(verbatim=flowed.text + more))
        assert console.export_text().count("Tolls are small.") == times


def test_a_rounds_document_is_no_file_of_blocks_for_having_extensions_in_a_later_speech(tmp_path):
    outline = (
        "# 1NC\n### 1NC — Toll DA\nC Tolls hurt\n### Case\nC Fog is rare\n# 2NC\n### XT Tolls\nC They do"
    )
    draft = read_speech(word_file(tmp_path / "round.docx", outline), "1NC")
    assert (len(draft.cards), draft.notes) == (2, ())
