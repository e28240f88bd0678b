"""What a provider's web search found, as a reply that can be journalled and replayed like any other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from pydantic import BaseModel

from debater.models.failures import shown
from debater.models.prices import Tokens
from debater.models.requests import Response

_ADDRESS = re.compile(r"https?://\S{1,4000}", re.IGNORECASE)
_MOST_BILLED = 1000
"""A count above this is a server's mistake."""


class FoundAddresses(BaseModel):
    """The addresses of a search's results and citations. We write it; no model does."""

    addresses: list[str]


@dataclass
class SearchTrail:
    """What one reply has shown of its searches so far."""

    addresses: list[str] = field(default_factory=list)
    searches: set[str] = field(default_factory=set)
    """The id or the query of each search that worked, though it may have found nothing."""
    errors: list[str] = field(default_factory=list)
    billed: object = None
    """The number of searches as the provider reports it, if it does."""

    @property
    def count(self) -> int:
        """The searches to pay for."""
        if isinstance(self.billed, int) and 0 < self.billed <= _MOST_BILLED:
            return self.billed
        return len(self.searches) or int(any(self.addresses))

    def response(self, tokens: Tokens, *, is_whole: bool) -> Response:
        """The findings in place of the model's words. Finding nothing is an answer, but not searching is not.

        Results are kept even from a reply that was paused or cut off, since they are all that is wanted.
        """
        addresses = web_addresses(self.addresses)
        if addresses or (self.searches and is_whole) or (self.count and is_whole and not self.errors):
            flaw = ""
        elif self.errors:
            flaw = f"Its web search failed ({shown(self.errors[0])})."
        else:
            flaw = "It made no web search." if is_whole else "It stopped before its web search had results."
        text = FoundAddresses(addresses=addresses).model_dump_json()
        return Response(text, replace(tokens, searches=self.count), flaw)


def web_addresses(given: Iterable[str]) -> list[str]:
    """The http and https addresses, once each, without fragments or tracking parameters."""
    return list(dict.fromkeys(filter(None, (_plain(each.strip()) for each in given))))


def _plain(address: str) -> str:
    if not (_ADDRESS.fullmatch(address) and address.isprintable()):
        return ""
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    query = "&".join(pair for pair in parts.query.split("&") if not pair.startswith("utm_"))
    return parts._replace(query=query, fragment="").geturl() if parts.hostname else ""
