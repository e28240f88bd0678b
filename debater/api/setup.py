"""Turns what a user asks for into a round's settings, refusing early what cannot work."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from debater.api.evidence_check import needs_cards, refuse_if_empty
from debater.core.blocks import Files
from debater.core.defaults import ADD_EVIDENCE, DEFAULT_CAP
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.positions import kind_called
from debater.core.rounds import Round
from debater.core.settings import Settings, Team
from debater.core.text import one_line, plain_words
from debater.journal import Journal, Playbook, home
from debater.journal.files import validated
from debater.journal.journal import CASES
from debater.journal.paths import user_path
from debater.library import Library, practice_packet
from debater.models import check_ready, default_debater, default_judge, parse_model
from debater.models.effort import Efforts
from debater.players import is_capable

TRANSCRIPT_FILE = "transcript.txt"
"""The words that were pasted. A round's folder that has them is only judged, never debated."""
MAX_RESOLUTION_CHARS = 1000
WPM_RANGE = range(80, 501)
ROLES = ("strategist", "researcher", "writer", "reviewer", "coach", "questioner", "witness")


def seated(
    book: Playbook,
    *,
    format: str = "hs-policy",
    wpm: int | None = None,
    model: str | None = None,
    aff_model: str | None = None,
    neg_model: str | None = None,
    aff: Team | None = None,
    neg: Team | None = None,
    judges: Iterable[str] | str | None = None,
    humans: Iterable[str] | str = (),
    cases: Mapping[str, str | Path] | None = None,
    case_only: bool = False,
    cap: float | None = DEFAULT_CAP,
    at_once: int | None = None,
    effort: str = "medium",
) -> Settings:
    """Who takes each seat of a round, and its limits. It has no resolution or library yet."""
    rules = book.format(format)
    documents = documents_of(rules, cases or {})
    aff, neg = (validated(Team, team or {}, "A team, such as Team(level='lay')") for team in (aff, neg))
    chosen = {
        "resolution": "",
        "format": rules,
        "wpm": rules.wpm if wpm is None else wpm,
        "aff": aff.but(model=aff_model or aff.model or model or default_debater()),
        "neg": neg.but(model=neg_model or neg.model or model or default_debater()),
        "humans": slots_of(rules, humans),
        "cases": {slot: f"{CASES}/{slot}{path.suffix.lower()}" for slot, path in documents.items()},
        "case_only": case_only,
        "cap": cap,
        "at_once": at_once,
        "effort": effort,
    }
    settings = validated(Settings, chosen, "The round")
    if case_only:
        return settings
    named = [judges] if isinstance(judges, str) else list(judges or ())
    return settings.but(judges=named or [default_judge(debaters(settings))])


def is_practice_topic(resolution: str | None) -> bool:
    """Whether this is the practice packet's resolution, or none."""
    packets = plain_words(practice_packet().resolution)
    return plain_words(resolution or "") in ([], packets, packets[1:])


def topic_and_library(
    resolution: str | None, library: Library | str | Path | None, *, cardless: bool = False
) -> tuple[str, Library]:
    """The resolution and the cards to debate it with. The practice packet serves its own resolution only.

    For a `cardless` round, in which no agent will read a card, the library may be empty or not exist.
    """
    packet = practice_packet()
    resolution = one_line(resolution or "")
    if len(resolution) > MAX_RESOLUTION_CHARS:
        raise InputError(
            f"The resolution is over the limit of {MAX_RESOLUTION_CHARS} characters. Shorten it."
        )
    if plain_words(resolution) == ["resolved"]:
        raise InputError(
            f'"{resolution}" has no topic. Write out the whole resolution, '
            "or leave it out for a practice round."
        )
    is_packets = is_practice_topic(resolution)
    if library is None and is_packets:
        return packet.resolution, Library.practice()
    cards = library if isinstance(library, Library) else Library(library)
    if cards.is_practice and is_packets:
        return packet.resolution, cards
    if not plain_words(resolution):
        raise InputError(
            "Give the resolution to debate, or leave out the library to use the practice packet."
        )
    if cardless:
        return resolution, Library() if cards.is_practice else cards
    if cards.is_practice or (library is None and not len(cards)):
        raise InputError(
            "There are no cards for this resolution: the practice packet serves only its own. "
            f"{ADD_EVIDENCE} Leave the resolution out for a practice round."
        )
    refuse_if_empty(cards, resolution)
    return resolution, cards


