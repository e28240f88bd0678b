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

    def __str__(self) -> str:
        found = counted(self.found, "card") + (f" in {counted(self.files, 'file')}" if self.files else "")
        parts = [
            f"Found {found}: {self.new_cards:,} new",
            f"{self.new_cuts - self.new_cards:,} merged as further cuts of a card",
            f"{self.found - self.new_cuts:,} repeated or already there.",
        ]
        lines = [", ".join(parts)]
        lines += [f"Left out {counted(self.analytics, 'row')} with no body (analytics)."] * bool(
            self.analytics
        )
        return "\n".join(lines + self.skipped_lines())

    def skipped_lines(self) -> list[str]:
        return [one_line(f"Skipped {name}: {reason.rstrip('.')}.") for name, reason in self.skipped]
