"""What our Word files say about a card, so that reading one back gives the same card."""

import re

from debater.core.digests import digest_of

CITE_STYLE = "DebaterCite"
BODY_STYLE = "DebaterCard"
TEXT_STYLE = "DebaterText"
NOTE_STYLE = "DebaterNote"

# Both marks are words in the cite, so they go with a card that is pasted into another file.
FICTION_MARK = "[Fiction: invented for practice]"
OUR_HIGHLIGHT_MARK = "[Highlighted by Debater]"


def says_fiction(cite: str) -> bool:
    """Whether a cite owns up to an invented source."""
    return re.search(r"\[fiction(?::[^\]]{0,80})?\]", cite, re.IGNORECASE) is not None


def cite_property(printed: str) -> str:
    """The name of the document property that describes a printed cite. An edited cite has none."""
    return f"Debater1_{digest_of(printed, 24)}"
