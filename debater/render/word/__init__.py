"""Word files that a debater can read from in Verbatim."""

from debater.render.word.documents import cards_document, file_document, round_document

__all__ = ["cards_document", "file_document", "round_document"]
