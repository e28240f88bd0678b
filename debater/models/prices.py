"""What a call cost, and what it counts for against a spending cap."""

from dataclasses import dataclass

from debater.core.events import Usage
from debater.models.names import Model, catalogue


@dataclass(frozen=True)
class Tokens:
    """A call's tokens. `read` includes those that came from, or went into, the provider's cache."""

    read: int
    written: int
    from_cache: int = 0
    into_cache: int = 0
    characters: int = 0
    """Those of a text to be spoken, by which some voices are priced."""
    searches: int = 0
    """The web searches that the provider made for it."""


def search_price(model: Model) -> float:
    """The dollars that one web search costs, apart from the tokens of its results; 0 if it has no search."""
    return float(catalogue()["search"].get(model.service, 0))


def usage_of(model: Model, tokens: Tokens) -> Usage:
    cost = 0.0 if model.provider == "local" else _cost(model, tokens)
    return Usage(
        calls=1,
        input_tokens=tokens.read,
        output_tokens=tokens.written,
        cached_tokens=tokens.from_cache,
        cost=(cost or 0.0) + tokens.searches * search_price(model),
        unpriced=int(cost is None),
    )


def _cost(model: Model, tokens: Tokens) -> float | None:
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=tokens.read,
        output_tokens=tokens.written,
        cache_read_tokens=tokens.from_cache,
        cache_write_tokens=tokens.into_cache,
        input_characters=tokens.characters,
    )
    try:
        if model.provider == "compat":
            return float(genai_prices.calc_price(usage, model.id, provider_api_url=model.url).total_price)
        return float(genai_prices.calc_price(usage, model.id, provider_id=model.provider).total_price)
    except (LookupError, ValueError):
        return None


def charge(call: Usage) -> float:
    """The dollars that one call counts for: its cost, with an assumed one for tokens of unknown price."""
    if not call.unpriced:
        return call.cost
    rates = catalogue()["unpriced"]
    return call.cost + float(call.input_tokens * rates["input"] + call.output_tokens * rates["output"]) / 1e6
