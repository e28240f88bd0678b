"""Cards, headings and analytics from a debater's Word file."""

from debater.library.word.document import Analytic, Document, Entry, Heading, read_cards, read_document

__all__ = ["Analytic", "Document", "Entry", "Heading", "read_cards", "read_document"]
