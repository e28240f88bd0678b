"""What is checked before a round spends anything: its cards, its cap and every seat's model."""

from collections.abc import Callable, Iterator, Sequence

from debater.api.estimates import cap_warning, estimate
from debater.api.evidence_check import agents_slots, refuse_if_empty, thin_warning
from debater.api.setup import needs_library
from debater.core.errors import ProviderError, ReplyError
from debater.core.events import Called, Event
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.library import Library
from debater.models import Calls, parse_model
from debater.models.readiness import try_model


def library_warning(round: Round, library: Callable[[], Library]) -> str:
    """Raise if agents have cards to read and the library has none. Before the round, warn if it is thin."""
    settings = round.settings
    if settings.practice or not needs_library(settings, len(round.speeches)):
        return ""
    refuse_if_empty(library(), round.resolution)
    slots = [slot for slot in agents_slots(settings) if slot.side not in settings.files]
    return "" if round.speeches else thin_warning(library(), round.resolution, slots)


def cost_warning(round: Round) -> str:
    """Before the round, what to say if even its lowest estimate is over the cap."""
    cap = round.settings.cap
    if cap is None or round.speeches or round.usage.calls:
        return ""
    charged = estimate(round.settings).charged
    return f"{cap_warning(charged, cap)} It can be resumed with a higher one." if charged[0] > cap else ""


async def check_models(round: Round, events: Sequence[Event], calls: Calls) -> None:
    """Make one tiny call to each model that the round will need and that has not yet answered in it.

    With no speech left for the agents there is nothing to lose, and a judge that fails abstains.
    """
    if not agents_slots(round.settings, len(round.speeches)):
        return
    known = {event.model for event in events if isinstance(event, Called) and event.accepted}
    for name, seat, fix in _seats(round.settings, len(round.speeches)):
        model = parse_model(name)
        if model.provider == "local" or model.name in known:
            continue
        try:
            await try_model(model, calls)
        except (ProviderError, ReplyError) as error:
            raise ProviderError(f"The check of {seat} failed. {error} {fix}") from None
        known.add(model.name)


def _seats(settings: Settings, given: int) -> Iterator[tuple[str, str, str]]:
    """Each model that is still needed, with its seat and the way to replace it."""
    left = settings.format.slots[given : 1 if settings.case_only else None]
    for side in dict.fromkeys(slot.side for slot in left if slot.name not in settings.humans):
        team = settings.team(side)
        yield (
            team.model,
            f"the {side}'s model",
            f"You can name another (--model, --{side}-model) and go on.",
        )
        for role, name in team.roles.items():
            yield name, f"the model for the {role}", "You can name another (--role) and go on."
    for judge in settings.judges:
        yield judge, "a judge's model", "You can name another (--judge) and go on."
