"""What code can check of a speech: its legality, its tags and quotations, and the audit."""
