"""People's documents, transcripts and captions into speeches."""
