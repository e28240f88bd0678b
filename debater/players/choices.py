"""Closed choices: schemas whose every valid answer can be used, and the tidying of free text."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, create_model

from debater.core.cards import Card
from debater.core.text import count_words, one_line, sentences

Item = TypeVar("Item")
Base = TypeVar("Base", bound=BaseModel)

Letter = Literal[
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T", "none"
]  # fmt: skip
LETTERS: tuple[str, ...] = get_args(Letter)[:-1]


def lettered(letter: str, cards: Sequence[Card]) -> Card | None:
    """The card offered under this letter, if one was."""
    return dict(zip(LETTERS, cards, strict=False)).get(letter)


def numbered(numbers: Sequence[int], items: Sequence[Item]) -> list[Item]:
    """The items with these numbers, counting from 1. Zero means none, and a number too high is clamped."""
    places = dict.fromkeys(min(number, len(items)) for number in numbers if number > 0 and items)
    return [items[place - 1] for place in places]


def one_of(names: Sequence[str]) -> Any:
    """The type of a field that holds one of these names."""
    return Literal[tuple(names)]


@cache
def narrowed(base: type[Base], field: str, names: tuple[str, ...]) -> type[Base]:
    """The schema with one of its text fields limited to some names."""
    fields: dict[str, Any] = {field: (one_of(names), ...)}
    return create_model(base.__name__, __base__=base, **fields)


def list_of(item: type[BaseModel]) -> Any:
    """The type of a field that holds a list of a schema made at run time."""
    return list[item]  # type: ignore[valid-type]


@cache
def one_each(title: str, name: str, item: type, count: int) -> type[BaseModel]:
    """A schema with exactly `count` fields, `name_1` onwards, so that no reply can skip one."""
    fields: dict[str, Any] = {f"{name}_{number}": (item, ...) for number in range(1, count + 1)}
    return create_model(title, **fields)


def speakable(text: str, words: int) -> str:
    """A model's text on one line, without Markdown, and cut at a sentence's end to at most `words`."""
    text = one_line(re.sub(r"\*\*|`|^#+ ", "", text))
    kept: list[str] = []
    for sentence in sentences(text):
        if count_words(sentence) > words:
            return " ".join(kept or sentence.split()[:words])
        kept.append(sentence)
        words -= count_words(sentence)
    return text
