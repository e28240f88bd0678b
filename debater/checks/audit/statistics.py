"""A tag's statistics, held against the figures of its card."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from debater.checks.tags import SPELLED
from debater.core.text import plain_words

_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mil": 1e6, "b": 1e9, "bn": 1e9, "bil": 1e9, "tn": 1e12}
_NUMBER = re.compile(
    r"(?P<money>[$€£] ?)?(?P<digits>(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,6})?|(?<![\w.])\.\d{1,6})"
    rf"(?:[ -]?(?P<scale>{'|'.join([*_SCALES, *_SHORT_SCALES])})\b)?"
    r"(?P<unit> ?%|[ -](?:percent|per cent|times|fold|(?:minute|hour|day|week|month|year)s?)\b|x\b)?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"(?:[\w.#'’‘/-]|\b[A-Z]\w* |\b(?i:article|section|title|rule|number|plank) )$")
"""What stands before a number that names a thing: "2AC 16", "Section 230", "Okafor 24", "F-35"."""
_FRACTIONS = {"half": 50, "halved": 50, "third": 33, "thirds": 66, "quarter": 25, "quarters": 75, "fifth": 20}
_MULTIPLES = {"double": 2, "doubl": 2, "twice": 2, "tripl": 3, "quadrupl": 4, "decade": 10, "centur": 100}
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_WORDS = {word: int(digits) for word, digits in SPELLED.items()} | _FRACTIONS
_WORDS |= {word: value for value, word in enumerate(_TEENS.split(), 13)}
_ROUNDING = 0.1
"""A tag may round a figure by this share of it."""
_FEWEST_COUNTED = 13
"""A smaller bare number is more often a line's number, or a count of the speaker's own."""


class Statistic(NamedTuple):
    said: str
    value: float
    digits: float
    """Without its "million", which a card may say once for several figures."""


def statistics(tag: str) -> list[Statistic]:
    """The amounts that a tag claims. Years, names and the numbers of lines are not among them."""
    found = []
    for number in _NUMBER.finditer(tag):
        before, after = tag[max(0, number.start() - 30) : number.start()], tag[number.end() :]
        each = _statistic(number)
        is_count = (
            each.value >= _FEWEST_COUNTED
            and not _is_year(number["digits"])
            and not _LABEL.search(before)
            and not re.search(r"[AN][CR]\b[\d\s,.]*(?:and|through|to)? $", before)
            and (re.match(r" [a-z]", after) or "," in number["digits"])
        )
        if is_count or (any(number.group("money", "scale", "unit")) and not before[-1:].isalpha()):
            found.append(each)
    return found


def figures(text: str) -> set[float]:
    """Every amount that a text gives, in digits or in words, and the spans between its years."""
    numbers = list(_NUMBER.finditer(text))
    years = sorted({int(each["digits"]) for each in numbers if _is_year(each["digits"])})[-12:]
    values = {value for each in map(_statistic, numbers) for value in (each.value, each.digits)}
    return values | {*_spelled(plain_words(text)), *(late - early for early, late in combinations(years, 2))}


def is_among(statistic: Statistic, known: set[float]) -> bool:
    """Whether one of these figures is the statistic, or rounds to it."""
    return any(abs(each - statistic.value) <= _ROUNDING * each for each in known) or statistic.digits in known


def _statistic(number: re.Match[str]) -> Statistic:
    digits = float(number["digits"].replace(",", ""))
    scale = (_SCALES | _SHORT_SCALES).get((number["scale"] or "").casefold(), 1)
    return Statistic(number[0].strip(), digits * scale, digits)


def _is_year(digits: str) -> bool:
    return bool(re.fullmatch(r"(?:1[89]|2[01])\d\d", digits))


def _spelled(words: list[str]) -> Iterator[float]:
    running = 0.0
    for word in words:
        if word in _SCALES:
            running = (running or 1) * _SCALES[word]
        elif (number := word.removesuffix("fold")) in _WORDS:
            yield _WORDS[number]
            running += _WORDS[number]
        else:
            running = 0.0
            if word.startswith(tuple(_MULTIPLES)):
                times = next(value for start, value in _MULTIPLES.items() if word.startswith(start))
                yield from (times, 100 * (times - 1))
        if running:
            yield running
