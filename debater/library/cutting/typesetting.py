"""Undoing what print does to a text: words broken at line ends, and raised figures."""

import re

BREAK = "\xad"
"""Stands for a hyphen that ends a line, until `mended` has decided on it."""
NOTE_MARK = re.compile(r"[\[(]?(?:(?:note |fn ?)?\d{1,3}|[a-z]|[ivx]{1,5}|[*†‡§]{1,3})[\])]?")

_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*){BREAK}\s*([\w-]*)")
_SUFFIX = re.compile(
    r"[ts]ions?|ments?|ing|ity|ities|ly|able|ible|[ae]nces?|ous|ive|ed|e?r|e?st|al|ness|tures?"
)
_OPENS_COMPOUNDS = re.compile(
    "all|anti|best|cross|far|first|full|half|high|higher|ill|large|left|long|longer|low|lower|middle|near|non"
    "|one|quasi|right|second|self|short|small|third|three|two|well|zero"
)
_CLOSES_COMPOUNDS = re.compile(
    "backed|based|called|class|driven|effective|free|friendly|income|intensive|led|level|making|oriented"
    "|owned|related|run|scale|sector|specific|term|year"
)
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def mended(paragraphs: list[str]) -> list[str]:
    """The paragraphs with words joined across line ends. A compound keeps its hyphen.

    The best witness is how the text spells the word elsewhere. Without one, most such hyphens are the
    printer's, so one stays only between what look like two words.
    """
    if not any(BREAK in paragraph for paragraph in paragraphs):
        return paragraphs
    unbroken = _BROKEN_WORD.sub(" ", " ".join(paragraphs)).lower()
    words = set(re.findall(r"\w+", unbroken))
    pairs = set(re.findall(r"\b(?=(\w+-\w+))", unbroken))

    def whole(found: re.Match[str]) -> str:
        before, after = found.groups()
        left, right = before.rpartition("-")[2].lower(), after.partition("-")[0].lower()
        if not (left.isalpha() and right.isalpha()) or f"{left}-{right}" in pairs:
            is_compound = True
        elif left + right in words or _SUFFIX.fullmatch(right):
            is_compound = False
        elif right in ("and", "or") and (left in words or _OPENS_COMPOUNDS.fullmatch(left)):
            return f"{before}- {after}"
        else:
            is_compound = bool(
                before[-1].isupper() != after[0].isupper()
                or _OPENS_COMPOUNDS.fullmatch(left)
                or _CLOSES_COMPOUNDS.fullmatch(right)
                or {left, right} <= words
                or ("-" in before + after and not words.isdisjoint({left, right}))
            )
        return f"{before}{'-' * is_compound}{after}"

    return [_BROKEN_WORD.sub(whole, paragraph).replace(BREAK, "-") for paragraph in paragraphs]


def raised(text: str, before: str) -> str:
    """What stands for raised text, so that it never reads as more digits of the number before it.

    Figures just after punctuation mark a note, and are left out, as is a trade mark. Others may be a power
    or an isotope.
    """
    if re.search(r"[.,;:!?\"”’]\)?$", before[-3:]) and re.fullmatch(r"[\d\s,–*†‡\[\]-]+", text):
        return " " * text[-1].isspace()
    if re.fullmatch(r"[\d\s,+−-]+", text):
        return text.translate(_RAISED)
    return " " * text[-1].isspace() if text.strip() in ("SM", "TM") else text
