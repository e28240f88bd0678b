"""`debater doctor`: what works here, and what to do about the rest."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import typer

from debater.cli.options import JsonOption, LibraryOption, print_json, tell
from debater.core.defaults import ADD_EVIDENCE


class Diagnosis(NamedTuple):
    status: Literal["ok", "note", "problem"]
    subject: str
    detail: str


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    model: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="M", help="Try this model, not the defaults. Repeat it for more."),
    ] = None,
    library: LibraryOption = None,
    offline: Annotated[bool, typer.Option("--offline", help="Call no model.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check keys, models, the library and extras. Each hosted model gets one tiny call."""
    from debater.core.text import printable

    findings = []
    for group in (
        _folder(),
        _keys(),
        _models(model or (), offline),
        _downloads(),
        _library(library),
        _extras(),
    ):
        for finding in group:
            findings.append(finding)
            if not as_json:
                print(printable(f"{finding.status:<8} {finding.subject}: {finding.detail}"), flush=True)
    if as_json:
        print_json([finding._asdict() for finding in findings])
    if any(finding.status == "problem" for finding in findings):
        raise typer.Exit(1)


def _folder() -> Iterator[Diagnosis]:
    import tempfile

    from debater.journal.files import home

    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError as error:
        yield Diagnosis("problem", "Data folder", f"{home()}: {error.strerror}. Set DEBATER_HOME to another.")
    else:
        yield Diagnosis("ok", "Data folder", str(home()))


def _keys() -> Iterator[Diagnosis]:
    from debater.api.first_run import Setup
    from debater.core.errors import DebaterError
    from debater.models.names import key_names

    try:
        accounts = Setup().accounts
    except DebaterError as error:
        yield Diagnosis("problem", "Set-up", str(error))
        return
    for account in accounts:
        subject, variable = f"Key for {account.provider}", key_names(account.provider)[0]
        if account.variable or account.saved_in:
            yield Diagnosis("ok", subject, account.status)
        else:
            yield Diagnosis("note", subject, f'none. Set {variable}, or run "debater setup".')


def _models(names: Sequence[str], offline: bool) -> Iterator[Diagnosis]:
    from debater.core.errors import DebaterError
    from debater.models import check_ready, default_debater, default_judge
    from debater.models.names import offered, redact

    try:
        debater = default_debater()
        judge, others = default_judge([debater]), offered("debater")
    except DebaterError as error:
        yield Diagnosis("problem", "Defaults", str(error))
        return
    if debater == "local":
        yield Diagnosis(
            "note", "Defaults", "the embedded model debates and judges. A hosted one does far better."
        )
    else:
        yield Diagnosis("ok", "Defaults", f"{debater} debates and {judge} judges.")
    defaults = [name for name in (debater, *others, judge) if name != "local"]
    for name in dict.fromkeys(names or defaults):
        # An address may hold a password, which the error would not repeat.
        subject = redact(name.partition("@")[0])
        try:
            check_ready(name)
            yield (
                Diagnosis("note", subject, "not called.") if offline else Diagnosis("ok", subject, _try(name))
            )
        except DebaterError as error:
            yield Diagnosis("problem", subject, str(error))


def _try(name: str) -> str:
    from debater.models import Calls, run_sync
    from debater.models.readiness import try_model

    calls = Calls(notify=tell)
    run_sync(try_model(name, calls))
    return "answers." + " Its price is unknown, so the spending cap assumes one." * bool(calls.usage.unpriced)


def _downloads() -> Iterator[Diagnosis]:
    from debater.models import parse_model
    from debater.models.local.downloads import cached, downloaded
    from debater.models.local.encoders import encoders_wanted
    from debater.models.local.readers import WEIGHTS
    from debater.models.names import catalogue

    files = {"Embedded model": downloaded(parse_model("local"))}
    if encoders_wanted():
        for job, repository in catalogue()["encoders"].items():
            files[f"{job.capitalize()} model"] = cached(repository, WEIGHTS[job])
    else:
        yield Diagnosis("note", "Encoders", "off. Unset DEBATER_ENCODERS for better search and tag checks.")
    for subject, file in files.items():
        yield (
            Diagnosis("ok", subject, "downloaded.")
            if file
            else Diagnosis("note", subject, "downloads on first use.")
        )


def _library(path: Path | None) -> Iterator[Diagnosis]:
    from contextlib import closing

    from debater.core.errors import DebaterError
    from debater.library import Library

    try:
        with closing(Library(path)) as library:
            cards = len(library)
    except DebaterError as error:
        yield Diagnosis("problem", "Library", str(error))
        return
    if cards:
        yield Diagnosis("ok", "Library", f"{cards:,} cards in {library.path}.")
    else:
        yield Diagnosis(
            "problem" if path else "note", "Library", f"no cards in {library.path}. {ADD_EVIDENCE}"
        )


def _extras() -> Iterator[Diagnosis]:
    from importlib.metadata import distributions, requires

    from debater.extras import how_to_add

    missing: dict[str, list[str]] = {}
    for requirement in requires("debater") or ():
        found = re.fullmatch(r"""([\w.-]+).*extra == ['"]([\w-]+)['"].*""", requirement)
        if found and found[2] not in ("dev", "test"):
            absent = not any(distributions(name=found[1]))
            missing.setdefault(found[2], []).extend([found[1]] * absent)
    for extra, packages in missing.items():
        if packages:
            yield Diagnosis("note", f"Extra {extra}", f"lacks {', '.join(packages)}. {how_to_add(extra)}")
        else:
            yield Diagnosis("ok", f"Extra {extra}", "installed.")
