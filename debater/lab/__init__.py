"""Tournaments and studies."""
