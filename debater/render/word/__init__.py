"""Word files that a debater can read from in Verbatim."""

from debater.render.word.documents import cards_document, round_document, speech_document

__all__ = ["cards_document", "round_document", "speech_document"]
