"""Scouting: reading a case closely, and writing the blocks to meet it or defend it."""
