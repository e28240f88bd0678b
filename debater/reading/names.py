"""Telling a speaker's name from the start of a sentence, or from a speech's label."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from debater.reading.labels import read_label

_NAMED = re.compile(
    r"(?:- ?)?(?:\[(?P<boxed>[^\[\]]{1,60})\]:?|[*_]*(?P<name>[^:?!*]{1,60}?)[*_]*:[*_]*)"
    r"(?:\s+(?P<words>.*))?"
)
_SIGNPOST = re.compile(
    r"(?:the |our |my )?(?:resol\w+|motion|topic|plan|counterplan|cp|contention|advantage|observation"
    r"|subpoint|uniqueness|(?:internal )?link|impact|solvency|inherency|interpretation|violation"
    r"|standards?|voters?|alternative|perm|value|criterion|framework|first|second|third|next|finally|note|sources?"
    r"|date|time|duration|q|question|answer)(?: (?:\d+|one|two|three|text|[a-c]))?",
    re.I,
)
_CITE = re.compile(r"(?!(?:speaker|guest|user|participant) )\D+(?: ['’]?(?:19|20)?\d\d|, no date)", re.I)
_TITLE_ROWS = 12


def could_be_name(words: str) -> bool:
    """Whether a tool could have written this for a speaker. People choose their own screen names."""
    return bool(re.search(r"\w", words)) and len(words.split()) <= 8 and not _SIGNPOST.fullmatch(words)


def looks_like_name(words: str) -> bool:
    """Whether this is written as a name is, so that once is enough to believe it."""
    lower = sum(word[0].islower() for word in words.split())
    return could_be_name(words) and not words[0].islower() and lower <= (len(words.split()) > 2)


def are_labels(names: Sequence[str]) -> bool:
    """Whether these mostly name speeches or sides, as "2AC" and "PRO" do, and not people."""
    labels = [read_label(name) for name in list(dict.fromkeys(names))[:100]]
    speeches = [label for label in labels if label and label.side and (label.stage or not label.count)]
    own = sum(bool(label.stage or not label.extra) for label in speeches)
    return 2 * own >= max(1, sum(not label or label.kind == "speech" for label in labels))


def names_in(rows: Sequence[str]) -> set[str]:
    """The speakers that begin these rows; none unless the rows do name their speakers."""
    names = [_lead(row)[0] for row in rows]
    times = Counter(name for name in names if could_be_name(name) and not _CITE.fullmatch(name))
    known = {name for name in times if looks_like_name(name)}
    if 2 * times.total() >= len(rows):
        known |= {name for name in times if times[name] > 1 or len(name.split()) == 1}
    elif first := next((name for name in names[:_TITLE_ROWS] if name in known), ""):
        # Some tools name a speaker only at a change. Any other row may begin with a heading and a colon.
        alike = {name for name in known if name.isupper() == first.isupper()}
        again = {name for name in alike if times[name] > 1}
        once = {name for name in alike if name == first or (name.isupper() and " " in name)}
        known = again | once if len(again) > 1 else set()
    else:
        known = set()
    return set() if are_labels([name for name in names if name in known]) else known


def named(row: str, names: Container[str]) -> tuple[str, str]:
    """A row's speaker, if it begins with one of these, and its words."""
    name, words = _lead(row)
    return (name, words) if name in names else ("", row)


def _lead(row: str) -> tuple[str, str]:
    found = _NAMED.fullmatch(row)
    return ((found["boxed"] or found["name"]).strip(), found["words"] or "") if found else ("", row)
