"""Hints, for whoever writes or reviews a tag, that it may claim more than its card says.

Many true tags draw one, so the audit does not show them to debaters.
"""

import re
from functools import lru_cache

from debater.core.cards import Card
from debater.core.highlighting import shortened
from debater.core.stems import STOPWORDS, stems
from debater.core.text import count_words, plain_words
from debater.models import load_entailment

TAG_WORDS = 35
_PREMISE_WORDS = 35
_SHORTEST_ROOT = 5
"""Shorter words begin too many others that have nothing to do with them."""
_CONTRADICTS = 0.97
"""The entailment model doubts many true tags, so only near certainty counts against one."""
_NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?!\d|\s*[.)—–-]+\s|[AN][CR]\b)")
_LINES = re.compile(
    r"\b[12]?[AN][CR](?:\.| ?#| numbers? | )\d{1,2}(?:(?:,? and |, ?| through |[-–])\d{1,2})*\b(?!%|,\d)"
)
"""The numbers of lines on the flow, as in "2AC 16"."""
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")
_OTHER_NAMES = (
    "Britain|British|United Kingdom|UK|U.K.|England|English",
    "Dutch|Netherlands|Holland",
    "Europe|European|EU|E.U.",
    "China|Chinese|PRC|Beijing",
    "Russia|Russian|Moscow|Kremlin",
    "Saudi Arabia|Saudi|Riyadh",
    "Iran|Iranian|Tehran",
    "Emirati|UAE|United Arab Emirates",
    "Pentagon|DOD|DoD|Department of Defense|Defense Department",
    "France|French",
    "Spain|Spanish",
    "Poland|Polish",
    "Ireland|Irish",
    "Switzerland|Swiss",
    "Denmark|Danish",
    "Finland|Finnish",
    "Norway|Norwegian",
    "Belgium|Belgian",
    "Philippines|Filipino",
)
"""Names for one thing that do not begin alike."""
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SPELLED = {word: str(value) for value, word in enumerate(_NUMBER_WORDS.split())} | {
    word: str(20 + 10 * value) for value, word in enumerate(_TENS.split())
}
_KNOWN = "aff neg affirmative negative plan counterplan america american"


def doubts(tag: str, card: Card, resolution: str = "", *, stance: bool = True) -> list[str]:
    """Why a tag may claim more than its card says; empty if it passes. `stance` uses the entailment model."""
    found = []
    if not plain_words(tag):
        return ["it is empty"]
    if count_words(tag) > TAG_WORDS:
        found.append(f"it has {count_words(tag)} words")
    cite = f"{card.cite} {card.spoken_cite}"
    if numbers := unread_numbers(tag, card):
        found.append(f"the words read do not have {', '.join(numbers)}")
    names = _NAME.findall(tag)
    # A tag in Title Case has no names that can be told from its other words.
    if len(names) * 2 < count_words(tag) and (names := _unnamed(names, f"{card.text} {cite} {resolution}")):
        found.append(f"the card does not name {', '.join(names)}")
    if not _shares_a_word(tag, card.read):
        found.append("it shares no word with the words read")
    if stance and not found and contradicts(_nearest(card, tag), tag):
        found.append("the words read seem to say the opposite")
    return found


def _unnamed(names: list[str], text: str) -> list[str]:
    """The names that a text has in no form: "Fed" is in "FedNow", and "British" in "United Kingdom"."""
    known = {word[:4] for word in plain_words(f"{text} {_KNOWN}")}
    missing = [name for name in names if name.casefold()[:4] not in known]
    return [name for name in missing if not re.search(rf"\b(?:{_forms_of(name)})", text)]


def _forms_of(name: str) -> str:
    others = [each for row in _OTHER_NAMES if name in re.split("[| ]", row) for each in row.split("|")]
    return "|".join([name, *(rf"{re.escape(each)}(?!\w)" for each in others if name != "United")])


def unread_numbers(tag: str, card: Card) -> list[str]:
    """The tag's numbers that neither the words read nor the cite has."""
    heard = f"{card.read} {card.cite} {card.spoken_cite}"
    return sorted(_numbers(tag, spelled=False) - _numbers(heard, spelled=True))


def _shares_a_word(tag: str, read: str) -> bool:
    """By stem, or because a word of one begins a word of the other, as "Russia" does "Russian"."""
    if stems(tag) & stems(read):
        return True
    ours, theirs = (
        {word.rstrip("ey") for word in plain_words(text) if word not in STOPWORDS} for text in (tag, read)
    )
    pairs = (sorted((one, other), key=len) for one in ours for other in theirs)
    return any(len(root) >= _SHORTEST_ROOT and word.startswith(root) for root, word in pairs)


def _nearest(card: Card, tag: str) -> str:
    """The read sentences closest to a tag. The entailment model was trained on single sentences."""
    return " ".join(shortened(card, tag, _PREMISE_WORDS).read.split()[: 2 * _PREMISE_WORDS])


def contradicts(passage: str, claim: str) -> bool:
    """Whether the entailment model, where it is available, is sure that the passage denies the claim."""
    return load_entailment() is not None and _contradiction(passage, claim) >= _CONTRADICTS


@lru_cache(maxsize=2048)
def _contradiction(passage: str, claim: str) -> float:
    model = load_entailment()
    return model.score([(passage, claim)])[0].contradiction if model else 0.0


def _numbers(text: str, spelled: bool) -> set[str]:
    if spelled:
        digits = re.findall(r"\d[\d,]*(?:\.\d+)?", text)
        digits += [SPELLED[word] for word in plain_words(text) if word in SPELLED]
    else:
        digits = _NUMBER.findall(_LINES.sub("", text))
    return {number.replace(",", "").lstrip("0") for number in digits}
