"""Asking a judge, or a panel, for a decision."""

from collections.abc import Sequence

from debater.core.ballots import Ballot, Feedback
from debater.core.errors import InputError, PromptTooLong, ProviderError, ReplyError
from debater.core.rounds import Round
from debater.core.text import one_line
from debater.journal import Playbook
from debater.judging.chair import Chair
from debater.judging.paradigms import Paradigm, parse_paradigm
from debater.judging.reasoned.condensing import within_context
from debater.judging.reasoned.reasoning import reasoned_ballot, reasoned_feedback
from debater.judging.simple.comparing import compared_ballot, compared_feedback
from debater.models import Calls, Model, together


async def decide(
    round: Round,
    model: Model,
    calls: Calls,
    playbook: Playbook,
    paradigm: str = "",
    chair: int = 0,
    debaters: Sequence[Model] = (),
    notes: Sequence[str] = (),
    background: str = "",
) -> Ballot:
    """One judge's ballot. A judge that fails abstains; only the spending cap and bad input raise.

    `paradigm` is a name or a text. `debaters` serve only to warn of a judge from their own family.
    `notes` say how a transcript was read, and `background` holds terms agreed before the round.
    """
    if not any(speech.text.strip() for speech in round.speeches):
        raise InputError("The round has no speech yet, so there is nothing to judge. Run it first.")
    seated = Chair(round, model, calls, playbook, chair)
    style = parse_paradigm(paradigm, playbook)
    given = {speech.slot for speech in round.speeches}
    missing = [slot.name for slot in round.format.slots if slot.name not in given]
    try:
        style = await seated.read(style)
        if model.profile.small:
            ballot = await compared_ballot(seated, style)
        else:
            ballot = await within_context(
                seated, lambda it: reasoned_ballot(it, style, missing, notes, background)
            )
    except (ReplyError, ProviderError) as error:
        return Ballot(
            judge=model.name,
            paradigm=style.name,
            rfd=f"This judge abstains. {one_line(str(error))}",
            winner=None,
            provisional=bool(missing),
            retry=not isinstance(error, ReplyError | PromptTooLong),
        )
    more = _unread(style)
    if any(debater.family == model.family for debater in debaters):
        more.append("This judge is of the same model family as a debater, and may favour its own style.")
    return with_caveats(ballot, style, missing, more)


def with_caveats(ballot: Ballot, style: Paradigm, missing: Sequence[str], more: Sequence[str] = ()) -> Ballot:
    """The ballot with its paradigm, and with how far to trust it."""
    caveats = [*ballot.caveats, *more]
    if missing:
        caveats.insert(0, f"Provisional: the round has no {', '.join(missing)}. This is only who is ahead.")
    return ballot.but(
        paradigm=style.name, settings=style.settings.labelled, provisional=bool(missing), caveats=caveats
    )


async def panel(
    round: Round,
    models: Sequence[Model],
    calls: Calls,
    playbook: Playbook,
    paradigm: str = "",
    debaters: Sequence[Model] = (),
    notes: Sequence[str] = (),
) -> list[Ballot]:
    """A ballot from each model, in order. No judge sees another's work."""
    votes = (
        decide(round, model, calls, playbook, paradigm, chair, debaters, notes)
        for chair, model in enumerate(models)
    )
    return list(await together(*votes))


async def feedback(
    round: Round, slot: str, model: Model, calls: Calls, playbook: Playbook, paradigm: str = ""
) -> Feedback:
    """A judge's comments on one speech, with no sight of later ones. A model's failure raises."""
    speech = round.speech(slot)
    if speech is None:
        raise InputError(f"The round has no {slot} yet. Give that speech first, or choose an earlier one.")
    before = round.before(slot)
    seated = Chair(before.but(speeches=(*before.speeches, speech)), model, calls, playbook)
    style = await seated.read(parse_paradigm(paradigm, playbook))
    if model.profile.small:
        return await compared_feedback(seated, round.format.slot(slot))
    return await within_context(seated, lambda it: reasoned_feedback(it, style, round.format.slot(slot)))


def _unread(paradigm: Paradigm) -> list[str]:
    if paradigm.read:
        return []
    return ["This model cannot read a pasted paradigm, so it used the default settings."]
