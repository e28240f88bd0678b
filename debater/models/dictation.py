"""Fills a schema one value at a time, in plain text.

A small model writes better prose outside JSON, and writing a token costs three times what reading
one does. So we write each field's name and opening for it, and it writes only the value.
"""

import json
import re
from typing import Any, Protocol

from debater.models.fields import OPENING, SHAPE
from debater.models.schemas import Schema

_MOST_ITEMS = 4

# A full stop ends a sentence unless it is in a number, "U.S." or a title. Only the count of words
# is bounded, as a bound on characters would stop in mid-word.
_WORDS = r"""
char ::= [^\x00-\x20.!?"`*#<>{}\[\]\\|]
word ::= char+ ("." [0-9] char*)? | [A-Z] "." ([A-Z] ".")+ ","? | ("Dr" | "Mr" | "Ms" | "St" | "vs") "."
first ::= [A-Za-z0-9$] char* | [A-Z] "." ([A-Z] ".")+
sentence ::= first (" " word){2,44} [.!?]
"""
_SHAPES = {
    "sentence": "sentence",
    "rest": 'word (" " word){1,40} [.!?]',
    "phrase": 'first (" " word){0,7} [.\\n]?',
    "text": 'sentence (" " sentence){0,2}',
}


class Writer(Protocol):
    """A model part-way through a reply, of which `page` is the text so far."""

    def write(self, page: str, grammar: str, *, likeliest: bool) -> str:
        """What comes next, within a GBNF grammar."""
        ...

    def next_words(self, page: str) -> dict[str, float]:
        """The likeliest next tokens, without their spaces, and the chance of each."""
        ...


def dictate(schema: Schema, writer: Writer) -> Any:
    """A value that fits `schema`, which comes from `full_schema`."""
    return _Dictation(writer).value(schema)


class _Dictation:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._page = ""

    def value(self, node: Schema) -> Any:
        if "anyOf" in node:
            options = [option for option in node["anyOf"] if option.get("type") != "null"]
            if all("enum" in option for option in options):
                nothing = [None] * (len(options) < len(node["anyOf"]))
                return self._choice([*(each for option in options for each in option["enum"]), *nothing])
            return self.value(options[0])
        if node.get(SHAPE) == "odds":
            return self._odds()
        if "enum" in node:
            return self._choice(node["enum"])
        match node.get("type"):
            case "object":
                return self._fields(node.get("properties", {}))
            case "array":
                return self._items(node)
            case "boolean":
                return self._choice([True, False])
            case "integer" | "number":
                decimals = '("." [0-9])?' if node["type"] == "number" else ""
                return json.loads(
                    self._write(f'("0" | [1-9] [0-9]{{0,3}}) {decimals} "\\n"?', likeliest=True)
                )
            case "null":
                return None
        return self._text(node)

    def _fields(self, parts: dict[str, Schema]) -> dict[str, Any]:
        values = {}
        for name, part in parts.items():
            # An opening says what the sentence is for better than a field's name does.
            label = "Answer" if part.get(SHAPE) == "odds" else name.replace("_", " ").capitalize()
            self._new_line("" if part.get(OPENING) else f"{label}:")
            values[name] = self.value(part)
        return values

    def _items(self, node: Schema) -> list[Any]:
        least = node.get("minItems", 1)
        items: list[Any] = []
        while len(items) < node.get("maxItems", max(least, _MOST_ITEMS)):
            if len(items) >= max(least, 1) and not self._goes_on():
                break
            self._new_line(f"{len(items) + 1}.")
            items.append(self.value(node.get("items", {})))
        return items

    def _goes_on(self) -> bool:
        return bool(self._writer.write(self._page, 'root ::= "\\n"?', likeliest=True))

    def _odds(self) -> float:
        chances = self._writer.next_words(self._page)
        first, second = chances.get("A", 0.0), chances.get("B", 0.0)
        self._page += self._space() + ("A" if first >= second else "B")
        return round(first / (first + second), 4) if first + second else 0.5

    def _choice(self, options: list[Any]) -> Any:
        if len(options) == 1:
            self._page += f" {_word(options[0])}"
            return options[0]
        spellings = {
            spelling: option for option in options for spelling in (_word(option).capitalize(), _word(option))
        }
        grammar = " | ".join(json.dumps(spelling, ensure_ascii=False) for spelling in spellings)
        return spellings.get(
            self._write(f"({grammar}) [.\\n]?", likeliest=True).removesuffix("."), options[0]
        )

    def _text(self, node: Schema) -> str:
        if opening := node.get(OPENING):
            self._page += self._space() + opening
            return f"{opening} {self._write(_SHAPES['rest'])}"
        written = self._write(_SHAPES[node.get(SHAPE, "text")])
        return re.sub(r"[.,:;]$", "", written) if node.get(SHAPE) == "phrase" else written

    def _new_line(self, label: str) -> None:
        self._page += ("\n" if self._page else "") + label

    def _space(self) -> str:
        return " " if self._page and not self._page.endswith("\n") else ""

    def _write(self, rule: str, *, likeliest: bool = False) -> str:
        # The model writes the space itself, because its tokens begin with one.
        grammar = f'root ::= "{self._space()}" {rule}{_WORDS}'
        written = self._writer.write(self._page, grammar, likeliest=likeliest).strip()
        self._page += self._space() + written
        return written


def _word(option: object) -> str:
    if option is None:
        return "none"
    if isinstance(option, bool):
        return "yes" if option else "no"
    return str(option)
