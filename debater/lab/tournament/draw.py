"""The draw: every round that a plan calls for, each under a name that depends on what is played."""

import hashlib
import json
from itertools import combinations
from pathlib import Path

from pydantic import Field

from debater.api import setup
from debater.core.blocks import Files
from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.frozen import Frozen
from debater.core.positions import kind_called
from debater.core.settings import Team
from debater.core.sides import Side
from debater.core.text import plain_words
from debater.journal import Playbook
from debater.judging import load_paradigm
from debater.lab.saved import VERSION
from debater.lab.tournament.entrant_files import Shelf, read_shelf
from debater.lab.tournament.plan import Entrant, Plan
from debater.library import Library
from debater.models import default_judge, parse_model

MAX_ROUNDS = 20_000


class Pairing(Frozen):
    """One round to play."""

    id: str
    resolution: str
    aff: str
    neg: str
    repeat: int
    seed: int
    teams: dict[Side, Team]
    cases: dict[str, str]
    """The file for each speech that is read from one."""
    files: dict[Side, str] = Field(default_factory=dict)
    """For each side that has files, a digest of what they hold."""
    files_only: tuple[Side, ...] = ()


class Evidence(Frozen):
    """The library that a tournament uses."""

    path: str
    """Empty for the practice packet."""
    cards: int
    digest: str
    fiction: bool

    @classmethod
    def of(cls, library: Library) -> "Evidence":
        cards, fiction = len(library), library.is_practice
        path = "" if fiction else str(library.path)
        return cls(path=path, cards=cards, digest=digest(cards, sorted(library.sources())), fiction=fiction)


class Draw(Frozen):
    """A tournament, ready to play. It is saved as tournament.json."""

    version: int = VERSION
    plan: Plan
    """With its resolutions and judges settled, and its paradigm as text."""
    format: Format
    library: Evidence
    prompts: str
    pairings: tuple[Pairing, ...]

    @property
    def models(self) -> list[str]:
        """Every model that will be called."""
        debaters = [] if self.plan.rejudge else _debaters(self.plan)
        return list(dict.fromkeys([*debaters, *self.plan.judges]))


def digest(*values: object) -> str:
    """A short fingerprint of plain data."""
    return digest_of(json.dumps(values, sort_keys=True))


def make_draw(plan: Plan, shelf: Shelf | None = None) -> Draw:
    """Every pair on every resolution and on both sides, ordered so that stopping early leaves it even."""
    book = Playbook(plan.playbook)
    format = book.format(plan.format)
    pairs = _pairs(plan)
    shelf = read_shelf(plan) if shelf is None else shelf
    resolutions, library = _topics(plan, format, shelf)
    plan = plan.but(
        resolutions=resolutions,
        judges=plan.judges or [default_judge(_debaters(plan))],
        paradigm=load_paradigm(plan.paradigm, book) if plan.paradigm else "",
        entrants={name: _with_cases_checked(each, format) for name, each in plan.entrants.items()},
    )
    pairings = _pairings(plan, pairs, shelf, format, book)
    return Draw(plan=plan, format=format, library=library, prompts=book.digest(), pairings=pairings)


def _pairs(plan: Plan) -> list[tuple[str, str]]:
    """The entrants who meet. Raises if that makes too many rounds."""
    pairs = [pair for pair in combinations(plan.entrants, 2) if not plan.baseline or plan.baseline in pair]
    if (count := 2 * len(pairs) * plan.repeats * max(len(plan.resolutions), 1)) > MAX_ROUNDS:
        raise InputError(f"That is {count:,} rounds, and the limit is {MAX_ROUNDS:,}. Split the tournament.")
    return pairs


def _topics(plan: Plan, format: Format, shelf: Shelf) -> tuple[list[str], Evidence]:
    """The resolutions, and the one library that all of them draw on."""
    all_have_files = len(shelf) == len(Side) * len(plan.entrants)
    # Files can take the library's place, but a library that is named must be there.
    cardless = not format.evidence or (all_have_files and (not plan.library or Path(plan.library).exists()))
    topics = dict(
        setup.topic_and_library(each, plan.library or None, cardless=cardless)
        for each in plan.resolutions or [""]
    )
    libraries = {Evidence.of(library) for library in {each.path: each for each in topics.values()}.values()}
    if len(libraries) > 1:
        raise InputError("The practice resolution has its own cards. Give it a tournament of its own.")
    return list(topics), libraries.pop()


