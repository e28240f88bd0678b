"""What the wording of a tag or heading shows about where it stands."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from debater.core.stems import stem_each, stems
from debater.core.text import plain_words


def _stems(words: str) -> frozenset[str]:
    return frozenset(stem_each(words.split()))


_SAME_SUBJECT = (
    "proliferation prolif",
    "hegemony heg primacy hegemon unipolarity / multipolarity retrenchment",
    "economy econ economic",
    "warming climate",
    "terrorism terror terrorist",
    "cyberattack cyber hack",
    "accident meltdown",
    "credibility cred",
    "deterrence deter",
    "biodiversity biod",
    "miscalculation miscalc",
    "extinction existential",
    "disease pandemic",
    "indigenous native tribal tribe",
    "war conflict / peace",
    "cost expensive costly overrun / cheap cheaper affordable",
    "slow slower delay / quick quickly fast faster",
    "safe safely safety safer safest / unsafe dangerous hazardous",
    "reliable reliably reliability / unreliable intermittent intermittency",
    "stability stable stabilize / instability unstable destabilize",
    "sustainable / unsustainable",
    "popular / unpopular",
    "good / bad",
    "job employment workforce / unemployment",
    "china chinese",
    "russia russian",
    "iran iranian",
    "saudi ksa",
)
"""Words that debaters use for one subject. Those after the stroke name its opposite."""
_WORDS_FOR = {stem_each(line.split())[0]: line.replace("/", " ").split() for line in _SAME_SUBJECT}
_SUBJECT_OF = {stem: subject for subject, words in _WORDS_FOR.items() for stem in stem_each(words)}
_OPPOSITES = _stems(" ".join(line.partition("/")[2] for line in _SAME_SUBJECT))
_ATOMIC_ENERGY = re.compile(r"(?i)\b(?:nuclear|nuke|nuc) (?:power|energy|plants?|industry)(?: plants?)?\b")
"""Without this, "nuclear power" would match every card on nuclear war between great powers."""
_SPELLED_OUT = {
    "smr": "small modular reactor",
    "ai": "artificial intelligence",
    "tradeoff": "trade off",
    "nrc": "nuclear regulatory commission",
}

_NEGATIONS = frozenset(
    """no not never cannot cant wont dont doesnt isnt arent neither nor none nothing nobody zero non unlikely
    impossible unable fail fails failed failure wrong false myth hype overblown exaggerated disprove
    disproves disproved disproven denied deny denies lack lacks insufficient ineffective""".split()  # noqa: SIM905
)
_LESS = _stems(
    """prevent solve reduce stop check end decrease lower less deter avert avoid mitigate eliminate curb
    undermine kill destroy wreck hurt harm collapse erode weaken decline cut block crush tank derail
    threaten hinder resolve combat limit low lose loss damage decimate ruin"""
)
_GOOD = _stems(
    """safe safely safety secure cheap cheaper affordable quick quickly fast faster reliable reliably clean
    effective efficient feasible viable resilient stable stability peace job growth prosperity good
    best benefit key necessary essential vital crucial critical innovation leadership ready
    sufficient succeed success"""
)
_BAD = _stems(
    """war conflict extinction proliferation prolif terror terrorism terrorist accident meltdown attack
    cyberattack warming emission pollution cancer death deadly dangerous unsafe vulnerable expensive
    costly cost overrun slow delay unreliable intermittent blackout recession poverty instability
    escalation escalate crisis bad worse risk risky threat catastrophic disaster toxic shortage
    aggression miscalculation tradeoff"""
)
_NOT_SUBJECTS = (
    _LESS
    | frozenset(stem_each(sorted(_NEGATIONS)))
    | _stems("cause lead make increase boost result ensure likely get go too t don doesn won isn aren")
)
_CLAUSE_END = re.compile(r"[.;:!?,]\s|\s[-–]\s|-{2,}|—|\bAND\b|\b(?i:but|because|otherwise|so|which|while)\b")
_HELPING_VERBS = frozenset(
    "is are was were can could will would should must may might has have does do did".split()  # noqa: SIM905
)
_VERBS = _LESS | _stems(
    """cause lead make increase boost ensure create provoke trigger drive need require trade crowd spur
    fuel raise save protect improve help work take cost produce provide spark escalate promote
    strengthen support give keep mean guarantee risk embolden sustain maintain encourage enable
    allow meet replace outweigh link pose depend rely violate kill lack fail use bring generate
    destabilize stabilize pollute contaminate emit divert drain spread restore secure counter win
    prove push force remain become prolong worsen benefit poison"""
)
_ANSWERING = re.compile(r"\b(?:AT|A/?T(?=:)|[Aa]/?2|[Aa]/[Tt]|(?i:at(?=\s*:)|ans(?:wers?)? to))\b\W*(.*)")
_DEFENCE = re.compile(r"(.*?)\W+(?:D|(?i:defen[cs]e))\W*(?:[12][AN][CR])?$")
_NO_DEFENCE = re.compile(
    r"(?i)\b(?:missile|air|cyber|national|self|civil|planetary|of|vitamin|plan|subpoint|r)$"
)
"""After these, "defense" or "D" is part of a name."""
_HEADING_CHARACTERS = 120
_LABEL = re.compile(
    r"\(.*?\)|\b(?:[12][AN][CR]|[A-Z]{0,2}\d+|one|two|three|link|internal|impact|adv|advantage|da|contention"
    r"|subpoint|scenario|case|off|offcase|rebuttal|extra|overview|ov|xt|aff|neg)\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def subjects(text: str) -> frozenset[str]:
    """The stems that say what a text is about, without those that say which way it goes."""
    found = stems(_ATOMIC_ENERGY.sub("nuclear reactor", text))
    short = {word for word, long in _SPELLED_OUT.items() if stems(long) <= found}
    long = {stem for word in found & _SPELLED_OUT.keys() for stem in stems(_SPELLED_OUT[word])}
    return frozenset(_SUBJECT_OF.get(stem, stem) for stem in (found | short | long) - _NOT_SUBJECTS)


def search_words(text: str) -> dict[str, list[str]]:
    """For each of a text's subjects, the words by which a card may name it."""
    about, stated = subjects(text), plain_words(text)
    words = [*stated, *plain_words(" ".join(chain.from_iterable(_SPELLED_OUT.items())))]
    found = {stem: [word] for word, stem in zip(words, stem_each(words), strict=True) if stem in about}
    found |= {subject: _WORDS_FOR[subject] for subject in sorted(about & _WORDS_FOR.keys())}
    if _ATOMIC_ENERGY.search(text):
        found["reactor"] = ["reactor", "energy"]
    return found


