"""What a provider's error means: try again, ask again, or tell the user what to fix."""

import re
import time
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import httpx2

from debater.core.errors import PromptTooLong, ProviderError
from debater.models.names import Model, key_name, key_names, redact
from debater.models.requests import Response, Setback

DECLINED = "It was empty or declined."

_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_(hard_limit|error)|API usage limits")
_TOO_LONG = re.compile(
    r"context.(length|window|size)|prompt is too long|too many tokens|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"invalid_prompt|content_filter|content filtering|content_policy|(bio|cyber)_policy")


def explain(model: Model, error: Exception) -> Response:
    """A flawed response for an SDK error that declines the prompt; for any other, raise its meaning."""
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if isinstance(status, int):
        return _explain_status(model, status, error)
    cause = error.__cause__ if isinstance(error.__cause__, httpx2.RequestError) else error
    if isinstance(cause, httpx.ConnectError | httpx2.ConnectError):
        raise Setback("could not be reached", tries=4)
    if isinstance(cause, httpx.RequestError | httpx2.RequestError):
        raise Setback("dropped the connection")
    # The SDKs do not check a body that comes with status 200, such as a proxy's own page.
    raise Setback(f"sent something that is not a model's reply ({type(error).__name__})", tries=6)


def _explain_status(model: Model, status: int, error: Any) -> Response:
    whole = f"{error} {getattr(error, 'body', '')}"
    said = redact(" ".join(_message(error).split()))
    said = "".join(filter(str.isprintable, said[:300])).rstrip(".")
    key = key_name(model.provider) or key_names(model.provider)[0]
    if status == 402 or _NO_CREDIT.search(whole):
        raise ProviderError(f"The account for {model.name} is out of credit ({said}). Add credit to go on.")
    # One request that is over a whole minute's allowance of tokens will never be let through.
    oversized = status == 413 or (status == 429 and "Request too large" in whole)
    if not oversized and (status in (408, 409, 429) or status >= 500):
        if error.response.headers.get("x-should-retry") == "false":
            raise ProviderError(f"{model.name} failed, and asks not to be tried again now ({said}).")
        if status == 429:
            raise Setback("is limiting requests", tries=9, wait=_retry_after(error))
        if not _TOO_LONG.search(whole):
            raise Setback(f"failed with status {status} ({said})", wait=_retry_after(error))
    if status == 401 or _BAD_KEY.search(whole):
        raise ProviderError(f"The key for {model.name} was refused ({said}). Check {key}.")
    if status == 403:
        raise ProviderError(f"The key in {key} may not use {model.name} ({said}). Check its access.")
    if status == 404:
        address = ", and that the address ends in /v1" if model.url else ""
        raise ProviderError(f"{model.name} was not found ({said}). Check the model's name{address}.")
    if oversized or _TOO_LONG.search(whole):
        raise PromptTooLong(
            f"A prompt is too long for {model.name} ({said}). Give the model more context, or use another."
        )
    if filtered := _FILTERED.search(whole):
        return Response("", flaw=DECLINED, refusal=filtered[0])
    raise ProviderError(f"{model.name} rejected the request ({said}). Check the name, or use another model.")


def _message(error: Any) -> str:
    body = getattr(error, "body", None) or getattr(error, "details", None)
    if isinstance(body, dict):
        body = body.get("error", body)
    if isinstance(body, dict):
        body = body.get("message")
    return str(body or error)


def _retry_after(error: Any) -> float | None:
    """The seconds that the provider asks for: in a header, or for Gemini in the body."""
    if re.fullmatch(r"\d+(\.\d+)?", milliseconds := error.response.headers.get("retry-after-ms", "")):
        return max(float(milliseconds) / 1000, 0.01)
    delay = re.search(r"retryDelay\W+([\d.]+)s", str(error))
    asked = error.response.headers.get("retry-after") or (delay[1] if delay else "")
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return max(float(asked), 0.01)
    try:
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0.01)
    except ValueError:
        return None
