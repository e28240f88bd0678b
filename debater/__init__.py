"""A policy-debate simulator: agents research real cards, argue a timed round and get a ballot."""

__version__ = "0.1.0"
