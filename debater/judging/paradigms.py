"""How a judge decides: a statement in words, and the settings that it comes to."""

import os
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, field_validator

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.text import count_words, printable
from debater.journal import Playbook
from debater.journal.files import parse_toml, read_text, validated
from debater.journal.paths import is_file, user_path
from debater.reading.foreign import refuse_disguised, refuse_source

DEFAULT = "tabula-rasa"
PASTED = "pasted paradigm"
MAX_CHARACTERS = 40_000

_FOLDER = "agents/paradigms"
_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.DOTALL | re.MULTILINE)
_FILE_NAME = re.compile(r"[^\n]*\.(txt|md|text|docx?|pdf|rtf|toml|html?)", re.IGNORECASE)

Question = Literal[
    "evidence ethics",
    "topicality and theory",
    "framework",
    "stock issues",
    "substance",
    "persuasion",
    "presumption",
]


class Preferences(BaseModel, frozen=True, extra="forbid"):
    """A debate judge's settings."""

    order: list[Question]
    dropped_arguments: Literal["true if extended with a warrant", "must still be believable"]
    new_arguments: Literal["ignored", "ignored only if pointed out", "allowed"]
    topicality: Literal[
        "as argued",
        "competing interpretations",
        "reasonability",
        "only if the plan is plainly off topic",
        "not voted on",
    ]
    theory: Literal["as argued", "reject the argument, not the team", "needs proven abuse", "not voted on"]
    kritiks: Literal[
        "as argued",
        "come before the plan",
        "weighed against the plan",
        "only if explained in plain words",
        "not voted on",
    ]
    judge_kick: Literal["only if asked", "by default", "never"]
    presumption: Literal["neg", "aff", "the side of less change"]
    calls_for_cards: Literal["if disputed", "only if asked", "never"] = "if disputed"

    @field_validator("order")
    @classmethod
    def _ends_in_a_decision(cls, order: list[Question]) -> list[Question]:
        asked = [question for question in dict.fromkeys(order) if question != "presumption"]
        if not {"substance", "persuasion"} & set(asked):
            asked.append("substance")
        return [*asked, "presumption"]

    @property
    def labelled(self) -> dict[str, str]:
        """Each setting under a label for people."""
        values = self.model_dump() | {"order": ", then ".join(self.order)}
        return {name.replace("_", " ").capitalize(): value for name, value in values.items()}


class Paradigm(Frozen):
    """A judge's statement and its settings."""

    name: str
    text: str
    settings: Preferences
    read: bool = True
    """False while a pasted statement has only the default settings."""


def paradigm_names(playbook: Playbook) -> list[str]:
    """The paradigms that can be asked for by name."""
    return playbook.names(_FOLDER, ".md")


def load_paradigm(paradigm: str | os.PathLike[str] | None, playbook: Playbook) -> str:
    """A paradigm's name, or its text, given a name, a file or the text. Empty stands for the default."""
    given = os.fspath(paradigm or "").strip()
    if not given:
        return ""
    if isinstance(paradigm, str) and (name := _known_name(given, playbook)):
        return name
    if not isinstance(paradigm, str) or is_file(given) or _FILE_NAME.fullmatch(given):
        text = _read_file(user_path(given))
    elif count_words(given) < 3:
        raise InputError(
            f'There is no paradigm or file called "{given[:80]}". '
            f"Choose one of {', '.join(paradigm_names(playbook))}, name a text file, or paste the paradigm."
        )
    else:
        refuse_source(given)
        text = given
    parse_paradigm(text, playbook)
    return text


def parse_paradigm(paradigm: str, playbook: Playbook) -> Paradigm:
    """The paradigm for a name or a text. It opens no file outside the playbook."""
    name = _known_name(paradigm.strip() or DEFAULT, playbook)
    text = printable(playbook.text(f"{_FOLDER}/{name}.md") if name else paradigm).strip()
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The paradigm has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Keep the part on how the judge decides."
        )
    own, statement = _split(text, name or PASTED)
    usual, _ = _split(Playbook().text(f"{_FOLDER}/{DEFAULT}.md"), DEFAULT)
    settings = validated(Preferences, usual | own, f"The paradigm {name}" if name else "The paradigm")
    return Paradigm(name=name or PASTED, text=statement, settings=settings, read=bool(own))


def _split(text: str, name: str) -> tuple[dict[str, object], str]:
    if front := _FRONT_MATTER.match(text):
        return parse_toml(front[1], f"The top of {name}"), text[front.end() :].strip()
    return {}, text


def _known_name(given: str, playbook: Playbook) -> str | None:
    def plain(name: str) -> str:
        return re.sub(r"[\s_-]+", "", name.casefold())

    return next((name for name in paradigm_names(playbook) if plain(name) == plain(given)), None)


def _read_file(path: Path) -> str:
    refuse_disguised(path)
    if not (text := read_text(path, limit=1_000_000).strip()):
        raise InputError(f"{path} is empty. Paste the judge's paradigm into it.")
    return text
