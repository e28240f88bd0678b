"""Paradigms, ballots and panels."""

from debater.judging.deciding import decide, feedback, panel
from debater.judging.paradigms import load_paradigm, paradigm_names

__all__ = ["decide", "feedback", "load_paradigm", "panel", "paradigm_names"]
