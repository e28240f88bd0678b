"""How the time to seat a person's speech grows with its length."""

import time
from collections.abc import Callable
from itertools import cycle

from debater.checks.audit import audit_speech
from debater.core.frozen import Frozen
from debater.core.rounds import Round
from debater.core.rules import broken_rules
from debater.core.speeches import Speech
from debater.core.stems import stems
from debater.core.text import count_words
from debater.journal import Playbook
from debater.reading.speeches import flow_by_signposts

WORDS = 2_500
TIMES = 10


class Growth(Frozen):
    """Processor seconds for a speech of `WORDS`, and for one `TIMES` as long, each after speeches as long."""

    short: float
    long: float

    @property
    def ratio(self) -> float:
        return self.long / max(self.short, 1e-9)


def growth(round: Round, playbook: Playbook) -> tuple[Growth, Growth]:
    """For seating, and for auditing, the round's third speech, said over until it is long enough."""
    _seated(round, WORDS, playbook)  # so that loading and compiling are in neither time
    short, long = (_seated(round, words, playbook) for words in (WORDS, WORDS * TIMES))
    return Growth(short=short[0], long=long[0]), Growth(short=short[1], long=long[1])


def _seated(round: Round, words: int, playbook: Playbook) -> tuple[float, float]:
    *earlier, last = (_lengthened(speech, words) for speech in round.speeches[:3])
    before = Round(settings=round.settings)
    for text in earlier:
        before = before.but(speeches=(*before.speeches, flow_by_signposts(before, text, playbook)))
    after: list[Round] = []

    def seat() -> None:
        speech = flow_by_signposts(before, last, playbook)
        broken_rules(before, speech)
        after.append(before.but(speeches=(*before.speeches, speech)))
        after[0].flow.dropped(speech.side)

    seating = _timed(seat)
    return seating, _timed(lambda: audit_speech(after[0], after[0].speeches[-1], playbook.position_kinds()))


def _timed(work: Callable[[], object]) -> float:
    stems.cache_clear()
    began = time.process_time()
    work()
    return time.process_time() - began


def _lengthened(speech: Speech, words: int) -> str:
    """The speech with each sheet's moves said over. Paragraphs differ, or a cache would hide work."""
    said: dict[str, list[str]] = {}
    for count, move in enumerate(cycle(speech.moves)):
        if words <= 0:
            break
        spoken = move.spoken if count < len(speech.moves) else move.but(signpost="").spoken
        said.setdefault(move.position, []).append(f"{spoken} (point{count})")
        words -= count_words(spoken) + 1
    return "\n\n".join(paragraph for sheet in said.values() for paragraph in sheet)
