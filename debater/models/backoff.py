"""Trying again after a setback: soon at first, then later, or when the provider says."""

from collections.abc import Callable
from typing import TypeVar, cast

import tenacity

from debater.core.errors import ProviderError
from debater.models.requests import Setback

LONGEST_WAIT = 120.0
"""Past this many seconds, the user is told when to come back."""

Work = TypeVar("Work", bound=Callable[..., object])


def insisting(
    work: Work, name: str, first_wait: float, notify: Callable[[str], object], most_tries: int | None = None
) -> Work:
    """`work`, plain or async, repeated after each Setback. It raises ProviderError when it gives up."""
    doubling = tenacity.wait_exponential_jitter(initial=first_wait * 0.75, jitter=first_wait)

    def give_up(state: tenacity.RetryCallState) -> bool:
        tries = _setback(state).tries
        return state.upcoming_sleep > LONGEST_WAIT or state.attempt_number >= min(tries, most_tries or tries)

    def explain(state: tenacity.RetryCallState) -> None:
        if state.upcoming_sleep > LONGEST_WAIT:
            raise ProviderError(f"{name} {_setback(state)}. Try again in {state.upcoming_sleep:.0f} seconds.")
        raise ProviderError(
            f"{name} {_setback(state)}, {state.attempt_number} times. "
            "Check the connection and the server, then try again."
        )

    def tell(state: tenacity.RetryCallState) -> None:
        notify(f"{name} {_setback(state)}. Trying again in {state.upcoming_sleep:.1f} s.")

    patiently = tenacity.retry(
        retry=tenacity.retry_if_exception_type(Setback),
        wait=lambda state: _setback(state).wait or doubling(state),
        stop=give_up,
        before_sleep=tell,
        retry_error_callback=explain,
    )
    return patiently(work)


def _setback(state: tenacity.RetryCallState) -> Setback:
    return cast(Setback, state.outcome and state.outcome.exception())
