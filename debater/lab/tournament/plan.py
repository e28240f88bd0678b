"""What a tournament file asks for."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.settings import Team
from debater.core.sides import Side, side_named
from debater.core.text import one_line
from debater.journal.files import validated
from debater.journal.paths import is_file
from debater.lab.experiment_files import (
    Source,
    Texts,
    by_plain_keys,
    files_matching,
    listed,
    located,
    read_settings,
)
from debater.models import default_debater, parse_model

MAX_ENTRANTS = 64
MAX_NAME_CHARACTERS = 80
_FILES = ("aff_files", "neg_files")


class Entrant(Team):
    """A team, with its files and any speeches that it reads whole."""

    cases: dict[str, Texts] = Field(default_factory=dict)
    """For a slot, the files that its repeats read in turn."""
    aff_files: Texts | None = None
    neg_files: Texts | None = None
    files_only: Texts | None = None
    """Each of these three is the tournament's unless it is set."""

    def sources(self, side: Side) -> tuple[str, ...]:
        """Its files when it takes this side."""
        return (self.aff_files if side is Side.AFF else self.neg_files) or ()

    def is_kept_to_files(self, side: Side) -> bool:
        return side in map(side_named, self.files_only or ())

    @property
    def team(self) -> Team:
        return Team(**{name: getattr(self, name) for name in Team.model_fields})


class Plan(Frozen):
    """A tournament file, with its paths absolute and every entrant's model named."""

    title: str = ""
    resolutions: Texts = ()
    library: str = ""
    judges: Texts = ()
    paradigm: str = ""
    repeats: int = Field(default=1, ge=1)
    model: str = ""
    """For the entrants that name none."""
    aff_files: Texts = ()
    neg_files: Texts = ()
    files_only: Texts = ()
    """These three are likewise for the entrants that set none."""
    entrants: dict[str, Entrant] = Field(default_factory=dict, max_length=MAX_ENTRANTS)
    baseline: str = ""
    """If set, the others meet only this entrant."""
    rejudge: str = ""
    """An earlier tournament's folder, whose rounds take the place of new ones."""
    format: str = "hs-policy"
    wpm: int | None = None
    seed: int = 0
    playbook: str = ""
    cap: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    at_once: int | None = Field(default=None, ge=1, le=1024)
    calls_at_once: int | dict[str, int] | None = None
    calls_per_minute: float | dict[str, float] | None = None


def read_plan(source: Source, **overrides: Any) -> Plan:
    """The plan in a file. An override that is not None takes the place of the file's setting."""
    fields, name, base = read_settings(source)
    if "resolution" in fields and "resolutions" not in fields:
        fields["resolutions"] = fields.pop("resolution")
    for key, value in overrides.items():
        if value is not None:
            fields[key] = located(str(value), Path.cwd()) if key in ("library", "rejudge") else value
    fields = {key: str(value) if isinstance(value, Path) else value for key, value in fields.items()}
    if isinstance(entrants := fields.get("entrants"), Mapping):
        _refuse_misplaced(entrants, name)
        fields["entrants"] = {key: _entrant_fields(value, name) for key, value in entrants.items()}
    plan = validated(Plan, fields, name)
    paradigm = located(plan.paradigm, base) if plan.paradigm.isprintable() else ""
    plan = plan.but(
        **{key: located(getattr(plan, key), base) for key in ("library", "rejudge", "playbook")},
        paradigm=paradigm if is_file(paradigm) else plan.paradigm,
        judges=[parse_model(judge).name for judge in plan.judges],
    )
    if plan.rejudge:
        if not plan.judges:
            raise InputError(f"{name} names no judges for the saved rounds. Add judges, or give --judge.")
        return plan.but(entrants={}, baseline="")
    _check_entrants(plan, name)
    starts = {key: base if overrides.get(key) is None else Path.cwd() for key in _FILES}
    plan = plan.but(**{key: _sources(getattr(plan, key), starts[key]) for key in _FILES})
    return plan.but(entrants={key: _settled(each, plan, base) for key, each in plan.entrants.items()})


def _refuse_misplaced(entrants: Mapping[str, Any], name: str) -> None:
    for key, value in entrants.items():
        is_model = isinstance(value, str) and key != "model" and (":" in value or value == "local")
        if key in Plan.model_fields and not isinstance(value, Mapping) and not (is_model and key != "judges"):
            raise InputError(f'{name} has "{key}" under [entrants]. Move that line above [entrants].')


def _entrant_fields(given: object, name: str) -> object:
    if isinstance(given, str):
        return {"model": parse_model(given).name}
    if isinstance(given, Team):
        return given.model_dump()
    if not isinstance(given, Mapping):
        return given
    lists = ("without", "require", "bar")
    return {
        key: listed(value) if key in lists else value for key, value in by_plain_keys(given, name).items()
    }


def _check_entrants(plan: Plan, name: str) -> None:
    if len(plan.entrants) < 2:
        raise InputError(
            f'{name} needs two entrants or more. List them under [entrants], as first = "local".'
        )
    for key, entrant in plan.entrants.items():
        if key != one_line(key) or not 0 < len(key) <= MAX_NAME_CHARACTERS:
            raise InputError(
                f"{key[:100]!r} cannot be an entrant's name. Use 1 to {MAX_NAME_CHARACTERS} characters, "
                "with no space at either end."
            )
        if entrant.cases and len(set(plan.resolutions)) > 1:
            raise InputError(
                f'"{key}" reads fixed cases, which fit one resolution. Write a file for each resolution.'
            )
        if empty := [slot for slot, files in entrant.cases.items() if not files]:
            raise InputError(f'"{key}" has no file for its {empty[0]}. Name one, or remove the line.')
    if plan.baseline and plan.baseline not in plan.entrants:
        raise InputError(f'The baseline "{plan.baseline}" is no entrant. Choose {", ".join(plan.entrants)}.')


def _settled(entrant: Entrant, plan: Plan, base: Path) -> Entrant:
    own = {key: getattr(entrant, key) for key in _FILES}
    return entrant.but(
        model=parse_model(entrant.model or plan.model or default_debater()).name,
        cases={slot: files_matching(files, base) for slot, files in entrant.cases.items()},
        files_only=plan.files_only if entrant.files_only is None else entrant.files_only,
        **{key: getattr(plan, key) if named is None else _sources(named, base) for key, named in own.items()},
    )


def _sources(named: tuple[str, ...], base: Path) -> tuple[str, ...]:
    """Paths and patterns as absolute paths. Any other name is left for the library to find."""
    found: list[str] = []
    for name in named:
        try:
            found += files_matching((name,), base) if name else [name]
        except InputError:
            # A file of that name in the working folder is not the one that the plan means.
            if "*" in name or not name.isprintable() or os.path.exists(name):  # noqa: PTH110
                raise
            found.append(name)
    return tuple(dict.fromkeys(found))
