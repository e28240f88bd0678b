"""Paradigms, ballots and panels."""
