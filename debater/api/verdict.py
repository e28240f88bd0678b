"""A panel's ballots on a round, and the files that they can be saved as."""

import html
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from debater import render
from debater.core.ballots import Ballot
from debater.core.errors import InputError
from debater.core.marks import Mark
from debater.core.rounds import Round
from debater.core.sides import Side
from debater.journal import write_whole
from debater.journal.paths import user_path
from debater.render.labels import decision

SAVED_AS = (".html", ".docx", ".json", ".md")

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Verdict:
    """A round as it was read, with a panel's ballots."""

    round: Round
    notes: tuple[str, ...] = ()
    """What was guessed or left out in reading it."""
    marks: tuple[Mark, ...] = field(default=(), compare=False)
    """The audit's marks, where it is known what each move answers."""

    @property
    def ballots(self) -> list[Ballot]:
        return self.round.ballots

    @property
    def winner(self) -> Side | None:
        """The side with more ballots; None on an even split, or if every judge abstained."""
        return self.round.winner

    def to_json(self) -> dict[str, Any]:
        """The ballots, the speeches as they were read, and the notes, as plain data."""
        return render.to_json(self.round) | {"notes": list(self.notes)}

    def save(self, path: PathLike) -> Path:
        """Write the round and its ballots to an .html, .docx, .json or .md file."""
        path = savable(path)
        content: str | bytes
        match path.suffix.lower():
            case ".docx":
                content = render.round_document(self.round)
            case ".json":
                content = json.dumps(self.to_json(), ensure_ascii=False, indent=2) + "\n"
            case ".md":
                content = render.to_markdown(self.round, self.marks)
            case _:
                content = render.to_html(self.round, self.marks)
        return write_whole(path, content)

    def __repr__(self) -> str:
        return f"<Verdict: {decision(self.ballots)}>"

    def _repr_html_(self) -> str:
        lines = [f"<p><b>{html.escape(decision(self.ballots))}.</b></p>"]
        lines += [f"<p>{html.escape(note)}</p>" for note in self.notes]
        return "".join([*lines, *map(render.notebook_html, self.ballots)])


def savable(path: PathLike) -> Path:
    """The path, if a verdict can be saved under it."""
    path = user_path(path)
    if path.suffix.lower() not in SAVED_AS or path.is_dir():
        raise InputError(f"Cannot save as {path}. Name a file that ends in {', '.join(SAVED_AS)}.")
    return path
