"""Blind rating of our advantages beside human ones: the packets, and what the returned sheets show."""

from debater.lab.ratings.packets import make_packets
from debater.lab.ratings.scoring import Scores, score_sheets

__all__ = ["Scores", "make_packets", "score_sheets"]
