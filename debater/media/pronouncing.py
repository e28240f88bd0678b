"""Written words as a debater says them: jargon, money, years and symbols."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

_EDGES = re.compile(r"""([("'“‘\[*_]*)(.*?)([)"'”’\]*_.,;:!?]*)""", re.S)
_BREAK = re.compile(r"-{2,}|[—…]|(?<!\d)–|–(?!\d)")
_SPEECH = re.compile(r"([12])([AN])([CR]?)(?:\.(CX)?(\d+))?(['’]?s)?")
_MONEY = re.compile(r"([$£€])(\d[\d,]*(?:\.\d+)?)(k|mn?|bn?|tn?)?", re.I)
_YEAR = re.compile(r"(?<![\d,.$])(1[5-9]|20)(\d\d)(s?)(?![\d%]|[,.]\d)")
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_SYMBOLS = {
    "&": " and ",
    "%": " percent",
    "§": "section ",
    "~": "about ",
    "°": " degrees ",
    "/": " ",
    "#": "number ",
}


def pronounce(words: Sequence[str], say: Mapping[str, str]) -> list[str]:
    """What to say for each written word, one for one. It is empty for a word that is only marks."""
    said = []
    owed = ""
    for word, following in zip(words, [*words[1:], ""], strict=True):
        pieces = []
        for piece in _BREAK.split(unicodedata.normalize("NFKC", word)):
            edges = _EDGES.fullmatch(piece)
            assert edges
            core, stop = edges[2], re.sub(r"[^.,;:!?]", "", edges[3])[:1]
            if money := _MONEY.fullmatch(core):
                core = f"{money[2]} {_SCALES[money[3][0].lower()]}" if money[3] else money[2]
                owed = _CURRENCIES[money[1]][: -1 if core == "1" else None]
                # "$5 million" is said with the dollars last.
                if not stop and following.lower().startswith(tuple(_SCALES.values())):
                    pieces.append(core)
                    owed = _CURRENCIES[money[1]]
                    continue
            else:
                core = _word(core, say)
            pieces.append(" ".join(f"{core} {owed}".split()) + stop)
            owed = ""
        said.append(", ".join(pieces).strip())
    return said


def _word(word: str, say: Mapping[str, str]) -> str:
    stem, owns = re.fullmatch(r"(.*?)(['’]s|)", word, re.S).groups()  # type: ignore[union-attr]
    if known := say.get(stem) or say.get(stem.lower()):
        return known + owns
    if code := _SPEECH.fullmatch(word):
        name = f"{code[1]} {'-'.join(filter(None, (code[2], code[3])))}{code[6] or ''}"
        return f"{name} {'cross-ex' if code[4] else 'number'} {code[5]}" if code[5] else name
    if re.match(r"https?://|www\.", word):
        return "a link"
    word = _YEAR.sub(_year, re.sub(r"(?<=\d)[-–](?=\d)", " to ", word))
    word = re.sub(r"(?<=\d)x$", " times", word)
    word = "".join(_SYMBOLS.get(letter, letter) for letter in word)
    # Piper reads anything in double square brackets as raw phonemes.
    return re.sub(r"[\[\]{}()<>*_|\\^•]", " ", word).strip(" -")


def _year(found: re.Match[str]) -> str:
    century, rest, plural = found.groups()
    if century == "20" and rest < "10":
        return found[0]
    if plural and rest[1] == "0" and rest != "00":
        decades = (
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
        return f"{century} {decades[int(rest[0]) - 1]}"
    return f"{century} {'hundred' if rest == '00' else 'oh ' + rest[1] if rest < '10' else rest}{plural}"
