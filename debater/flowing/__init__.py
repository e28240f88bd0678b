"""Transcripts and documents into moves, and the audit of a round."""
