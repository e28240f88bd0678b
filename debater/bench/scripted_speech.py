"""The scripted stand-in's speeches: every sheet covered and the time filled, in nonsense."""

from random import Random
from typing import Any, NamedTuple

Json = dict[str, Any]

_FILLER = (
    "their our evidence warrant risk outweighs because plan link impact author says judge turns solves faster"
)
_SHORTHAND_WORDS = 6
_LINE_WORDS = 60
_SHEET_WORDS = 12
"""What the desk adds to a sheet, in its roadmap and signposts."""
_MOST_OFF_CASE = 4
_CARDS_A_SHEET = 2
_CHAINS = 3


class Seen(NamedTuple):
    """What the desk has shown."""

    speech: Json
    sheets: list[Json]
    listed: dict[int, str]
    """Each search result's tag."""
    opened: dict[int, str]
    """Each opened card's read words."""
    ready: dict[int, int]
    """Each ready card's length."""
    heard: list[str]
    studied: list[str]
    drafted: bool


def say(rng: Random, words: int) -> str:
    return " ".join(rng.choices(_FILLER.split(), k=max(words, 1))).capitalize() + "."


def cuttings(seen: Seen, rng: Random) -> list[Json]:
    """Every opened card, tagged with its own first words."""
    return [
        {
            "card": number,
            "read": [],
            "tag": " ".join(read.split()[:15]),
            "source": say(rng, 6),
            "gives_away": say(rng, 12),
        }
        for number, read in seen.opened.items()
    ]


def _line(
    text: str, act: str = "argue", label: str = "", on: str = "", card: int = 0, priority: str = "must"
) -> Json:
    line = {"act": act, "label": label, "on": on.split(), "card": card, "text": text, "priority": priority}
    return line | {"shorthand": _shorthand(text)}


def _shorthand(text: str) -> str:
    return " ".join(text.split()[:_SHORTHAND_WORDS]).rstrip(".")


def writing(seen: Seen, rng: Random) -> Json:
    """A whole draft."""
    cards = list(seen.ready)[::-1]
    sheets = [
        _shell(kind, seen.speech["may_open"][kind], count, cards, rng)
        for count, kind in enumerate(_kinds(seen), 1)
    ]
    taken = _taken(seen)
    del cards[seen.speech.get("new_cards", 0) :]
    sheets += [_replies(sheet, cards, rng) for sheet in taken]
    lines = [line for sheet in sheets for line in sheet["lines"]]
    words = sum(seen.ready.get(line["card"], 0) + len(line["text"].split()) for line in lines)
    spare = seen.speech.get("words", 0) - words - _SHEET_WORDS * len(sheets)
    # Spare lines of two lengths let the clock fill the time exactly.
    for count in range(max(spare, 0) // _LINE_WORDS + 4 if sheets else 0):
        sheet = sheets[count % len(sheets)]
        like = sheet["lines"][-1] if sheet["kind"] else sheet["lines"][0]
        length = _LINE_WORDS if count < spare // _LINE_WORDS else _LINE_WORDS // 4
        text = say(rng, length)
        sheet["lines"].append(
            like | {"card": 0, "text": text, "shorthand": _shorthand(text), "priority": "spare"}
        )
    return {"sheets": sheets, "edits": []}


def _kinds(seen: Seen) -> list[str]:
    """The plan and three chains, or up to four positions against them; and whatever the user requires."""
    shells = seen.speech.get("may_open", {})
    kinds = list(shells)
    carded = sorted(kinds, key=lambda kind: not shells[kind]["with_cards"])[:_MOST_OFF_CASE]
    chosen = (
        [kind for kind in kinds if kind in carded] if seen.sheets else [*kinds[:-1], *kinds[-1:] * _CHAINS]
    )
    required = {wanted.partition(":")[0] for wanted in seen.speech.get("must_open", ())}
    return chosen + [kind for kind in kinds if kind in required and kind not in chosen]


def _shell(kind: str, shell: Json, count: int, cards: list[int], rng: Random) -> Json:
    lines = []
    for part in [*shell["needs"], *shell["with_cards"][-1:]]:
        card = cards.pop(0) if cards and part in shell["with_cards"] else 0
        lines.append(_line("" if card else say(rng, 25), label=part, card=card))
    return {"name": f"{kind.title()} {count}", "kind": kind, "lines": lines}


def _taken(seen: Seen) -> list[Json]:
    live = [sheet for sheet in seen.sheets if not sheet.get("kicked")]
    if seen.speech.get("one_route"):
        ours = [sheet for sheet in live if sheet["whose"] == "ours"]
        return ours[-1:] + [sheet for sheet in live if sheet not in ours]
    return live[len(live) // 2 :] if seen.speech.get("partner_speaks_next") else live


def _replies(sheet: Json, cards: list[int], rng: Random) -> Json:
    theirs, ours = sheet.get("their_live_lines", ""), sheet.get("our_live_lines", "")
    lines = [_line(say(rng, 30), "extend" if ours else "argue", "weighing" * bool(ours), f"{ours} {theirs}")]
    read = [cards.pop(0) for _ in range(min(_CARDS_A_SHEET, len(cards)))] if theirs else []
    lines += [_line("", on=theirs, card=card, priority="spare") for card in read]
    return {"name": sheet["sheet"], "kind": "", "lines": lines}
