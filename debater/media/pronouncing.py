"""Written words as a debater says them: jargon, money, years, units and symbols."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise

from debater.core.cards import Card, words_in
from debater.core.text import count_words

_EDGES = re.compile(r"""([("'“‘’\[*_]*)(.*?)([)"'”’\]*_.,;:!?]*)""", re.S)
_BREAK = re.compile(r"-{2,}|[—…]|\.{3}|(?<![\d%])–|–(?![\d$£€])")
_SPEECH = re.compile(r"([12])([AN])([CR]?)(?:\.(CX)?(\d+))?(['’]?s)?", re.I)
_AMOUNT = r"\d[\d,]*(?:\.\d+)?"
_MONEY = re.compile(rf"(?:US)?([$£€])({_AMOUNT})(?:[-–][$£€]?({_AMOUNT}))?(k|mn?|bn?|tn?)?", re.I)
_YEAR = re.compile(r"(?<![\d,.$])(1[5-9]|20)(\d\d)(s?)(?![\d%]|[,.]\d)")
_ENDING = re.compile(r"(?:ing|ed|es|ion|tion)\b")
_STEM = re.compile(
    r"(?:[a-z][vcu]|[^eo]at|[iy]z|[bp]l|[^aeiou](?:id|ur|ud|in|os)|[aiu]s|[ra]g|leng|chang"
    r"|\b[^\W\daeiou]+[aeiou][^\Waeiouwxy])$"
)
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_DECADES = (
    "tens",
    "twenties",
    "thirties",
    "forties",
    "fifties",
    "sixties",
    "seventies",
    "eighties",
    "nineties",
)
_PARTS = {"2": "half", "3": "third", "4": "quarter", "5": "fifth", "8": "eighth", "10": "tenth"}
_SYMBOLS = {"&": "and", "%": "percent", "§": "section", "~": "about", "°": "degrees", "#": "number"}
_REWRITES = [
    (re.compile(pattern), said)
    for pattern, said in (
        (r"^[-−](?=\.?\d)", "minus "),
        (r"^0(\d)$", r"oh \1"),
        (r"^([\d,.]+%?)[-–](?=[\d,.]+(?:%|[a-zA-Z]*)$)", r"\1 to "),
        (r"(?<=\d)x$", " times"),
        (r"[-=]+>|→", " leads to "),
        (r"^<(?=\d)", "less than "),
        (r"^>(?=\d)", "more than "),
        # Voices take what is in brackets for raw phonemes, or for directions.
        (r"[\[\]{}()<>*_|\\^•/¶]", " "),
    )
]


def pronounce(words: Sequence[str], say: Mapping[str, str]) -> list[str]:
    """What to say for each written word, one for one. It is empty for a word that is only marks."""
    said = []
    owed = ""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        pieces = []
        for piece in _BREAK.split(unicodedata.normalize("NFKC", word[:200]).replace("⁄", "/")):
            edges = _EDGES.fullmatch(piece)
            assert edges
            core, stop = edges[2], re.sub(r"[^.,;:!?]", "", edges[3])[:1]
            if money := _MONEY.fullmatch(core):
                core, owed = _amount(money), _CURRENCIES[money[1]]
                # "$5 million" is said with the dollars last.
                if not stop and following.lower().startswith(tuple(_SCALES.values())):
                    pieces.append(core)
                    continue
                if cents := re.fullmatch(r"(\d+)\.(\d\d)", core):
                    core, owed = f"{cents[1]} {owed[: -1 if cents[1] == '1' else None]}", cents[2].lstrip("0")
                elif core == "1":
                    owed = owed[:-1]
            elif known := say.get(core + stop) if stop else None:
                core, stop = known, stop.strip(".")
            elif piece == "No." and following[:1].isdigit():
                core, stop = "number", ""
            elif core in {"A", "a"} and not stop and re.fullmatch(r"[a-zA-Z]\W*", following):
                # Initials that are left of highlighted words, as in A(rtificial) I(ntelligence).
                core = "eigh"
            else:
                core = _word(core, say)
            pieces.append(" ".join(f"{core} {owed}".split()) + stop)
            owed = ""
        said.append(", ".join(pieces).strip())
    return said


def as_read(card: Card) -> str:
    """The card's read words, one for one, with those that are highlighted in part made into words."""
    text, letters, spans = card.text, list(card.text), []
    for (start, end), (following, last) in pairwise([*card.read_spans, (len(text), len(text))]):
        ending, added = _ENDING.match(text, end), ""
        skipped = text[end:following]
        if text[following:last].strip(" .,;") == "s" and " " in skipped[1:] and _ends_word(text, following):
            # "nuc(lear weapon)s" is one word when it is said.
            added, letters[end + 1], letters[following] = "s", " ", "_"
        elif ending and ending.end() <= following and _STEM.search(text, max(0, end - 8), end):
            # "provid(ing)" needs its silent e.
            added = "e"
        letters[end : end + len(added)] = added
        spans.append((start, end + len(added)))
    said = words_in("".join(letters), spans)
    return said if count_words(said) == count_words(card.read) else card.read


def _ends_word(text: str, at: int) -> bool:
    return text[at - 1 : at + 1].isalpha() and not text[at + 1 : at + 2].isalpha()


def _amount(money: re.Match[str]) -> str:
    amount = " to ".join(filter(None, (money[2], money[3])))
    return f"{amount} {_SCALES[money[4][0].lower()]}" if money[4] else amount


def _word(word: str, say: Mapping[str, str]) -> str:
    stem = re.sub(r"['’]s$", "", word)
    if known := say.get(stem) or say.get(stem.lower()):
        return known + word[len(stem) :]
    if code := _SPEECH.fullmatch(word):
        letters = "-".join(filter(None, (code[2], code[3]))).upper()
        name = f"{code[1]} {letters}" + "'s" * bool(code[6])
        return f"{name} {'cross-ex' if code[4] else 'number'} {code[5]}" if code[5] else name
    if re.match(r"https?://|www\.", word):
        return "a link"
    if (fraction := re.fullmatch(r"(\d)/(\d+)", word)) and fraction[2] in _PARTS:
        return f"{fraction[1]} {_PARTS[fraction[2]]}{'s' * (fraction[1] != '1')}"
    if (measure := re.fullmatch(r"([\d,.–-]*\d)(°?[a-zA-Z]{2,}|°[CF])", word)) and measure[2] in say:
        return f"{_word(measure[1], say)} {say[measure[2]]}"
    if len(joined := re.split(r"(?<=[a-zA-Z])[-/](?=[a-zA-Z])", word)) > 1 and any(map(say.get, joined)):
        return " ".join(_word(each, say) for each in joined)
    for pattern, replacement in _REWRITES:
        word = pattern.sub(replacement, word)
    word = _YEAR.sub(_year, word)
    return "".join(f" {_SYMBOLS[letter]} " if letter in _SYMBOLS else letter for letter in word).strip(" -")


def _year(found: re.Match[str]) -> str:
    century, rest, plural = found.groups()
    if century == "20" and rest < "10":
        return "two thousands" if plural else found[0]
    if plural and rest[1] == "0" and rest != "00":
        return f"{century} {_DECADES[int(rest[0]) - 1]}"
    return f"{century} {'hundred' if rest == '00' else 'oh ' + rest[1] if rest < '10' else rest}{plural}"
