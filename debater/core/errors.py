"""Errors, split by who can fix them. Each message names the cause and the fix.

A message may be read on a page. So a flag or a command stands in brackets, and the rest is whole without it.
"""

import re

_FOR_A_TERMINAL = re.compile(r' \((?:--(?!total-cap)[\w, -]+|"debater [^"]+")\)')
"""--total-cap stays, since the server's command line is the only way to it."""


def for_page(message: str) -> str:
    """A message without the flags and commands in its brackets."""
    return _FOR_A_TERMINAL.sub("", message)


class DebaterError(Exception):
    """The base of every error that Debater raises on purpose."""


class InputError(DebaterError):
    """The caller can fix it: a bad file, name, option or speech."""


class ProviderError(DebaterError):
    """A model could not be reached, or its provider refused the request."""


class PromptTooLong(ProviderError):
    """A provider refused a request that did not fit its model's context."""


class ReplyError(DebaterError):
    """A model gave no usable reply, even when asked again."""


class Refused(ReplyError):
    """A provider declined to answer. `category` is its reason, such as "bio", or else "unspecified"."""

    def __init__(self, message: str, category: str = "unspecified") -> None:
        super().__init__(message)
        self.category = category


class CapReached(DebaterError):
    """The spending cap stopped the work. It can resume with a higher cap."""
