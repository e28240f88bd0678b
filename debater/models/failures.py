"""What a provider's error means: try again, ask again, or tell the user what to fix."""

import re
import time
from email.utils import parsedate_to_datetime
from typing import Any

from debater.core.errors import ProviderError
from debater.models.names import Model, key_name, key_names, redact
from debater.models.requests import Response, Setback

DECLINED = "It was empty or declined. This is a school debate exercise on published evidence."

_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_hard_limit")
_FILTERED = re.compile(r"invalid_prompt|content_filter|content filtering|content_policy|(bio|cyber)_policy")


def explain(model: Model, status: int, error: Any) -> Response:
    """A flawed response for an SDK error that declines the prompt; for any other, raise its meaning."""
    whole = str(error)
    said = redact(" ".join(_message(error).split()))
    said = "".join(filter(str.isprintable, said[:300])).rstrip(".")
    key = key_name(model.provider) or key_names(model.provider)[0]
    if status == 402 or _NO_CREDIT.search(whole):
        raise ProviderError(f"The account for {model.name} is out of credit ({said}). Add credit to go on.")
    if status == 429:
        raise Setback("is limiting requests", tries=9, wait=_retry_after(error))
    if status in (408, 409) or status >= 500:
        raise Setback(f"failed with status {status} ({said})", wait=_retry_after(error))
    if status == 401 or _BAD_KEY.search(whole):
        raise ProviderError(f"The key for {model.name} was refused ({said}). Check {key}.")
    if status == 403:
        raise ProviderError(f"The key in {key} may not use {model.name} ({said}). Check its access.")
    if status == 404:
        address = ", and that the address ends in /v1" if model.url else ""
        raise ProviderError(f"{model.name} was not found ({said}). Check the model's name{address}.")
    if _FILTERED.search(whole):
        return Response("", flaw=DECLINED)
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
    delay = re.search(r"retryDelay\W+([\d.]+)s", str(error))
    asked = error.response.headers.get("retry-after") or (delay[1] if delay else "")
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return max(float(asked), 0.01)
    try:
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0.01)
    except ValueError:
        return None