def source_library(
    resolution: str | None, library: Library | str | Path | None
) -> Library | str | Path | None:
    """The library in which a side's files may name a source."""
    return Library.practice() if library is None and is_practice_topic(resolution) else library


def needs_library(settings: Settings, given: int = 0) -> bool:
    """Whether, after `given` speeches, agents that have no files of their own have cards to read."""
    filed = [slot.name for slot in settings.format.slots if slot.side in settings.files]
    return needs_cards(settings.but(humans=(*settings.humans, *filed)), given)


def library_for(
    settings: Settings, resolution: str | None, library: Library | str | Path | None, given: int = 0
) -> tuple[str, Library]:
    """The resolution and its cards. A side with files needs none, but a wrong path is refused."""
    resolution, cards = topic_and_library(resolution, library, cardless=not needs_library(settings, given))
    if isinstance(library, str | Path) and needs_cards(settings, given) and not cards.path.exists():
        refuse_if_empty(cards, resolution)
    return resolution, cards


def library_of(settings: Settings, given: int = 0) -> Library:
    """The library that a saved round was using. It may be gone if, after `given` speeches, none needs it."""
    if settings.practice:
        return Library.practice()
    if needs_library(settings, given) and not Path(settings.library).exists():
        raise InputError(f"This round's library is no longer at {settings.library}. Name it with --library.")
    return Library(settings.library)


def slots_of(format: Format, seats: Iterable[str] | str) -> tuple[str, ...]:
    """The speeches that these seats give. A seat is a speech ("1AR"), a speaker ("2N") or a side ("aff")."""
    chosen: set[str] = set()
    for seat in [seats] if isinstance(seats, str) else seats:
        wanted = seat.strip().casefold()
        wanted = {"pro": "aff", "con": "neg"}.get(wanted, wanted)
        found = {
            slot.name
            for slot in format.slots
            if wanted
            in {each.casefold() for each in (slot.name, slot.speaker, slot.side, slot.side.full_name)}
        }
        found = found or {slot.name for slot in format.slots if wanted in map(str.casefold, slot.aliases)}
        if not found:
            raise InputError(
                f'There is no seat called "{seat}". '
                f"Name a speech ({', '.join(slot.name for slot in format.slots)}), "
                f"a speaker ({', '.join(format.speakers)}), or aff or neg."
            )
        chosen |= found
    return tuple(slot.name for slot in format.slots if slot.name in chosen)


def documents_of(format: Format, cases: Mapping[str, str | Path]) -> dict[str, Path]:
    """The document for each slot, each checked before any model is called."""
    from debater.reading.speeches import check_document

    documents = {format.slot(slot).name: user_path(path) for slot, path in cases.items()}
    for slot, path in documents.items():
        check_document(path, format, slot)
    return documents


def check_pace(wpm: int) -> None:
    """Raise unless people debate at this many words a minute."""
    if wpm not in WPM_RANGE:
        raise InputError(f"Nobody debates at {wpm} words a minute. Choose {WPM_RANGE[0]} to {WPM_RANGE[-1]}.")


