"""Telling a speaker's name from the start of a sentence, or from a speech's label."""

import re
from collections import Counter
from collections.abc import Sequence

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


def without_names(rows: Sequence[str]) -> list[tuple[str, str]]:
    """Each row's speaker, or "", and its words. Nothing is taken off unless the rows name their speakers."""
    found = [_NAMED.fullmatch(row) for row in rows]
    names = [(each["boxed"] or each["name"]).strip() if each else "" for each in found]
    times = Counter(name for name in names if could_be_name(name))
    known = {name for name in times if looks_like_name(name)}
    if 3 * times.total() >= len(rows):
        known |= {name for name in times if times[name] > 1 or len(name.split()) == 1}
    elif not (known & set(names[:3]) and sum(times[name] > 1 for name in known) >= 2):
        known = set()
    else:
        # Some tools name a speaker only at a change, where "Okafor 24:" is a cite.
        known = {name for name in known if times[name] > 1 or not re.search(r" ['’]?\d{2,4}$", name)}
    if not known or are_labels([name for name in names if name in known]):
        return [("", row) for row in rows]
    return [
        (name, each["words"] or "") if each and name in known else ("", row)
        for row, name, each in zip(rows, names, found, strict=True)
    ]
