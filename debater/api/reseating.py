"""Changing a round's models and cap part-way through."""

from collections.abc import Mapping, Sequence

from debater.api import setup
from debater.core.errors import InputError
from debater.core.rounds import Round
from debater.core.settings import Settings, Team
from debater.journal import Playbook
from debater.models import check_ready


def reseated(
    round: Round,
    aff: str | None,
    neg: str | None,
    roles: Mapping[str, str],
    judges: Sequence[str],
    cap: float | None,
) -> Settings:
    """The round's settings with each of these that is given. A role changes on the sides that have it."""
    settings = round.settings
    named = {*settings.aff.roles, *settings.neg.roles}

    def team(old: Team, model: str | None) -> Team:
        own = {role: name for role, name in roles.items() if role in old.roles or role not in named}
        return old.but(model=model or old.model, roles=old.roles | own)

    if judges and any(ballot.winner is None for ballot in round.ballots):
        _refuse_moved(round, judges)
    return settings.but(
        aff=team(settings.aff, aff),
        neg=team(settings.neg, neg),
        judges=judges or settings.judges,
        cap=settings.cap if cap is None else cap,
    )


def check(old: Settings, new: Settings, playbook: Playbook, needs_keys: bool) -> None:
    """Raise if the round could not be played with the new settings.

    Only a new model needs its key now, since one that stays may have no call left to make.
    """
    setup.check(new, playbook, needs_keys=False)
    for name in _models(new) - _models(old) if needs_keys else ():
        check_ready(name)


def _models(settings: Settings) -> set[str]:
    return {*setup.debaters(settings), *settings.judges}


def _refuse_moved(round: Round, judges: Sequence[str]) -> None:
    """Where a judge who abstained is replaced, a shorter list would put the new one in the wrong chair."""
    panel = round.settings.judges
    voted = (chair for chair, ballot in round.panel.items() if ballot.winner and chair < len(panel))
    if len(judges) < len(panel) or any(judges[chair] != panel[chair] for chair in voted):
        raise InputError(
            f"Name the whole panel in order, and change only judges who have not voted: {', '.join(panel)}."
        )
