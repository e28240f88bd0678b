"""What a round checks before it spends: its models, its library, its cap and its folder."""

import errno
from pathlib import Path

import pytest

from debater import CapReached, Debate, InputError, Library, ProviderError, Team
from debater.api.evidence_check import thin_warning
from debater.bench.scripted import ScriptedDebater, scripted_answer
from debater.core.events import Called, Noted
from debater.journal import Playbook, read_events
from debater.models.readiness import CHECKING
from tests.library.shelf import card, filler
from tests.mock_providers import MockProviders
from tests.playing import Listening, practice

TOPIC = "Resolved: The government should fund village buses and island ferries."
SPEECH = "Buses are good for villages, and so we affirm."


@pytest.fixture
def mock():
    with MockProviders(lambda request: scripted_answer(request.user, request.schema)) as mock:
        yield mock


def checks(debate):
    return [e for e in read_events(debate.folder) if isinstance(e, Called) and e.seat == CHECKING]


def warnings(debate):
    noted = (e for e in read_events(debate.folder) if isinstance(e, Noted))
    return [e.text for e in noted if e.warning and e.seat.side is None]


def library_with(tmp_path, count, side=None):
    """Made-up cards on the topic, for either side unless one is named."""
    library = Library(tmp_path / "cards.duckdb")
    library.add_cards([card(f"Village buses {each.text}.", side=side) for each in filler(count)], "ours")
    return library


def test_a_mistyped_judge_is_found_before_any_speech_and_can_be_replaced(mock):
    debate = Debate(aff_model=mock.compat("a"), neg_model=mock.compat("n"), judges=mock.compat("no-such"))
    with pytest.raises(ProviderError, match=r"judge.*no-such.*--judge"):
        debate.run()
    assert [request.model for request in mock.requests] == ["a", "n", "no-such"]
    assert all(len(request.system + request.user) < 200 for request in mock.requests)
    resumed = Debate.resume(debate.folder, judges=mock.compat("j"))
    resumed.step()
    resumed.redo("1AC")
    Debate.resume(debate.folder).step()
    assert [call.model for call in checks(debate)] == [mock.compat(name) for name in "anj"]


def test_a_roles_model_is_checked_too(mock):
    debate = Debate(model=mock.compat(), neg=Team(roles={"coach": mock.compat("no-such")}))
    with pytest.raises(ProviderError, match="coach"):
        debate.step()
    assert len(mock.requests) == 2


@pytest.mark.slow
def test_only_the_seats_that_models_will_take_are_checked(mock):
    case = Debate(aff_model=mock.compat(), neg_model=mock.compat("no-such"), case_only=True)
    spar = Debate(aff_model=mock.compat("no-such"), neg_model=mock.compat(), humans="aff", judges="local")
    stand_in = practice()
    for debate in (case, spar, stand_in):
        debate.step()
    assert [len(checks(debate)) for debate in (case, spar, stand_in)] == [1, 1, 0]


def test_the_check_counts_against_the_cap_and_a_cap_under_the_estimate_is_warned_of(mock):
    debate = Debate(model=mock.compat(), judges=mock.compat("judge"), cap=0.000001)
    with pytest.raises(CapReached):
        debate.run()
    assert len(mock.requests) == debate.round.usage.calls == 1
    assert ["over the spending cap" in each for each in warnings(debate)] == [True]


def test_a_round_does_not_resume_on_an_emptied_library(tmp_path):
    library = library_with(tmp_path, 140)
    debate = practice(resolution=TOPIC, library=library)
    debate.step()
    assert warnings(debate) == []
    library.remove("ours")
    listening = Listening()
    with pytest.raises(InputError, match=r"No cards match .*\(0 cards\)"):
        Debate.resume(debate.folder, answerer=listening).run()
    assert listening.calls == []


@pytest.mark.slow
def test_speeches_that_read_no_card_and_ballots_need_no_library(tmp_path):
    library = library_with(tmp_path, 140)
    debate = practice(resolution=TOPIC, library=library, format="lincoln-douglas")
    while debate.round.next_slot.cards:
        debate.step()
    library.close()
    library.path.unlink()
    assert Debate.resume(debate.folder, answerer=ScriptedDebater()).run().ballots[0].winner
    assert not library.path.exists()


def test_a_format_that_reads_no_card_starts_with_no_library_and_no_warning():
    debate = practice(resolution=TOPIC, format="impromptu", humans="aff")
    debate.run()
    assert debate.waiting.slot == "ProOpening" and warnings(debate) == [] and not debate.round.is_fiction


def test_a_library_on_another_topic_is_thin_whatever_words_all_resolutions_share(tmp_path):
    library = Library(tmp_path / "cards.duckdb")
    library.add_cards([card(f"The United States should issue {each.text}.") for each in filler(140)], "ours")
    slots = Playbook().format("hs-policy").slots
    warning = thin_warning(library, "The United States should issue a digital currency", slots)
    assert "has 0 cards on this resolution" in warning and "debater research" in warning


@pytest.mark.parametrize(
    ("count", "side", "words"), [(12, None, "has 12 cards"), (140, "aff", "for the neg")]
)
def test_a_thin_library_is_warned_of_once_before_the_first_call(tmp_path, count, side, words):
    debate = practice(resolution=TOPIC, library=library_with(tmp_path, count, side))
    debate.step()
    debate.step()
    assert [words in each for each in warnings(debate)] == [True]
    assert isinstance(read_events(debate.folder)[1], Noted)


@pytest.mark.parametrize("failing", [0, 1], ids=["the document", "the journal"])
@pytest.mark.parametrize("named", [True, False])
def test_a_full_disk_leaves_no_round_that_cannot_go_on(tmp_path, monkeypatch, fresh_home, failing, named):
    (case := tmp_path / "case.txt").write_text(SPEECH)
    options = {"cases": {"1ac": case}, "out": tmp_path / "round" if named else None}
    Library.practice()
    write, writes = Path.write_bytes, []

    def until_full(path, data):
        writes.append(path)
        if len(writes) > failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space left"):
        patch.setattr(Path, "write_bytes", until_full)
        practice(**options)
    assert not list(fresh_home.glob("rounds/*"))
    assert SPEECH in practice(**options).step().text
