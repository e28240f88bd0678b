"""Made-up cards and rows for the library's tests."""

import json
import random

from debater.core.cards import Card, Origin

BODY = "Buses cut costs by 1,200 dollars; Müller agrees.\nThey are “cheap” and clean."
ROWS = [
    {
        "tag": "Buses are cheap",
        "cite": "Müller 21",
        "fullcite": 'Müller 21 (Anna, economist, "Fares; and more," 2021)',
        "fulltext": BODY,
        "markup": "<h4>Buses are cheap</h4><p>Müller 21</p><p><u><strong><mark>Buses</u></strong></mark> "
        "<u><mark>cut costs</mark> by</u> 1,200 dollars; Müller agrees.</p>"
        "<p>They are “cheap” and clean.</p>",
        "hat": "Costs",
        "side": "A",
        "event": "cx",
        "year": "2021",
        "bucketId": "7",
        "duplicateCount": "1200",
        "filePath": "Some Student/1AC.docx",
    },
    {"tag": "Perm: do both", "side": "A"},
    {"tag": "Ferries are slow", "cite": "Peña 18", "fulltext": "Ferries crawl between islands.", "side": "N"},
]


def card(text, tag="A claim", year=2020, **origin):
    return Card(tag=tag, cite=f"Lee {year}", author="Lee", year=year, text=text, origin=Origin(**origin))


def filler(count, seed=0, words=30):
    """Cards of random words, no two of them the same evidence."""
    draw = random.Random(seed)
    return [card(" ".join(f"w{draw.randrange(300)}" for _ in range(words))) for _ in range(count)]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def texts(cards):
    return [each.text for each in cards]
