"""Files: a round's journal, the data folder and the playbook."""

from debater.journal.files import home, read_text, write_whole
from debater.journal.journal import JOURNAL_FILE, Journal, fork
from debater.journal.playbook import Playbook
from debater.journal.reading import read_events, read_from, read_round

__all__ = [
    "JOURNAL_FILE",
    "Journal",
    "Playbook",
    "fork",
    "home",
    "read_events",
    "read_from",
    "read_round",
    "read_text",
    "write_whole",
]