def check(settings: Settings, playbook: Playbook, *, needs_keys: bool = True) -> None:
    """Raise if a round with these settings could not be played."""
    check_pace(settings.wpm)
    Efforts(settings.effort, playbook)  # It refuses a faulty file.
    if settings.at_once is not None and settings.at_once < 1:
        raise InputError("At least one call must run at a time. Raise at_once.")
    if settings.cap is not None and not settings.cap >= 0:
        raise InputError("The spending cap must be zero dollars or more. Raise it.")
    if both := set(settings.humans) & set(settings.cases):
        raise InputError(f"The {min(both)} has both a person and a document. Choose one.")
    for team in (settings.aff, settings.neg):
        _check_team(team, settings, playbook)
    for name in dict.fromkeys((*debaters(settings), *settings.judges)):
        model = parse_model(name)
        if needs_keys:
            check_ready(model)


def debaters(settings: Settings) -> list[str]:
    """The models that debate."""
    teams = (settings.aff, settings.neg)
    return list(dict.fromkeys(name for team in teams for name in (team.model, *team.roles.values())))


def _check_team(team: Team, settings: Settings, playbook: Playbook) -> None:
    kinds = playbook.position_kinds()
    slots = [slot for slot in settings.format.slots if settings.team(slot.side) is team]
    opens = list(dict.fromkeys(kind for slot in slots for kind in slot.opens))
    barred = {kind_called(each, kinds) for each in team.bar}
    for wanted in team.require:
        kind = kind_called(wanted.partition(":")[0], kinds)
        if kind not in opens:
            raise InputError(
                f'This side cannot run "{wanted}". Require one of {", ".join(opens)}, '
                'with a subject after a colon if you like, as in "disadvantage: spending".'
            )
        if kind in barred:
            raise InputError(f'"{wanted}" is both required and barred. Choose one.')
    writers = {team.roles.get("writer") or team.roles.get(slot.speaker) or team.model for slot in slots}
    if team.player in {"team", "solo"} and (small := [name for name in writers if not is_capable(name)]):
        raise InputError(
            f'{min(small)} is too small to play as "{team.player}". Choose "simple", or a larger model.'
        )
    seats = (*ROLES, *settings.format.speakers)
    if unknown := set(team.roles) - set(seats):
        raise InputError(f'There is no role called "{min(unknown)}". Choose among {", ".join(seats)}.')


def transcript_settings(round: Round, book: Playbook) -> Settings:
    """The settings under which a transcript is saved, with nobody seated yet.

    Pasted JSON must not choose a model, a library or a folder, so the round's own are left behind.
    """
    return Settings(
        resolution=round.resolution,
        format=round.format,
        wpm=round.settings.wpm,
        practice=round.is_fiction,
        playbook=str(book.folder or ""),
    )


def begin(
    settings: Settings, cases: Mapping[str, str | Path], out: str | Path | None, filed: Iterable[Files] = ()
) -> Journal:
    """A new round's journal, beside a copy of its documents and files. A failure leaves no round."""
    places = {
        settings.cases[settings.format.slot(slot).name]: user_path(path) for slot, path in cases.items()
    }
    files = {place: path.read_bytes() for place, path in places.items()}
    files |= {each.path: each.model_dump_json().encode() for each in filed}
    folder = out or new_folder(settings.resolution)
    try:
        return Journal.create(folder, settings, files=files)
    except InputError:
        if not out:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def new_folder(resolution: str) -> Path:
    """An unused folder for a round, in the data folder."""
    name = f"{datetime.now():%Y%m%d-%H%M%S}-{'-'.join(plain_words(resolution)[-3:])[:40]}"
    rounds = home() / "rounds"
    try:
        rounds.mkdir(parents=True, exist_ok=True)
        for count in range(1, 10_000):
            folder = rounds / (name if count == 1 else f"{name}-{count}")
            with suppress(FileExistsError):
                folder.mkdir()
                return folder
    except OSError as error:
        raise InputError(
            f"Cannot write in {rounds}: {error.strerror}. Set DEBATER_HOME, or use --out."
        ) from None
    raise InputError(f"{rounds} has too many rounds of this name. Choose a folder with --out.")