class Answered(NamedTuple):
    heading: str
    argument: str


def answered(headings: Sequence[str]) -> Answered | None:
    """The innermost heading such as "AT: Prolif" or "Econ Defense", and the argument that it answers."""
    for heading in (each[:_HEADING_CHARACTERS] for each in reversed(headings)):
        defence = _DEFENCE.match(heading)
        found = _ANSWERING.search(heading) or (defence and not _NO_DEFENCE.search(defence[1]) and defence)
        if found and subjects(argument := _LABEL.sub(" ", found[1])):
            return Answered(heading, argument)
    return None


def position(headings: Sequence[str]) -> str:
    """What the innermost heading argues: "Prolif" for "1NC---Prolif", and "no Prolif" for "AT: Prolif"."""
    if filed := answered(headings[-1:]):
        return f"no {filed.argument}"
    return " ".join(plain_words(_LABEL.sub(" ", headings[-1][:_HEADING_CHARACTERS]))) if headings else ""


def direction(text: str, about: frozenset[str]) -> int:
    """1 if the clause nearest to these subjects asserts something, and -1 if it denies or lessens it."""
    clause = _nearest(text, about)
    is_opposite = any(_SUBJECT_OF[stem] in about for stem in _OPPOSITES.intersection(stem_each(clause)))
    return -_sign(clause) if is_opposite else _sign(clause)


