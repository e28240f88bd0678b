"""Fills a schema one value at a time, in plain text.

A small model writes better prose outside JSON, and writing a token costs three times what reading
one does. So we write each field's name and opening for it, and it writes only the value.
"""

import json
import re
from typing import Any, Protocol

from debater.models.fields import OPENING, SHAPE
from debater.models.schemas import Schema

MOST_ITEMS = 4
PHRASE_WORDS = 8
PHRASE_TOKENS = 16
SENTENCE_TOKENS = 56

# A full stop ends a sentence unless it is in a number, "U.S." or a title. The grammar sets no
# length: at a limit on words a model runs them together, and at one on letters it stops in mid-word.
_WORDS = r"""
char ::= [^\x00-\x20.!?"`*#<>{}\[\]\\|]
dotted ::= char* [0-9] "." [0-9] char* | [A-Z] "." ([A-Z] ".")+ ","? | ("Dr" | "Mr" | "Ms" | "St" | "vs") "."
word ::= char+ | dotted
first ::= [A-Za-z0-9$] char* | dotted
sentence ::= first (" " word){2,} [.!?\n]?
"""
_SHAPES = {
    "sentence": ("sentence", SENTENCE_TOKENS),
    "rest": ('word (" " word)+ [.!?\\n]?', SENTENCE_TOKENS),
    "phrase": ('first (" " word)* [.?\\n]?', PHRASE_TOKENS),
    "text": ('first (" " word)* ([.!?] " " first (" " word)*){0,2} [.!?\\n]?', 2 * SENTENCE_TOKENS),
}
_DANGLING = re.compile(
    r"(\W+(a|an|the|and|or|but|of|to|in|on|for|with|by|as|at|from|that|which|is|are))*\W*$", re.IGNORECASE
)


class Writer(Protocol):
    """A model part-way through a reply, of which `page` is the text so far."""

    def write(self, page: str, grammar: str, most_tokens: int, *, likeliest: bool) -> tuple[str, bool]:
        """What comes next within a GBNF grammar, and whether it ended before the limit."""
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
            case "integer":
                return int(self._number(""))
            case "number":
                return float(self._number('("." [0-9]{1,2})?'))
            case "null":
                return None
        return self._text(node.get(SHAPE, "text"), node.get(OPENING, ""))

    def _fields(self, parts: dict[str, Schema]) -> dict[str, Any]:
        values = {}
        for name, part in parts.items():
            label = "Answer" if part.get(SHAPE) == "odds" else name.replace("_", " ").capitalize()
            # An opening says what the sentence is for better than a field's name does.
            self._new_line("" if part.get(OPENING) else f"{label}:")
            values[name] = self.value(part)
        return values

    def _items(self, node: Schema) -> list[Any]:
        least = max(node.get("minItems", 1), 1)
        items: list[Any] = []
        most: int = node["maxItems"] if "maxItems" in node else max(least, MOST_ITEMS)
        while len(items) < most:
            if len(items) >= least and not self._goes_on():
                break
            self._new_line(f"{len(items) + 1}.")
            items.append(self.value(node.get("items", {})))
        return items

    def _goes_on(self) -> bool:
        return bool(self._writer.write(self._page, 'root ::= "\\n"?', 1, likeliest=True)[0])

    def _odds(self) -> float:
        chances = self._writer.next_words(self._page)
        first, second = chances.get("A", 0.0), chances.get("B", 0.0)
        self._add("A" if first >= second else "B")
        return round(first / (first + second), 4) if first + second else 0.5

    def _choice(self, options: list[Any]) -> Any:
        chosen = options[0]
        if len(options) > 1:
            spellings = {_word(option).capitalize(): option for option in options}
            spellings |= {_word(option): option for option in options}
            rule = " | ".join(json.dumps(spelling, ensure_ascii=False) for spelling in spellings)
            written, _ = self._write(f"({rule}) [.\\n]?", max(map(len, spellings)) + 2, likeliest=True)
            chosen = spellings.get(written, spellings.get(written.removesuffix("."), chosen))
        self._add(_word(chosen))
        return chosen

    def _number(self, decimals: str) -> str:
        return self._add(self._write(f'[0-9]{{1,4}} {decimals} "\\n"?', 10, likeliest=True)[0])

    def _text(self, shape: str, opening: str) -> str:
        if opening:
            self._add(opening)
        written, ended = self._write(*_SHAPES["rest" if opening else shape])
        tidy = _phrase(written, ended) if shape == "phrase" else _sentence(written, ended)
        return f"{opening} {self._add(tidy)}".strip()

    def _write(self, rule: str, most_tokens: int, *, likeliest: bool = False) -> tuple[str, bool]:
        # The model writes the space itself, because its tokens begin with one.
        grammar = f'root ::= "{self._space()}" {rule}{_WORDS}'
        written, ended = self._writer.write(self._page, grammar, most_tokens, likeliest=likeliest)
        return written.strip(), ended

    def _add(self, text: str) -> str:
        self._page += self._space() + text
        return text

    def _new_line(self, label: str) -> None:
        self._page += ("\n" if self._page else "") + label

    def _space(self) -> str:
        return " " if self._page and not self._page.endswith("\n") else ""


def _phrase(written: str, ended: bool) -> str:
    words = written.split() if ended else written.split()[:-1]
    phrase = " ".join(words[:PHRASE_WORDS])
    return phrase.rstrip(".,:;?") if ended and len(words) <= PHRASE_WORDS else _DANGLING.sub("", phrase)


def _sentence(written: str, ended: bool) -> str:
    """The text with a full stop. One that ran too long ends at its last whole sentence or clause."""
    if not ended:
        whole = re.match(r".{30,}[a-z](?=[.!?] )|.{30,}(?=[,;:] )|.*(?= )|.*", written)
        written = _DANGLING.sub("", whole[0] if whole else written)
    return written if written.endswith((".", "!", "?")) else written.rstrip(",;:") + "."


def _word(option: object) -> str:
    if option is None:
        return "none"
    if isinstance(option, bool):
        return "yes" if option else "no"
    return str(option)
