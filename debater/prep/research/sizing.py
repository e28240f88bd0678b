"""How much work some sources are likely to be, before any model is called."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from debater.core.text import count_words
from debater.library.cutting import Article
from debater.library.cutting.article import USUAL_WORDS
from debater.models.counting import CHARACTERS_PER_WORD
from debater.prep.research.job import PAGES, SEARCHES, SECOND_READINGS

_WEB_REQUESTS = 3
_RESULTS_CHARACTERS = 12_000
"""A guess at what one search adds to a prompt."""

# From a model-played run on speeches of about 3,000 words, half of them on the topic.
_WORDS_TO_A_CARD = 400
_INSTRUCTIONS = 5000
"""The characters that each call has besides its sources or cards."""
_READ_FOR_A_CARD, _WRITTEN_FOR_A_CARD = 4000, 600
_CARDS_TO_A_CALL = 16
_PLANNING_CALLS = 5
_STAGES = 9


class Work(NamedTuple):
    """Calls, those that wait for one another, characters read and written, and web searches."""

    calls: int = 0
    chain: int = 0
    read: int = 0
    written: int = 0
    searches: int = 0


def work_for(articles: Sequence[Article], web: bool, room: int) -> Work:
    """The work of reading these, and of searching for more. One call shows at most `room` words."""
    requests = _WEB_REQUESTS * web
    sizes = [count_words(" ".join(each.paragraphs)) for each in articles] + [USUAL_WORDS] * PAGES * requests
    if not sizes:
        return Work()
    readings = sum(math.ceil(words / room) for words in sizes)
    again = min(SECOND_READINGS, readings)
    cards = math.ceil(sum(sizes) / _WORDS_TO_A_CARD)
    calls = requests + readings + again + math.ceil(cards / _CARDS_TO_A_CALL) + _PLANNING_CALLS
    sources = round(sum(sizes) * (1 + again / readings) * CHARACTERS_PER_WORD)
    read = (
        sources + calls * _INSTRUCTIONS + cards * _READ_FOR_A_CARD + requests * SEARCHES * _RESULTS_CHARACTERS
    )
    return Work(calls, min(calls, _STAGES + requests), read, cards * _WRITTEN_FOR_A_CARD, requests * SEARCHES)
