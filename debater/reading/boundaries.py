"""A model's split of a transcript whose layout is unclear. It points at lines, and never retypes one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pydantic import BaseModel, Field

from debater.core.errors import InputError, PromptTooLong, ReplyError
from debater.core.events import Seat
from debater.core.formats import Format
from debater.core.positions import Kinds
from debater.journal import Playbook
from debater.models import Calls, Model, render_prompt
from debater.models.counting import CHARACTERS_PER_DENSE_TOKEN
from debater.reading.labels import read_label
from debater.reading.lines import TextLine
from debater.reading.plain import MAX_TURNS, PLAIN, plain_format
from debater.reading.resolutions import stated_in, title_of
from debater.reading.sections import Split, other_side_first
from debater.reading.stretches import CX, NOTHING, LineRun, name_in, split_of, stretches_of

_SHOWN = (240, 120, 50)
"""The most words of a line that the model sees. Fewer are tried until the transcript fits its context."""
_REPLY_TOKENS = 2000


class Beginning(BaseModel):
    line: int
    name: str = Field(description=f'A speech of the format, "{CX}" or "{NOTHING}".')


class Pointed(BaseModel):
    format: str
    beginnings: list[Beginning]
    resolution_line: int = Field(description="The line that only states the resolution, or 0.")


@dataclass(frozen=True)
class _ShownLine:
    words: str
    pause: int


async def ask_where(
    guess: Split, formats: Sequence[Format], calls: Calls, model: Model, playbook: Playbook
) -> Pointed:
    """A model's choice among these formats, and of the line on which each speech begins."""
    kinds, lines = playbook.position_kinds(), _lines(guess)
    for most in _SHOWN:
        rows = [_ShownLine(_shortened(line.spoken, most), round(line.pause)) for line in lines]
        prompt = render_prompt(playbook, "splitter", rows=rows, formats=formats, plain=PLAIN)
        if (
            len(prompt.system + prompt.user) / CHARACTERS_PER_DENSE_TOKEN + _REPLY_TOKENS
            < model.profile.context_tokens
        ):
            break
    else:
        raise PromptTooLong(f"The transcript is too long for {model.name} to read whole.")

    def check(reply: Pointed) -> str | None:
        try:
            _split(reply, lines, formats, kinds)
        except InputError as error:
            return str(error)
        return None

    return await calls.ask(model, prompt, Pointed, Seat(side=None, role="splitter"), check)


def split_as(reply: Pointed, guess: Split, formats: Sequence[Format], kinds: Kinds) -> tuple[Split, str]:
    """The split that a reply gives, and the resolution that it points at. No debate has no sections."""
    lines = _lines(guess)
    stated = lines[reply.resolution_line - 1 : reply.resolution_line] if reply.resolution_line > 0 else []
    try:
        return _split(reply, lines, formats, kinds), stated_in(stated) or title_of(stated)
    except InputError as error:
        raise ReplyError(f"The model's split does not fit the transcript. {error}") from None


def _lines(split: Split) -> list[TextLine]:
    return [line for stretch in stretches_of(split) for line in stretch.written]


def formats_for(guess: Split, named: Format | None, playbook: Playbook) -> list[Format]:
    """The formats that a model may choose among: the user's, else each with an order of its own."""
    if named:
        return [named]
    orders: dict[tuple[str, ...], Format] = {}
    for format in (guess.format, *playbook.formats().values()):
        if format.name != PLAIN:
            known = playbook.formats().get(format.name, format)
            orders.setdefault(tuple(slot.name for slot in known.slots), known)
    return [*orders.values(), plain_format([], playbook.position_kinds())]


def _shortened(text: str, most: int) -> str:
    words = text.split()
    return " ".join(words if len(words) <= most else [*words[: most * 2 // 3], "[…]", *words[-most // 3 :]])


def _split(reply: Pointed, lines: Sequence[TextLine], formats: Sequence[Format], kinds: Kinds) -> Split:
    """The lines cut where the reply says, or an InputError that tells the model what to mend."""
    format = next((each for each in formats if each.name == reply.format.strip()), None)
    format = formats[0] if len(formats) == 1 else format
    if format is None:
        raise InputError(f"The format must be one of {', '.join(each.name for each in formats)}.")
    starts = [each.line - 1 for each in reply.beginnings]
    if len(starts) > MAX_TURNS or any(one >= other for one, other in pairwise([-1, *starts, len(lines)])):
        raise InputError(f"Give each beginning its own line from 1 to {len(lines)}, in rising order.")
    stretches = [LineRun(NOTHING, tuple(lines[: starts[0] if starts else None]))]
    for each, (start, end) in zip(reply.beginnings, pairwise([*starts, len(lines)]), strict=True):
        name = name_in(format, each.name)
        if format.name != PLAIN and name not in {CX, NOTHING} and any(it.name == name for it in stretches):
            raise InputError(f"The {name} begins twice. Give only the line where it first begins.")
        stretches.append(_labelled(LineRun(name, tuple(lines[start:end])), format))
    split = split_of(stretches, format, kinds)
    first = min(split.sections, key=lambda section: section.lines[0].number, default=None)
    is_flipped = first and first.slot.side is not format.slots[0].side and not first.slot.answers
    return other_side_first(split) if is_flipped and len(split.sections) > 1 else split


def _labelled(stretch: LineRun, format: Format) -> LineRun:
    """The stretch with its first line set apart, if that is a label."""
    first, *rest = stretch.lines
    label = (
        None if first.card or stretch.name == NOTHING else read_label(first.text, format, first.is_heading)
    )
    if not label or label.kind != ("cx" if stretch.name == CX else "speech"):
        return stretch
    said = [replace(first, text=label.speech, level=0)] if label.speech else []
    return replace(stretch, lines=(*said, *rest), label=first)
