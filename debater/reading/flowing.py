"""A round that was read from a transcript, flowed speech by speech."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from debater.core.errors import CapReached, DebaterError, PromptTooLong, ProviderError, Refused, ReplyError
from debater.core.flow import Flow
from debater.core.lead_ins import lead_in
from debater.core.positions import Kinds, Position
from debater.core.rounds import Round
from debater.core.speeches import Speech, is_threaded
from debater.journal import Playbook
from debater.models import Calls, Model
from debater.reading.flower import flow_by_model, price
from debater.reading.lines import TextLine
from debater.reading.placing import Passage
from debater.reading.readings import read_moves

_BALLOT_READINGS = 4
_BALLOT_CHARACTERS = 60_000
"""What is kept back for a ballot: reading the round so many times, and writing this much with its thought."""


def needs_flowing(round: Round) -> bool:
    """Whether it was read from people's words, and not played here or flowed for a ballot already."""
    is_read = all(speech.verbatim is not None for speech in round.speeches) and not round.settings.aff.model
    return is_read and not (round.panel and any(map(is_threaded, round.speeches)))


def rough_flow(round: Round, kinds: Kinds) -> Round:
    """The round with the arrows that signposts, authors' names and shared words suggest. No model is asked.

    A round that does not need flowing is returned as it is.
    """
    if not needs_flowing(round):
        return round
    speeches: list[Speech] = []
    for draft in round.speeches:
        speeches.append(_rough(draft, Flow(round.format, speeches), round.flow.positions, kinds))
    return round.but(speeches=speeches)


async def flowed(round: Round, calls: Calls, model: Model, playbook: Playbook) -> tuple[Round, list[str]]:
    """The round as a model flows it, and a note of each speech that has only the rough flow.

    Flowing takes at most half of what is left of the cap, and leaves the price of a ballot.
    A round that does not need flowing is returned as it is.
    """
    if not needs_flowing(round):
        return round, []
    kinds, keep = playbook.position_kinds(), _kept_for_ballots(round, calls, model)
    sheets = dict(round.flow.positions)
    done = round.but(speeches=())
    rough: dict[str, list[str]] = defaultdict(list)
    stopped = "the model is too small to flow" if model.profile.small else ""
    for draft in round.speeches:
        speech = _rough(draft, done.flow, sheets, kinds)
        if stopped:
            rough[stopped].append(draft.slot)
        else:
            try:
                speech = await flow_by_model(done, speech, calls, model, playbook, keep)
            except (ReplyError, ProviderError, CapReached) as error:
                rough[why := why_rough(error, model)].append(draft.slot)
                stopped = "" if isinstance(error, ReplyError | PromptTooLong) else why
        done = done.but(speeches=(*done.speeches, speech))
        sheets |= _where_they_went(draft, speech, done.flow)
    return done, [rough_note(slots, why) for why, slots in rough.items()]


def rough_note(slots: Sequence[str], why: str) -> str:
    """What the user is told of speeches that no model flowed."""
    return (
        f"The flow of the {', '.join(slots)} is a guess from signposts and shared words, since {why}. "
        "Its arrows and drops may be wrong."
    )


def why_rough(error: DebaterError, model: Model) -> str:
    """A failure to flow, as the reason in `rough_note`."""
    match error:
        case CapReached():
            return "the rest of the spending cap (--cap) is kept for the ballot"
        case PromptTooLong():
            return f"the flow does not fit the context of {model.id}"
        case Refused():
            return f"{model.id} refused to flow it"
        case ReplyError():
            return f"{model.id} gave no usable flow"
        case _:
            return f"the call to {model.id} failed"


def _kept_for_ballots(round: Round, calls: Calls, model: Model) -> float:
    if math.isinf(calls.dollars_left) or model.provider == "local":
        return 0.0
    read = _BALLOT_READINGS * sum(len(speech.text) for speech in round.speeches)
    return max(calls.dollars_left / 2, price(model, read, _BALLOT_CHARACTERS))


def _rough(draft: Speech, flow: Flow, sheets: dict[str, Position], kinds: Kinds) -> Speech:
    """The draft on this flow, with code's arrows. `sheets` says what each name in the draft stands for."""
    known = {name.casefold(): position for name, position in flow.positions.items()}
    opened: dict[str, Position] = {}
    placed: list[Passage] = []
    for move in draft.moves:
        sheet = known.get(sheets[move.position].name.casefold())
        sheet = sheet or opened.setdefault(sheets[move.position].name, sheets[move.position])
        above = placed[-1].block if placed and placed[-1].position == sheet.name else ""
        # A heading holds for what is under it, but "They say" only for the cards that answer it.
        block = move.signpost or ("" if lead_in(above).restated and not move.cards else above)
        placed.append(
            Passage(TextLine(move.text), sheet.name, move.signpost, block, move.is_plan, move.cards)
        )
    positions = list(opened.values())
    moves = read_moves(placed, positions, flow.format.slot(draft.slot), flow, kinds)
    return draft.but(moves=moves, positions=positions)


def _where_they_went(draft: Speech, speech: Speech, flow: Flow) -> dict[str, Position]:
    """For each sheet that the draft opens, the sheet on which most of its words were flowed."""
    before, after = ([m.position for m in each.moves for _ in range(m.words)] for each in (draft, speech))
    went = Counter(zip(before, after, strict=False)).most_common()
    opened = {position.name for position in draft.positions} - flow.positions.keys()
    return {old: flow.positions[new] for (old, new), _ in reversed(went) if old in opened}
