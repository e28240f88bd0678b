"""Debater's own JSON and Markdown exports, read back."""

import html
import json
import re
from typing import Any

from pydantic import BaseModel

from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.formats import Format
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.rules import broken_rules
from debater.core.settings import Settings
from debater.core.speeches import CrossExamination, Exchange, Speech
from debater.journal import Playbook
from debater.journal.files import validated
from debater.reading.lines import TAG, TextLine, lines_of_text
from debater.render.json_shape import EXPORT_VERSION

_SPEECH = re.compile(r"^## (.+) \((?:affirmative|negative)\)\s+\*[^\n]+ · [^\n]+\*$", re.M)
_MOVE = re.compile(r"(?:\*\*(?P<tag>.*)\*\*|(?P<text>.*?)) ?\*\([^ ]+\.\d+(?: · .*)?\)\*")
_READ = re.compile(r"> \*\*(?P<said>.+?):\*\* (?P<read>.*)")


def read_json(text: str, format: Format | None, playbook: Playbook) -> Round | list[TextLine]:
    """The round in our export; or, from any list of speeches with a slot or side and a text, its lines."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The transcript is not valid JSON ({error}). Export the round again.") from None
    speeches = data.get("speeches")
    if not isinstance(speeches, list) or not all(isinstance(speech, dict) for speech in speeches):
        raise InputError('The JSON has no list of "speeches". Give a file from "debater export --to json".')
    if isinstance(data.get("version"), int) and data["version"] > EXPORT_VERSION:
        raise InputError(f"The JSON is a version {data['version']} export. Upgrade Debater to read it.")
    if isinstance(data.get("format"), str) and all("positions" in speech for speech in speeches):
        try:
            if format or data["format"] != "plain":
                return _round(data, format or playbook.format(data["format"]))
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"The exported round is damaged at {error}. Export it again.") from None
    lines = (
        [TextLine(f"Resolution: {stated}")]
        if (stated := data.get("resolution") or data.get("motion"))
        else []
    )
    for count, speech in enumerate(speeches, 1):
        label, words = speech.get("slot") or speech.get("side"), speech.get("text")
        if not isinstance(label, str) or not isinstance(words, str):
            raise InputError(f'Speech {count} of the JSON needs a "text", and a "slot" or "side". Add them.')
        lines += [TextLine(label, 1), *lines_of_text(words)]
    return lines


def _known(kind: type[BaseModel], fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name in kind.model_fields}


def _round(data: dict[str, Any], format: Format) -> Round:
    name = "The exported round"
    cards = {id: validated(Card, _known(Card, fields), name) for id, fields in data["cards"].items()}
    settings = {"resolution": data["resolution"], "format": format, "practice": bool(data.get("fiction"))}
    round = Round(settings=validated(Settings, settings | {"note": data.get("note") or ""}, name))
    for fields in data["speeches"]:
        moves = [
            _known(Move, move) | {"cards": [cards[id] for id in move["cards"]]} for move in fields["moves"]
        ]
        speech = validated(Speech, _known(Speech, fields) | {"moves": moves}, name)
        if speech.text != fields["text"]:
            speech = speech.but(verbatim=str(fields["text"]))
        if round.next_slot == format.slot(speech.slot) and (
            broken := broken_rules(round, speech.but(by="person"))
        ):
            raise InputError(f"{name} is damaged: {broken[0]} Export it again.")
        round = round.but(speeches=(*round.speeches, speech))
    asked = [
        _known(CrossExamination, cx) | {"exchanges": [_known(Exchange, each) for each in cx["exchanges"]]}
        for cx in data["cross_examinations"]
    ]
    return round.but(cross_examinations=[validated(CrossExamination, cx, name) for cx in asked])


def is_our_markdown(text: str) -> bool:
    return text.startswith("# ") and bool(_SPEECH.search(text))


def lines_of_our_markdown(text: str) -> list[TextLine]:
    """What was said in an export, without its notes, flow and ballots, or who gave each speech."""
    title, _, body = _SPEECH.sub(r"## \1", text).partition("\n")
    rows = [row for row in body[body.find("\n## ") :].split("\n") if row.strip(" >")]
    lines = [TextLine(f"Resolution: {_unescaped(title[2:])}")] * (title != "# A debate round")
    flowed = False
    for row, following in zip(rows, [*rows[1:], ""], strict=True):
        if row == "## Flow":
            break
        if row.startswith("## "):
            flowed = False
            lines.append(TextLine(_unescaped(row[3:]), 1))
        elif flowed or row == "**As flowed:**":
            flowed = True
        elif row.startswith("> *") and not _READ.match(row):
            continue
        elif row.startswith("### "):
            lines.append(TextLine(_unescaped(row[4:]), 2, silent=True))
        elif read := _READ.fullmatch(row):
            tag = lines.pop().text if lines[-1].level == TAG and not lines[-1].card else ""
            cite = (
                _unescaped(following[3:-1])
                if following.startswith("> *") and not _READ.match(following)
                else ""
            )
            lines.append(
                TextLine(tag, TAG, card=_card(tag, _unescaped(read["said"]), cite, _unescaped(read["read"])))
            )
        elif move := _MOVE.fullmatch(row):
            lines.append(TextLine(_unescaped(move["tag"] or move["text"] or ""), TAG))
        else:
            lines.append(TextLine(_unescaped(row)))
    return lines


def _card(tag: str, said: str, cite: str, read: str) -> Card:
    named = re.fullmatch(r"(?:An unnamed author,|(.+)) (\d\d|\d{4})|(.+), no date", said)
    year = int(named[2]) if named and named[2] else None
    card = Card(
        tag=tag,
        cite=cite.partition(" · ")[0],
        author=(named[1] or named[3] or "") if named else "",
        year=year + 2000 if year is not None and year < 100 else year,
        text=read,
    )
    return card.but(origin=card.origin.but(fiction=cite.endswith("fiction")))


def _unescaped(text: str) -> str:
    return html.unescape(re.sub(r"\\([^\w\s]|_)", r"\1", text))
