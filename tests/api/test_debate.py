"""A round from Python: stepping, stopping and resuming."""

import asyncio

import pytest

from debater import CapReached, Debate, InputError, Library, ProviderError, read_round, write_case
from debater.bench.scripted import ScriptedDebater
from debater.core.events import BallotCast, Called
from debater.journal import JOURNAL_FILE, read_events
from tests.playing import STRONG, Listening, practice
from tests.rounds import RESOLUTION, card


class Failing(Listening):
    """Its provider goes away after so many calls."""

    def __init__(self, calls):
        super().__init__()
        self.left = calls

    async def __call__(self, *request):
        self.left -= 1
        if self.left < 0:
            raise ProviderError("The provider went away.")
        return await super().__call__(*request)


@pytest.mark.slow
def test_a_round_stopped_again_and_again_is_the_round_that_was_never_stopped(played):
    debate = practice(Failing(7))
    stops = 0
    while not debate.finished or debate.ballots[0].retry:
        try:
            debate.run()
        except ProviderError:
            stops += 1
        debate = Debate.resume(debate.folder, answerer=Failing(17))
    whole = read_round(played)
    assert stops >= 5
    assert (debate.round.speeches, debate.round.cross_examinations) == (
        whole.speeches,
        whole.cross_examinations,
    )
    assert debate.round.usage.calls == whole.usage.calls


def test_a_finished_round_asks_nobody_again(played):
    heard = Listening()
    assert Debate.resume(played, answerer=heard).run().ballots[0].winner
    assert heard.calls == []


def test_a_ballot_lost_after_its_calls_is_replayed_not_asked_again(played):
    ballot = read_round(played).ballots[0]
    assert isinstance(read_events(played)[-1], BallotCast)
    lines = (played / JOURNAL_FILE).read_bytes().split(b"\n")
    (played / JOURNAL_FILE).write_bytes(b"\n".join([*lines[:-2], b""]))
    heard = Listening()
    assert Debate.resume(played, answerer=heard).run().ballots == [ballot]
    assert heard.calls == []


def test_the_cap_stops_a_round_and_a_higher_one_resumes_it():
    debate = practice(cap=0.02)
    with pytest.raises(CapReached, match=r"Raise the cap \(--cap\)"):
        debate.run()
    spent = [event.key for event in read_events(debate.folder) if isinstance(event, Called)]
    assert Debate.resume(debate.folder, cap=5, answerer=ScriptedDebater()).step().slot == "1AC"
    keys = [event.key for event in read_events(debate.folder) if isinstance(event, Called)]
    assert spent
    assert len(set(keys)) == len(keys) > len(spent)


@pytest.mark.slow
def test_step_works_inside_an_event_loop_and_has_an_async_twin():
    debate = practice()

    async def cell():
        return debate.step().slot, (await debate.astep()).slot

    assert asyncio.run(cell()) == ("1AC", "1NC")
    assert "1NC" in debate._repr_html_()


def test_a_case_is_the_1ac_alone():
    heard = Listening()
    case = write_case(model=STRONG, answerer=heard)
    assert {move.part for move in case.moves} >= {"plan", "solvency", "uniqueness", "link", "impact"}
    assert {seat.slot for seat, _ in heard.calls} == {"1AC"}


def test_the_practice_packet_serves_no_other_resolution(fresh_home):
    with pytest.raises(InputError, match="debater evidence add"):
        practice(resolution=RESOLUTION)
    assert not (fresh_home / "rounds").exists()


def test_today_follows_the_library_unless_it_is_set(tmp_path):
    library = Library(tmp_path / "cards.duckdb")
    library.add_cards([card(year, year=year, origin={}) for year in (2015, 2019)], "test")
    assert practice(resolution=RESOLUTION, library=library).round.settings.today == 2019
    speech = practice(resolution=RESOLUTION, library=library, today=2016).step()
    assert [each.year for each in speech.cards] == [2015]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"format": "parli"}, "no format called"),
        ({"wpm": "fast"}, "wpm: Input should be a valid integer"),
        ({"aff": "lay"}, "A team, such as"),
        ({"wpm": 0}, "Nobody debates"),
        ({"humans": "3AR"}, "no seat called"),
        ({"model": "skynet"}, "skynet"),
        ({"cap": -1}, "zero dollars or more"),
        ({"library": "nowhere.duckdb", "resolution": RESOLUTION}, "no library at"),
        ({"cases": {"1AC": "nowhere.docx"}}, "nowhere.docx"),
    ],
)
def test_a_round_that_cannot_work_is_refused_before_it_is_saved(options, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        practice(out=tmp_path / "round", **options)
    assert not (tmp_path / "round").exists()
