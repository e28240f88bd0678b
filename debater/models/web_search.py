"""Finding sources with a provider's own web search. Only addresses come back, never a model's quotation."""

from debater.core.errors import InputError
from debater.core.events import Seat
from debater.models.calls import Calls
from debater.models.findings import FoundAddresses, web_addresses
from debater.models.names import Model, catalogue
from debater.models.prices import search_price
from debater.models.prompts import Prompt

__all__ = ["check_can_search", "find_addresses", "search_price"]


def check_can_search(model: Model) -> None:
    """Raise InputError, naming the fix, if the model has no web search. Nothing is contacted."""
    if model.service not in catalogue()["search"]:
        *others, last = (f"{provider}:NAME" for provider in catalogue()["search"])
        raise InputError(
            f"{model.name} cannot search the web. Use a model named {', '.join(others)} or {last}, "
            "or leave out the search (--web) and name the sources (--from)."
        )


async def find_addresses(
    calls: Calls, model: Model, prompt: Prompt, seat: Seat, most_searches: int
) -> list[str]:
    """The http and https addresses that the provider's search found or cited, in order and once each.

    They are untrusted: read them with `public_only`. Gemini's are redirects, so two may lead to one page,
    and it can only be asked to keep to `most_searches`. Raises what `Calls.ask` does.
    """
    check_can_search(model)
    if most_searches < 1:
        raise InputError(f"The most searches cannot be {most_searches}. Give 1 or more.")
    found = await calls.ask(model, prompt, FoundAddresses, seat, most_searches=most_searches)
    return web_addresses(found.addresses)
