"""A model's flow of one speech. It points at the sentences where moves begin, and never retypes them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from debater.core.errors import CapReached, PromptTooLong
from debater.core.events import Seat
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.journal import Playbook
from debater.models import Calls, Model, Prompt, render_prompt
from debater.models.counting import CHARACTERS_PER_DENSE_TOKEN, estimated
from debater.models.prices import charge, usage_of
from debater.reading.pointing import Column, Flowed, Said, runs, sentences_of

_MOST_SENTENCES = 300
"""In one call. The fastest constructive has about 250, and a longer reply risks being cut off."""
_FEWEST_SENTENCES = 15
_LONGEST_MOVE = 40
"""In sentences. A longer move means that the model stopped flowing."""
_REPLY_CHARACTERS = 80
"""For each sentence: a pointer takes about 185, and a move has two or three sentences."""
_VIEWS = ((700, None), (200, None), (120, 3), (60, 3))
"""From the fullest: the characters shown of each earlier move, and how many of the last speeches."""
_CACHED = "\n<!-- cached -->\n"


async def flow_by_model(
    round: Round, draft: Speech, calls: Calls, model: Model, playbook: Playbook, keep: float = 0.0
) -> Speech:
    """The draft's words as the model flows them, after the speeches of `round`.

    Raises what `Calls.ask` does, and CapReached in place of a call that would leave under `keep` dollars.
    """
    column = Column(draft, round.flow, playbook.position_kinds())
    seat = Seat(side=None, role="flower", slot=draft.slot)
    left = sentences_of(draft)
    while left:
        prompt, count = _fitted(round, draft, column, left, model, playbook)
        cost = price(model, len(prompt.system + prompt.user), count * _REPLY_CHARACTERS)
        if keep and calls.dollars_left < keep + cost:
            raise CapReached("The rest of the spending cap is kept for the ballot. Raise it (--cap).")
        check = partial(_complaint, count=count)
        column.write(await calls.ask(model, prompt, Flowed, seat, check, keep=keep), left[:count])
        left = left[count:]
    return column.speech()


def price(model: Model, read: int, written: int) -> float:
    """About what it counts against the cap for a model to read and write so many characters."""
    return charge(usage_of(model, estimated(read, written)))


def _complaint(reply: Flowed, count: int) -> str | None:
    found = runs(reply, count)
    if not found:
        return f"Give the moves of sentences 1 to {count}."
    longest = max((places for _, places in found), key=len)
    if len(longest) > _LONGEST_MOVE:
        return f"Sentences {longest.start + 1} to {longest.stop} are more than one move. Flow them all."
    return None


def _fitted(
    round: Round, draft: Speech, column: Column, left: Sequence[Said], model: Model, playbook: Playbook
) -> tuple[Prompt, int]:
    """A prompt that fits the model's context, and how many of the sentences it holds."""
    room = model.profile.context_tokens * CHARACTERS_PER_DENSE_TOKEN
    for width, speeches in _VIEWS:
        count = min(len(left), _MOST_SENTENCES)
        # The flow is shortened before the speech is cut into many calls, each of which repeats it.
        fewest = _FEWEST_SENTENCES if (width, speeches) == _VIEWS[-1] else max(count // 3, _FEWEST_SENTENCES)
        while True:
            prompt = render_prompt(
                playbook,
                "flowing",
                round=round,
                earlier=round.speeches[-speeches:] if speeches else round.speeches,
                width=width,
                kinds=playbook.position_kinds().values(),
                slot=round.format.slot(draft.slot),
                missing=_missing(round, draft),
                sheets=[*round.flow.positions.values(), *column.opened.values()],
                last=column.moves[-1] if column.moves else None,
                sentences=left[:count],
            )
            if len(prompt.system + prompt.user) + count * _REPLY_CHARACTERS <= room:
                return _with_openings(prompt), count
            if count <= fewest:
                break
            count = _at_a_passage(left, count * 2 // 3)
    raise PromptTooLong(f"The flow does not fit the context of {model.name}. Use a model with a longer one.")


def _at_a_passage(sentences: Sequence[Said], count: int) -> int:
    """At most `count`, so that the next call begins where a passage does if one is near."""
    return next((at for at in range(count, count * 3 // 4, -1) if sentences[at].opens_passage), count)


def _missing(round: Round, draft: Speech) -> list[str]:
    slots = round.format.slots
    earlier = slots[: slots.index(round.format.slot(draft.slot))]
    return [slot.name for slot in earlier if not round.speech(slot.name)]


def _with_openings(prompt: Prompt) -> Prompt:
    """The prompt with the two openings that the calls before and after it share."""
    pieces = prompt.user.split(_CACHED)
    return replace(prompt, user="".join(pieces), shared=tuple(accumulate(map(len, pieces[:-1])))[-2:])
