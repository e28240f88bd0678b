"""A person's speech, typed or in a document, as the round's next: flowed, with every word kept."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from debater.core.drafts import SpeechDraft
from debater.core.errors import InputError, ProviderError, ReplyError
from debater.core.formats import Format, Slot
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.journal import Playbook
from debater.journal.paths import user_path
from debater.models import Calls, Model
from debater.reading.documents import left_unread, lines_for
from debater.reading.drafts import draft_of_lines
from debater.reading.flower import flow_by_model
from debater.reading.flowing import rough_note, why_rough
from debater.reading.lines import TextLine, has_words
from debater.reading.passages import passages
from debater.reading.placing import on_sheets, speech_of
from debater.reading.readings import read_moves
from debater.reading.sections import split_by_names

MAX_WORDS = 30_000


async def flow_speech(
    round: Round,
    source: Path | str | SpeechDraft,
    calls: Calls,
    model: Model,
    playbook: Playbook,
    warn: Callable[[str], object] = lambda _: None,
) -> Speech:
    """The next speech, from a draft, a Word or text file (a Path) or typed words (a str).

    Headings and signposts give a rough flow, which a model that is not small replaces. If the model
    fails, the rough flow stands and `warn` is told.
    """
    draft = flow_by_signposts(round, source, playbook)
    if model.profile.small:
        return draft
    try:
        speech = await flow_by_model(round, draft, calls, model, playbook)
    except (ReplyError, ProviderError) as error:
        warn(rough_note([draft.slot], why_rough(error, model)))
        return draft
    return speech.but(positions=[position.but(side=speech.side) for position in speech.positions])


def flow_by_signposts(round: Round, source: Path | str | SpeechDraft, playbook: Playbook) -> Speech:
    """The next speech, flowed with no model."""
    slot = round.next_slot
    if slot is None:
        raise InputError("The round has no speech left. Fork it at the speech that you want to give.")
    kinds = playbook.position_kinds()
    lines = _part_for(source, round.format, slot, kinds)
    placed, opened = on_sheets(passages(lines, kinds), slot, round.flow, kinds)
    opened = [position.but(side=slot.side) for position in opened]
    speech = speech_of(slot, round.settings.wpm, placed, opened)
    speech = speech.but(moves=read_moves(placed, opened, slot, round.flow, kinds))
    if any(line.card or line.level for line in lines):
        return speech
    breaks = ("\n" if line.runs_on else "\n\n" for line in lines)
    return speech.but(
        verbatim="".join(gap + line.text for gap, line in zip(breaks, lines, strict=True)).strip()
    )


def check_document(path: Path, format: Format, slot: str | Slot) -> None:
    """Raise an InputError unless this file can be seated as that speech."""
    _part_for(Path(path), format, format.slot(slot) if isinstance(slot, str) else slot, kinds={})


def read_speech(path: str | Path, slot: str = "1AC", format: str | Format = "hs-policy") -> SpeechDraft:
    """A Word or text file as a draft, to add to. Of several speeches in it, only this slot's is read."""
    path, book = user_path(path), Playbook()
    rules = book.format(format) if isinstance(format, str) else format
    speech = rules.slot(slot)
    draft = draft_of_lines(_part_for(path, rules, speech, book.position_kinds()), path.name)
    return draft.but(notes=left_unread(path, rules, speech.name))


def _part_for(
    source: Path | str | SpeechDraft, format: Format, slot: Slot, kinds: Kinds
) -> Sequence[TextLine]:
    name = source.name if isinstance(source, Path) else "The speech"
    lines: Sequence[TextLine] = [line for line in lines_for(source, format, slot.name) if not line.is_note]
    split = split_by_names(lines, [format], kinds)
    found = {section.slot.name: section for section in split.sections} if split else {}
    before = [line for line in split.preamble if not line.is_heading] if split else []
    if not isinstance(source, Path):
        # Typed words are all one speech, in which "1NC: they say" is a signpost.
        is_labelled = list(found) == [slot.name] and not before and not found[slot.name].questions
        if is_labelled and found[slot.name].lines and (isinstance(source, str) or not lines[0].level):
            first = found[slot.name].lines[0]
            lines = [replace(first, runs_on=False), *lines[1:]] if first not in lines else lines[1:]
    elif split and slot.name in found:
        lines = [*(before if len(found) == 1 else ()), *found[slot.name].lines]
    elif len(found) > 1:
        raise InputError(f"{name} has the {', '.join(found)}, but no {slot.name}. Seat it as one of those.")
    elif split and found:
        lines = [*before, *split.sections[0].lines]
    if not has_words(lines):
        raise InputError(f"{name} has no words for the {slot.name}. Add the speech, and try again.")
    if sum(count_words(line.spoken) for line in lines) > MAX_WORDS:
        raise InputError(f"{name} has over {MAX_WORDS:,} words to read in the {slot.name}. Give one speech.")
    return lines
