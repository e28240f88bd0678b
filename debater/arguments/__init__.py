"""Counterarguments and formal dialogues, with their logic."""
