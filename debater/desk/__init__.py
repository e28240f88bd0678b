"""The desk: one side's view of a round, and what it may do there. It calls no model."""

from debater.desk.desk import Desk

__all__ = ["Desk"]
