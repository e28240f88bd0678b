"""What a provider's error means: try again, ask in another way, or tell the user what to fix."""

import json
import re
import time
from collections.abc import Mapping
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from debater.core.errors import PromptTooLong, ProviderError
from debater.models.loose import at, list_at, text_at
from debater.models.names import Model, key_name, key_names, redact
from debater.models.requests import Extra, Refusal, Setback

_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_(hard_limit|error)|API usage limits")
_NO_QUOTA = re.compile(r"limit: 0(?![\d.,]\d|\d)")
_DAILY = re.compile(r"per[ _-]?day|daily|\b[RT]PD\b", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context.(length|window|size)|prompt is too long|too many tokens|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_FILTERED = re.compile(
    r"invalid_prompt|content.filter|(content|bio|cyber|misalignment)_policy|requires moderation"
)
_EXTRAS: dict[Extra, str] = {
    "usage": r"stream_options|include_usage",
    "caching": r"cache_control|prompt_cache",
    "effort": r"effort|\breasoning\b|thinking.?(level|config)|handle the requested parameters",
    "schema": r"grammar|schema|response_format|structured.output|output_config\.format|text\.format"
    r"|too many states|handle the requested parameters",
    "streaming": r"\bstream(ing)?\b",
}
# The status that an error would have had, for one that came with 200 and gives only a name.
_STATUSES = {
    401: r"authentication|invalid_api_key|unauthenticated",
    403: r"permission",
    404: r"not_found",
    429: r"rate.limit|resource_exhausted|too many requests|quota",
    503: r"overloaded|server_error|api_error|unavailable|timeout|timed out",
    400: r"invalid_request|invalid_argument",
}


class Failure(Exception):
    """An error as a server sent it. `status` is the one inside it, if it came with 200."""

    def __init__(self, status: int, body: Any, headers: Mapping[str, str]) -> None:
        super().__init__(status)
        error = at(body, "error") or body
        self.whole = body if isinstance(body, str) else json.dumps(body)
        self.said = shown(_message(error))
        self.status = status if status >= 300 else _status_inside(error, self.whole)
        # OpenRouter passes on a provider's headers in the body.
        inside = at(error, "metadata", "headers")
        every = {**headers, **(inside if isinstance(inside, dict) else {})}
        self.headers = {name.lower(): str(value) for name, value in every.items()}


def failure_in(event: Any, status: int, headers: Mapping[str, str]) -> Failure | None:
    """The error that a reply's body, or one event of its stream, reports."""
    event = at(event, 0) if at(event, 0, "error") else event
    for holder in (event, at(event, "response"), at(event, "choices", 0)):
        if error := at(holder, "error"):
            return Failure(status, {"error": error}, headers)
    is_named = "error" in (at(event, "type"), at(event, "object"))
    return Failure(status, event, headers) if is_named or status >= 300 else None


def shown(words: str) -> str:
    """A server's words, fit for one line of a message."""
    words = re.sub(r"</?[A-Za-z!][^<>]*>", " ", redact(words[:5000]))
    return "".join(filter(str.isprintable, " ".join(words.split())[:400])).rstrip(".")


def rejected_extras(failure: Failure) -> list[Extra]:
    """The parts of the request that the error may be about, the likeliest first."""
    if failure.status not in (200, 400, 404, 422, 500, 501) or _TOO_LONG.search(failure.whole):
        return []
    if _FILTERED.search(failure.whole):
        return []
    named = [extra for extra, words in _EXTRAS.items() if re.search(words, failure.whole, re.IGNORECASE)]
    # A server that fails in mid-reply may well mention its stream, so that alone proves nothing.
    return [extra for extra in named if extra == "schema" or failure.status in (400, 404, 422)]


def explain(model: Model, failure: Failure, advice: str = "") -> Refusal:
    """The refusal, if the error is one. For any other, raise Setback or ProviderError.

    `advice` says how to get by on a small daily quota.
    """
    status, whole, said = failure.status, failure.whole, failure.said or "no reason given"
    key = key_name(model.provider) or key_names(model.provider)[0]
    if status == 402 or _NO_CREDIT.search(whole):
        raise ProviderError(f"The account for {model.name} is out of credit ({said}). Add credit to go on.")
    # One request that is over a whole minute's allowance of tokens will never be let through.
    oversized = status == 413 or (status == 429 and "Request too large" in whole)
    if status == 429 and _NO_QUOTA.search(whole):
        raise ProviderError(
            f"The key in {key} has no quota for {model.name} ({said}). Waiting will not help: "
            f"turn on billing, or use another model. {advice}".strip()
        )
    if status in (200, 403, 429) and not oversized and _DAILY.search(whole):
        raise ProviderError(
            f"The daily quota for {model.name} is used up ({said}). Resume {_renewal(model, failure)}, "
            f"or use another model. {advice}".strip()
        )
    if oversized or (status != 429 and _TOO_LONG.search(whole)):
        raise PromptTooLong(
            f"A prompt is too long for {model.name} ({said}). Give the model more context, or use another."
        )
    if status in (408, 409, 429) or status >= 500:
        if failure.headers.get("x-should-retry") == "false":
            raise ProviderError(f"{model.name} failed, and asks not to be tried again now ({said}).")
        if status == 429:
            raise Setback(f"is limiting requests ({said})", tries=9, wait=_retry_after(failure))
        raise Setback(f"failed with status {status} ({said})", wait=_retry_after(failure))
    if filtered := _FILTERED.search(whole):
        return Refusal(filtered[0].removeprefix("requires ").replace(" ", "_"), said, is_policy=True)
    if status == 401 or _BAD_KEY.search(whole):
        raise ProviderError(f"The key for {model.name} was refused ({said}). Check {key}.")
    if status == 403:
        raise ProviderError(f"The key in {key} may not use {model.name} ({said}). Check its access.")
    if status == 404:
        address = ", and that the address ends in /v1" if model.provider == "compat" else ""
        raise ProviderError(f"{model.name} was not found ({said}). Check the model's name{address}.")
    if 300 <= status < 400:
        place = shown(failure.headers.get("location", "another address"))
        raise ProviderError(f"{model.name} has moved to {place}. Give the server's own address.")
    if status == 200:
        raise Setback(f"sent an error ({said})", tries=3, wait=_retry_after(failure))
    raise ProviderError(f"{model.name} rejected the request ({said}). Check the name, or use another model.")


def _message(error: Any) -> str:
    said = text_at(error, "message") or text_at(error, "detail") or text_at(error, "msg")
    if not said:
        return error if isinstance(error, str) else json.dumps(error, ensure_ascii=False)
    # OpenRouter's own message is often only "Provider returned error".
    reasons = ", ".join(map(str, list_at(error, "metadata", "reasons")))
    return ": ".join(filter(None, (said, text_at(error, "metadata", "raw"), reasons)))


def _status_inside(error: Any, whole: str) -> int:
    for field in ("code", "status", "status_code"):
        if re.fullmatch(r"[45]\d\d", code := str(at(error, field))):
            return int(code)
    return next((status for status, words in _STATUSES.items() if re.search(words, whole.lower())), 200)


def _renewal(model: Model, failure: Failure) -> str:
    """When a daily quota comes back."""
    if model.provider == "google":
        # The delay that Gemini gives with this error is only that of its limit per minute.
        return "after midnight Pacific time"
    reset = failure.headers.get("x-ratelimit-reset", "")
    wait = int(reset[:10]) - time.time() if re.fullmatch(r"\d{10}|\d{13}", reset) else _retry_after(failure)
    if not wait or not 0 < wait < 7 * 86_400:
        return "tomorrow (the server gave no time)"
    return f"after {datetime.now().astimezone() + timedelta(seconds=wait + 60):%H:%M %Z on %A}"


def _retry_after(failure: Failure) -> float | None:
    """The seconds that the provider asks for: in a header, or else in the body."""
    if re.fullmatch(r"\d+(\.\d+)?", milliseconds := failure.headers.get("retry-after-ms", "")):
        return max(float(milliseconds) / 1000, 0.01)
    if re.fullmatch(r"\d+(\.\d+)?", asked := failure.headers.get("retry-after", "")):
        return max(float(asked), 0.01)
    if told := re.search(r"(?:retryDelay\W+|try again in )((?:\d+(?:\.\d+)?(?:h|ms?|s))+)", failure.whole):
        units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
        parts = re.findall(r"([\d.]+)(h|ms?|s)", told[1])
        return max(sum(float(number) * units[unit] for number, unit in parts), 0.01)
    try:
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0.01)
    except (ValueError, OverflowError):
        return None
