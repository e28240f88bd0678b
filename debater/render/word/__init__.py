"""Word files that a debater can read from in Verbatim."""

from debater.render.word.documents import ballots_document, cards_document, round_document

__all__ = ["ballots_document", "cards_document", "round_document"]
