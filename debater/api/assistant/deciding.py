"""An assistant as judge: it reads what our judge reads, and its ballot passes the same checks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from debater.api.assistant import seat as seating
from debater.api.assistant.forms import SpeakerScore
from debater.api.assistant.seat import NO_MODEL, AssistantSeat
from debater.api.judge import NOT_ASKED, stating
from debater.api.setup import transcript_settings
from debater.core.ballots import Ballot
from debater.core.errors import InputError
from debater.core.events import BallotCast, Noted, Seat
from debater.core.rounds import as_events
from debater.core.speeches import ASSISTANT
from debater.core.text import count_words, one_line
from debater.journal import Playbook
from debater.judging.chair import Chair
from debater.judging.clerk import clerks_notes
from debater.judging.deciding import with_caveats
from debater.judging.pages import pages_of
from debater.judging.paradigms import PASTED, Paradigm, paradigm_names, parse_paradigm
from debater.judging.reasoned.calling import MOST_CARDS, MOST_CHARACTERS, Exhibit, exhibits_for
from debater.judging.reasoned.checking import Checker
from debater.judging.reasoned.reasoning import Decision, checked_ballot, decision_schema, speakers_of
from debater.models import Calls, Model, parse_model
from debater.models.prompts import block
from debater.reading.flowing import needs_flowing, rough_note
from debater.reading.transcripts import ReadRound
from debater.render.labels import decision

ALSO_DEBATED = "This judge also debated, for the {}, and may favour its own arguments."
USUAL_SETTINGS = "This judge read the pasted paradigm itself. The settings shown are only the default ones."


def paradigm_given(paradigm: str, book: Playbook) -> str:
    """A paradigm's name or its text. It is never taken for a file."""
    if parse_paradigm(paradigm, book).name == PASTED and count_words(paradigm) < 3:
        raise InputError(f"`paradigm` is one of {', '.join(paradigm_names(book))}, or a judge's own words.")
    return paradigm.strip()


def opened(source: Path | str, read: ReadRound, paradigm: str, book: Playbook) -> str:
    """Save a transcript as a round, and give its name."""
    round = read.round
    settings = transcript_settings(round, book).but(aff=NO_MODEL, neg=NO_MODEL, paradigm=paradigm)
    rough = [rough_note([each.slot for each in round.speeches], NOT_ASKED)] * needs_flowing(round)
    notes = [
        Noted(seat=Seat(side=None, role="clerk"), text=note, warning=note in (*read.guesses, *rough))
        for note in (*read.notes, *rough)
    ]
    words = source if isinstance(source, str) else "\n".join(text for _, text in read.lines)
    return seating.begin(settings, (*notes, *as_events(round)), words).name


def to_read(seat: AssistantSeat, exhibits: Sequence[Exhibit] = ()) -> str:
    """The judge's principles, paradigm, round and task. With `exhibits`, those in place of the round."""
    round, style = seat.round, _paradigm(seat)
    if not round.speeches:
        raise InputError("The round has no speech yet, so there is nothing to judge.")
    prompt = _chair(seat).prompt(
        "ballot",
        paradigm=style,
        notes=[note.text for note in _notes(seat)],
        background="",
        missing=_missing(seat),
        faults=(),
        draft="",
        exhibits=exhibits,
        most_cards=MOST_CARDS,
        pages=() if exhibits else pages_of(round),
        marks=() if exhibits else clerks_notes(round, seat.runner.playbook),
    )
    own = "You debated in this round. Judge only what was said, and vote against your own side if it lost."
    lead = [prompt.system, own * seat.is_debating] * (not exhibits)
    pasted = "Where your paradigm's own words differ from the settings under them, go by the words."
    last = f"Give the ballot to cast_ballot. The speakers are {', '.join(speakers_of(round))}."
    return "\n\n".join(filter(None, (*lead, prompt.user, pasted * (not style.read), last)))


