"""Propositional formulas, with their meanings as truth tables."""

import re
import unicodedata
from collections.abc import Iterable

from debater.core.errors import InputError

MAX_ATOMS = 12
MAX_TOKENS = 100

_TOKEN = re.compile(r"<->|->|\w+|\S")
_SPELLINGS = {
    "¬": "not",
    "~": "not",
    "!": "not",
    "&": "and",
    "∧": "and",
    "|": "or",
    "∨": "or",
    "→": "->",
    "⊃": "->",
    "↔": "<->",
}
_BINDING = {"<->": 1, "->": 2, "or": 3, "and": 4}


def _tokens(formula: str) -> list[str]:
    plain = unicodedata.normalize("NFC", formula).casefold()
    tokens = [_SPELLINGS.get(token, token) for token in _TOKEN.findall(plain)]
    if len(tokens) > MAX_TOKENS:
        raise InputError(f'"{formula[:40]}..." has over {MAX_TOKENS} symbols. Split it up.')
    return tokens


def _is_atom(token: str) -> bool:
    return token not in ("not", *_BINDING) and bool(re.fullmatch(r"\w+", token))


def spelled(formula: str) -> str:
    """The formula in one spelling, such as "newspaper -> not safe"."""
    return " ".join(_tokens(formula)).replace("( ", "(").replace(" )", ")")


class Language:
    """The atoms of some formulas. A meaning is an integer with a bit set for each world where it is true."""

    def __init__(self, formulas: Iterable[str]) -> None:
        atoms = sorted({token for formula in formulas for token in _tokens(formula) if _is_atom(token)})
        if len(atoms) > MAX_ATOMS:
            raise InputError(
                f"The formulas have {len(atoms)} atoms, over the limit of {MAX_ATOMS}. "
                'Use fewer, each one word such as "high_speed".'
            )
        worlds = range(2 ** len(atoms))
        self.true = (1 << len(worlds)) - 1
        self._atoms = {
            atom: sum(1 << world for world in worlds if world >> place & 1)
            for place, atom in enumerate(atoms)
        }

    def meaning(self, formula: str) -> int:
        """The worlds in which the formula is true."""
        stack = _tokens(formula)[::-1]
        try:
            worlds = self._expression(stack, 1)
        except (IndexError, KeyError):
            worlds = None
        if worlds is None or stack:
            raise InputError(
                f'"{formula}" is not a formula. Join one-word atoms with not, and, or, -> and brackets, '
                'as in "airbag and not high_speed -> safe".'
            )
        return worlds

    def denial(self, formula: str) -> str:
        """The formula's negation, without a doubled "not"."""
        tokens, meaning = _tokens(formula), self.meaning(formula)
        shorter = [tokens[2:-1]] if tokens[:2] == ["not", "("] else []
        for candidate in (*shorter, tokens[1:] if tokens[0] == "not" else [], ["not", *tokens]):
            stack = candidate[::-1]
            try:
                if self._expression(stack, 1) == self.true ^ meaning and not stack:
                    return spelled(" ".join(candidate))
            except (IndexError, KeyError):
                continue
        return f"not ({spelled(formula)})"

    def _expression(self, stack: list[str], weakest: int) -> int:
        left = self._operand(stack)
        while stack and _BINDING.get(stack[-1], 0) >= weakest:
            joint = stack.pop()
            right = self._expression(stack, _BINDING[joint] + (joint != "->"))
            left = {
                "and": left & right,
                "or": left | right,
                "->": self.true ^ left | right,
                "<->": self.true ^ left ^ right,
            }[joint]
        return left

    def _operand(self, stack: list[str]) -> int:
        token = stack.pop()
        if token == "not":
            return self.true ^ self._operand(stack)
        if token != "(":
            return self._atoms[token]
        inner = self._expression(stack, 1)
        if stack.pop() != ")":
            raise KeyError(token)
        return inner
