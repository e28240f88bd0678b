"""The moments of saved rounds at which contestants speak, and who the contestants are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from debater.api.example import EXAMPLE, names_example
from debater.core.errors import InputError
from debater.core.formats import Slot
from debater.core.rounds import Round
from debater.core.settings import PlayerName
from debater.core.speeches import PERSON
from debater.core.text import plain_words
from debater.journal import home, read_events
from debater.journal.paths import user_path
from debater.journal.reading import journal_path, round_of
from debater.lab.tournament.draw import digest

SAVED = "saved"
"""The contestant whose speech is the one that the saved round really gave."""
WITH_FILES = "+files"
"""After a player's name, it makes a contestant that has its side's files."""
DEFAULT_PLAYERS = ("team", "solo")

Folders = Sequence[str | Path] | str | Path
Words = Sequence[str] | str


@dataclass(frozen=True)
class SavedState:
    """A saved round just before one of its speeches."""

    source: Path
    round: Round
    """Without that speech or anything after it."""
    slot: Slot
    mark: str
    """The same wherever the saved round is moved, and however far it goes on."""

    @property
    def name(self) -> str:
        return f"{self.source.name} {self.slot.name}"

    def folder_in(self, out: Path) -> Path:
        """Where its speeches and verdicts are kept."""
        new = out / "states" / f"{'-'.join(plain_words(self.name))[-60:]}-{self.mark}"
        return min(new.parent.glob(f"*-{self.mark}"), default=new)


def results_folder(out: str | Path | None) -> Path:
    """The folder that is named, or else one in the data folder."""
    return user_path(out) if out else home() / "benchmarks" / "strength"


def each_once(names: Words | None) -> list[str]:
    """One name or several, as a list with no repeats."""
    return [names] if isinstance(names, str) else list(dict.fromkeys(names or ()))


def contestants_named(players: Words | None) -> list[str]:
    """The contestants in the order given, or an error that lists the choices."""
    known, filed = (*get_args(PlayerName), SAVED), [name + WITH_FILES for name in get_args(PlayerName)]
    names = each_once(["".join(name.lower().split()) for name in each_once(players)]) or list(DEFAULT_PLAYERS)
    if unknown := [name for name in names if name not in (*known, *filed)]:
        raise InputError(
            f'There is no player called "{unknown[0]}". Choose among {", ".join([*known, *filed])}.'
        )
    return names


def saved_rounds(rounds: Folders | None) -> list[Path]:
    """The folder of each round that is named, or else of the example."""
    paths = [user_path(each) for each in ([rounds] if isinstance(rounds, str | Path) else rounds or ())]
    folders = (EXAMPLE if names_example(path) else journal_path(path).resolve().parent for path in paths)
    return list(dict.fromkeys(folders)) or [EXAMPLE]


def states_of(sources: Iterable[Path], slots: Sequence[str]) -> list[list[SavedState]]:
    """Each round's states in its own order: at these slots, or at every speech that an agent gave."""
    seen: set[str] = set()
    found = []
    for source in sources:
        # A copy of a round shares its states, which must not count twice.
        states = [state for state in _states_in(source, slots) if state.mark not in seen]
        seen |= {state.mark for state in states}
        found.append(states)
    return found


def _states_in(source: Path, slots: Sequence[str]) -> list[SavedState]:
    events = read_events(source)
    round = round_of(events, source)
    wanted = {round.format.slot(name).name for name in slots} or {
        speech.slot for speech in round.speeches if speech.by != PERSON
    }
    if not wanted:
        raise InputError(f"No agent gave a speech in {source}. Name the speeches to play with --slot.")
    states = []
    for slot in (slot for slot in round.format.slots if slot.name in wanted):
        before = round.before(slot.name)
        if before.next_slot != slot:
            raise InputError(f"{source} has not reached the {slot.name}. Choose an earlier --slot.")
        mark = digest(
            events[0].at,
            round.resolution,
            slot.name,
            [speech.text for speech in before.speeches],
            [(each.question, each.answer) for cx in before.cross_examinations for each in cx.exchanges],
        )
        states.append(SavedState(source, before, slot, mark))
    return states
