"""The prompts, formats and positions that a round is played by."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any

from debater.core.digests import digest_of
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.positions import PositionKind
from debater.core.schemes import Scheme
from debater.journal.files import SHIPPED, Record, parse_toml, read_text, validated
from debater.journal.paths import user_path

_POSITIONS = "workflows/positions"
_NOT_TRAITS = {"title", "aliases", "off_case", "procedural", "advice", "parts", "answers"} | {
    *("name", "shows", "card", "essential", "search", "opening", "part", "offence")
}
"""The settings of a position that a user's file replaces outright, even by leaving them out."""
_MOVED_PROMPTS = {
    **{name: name for name in ("coach", "questioner", "researcher", "reviewer", "strategist", "witness")},
    **dict.fromkeys(("line-writer", "shell-writer", "sheet-context", "sheet-length"), "writer"),
    "team": "system",
    "survey": "strategist",
    "tags": "guides/cutting",
    "last-speech-reviewer": "last-speech",
}
_MOVED_CHATS = {
    "speech": "workflows/chats/team.toml",
    "position": "workflows/chats/research.toml",
    "cross-examination": "agents/debaters/questioner.md",
}


class Playbook:
    """The roles and workflows in use: ours, with a user's folder taking their place file by file."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = user_path(folder).resolve() if folder else None
        if self.folder and not any((self.folder / part).is_dir() for part in ("agents", "workflows")):
            raise InputError(f"{folder} has no agents/ or workflows/ folder. Put your own files in those.")
        self._roots = [self.folder, SHIPPED] if self.folder else [SHIPPED]
        self._texts: dict[str, str] = {}

    def path(self, name: str) -> Path:
        """The file in use for a name such as "agents/writer.md"."""
        if not Path(name).anchor and ".." not in Path(name).parts:
            for root in self._roots:
                if (root / name).is_file():
                    return root / name
        raise InputError(f"The playbook has no {name}. Check the name, or add the file.")

    def text(self, name: str) -> str:
        if name not in self._texts:
            self._texts[name] = read_text(self.path(name))
        return self._texts[name]

    def toml(self, name: str) -> dict[str, Any]:
        return parse_toml(self.text(name), str(self.path(name)))

    def names(self, folder: str, suffix: str = ".toml") -> list[str]:
        """The names, without suffix, of the files in a folder such as "workflows/formats"."""
        found = (path for root in self._roots for path in (root / folder).glob(f"*{suffix}"))
        return sorted({path.stem for path in found if not path.name.startswith((".", "~"))})

    def format(self, name: str) -> Format:
        """The format with this name, in any letter case."""
        known = {each.casefold(): each for each in self.names("workflows/formats")}
        if name.casefold() not in known:
            raise InputError(
                f'There is no format called "{name}". Choose one of {", ".join(known.values())}.'
            )
        return self._record(Format, "workflows/formats", known[name.casefold()])

    def formats(self) -> dict[str, Format]:
        """Every format by name, with high-school policy first."""
        names = sorted(self.names("workflows/formats"), key=lambda name: name != "hs-policy")
        return {name: self.format(name) for name in names}

    def position_kinds(self) -> dict[str, PositionKind]:
        """Every kind of position, by name."""
        return dict(self._position_kinds)

    @cached_property
    def _position_kinds(self) -> dict[str, PositionKind]:
        return {name: self._position_kind(name) for name in self.names(_POSITIONS)}

    def _position_kind(self, name: str) -> PositionKind:
        """A user's file keeps the traits that it does not mention, of our kind and steps of the same name."""
        file = f"{_POSITIONS}/{name}.toml"
        fields = self.toml(file)
        if self.path(file) != SHIPPED / file:
            fields = _with_traits(fields, name)
        return validated(PositionKind, fields | {"name": name}, str(self.path(file)))

    def schemes(self) -> dict[str, Scheme]:
        """Every argument scheme, by name."""
        folder = "workflows/schemes"
        return {name: self._record(Scheme, folder, name) for name in self.names(folder)}

    def outdated(self) -> list[str]:
        """A sentence for each of the user's files that an earlier release read, and this one does not."""
        moved = {f"agents/{name}.md": f"agents/debaters/{now}.md" for name, now in _MOVED_PROMPTS.items()}
        moved |= {f"workflows/chats/{name}.toml": now for name, now in _MOVED_CHATS.items()}
        moved["agents/flower.md"] = "agents/flowing.md"
        return [
            f"{self.folder / name} is no longer used. Make your change in a copy of {now}."
            for name, now in moved.items()
            if self.folder and (self.folder / name).is_file()
        ]

    def digest(self) -> str:
        """A short fingerprint that changes when any role or workflow does."""
        names = {
            path.relative_to(root).as_posix()
            for root in self._roots
            for pattern in ("agents/**/*.md", "workflows/**/*.toml")
            for path in root.glob(pattern)
            if not path.name.startswith((".", "~"))
        }
        return digest_of("\0".join(self.text(name) for name in sorted(names)))

    def _record(self, kind: type[Record], folder: str, name: str) -> Record:
        file = f"{folder}/{name}.toml"
        return validated(kind, self.toml(file) | {"name": name}, str(self.path(file)))


def _with_traits(own: dict[str, Any], name: str) -> dict[str, Any]:
    ours = _shipped_positions()
    merged = _traits(ours.get(name, {})) | own
    # Where several of our kinds have a step, the last here lends its traits.
    lenders = sorted(ours, key=lambda each: (each == name, ours[each].get("plain", False)))
    for steps in ("parts", "answers"):
        if isinstance(own.get(steps), list):
            known = {step["name"]: _traits(step) for each in lenders for step in ours[each][steps]}
            merged[steps] = [
                known.get(str(step.get("name")), {}) | step if isinstance(step, dict) else step
                for step in own[steps]
            ]
    return merged


def _traits(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in _NOT_TRAITS}


@cache
def _shipped_positions() -> dict[str, dict[str, Any]]:
    book = Playbook()
    return {name: book.toml(f"{_POSITIONS}/{name}.toml") for name in book.names(_POSITIONS)}