def denies(text: str, about: frozenset[str]) -> bool:
    """Whether the clause nearest to these subjects is negated."""
    return sum(word in _NEGATIONS for word in _nearest(text, about)) % 2 == 1


def outlook(text: str) -> float:
    """From -1 if every clause is bad news, as "causes war" is, to 1 if all are good, as "prevents war" is."""
    news = []
    for clause in _clauses(text):
        found = stem_each(clause)
        worth = [1 if stem in _GOOD else -1 for stem in found if stem in _GOOD or stem in _BAD]
        if worth:
            news.append(worth[-1] * _sign(clause))
        elif any(word in _NEGATIONS for word in clause):
            news.append(_sign(clause))
    return sum(news) / len(news) if news else 0.0


def denial(claim: str) -> str:
    """The claim's opposite, as near as a rule can put it, for the entailment model to weigh beside it."""
    words = _spelled_out(claim).split()
    bare = [word.lower().strip(".,;:!?") for word in words]
    if negations := [at for at, word in enumerate(bare) if word in ("not", "no", "never")]:
        return " ".join(words[: negations[0]] + words[negations[0] + 1 :])
    at = _verb(bare)
    if at is None:
        return f"It is not true that {claim}"
    if bare[at] in _HELPING_VERBS:
        return " ".join([*words[: at + 1], "not", *words[at + 1 :]])
    verb = re.sub(r"(?<=[sc]h|ss)es$|(?<!s)s$", "", re.sub(r"ies$", "y", bare[at]))
    return " ".join([*words[:at], "do not" if verb == bare[at] else "does not", verb, *words[at + 1 :]])


def halves(claim: str) -> list[frozenset[str]]:
    """The subjects before the claim's verb and those from it on, where it has both."""
    words = _spelled_out(claim).split()
    at = _verb([word.lower() for word in words]) or 0
    parts = (subjects(" ".join(part)) for part in (words[:at], words[at:]))
    return list(filter(None, parts)) or [subjects(claim)]


def _verb(words: list[str]) -> int | None:
    """Where the main verb seems to be. In "Economic decline causes war" it is the second of two in a row."""
    is_verb = [
        word in _HELPING_VERBS
        or (stem in _VERBS and not re.search(r"(?:ing|ion|ment|ity|ive|al)s?$|[^e]ed$", word))
        for word, stem in zip(words, stem_each(words), strict=True)
    ]
    for at in range(1, len(words)):
        is_noun = any(is_verb[at + 1 : at + 2]) or words[at + 1 : at + 2] == ["of"]
        if words[at] in _HELPING_VERBS or (is_verb[at] and not is_noun):
            return at
    return None


def _spelled_out(text: str) -> str:
    text = re.sub(r"(?i)\bcan(?:not|['’]t)\b", "can not", re.sub(r"(?i)\bwon['’]t\b", "will not", text))
    return re.sub(r"n['’]t\b", " not", text)


def _clauses(text: str) -> list[list[str]]:
    """The words of each clause. "And" begins one only before a verb, as in "cuts costs and stops war"."""
    clauses: list[list[str]] = []
    for part in _CLAUSE_END.split(_spelled_out(text)):
        words = plain_words(part)
        clauses.append([])
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if word == "and" and (following in _HELPING_VERBS or stem_each([following])[0] in _VERBS):
                clauses.append([])
            else:
                clauses[-1].append(word)
    return clauses


def _nearest(text: str, about: frozenset[str]) -> list[str]:
    return max(_clauses(text), key=lambda clause: len(subjects(" ".join(clause)) & about))


def _sign(clause: list[str]) -> int:
    flips = sum(
        word in _NEGATIONS or stem in _LESS for word, stem in zip(clause, stem_each(clause), strict=True)
    )
    return -1 if flips % 2 else 1
