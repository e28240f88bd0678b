"""Fitting a request to its server: what to cache, and what to leave out that it has rejected."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable

from debater.models.caching import CachePlan, Openings
from debater.models.failures import Failure, rejected_extras
from debater.models.prompts import Prompt
from debater.models.protocols.exchange import Outgoing
from debater.models.requests import Extra, Request
from debater.models.schemas import bare_schema, full_schema, in_words, wire_schema

_WITHOUT: dict[Extra, str] = {
    "effort": "at its own thinking effort",
    "caching": "without our caching",
    "streaming": "without streaming",
    "usage": "without asking for usage",
    "schema": "with a plainer schema",
}


class Fitter:
    """What one job has learned of its servers."""

    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify
        self._told: set[tuple[str, str]] = set()
        self._openings = Openings()
        self._dropped: defaultdict[str, set[Extra]] = defaultdict(set)
        self._plainness: Counter[tuple[str, str]] = Counter()

    def fit(self, request: Request) -> Outgoing:
        model, without = request.model, frozenset(self._dropped[request.model.name])
        system, user = (
            text.encode(errors="replace").decode() for text in (request.prompt.system, request.prompt.user)
        )
        schema = wire_schema(full_schema(request.schema))
        if plainness := self._plainness[_kind(request)]:
            user += f"\n\n{in_words(request.schema)}"
        sent = (schema, bare_schema(schema), None)[plainness]
        if request.most_searches:
            # Citations come only with prose, and Gemini has no setting for this limit.
            sent = None
            user += f"\n\nUse web search. The most searches that you may make is {request.most_searches}."
        effort = "" if "effort" in without else request.effort
        cache = CachePlan((user,))
        if "caching" not in without:
            lane = json.dumps([model.name, sent, effort])
            cache = self._openings.plan(Prompt(system, user, request.prompt.shared), lane)
        name = re.sub(r"[^A-Za-z0-9_-]", "_", request.schema.__name__)[:64]
        return Outgoing(model, system, cache, sent, name, effort, without, request.most_searches)

    def adapt(self, request: Request, sent: Outgoing, failure: Failure) -> bool:
        """Leave out what the server has rejected from now on. False if there is nothing to leave out."""
        for extra in rejected_extras(failure):
            if extra == "schema" and sent.schema:
                plainness = 2 if sent.schema == bare_schema(sent.schema) else 1
                self._plainness[_kind(request)] = max(plainness, self._plainness[_kind(request)])
            elif extra != "schema" and extra not in sent.without and (extra != "effort" or sent.effort):
                self._dropped[sent.model.name].add(extra)
            else:
                continue
            news = f"rejected a request ({failure.said}). Going on {_WITHOUT[extra]}."
            self.tell_once(sent.model.name, extra, news)
            return True
        return False

    def tell_once(self, name: str, subject: str, news: str) -> None:
        if (name, subject) not in self._told:
            self._told.add((name, subject))
            self._notify(f"{name} {news}")


def _kind(request: Request) -> tuple[str, str]:
    return request.model.name, json.dumps(full_schema(request.schema))
