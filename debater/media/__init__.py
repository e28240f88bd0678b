"""Voice, avatars and transcription."""
