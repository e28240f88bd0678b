"""The tasks that a small model can manage.

Each sentence has a forced opening and is shown only its own side's evidence, which keeps it on its side.
"""

import re
from functools import cache
from typing import Any

from pydantic import BaseModel, create_model

from debater.checks.tags import contradicts, doubts
from debater.core.cards import Card
from debater.core.errors import Refused
from debater.core.highlighting import shortened
from debater.core.moves import PLAN
from debater.core.positions import PositionKind
from debater.core.stems import stems
from debater.core.text import count_words, sentences, speakable
from debater.desk.old_tags import own_tag
from debater.models import Phrase, load_entailment, sentence_starting
from debater.players.simple.files import step_of, titled
from debater.players.voice import Voice

_SHOWN_WORDS = 55


SENTENCE_WORDS = 60
_QUOTED_WORDS = 40
_BORNE_OUT = 0.75
_ABOUT_THE_TASK = re.compile(
    r"\b(?:text|sentences?|statements?|user|query|passage|main reason|key reason)\b", re.I
)


class Name(BaseModel):
    name: Phrase


@cache
def _schema(opening: str) -> type[BaseModel]:
    fields: dict[str, Any] = {"say": (sentence_starting(opening), ...)}
    return create_model("Sentence", **fields)


async def _asked(voice: Voice, role: str, chat: str, form: type[BaseModel], **values: object) -> str:
    """The one text in the model's reply; nothing if the voice is mute, or the provider refuses."""
    if voice.calls is None:
        return ""
    prompt, seat = voice.prompt("one-sentence", **values), voice.desk.seat(role, chat)
    try:
        (said,) = dict(await voice.calls.ask(voice.model(role), prompt, form, seat)).values()
    except Refused as refusal:
        told = f"{voice.model(role).name} refused a sentence (category: {refusal.category}). It is left out."
        voice.desk.tell(role, told, chat, warning=True)
        return ""
    return str(said)


async def sentence(voice: Voice, role: str, chat: str, task: str, opening: str, facts: list[str]) -> str:
    """One sentence with this opening, drawn from these facts."""
    said = await _asked(voice, role, chat, _schema(opening), task=task, opening=opening, facts=facts)
    return speakable(said, SENTENCE_WORDS + count_words(opening))


def gist(card: Card) -> str:
    """As much of a card as a small model has time to read."""
    return speakable(shortened(card, card.tag, _SHOWN_WORDS).read, _SHOWN_WORDS + 20)


async def reason_for(voice: Voice, chat: str, opening: str, facts: list[str], strict: bool = False) -> str:
    """A sentence of argument drawn from the facts. If each try strays, the last fact is the reason."""
    for task, shown in (("reason", facts), ("finish", facts[-1:]), ("finish", facts[:1])):
        said = await sentence(voice, "writer", chat, task, opening, shown)
        reason = said.removeprefix(opening).strip()
        if (is_borne_out if strict else is_grounded)(reason, facts) and not any(
            contradicts(each, reason) for each in facts
        ):
            return said
    return f"{opening.removesuffix(', because')}. {facts[-1]}"


async def warrant_of(voice: Voice, role: str, chat: str, card: Card, opening: str) -> str:
    """What a card says: in the model's words if the card bears them out, and otherwise in its own."""
    facts = [gist(card)]
    said = await sentence(voice, role, chat, "reason", opening, facts)
    if is_borne_out(said.removeprefix(opening).strip(), facts):
        return said
    starts = [" ".join(each.split()[:_QUOTED_WORDS]) for each in sentences(card.read)]
    best = max(starts, key=lambda each: len(stems(each) & stems(card.tag)), default="")
    quoted = re.sub('["“”]', "'", best).rstrip(" ,;:.")
    return f'{opening.removesuffix(" that")}: "{quoted}."'


def is_borne_out(reason: str, facts: list[str]) -> bool:
    """Whether the facts have nearly all its words and, where the entailment model is at hand, imply it."""
    said, source = stems(reason), " ".join(facts)
    if not is_grounded(reason, facts) or len(said & stems(source)) < _BORNE_OUT * len(said):
        return False
    model = load_entailment()
    return model is None or model.score([(source, reason)])[0].entailment >= _BORNE_OUT


def is_grounded(reason: str, facts: list[str]) -> bool:
    """Whether a reason is about the facts' subject. A small model often describes its task instead."""
    return len(stems(reason) & stems(" ".join(facts))) >= 2 and not _ABOUT_THE_TASK.search(reason)


async def plan(voice: Voice, advocate: Card | None, resolution: str) -> str:
    """A plan that does what the advocate recommends; the resolution itself if the model's will not do."""
    desk = voice.desk
    if not advocate or count_words(resolution) > _SHOWN_WORDS:
        return resolution
    # Opening with the resolution keeps the plan topical, and wide enough for advantages from other files.
    opening = f"{resolution.rstrip('. ')}{' by' if step_of(desk, advocate) else ', including by'}"
    said = await sentence(voice, "strategist", "", PLAN, opening, [gist(advocate)])
    means = re.sub(r"^(.{40,}?), .*", r"\1.", said.removeprefix(opening))
    said = opening + means
    sound = stems(means) & stems(advocate.read) and not re.search(r"\bnot\b", means)
    return said if sound and not contradicts(resolution, said) else resolution


async def name(voice: Voice, kind: PositionKind, thesis: str) -> str:
    """A short name for a position with this thesis."""
    said = await _asked(voice, "strategist", kind.title, Name, task="name", opening="", facts=[thesis])
    return titled(said or " ".join(thesis.split()[-2:]), kind)


async def tag_for(voice: Voice, chat: str, card: Card) -> str:
    """The card's own tag, unless it fails the checks."""
    tag = own_tag(card)
    if len(stems(tag)) >= 2 and not doubts(tag, card, voice.desk.round.resolution):
        return tag
    return await sentence(voice, "writer", chat, "tag", "", [gist(card)]) or tag
