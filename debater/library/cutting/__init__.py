"""Cutting a card from an article, and highlighting one that nobody has."""

from debater.library.cutting.article import Article
from debater.library.cutting.cutter import acut, ahighlight, cautions, cut, faults, highlight
from debater.library.cutting.sources import read_article

__all__ = ["Article", "acut", "ahighlight", "cautions", "cut", "faults", "highlight", "read_article"]