def _pairings(
    plan: Plan, pairs: list[tuple[str, str]], shelf: Shelf, format: Format, book: Playbook
) -> list[Pairing]:
    """Each round, named by a digest of all that shapes it."""
    contents = {
        file: hashlib.sha256(Path(file).read_bytes()).hexdigest()
        for entrant in plan.entrants.values()
        for files in entrant.cases.values()
        for file in files
    }
    teams = {
        (name, side): _team_for(entrant, side, format, book)
        for name, entrant in plan.entrants.items()
        for side in Side
    }
    marks = {key: _contents(files) for key, files in {id(each): each for each in shelf.values()}.items()}
    terms = digest(format.name, plan.wpm, plan.paradigm)

    def pairing(resolution: str, aff: str, neg: str, repeat: int) -> Pairing:
        names = {Side.AFF: aff, Side.NEG: neg}
        cases = {
            slot: files[(repeat - 1) % len(files)]
            for side, name in names.items()
            for slot, files in plan.entrants[name].cases.items()
            if format.slot(slot).side is side
        }
        seated = {side: teams[name, side] for side, name in names.items()}
        seed = int(digest(plan.seed, resolution, aff, neg, repeat), 16) % 2**31
        filed = {side: marks[id(shelf[name, side])] for side, name in names.items() if (name, side) in shelf}
        only = [side for side in filed if plan.entrants[names[side]].is_kept_to_files(side)]
        mark = digest(
            seed,
            terms,
            [team.model_dump(exclude_defaults=True) for team in seated.values()],
            {slot: contents[file] for slot, file in cases.items()},
            *([filed, only] if filed else []),
        )
        return Pairing(
            id=f"{_slug(aff)}-v-{_slug(neg)}-{repeat}-{mark}",
            resolution=resolution,
            aff=aff,
            neg=neg,
            repeat=repeat,
            seed=seed,
            teams=seated,
            cases=cases,
            files=filed,
            files_only=only,
        )

    return [
        pairing(resolution, aff, neg, repeat)
        for repeat in range(1, plan.repeats + 1)
        for resolution in plan.resolutions
        for first, second in pairs
        for aff, neg in ((first, second), (second, first))
    ]


def redraw(earlier: Draw, plan: Plan, spoken: set[str]) -> Draw:
    """The rounds of an earlier tournament whose speeches are all given, before this plan's panel."""
    book = Playbook(plan.playbook)
    kept: tuple[str, ...] = (
        "resolutions",
        "library",
        "repeats",
        "entrants",
        "baseline",
        "format",
        "wpm",
        "seed",
    )
    kept += ("aff_files", "neg_files", "files_only")
    paradigm = load_paradigm(plan.paradigm, book) if plan.paradigm else earlier.plan.paradigm
    return earlier.but(
        plan=plan.but(**{name: getattr(earlier.plan, name) for name in kept}, paradigm=paradigm),
        prompts=book.digest(),
        pairings=[pairing for pairing in earlier.pairings if pairing.id in spoken],
    )


def idle_switches(plan: Plan) -> list[str]:
    """A warning for each part that an entrant switches off and that would not have run anyway."""
    from debater.models.local.encoders import encoders_wanted

    warnings = []
    for name, entrant in plan.entrants.items():
        for part in entrant.without:
            role = "reviewer" if part == "reviewer" else "writer"
            if part == "embeddings" and not encoders_wanted():
                cause = "DEBATER_ENCODERS is off"
            elif part != "embeddings" and parse_model(entrant.roles.get(role, entrant.model)).profile.small:
                cause = "a small model does not use it"
            else:
                continue
            warnings.append(f'Switching off "{part}" changes nothing for {name}, because {cause}.')
    return warnings


def _contents(files: Files) -> str:
    """A digest that changes with any word or mark, but not when a file is saved again or moved."""
    return digest(files.model_dump(mode="json", exclude={"remarks"}, exclude_defaults=True))


def _debaters(plan: Plan) -> list[str]:
    return [model for entrant in plan.entrants.values() for model in (entrant.model, *entrant.roles.values())]


def _with_cases_checked(entrant: Entrant, format: Format) -> Entrant:
    for slot, files in entrant.cases.items():
        for file in files:
            setup.documents_of(format, {slot: file})
    return entrant.but(cases={format.slot(slot).name: files for slot, files in entrant.cases.items()})


def _team_for(entrant: Entrant, side: Side, format: Format, book: Playbook) -> Team:
    """The team, less the required positions that only its other side can run."""
    own, other = (
        {kind for slot in format.slots if slot.side is each for kind in slot.opens}
        for each in (side, side.opponent)
    )
    kinds = book.position_kinds()
    kept = [each for each in entrant.require if kind_called(each.partition(":")[0], kinds) not in other - own]
    return entrant.team.but(require=kept)


def _slug(name: str) -> str:
    return "-".join(word for word in plain_words(name) if word.isascii())[:20].strip("-") or "team"
