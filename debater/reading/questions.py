"""A cross-examination's lines as questions and answers."""

import re
from collections.abc import Sequence

from debater.core.formats import Format, Slot
from debater.core.speeches import CrossExamination, Exchange
from debater.core.text import sentences
from debater.reading.labels import read_label
from debater.reading.lines import TextLine
from debater.reading.sections import SPEAKER

_ASKS = re.compile(r"(?:q|question)\d*\b", re.I)


def cross_examination(lines: Sequence[TextLine], slot: Slot, format: Format) -> CrossExamination:
    """The exchanges after a speech. With no speakers named, question marks tell who is talking."""
    opponent = next((each.speaker for each in format.slots if each.side is not slot.side), "")
    asker, answerer = (slot.cx.asker, slot.cx.answerer) if slot.cx else (opponent, slot.speaker)
    shared = not slot.cx or slot.cx.shared
    exchanges: list[Exchange] = []
    for who, asks, words in _turns(lines, shared):
        last = exchanges[-1] if exchanges else None
        if last and not asks:
            exchanges[-1] = last.but(answer=f"{last.answer} {words}".strip())
        elif last and not last.answer:
            exchanges[-1] = last.but(question=f"{last.question} {words}")
        else:
            label = read_label(who)
            swapped = label is not None and label.side is format.speakers.get(answerer)
            seats = {"asker": answerer, "answerer": asker} if swapped else {}
            exchanges.append(Exchange(question=words, answer="", **seats))
    seconds = slot.cx.seconds if slot.cx else 180
    return CrossExamination(
        of=slot.name, asker=asker, answerer=answerer, seconds_allowed=seconds, exchanges=tuple(exchanges)
    )


def _turns(lines: Sequence[TextLine], shared: bool) -> list[tuple[str, bool, str]]:
    """Who talks, whether they are asking, and their words."""
    named: list[tuple[str, list[str]]] = []
    for line in lines:
        text = re.sub(r"^([QA])[.)]\s", r"\1: ", line.spoken.lstrip("-> "))
        if found := SPEAKER.fullmatch(text):
            named.append((found["name"], [found["words"]]))
        elif named:
            named[-1][1].append(text)
        else:
            named.append(("", [text]))
    said = [(who, " ".join(words)) for who, words in named]
    if len({who.casefold() for who, _ in said if who}) < 2:
        every = sentences(" ".join(line.spoken for line in lines))
        return [("", sentence.endswith("?"), sentence) for sentence in every]
    if any(_ASKS.match(who) for who, _ in said):
        return [("", bool(_ASKS.match(who)), words) for who, words in said]
    asker = next((who for who, words in said if "?" in words), said[0][0])
    turns = []
    for who, words in said:
        if shared and who != asker and words.endswith("?"):
            *answer, words = sentences(words)
            turns += [(who, False, " ".join(answer))] if answer else []
            asker = who
        turns.append((who, who == asker, words))
    return turns