def cast(seat: AssistantSeat, fields: Mapping[str, Any], speakers: Sequence[SpeakerScore]) -> str:
    """Check a ballot, and journal it if the round is over."""
    round, style = seat.round, _paradigm(seat)
    if any(ballot.judge == ASSISTANT for ballot in round.ballots):
        raise InputError("Your ballot is in, and a ballot is not changed. Explain it to the user instead.")
    if not round.speeches:
        raise InputError("The round has no speech yet, so there is nothing to judge.")
    draft = _decision(seat, fields, speakers)
    calls = draft.call_for if style.settings.calls_for_cards != "never" else []
    exhibits = exhibits_for(round, calls, MOST_CHARACTERS)
    whole = [(each.called.move, each.card) for each in exhibits if each.card]
    if not {move for move, _ in whole} <= set(seat.papers.called):
        seat.keep(called=[move for move, _ in whole])
        again = "The ballot is NOT CAST YET. Read these, decide afresh, and cast it with the same `call_for`."
        return f"{again}\n\n{to_read(seat, exhibits)}"
    check = Checker(round, (style.text,), whole)
    ballot, _ = checked_ballot(_chair(seat), draft, check)
    called = [each.called.but(dispute=one_line(check.prose(each.called.dispute))) for each in exhibits]
    if check.faults:
        raise InputError(
            "The ballot was not cast. Mend these and send it again. Double quotes are for exact words.\n"
            + block("\n".join(check.faults))
        )
    ballot = _with_caveats(seat, ballot.but(called=called), style)
    if seat.turn:
        return "It passes the checks. The round is not over, so it is not saved: tell the user who is ahead."
    with seat.taking_turn() as runner:
        chair = max(len(round.settings.judges), max(round.panel, default=-1) + 1)
        runner.record(BallotCast(ballot=ballot, chair=chair))
    caveats = f", and these caveats:\n{block(chr(10).join(ballot.caveats))}" if ballot.caveats else "."
    return (
        f"{decision(seat.round.ballots)}. The ballot is saved. Tell the user your reasons and fixes{caveats}"
    )


def _decision(seat: AssistantSeat, fields: Mapping[str, Any], speakers: Sequence[SpeakerScore]) -> Decision:
    wanted, slots = speakers_of(seat.round), [speech.slot for speech in seat.round.speeches]
    scores = {each.speaker.strip().casefold(): each for each in speakers}
    if len(speakers) != len(wanted) or set(scores) != set(map(str.casefold, wanted)):
        raise InputError(f"`speakers` needs one entry for each of {', '.join(wanted)}.")
    schema = decision_schema(wanted)
    names = schema.model_fields["speakers"].annotation.model_fields  # type: ignore[union-attr]
    given = {name: scores[each.casefold()].model_dump() for name, each in zip(names, wanted, strict=True)}
    try:
        draft = schema.model_validate({**fields, "speakers": given})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"`{first['loc'][0]}`: {first['msg']}. Correct it, and send it again.") from None
    if {note.slot.strip().casefold() for note in draft.flow} - set(map(str.casefold, slots)):
        raise InputError(f"In `flow`, each `slot` is one of {', '.join(slots)}.")
    return draft


def _with_caveats(seat: AssistantSeat, ballot: Ballot, style: Paradigm) -> Ballot:
    more = [ALSO_DEBATED.format(seat.desk().side.full_name)] if seat.is_debating else []
    ballot = with_caveats(ballot, style, _missing(seat), [*more, *[USUAL_SETTINGS] * (not style.read)])
    return stating(ballot, [note.text for note in _notes(seat) if note.warning])


def _chair(seat: AssistantSeat) -> Chair:
    """A chair that only renders prompts and signs ballots. Nothing is ever asked of it."""
    model = Model(ASSISTANT, ASSISTANT, parse_model(NO_MODEL.model).profile)
    return Chair(seat.round, model, Calls(), seat.runner.playbook)


def _paradigm(seat: AssistantSeat) -> Paradigm:
    return parse_paradigm(seat.round.settings.paradigm, seat.runner.playbook)


def _missing(seat: AssistantSeat) -> list[str]:
    return [slot.name for slot in seat.round.format.slots if not seat.round.speech(slot.name)]


def _notes(seat: AssistantSeat) -> list[Noted]:
    """How a transcript was read. A debated round has no such notes."""
    return [] if seat.is_debating else [e for e in seat.runner.journal.events if isinstance(e, Noted)]
