"""A tournament's folder: its draw, and a folder for each round."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from debater.core.errors import InputError
from debater.core.events import Called
from debater.core.rounds import as_events
from debater.journal import JOURNAL_FILE, Journal, Playbook, read_events, read_round, write_whole
from debater.journal.journal import FILES
from debater.journal.locks import FolderLock
from debater.journal.paths import user_path
from debater.lab.saved import read_saved
from debater.lab.tournament.draw import Draw, Pairing
from debater.lab.tournament.outcomes import Outcome, outcome_of
from debater.lab.tournament.playing import failed
from debater.models.prices import charge
from debater.render import to_html

DRAW_FILE = "tournament.json"
RESULTS_FILE = "results.json"
PAGE_FILE = "results.html"
_OUTCOME_FILE = "outcome.json"


class Folder:
    """The files of one tournament. Journals are the record; all else can be made again from them."""

    def __init__(self, path: str | Path) -> None:
        self.path = user_path(path).absolute()

    def of(self, round_id: str) -> Path:
        """A round's folder."""
        if Path(round_id).name != round_id or round_id.startswith("."):
            raise InputError(f"{self.path / DRAW_FILE} is damaged: {round_id!r} is no round. Restore it.")
        return self.path / "rounds" / round_id

    def draw(self) -> Draw:
        return read_saved(Draw, self.path / DRAW_FILE, "debater tournament")

    def started(self) -> set[str]:
        """The ids of the rounds that have a journal."""
        return {journal.parent.name for journal in (self.path / "rounds").glob(f"*/{JOURNAL_FILE}")}

    def check(self, draw: Draw) -> None:
        """Raise unless this draw's rounds can join those that are here."""
        if not (self.path / DRAW_FILE).exists():
            if self.path.is_file() or any(self.path.glob("[!.]*")):
                raise InputError(f"{self.path} is not empty, and holds no tournament. Choose another folder.")
            return
        earlier = self.draw()
        if not self.started():
            return
        if earlier.library.digest != draw.library.digest:
            raise InputError(
                f"The rounds in {self.path} used another library ({earlier.library.cards:,} cards, against "
                f"{draw.library.cards:,} now). Use that library, or choose another folder."
            )
        if (
            bool(earlier.plan.rejudge) != bool(draw.plan.rejudge)
            or earlier.plan.paradigm != draw.plan.paradigm
        ):
            raise self._other_panel()

    def check_panel(self, outcome: Outcome, judges: tuple[str, ...]) -> None:
        """Raise if a ballot that has been cast would be thrown away. A panel may grow."""
        for chair, vote in enumerate(outcome.ballots):
            is_final = not vote.retry and any(each.winner for each in outcome.ballots)
            if is_final and judges[chair : chair + 1] != (vote.judge,):
                raise self._other_panel()

    def _other_panel(self) -> InputError:
        return InputError(
            f"The rounds in {self.path} have another panel or paradigm. To judge them again, "
            f"give --rejudge {self.path} and a new folder as --out."
        )

    @contextmanager
    def running(self, draw: Draw) -> Iterator[None]:
        """Be the only run in this folder."""
        with FolderLock(self.path, "tournament").held():
            self.check(draw)
            write_whole(self.path / DRAW_FILE, draw.model_dump_json(indent=1))
            yield

    def outcome(self, pairing: Pairing, book: Playbook) -> Outcome:
        """A round as it stands."""
        folder = self.of(pairing.id)
        if kept := self._kept(pairing.id):
            return kept
        try:
            return outcome_of(pairing, folder, book)
        except InputError as error:
            return failed(Outcome.unplayed(pairing), error)

    def charged(self, round_id: str) -> float:
        """What a round has counted against the cap."""
        if kept := self._kept(round_id):
            return kept.charged
        with suppress(InputError):
            return sum(
                charge(each.usage) for each in read_events(self.of(round_id)) if isinstance(each, Called)
            )
        return 0.0

    def _kept(self, round_id: str) -> Outcome | None:
        """The saved outcome, unless the journal has gone on since."""
        folder = self.of(round_id)
        with suppress(OSError, ValidationError):
            outcome = Outcome.model_validate_json((folder / _OUTCOME_FILE).read_bytes())
            if outcome.id == round_id and outcome.journal_bytes == (folder / JOURNAL_FILE).stat().st_size:
                return outcome
        return None

    def keep(self, outcome: Outcome) -> None:
        """Save a round's outcome and its page beside its journal."""
        if outcome.journal_bytes and self._kept(outcome.id) != outcome:
            folder = self.of(outcome.id)
            write_whole(folder / "round.html", to_html(read_round(folder)))
            write_whole(folder / _OUTCOME_FILE, outcome.model_dump_json())

    def copy_speeches(self, round_id: str, earlier: "Folder", draw: Draw) -> None:
        """Start a round here that is an earlier tournament's without its ballots or its cost."""
        if (self.of(round_id) / JOURNAL_FILE).exists():
            return
        round, plan = read_round(earlier.of(round_id)), draw.plan
        settings = round.settings.but(
            judges=plan.judges, paradigm=plan.paradigm, playbook=plan.playbook, prompts=draw.prompts, cap=None
        )
        files = {
            f"{FILES}/{path.name}": path.read_bytes() for path in earlier.of(round_id).glob(f"{FILES}/*")
        }
        Journal.create(self.of(round_id), settings, as_events(round), files)
