"""`debater export`: a saved round as JSON, HTML, Word or Markdown."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import RoundArgument, tell


class ExportFormat(StrEnum):
    JSON = "json"
    HTML = "html"
    DOCX = "docx"
    MD = "md"


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    folder: RoundArgument,
    to: Annotated[
        ExportFormat | None,
        typer.Option("--to", case_sensitive=False, help="The kind of file. Default: by --out, else json."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="FILE",
            help="Where to write. Default: standard output, or for docx the round's folder.",
        ),
    ] = None,
    slot: Annotated[str | None, typer.Option("--slot", metavar="SLOT", help="One speech alone.")] = None,
) -> None:
    """Write a saved round as JSON, one HTML page, a Word file or Markdown."""
    from debater import render
    from debater.core.errors import InputError
    from debater.journal import JOURNAL_FILE, read_round, write_whole
    from debater.journal.paths import user_path
    from debater.journal.reading import journal_path

    shown = round = read_round(folder)
    to = to or _view_for(out)
    if slot:
        if not (speech := round.speech(slot)):
            raise InputError(f"The {slot} has not been given in {folder}. Resume the round, or name another.")
        slot = speech.slot
        shown = round.but(speeches=[speech], cross_examinations=(), questioning=None, panel={})
    name = f"{slot or 'round'}.{to}"
    if out and (out := user_path(out)).is_symlink() and out.is_file():
        # Such as /dev/stdout: the file is to be replaced, and not the link to it.
        out = out.resolve()
    if out is None and to is ExportFormat.DOCX:
        out = journal_path(folder).parent
    if out and (out := user_path(out)).is_dir():
        out = out / name
    if out and out.name.casefold() == JOURNAL_FILE:
        raise InputError(f"{out} is the name of a round's journal. Choose another for --out.")

    content: str | bytes
    if to is ExportFormat.DOCX:
        content = render.round_document(round, slot)
    elif to is ExportFormat.JSON:
        content = json.dumps(render.to_json(shown), ensure_ascii=False, indent=2) + "\n"
    else:
        from debater.checks.audit import audit

        marks = [mark for mark in audit(round) if slot in {None, mark.slot}]
        content = (render.to_html if to is ExportFormat.HTML else render.to_markdown)(shown, marks)
    if out:
        tell(f"Wrote {write_whole(out, content)}")
    else:
        sys.stdout.write(str(content))


def _view_for(out: Path | None) -> ExportFormat:
    from debater.core.errors import InputError
    from debater.journal.paths import user_path

    if out is None or not out.suffix or user_path(out).is_dir():
        return ExportFormat.JSON
    try:
        return ExportFormat(out.suffix[1:].lower())
    except ValueError:
        raise InputError(
            f"Debater does not write {out.suffix} files. End the name in .docx, .html, .md or .json, "
            "or choose one of those with --to."
        ) from None
