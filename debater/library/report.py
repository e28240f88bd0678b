"""What an addition to a library found, changed and left out."""

from dataclasses import dataclass, field

from debater.core.text import counted, one_line


@dataclass
class AddReport:
    """What one addition found and changed."""

    files: int = 0
    """Files that held cards."""
    found: int = 0
    """Cards in them, counting repeats."""
    new_cards: int = 0
    """Bodies that the library did not have."""
    new_cuts: int = 0
    """Cuts that their sources did not have, those of new cards included."""
    analytics: int = 0
    """Rows without a body, which are left out."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Each file or row left out, and why."""
    split_rows: int = 0
    """Rows that had other cards glued into their bodies."""
    split_cards: int = 0
    """The cards that those rows became."""
    doubtful: int = 0
    """Cards from rows whose bodies may still hold someone else's words."""
    debaters_notes: int = 0
    """Cards from rows that are debaters' notes. They are stored, and searches pass over them."""
    lost_highlighting: int = 0
    """Rows whose words to read are not in their bodies, and which are stored with no highlighting."""
    unwanted: int = 0
    """Rows of a season or event that was not asked for."""
    guesses: list[tuple[str, str]] = field(default_factory=list)
    """Each file that was read by a guess, and what the guess was."""

    def __str__(self) -> str:
        found = counted(self.found, "card") + (f" in {counted(self.files, 'file')}" if self.files else "")
        parts = [
            f"Found {found}: {self.new_cards:,} new",
            f"{self.new_cuts - self.new_cards:,} merged as further cuts of a card",
            f"{self.found - self.new_cuts:,} repeated or already there.",
        ]
        return "\n".join([", ".join(parts), *self.row_lines(), *self.skipped_lines()])

    def row_lines(self) -> list[str]:
        """What became of the rows that were not simply one card each, and what was guessed."""
        counts = [
            (
                self.split_rows,
                f"Split {counted(self.split_rows, 'row')} of glued cards into {self.split_cards:,} cards.",
            ),
            (
                self.doubtful,
                f"Flagged {counted(self.doubtful, 'card')} whose body may hold someone else's words.",
            ),
            (
                self.debaters_notes,
                f"Kept {counted(self.debaters_notes, 'note')} by debaters, out of searches.",
            ),
            (
                self.lost_highlighting,
                f"Stored {counted(self.lost_highlighting, 'row')} unhighlighted: "
                "the words to read are not in the body.",
            ),
            (self.analytics, f"Left out {counted(self.analytics, 'row')} with no body (analytics)."),
            (self.unwanted, f"Left out {counted(self.unwanted, 'row')} of other seasons or events."),
        ]
        guesses = [one_line(f"Check {name}: {guess}.") for name, guess in self.guesses]
        return [line for count, line in counts if count] + guesses

    def skipped_lines(self) -> list[str]:
        return [one_line(f"Skipped {name}: {reason.rstrip('.')}.") for name, reason in self.skipped]
