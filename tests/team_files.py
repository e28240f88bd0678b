"""Invented files for both sides, in the layout that teams and `debater scout` use."""

from random import Random

from debater.core.cards import Card
from debater.render.word.writer import WordWriter

RESOLUTION = "Resolved: Veldany should build a tidal barrage."


def filed_card(tag, words=30):
    """A card whose body shares no passage with another's, and of which `words` are highlighted."""
    rng = Random(tag)
    read = " ".join("".join(rng.choices("bdfgklmnprstv", k=3)) + "o" for _ in range(words))
    author = "".join(rng.choices("bdklmnrst", k=5)).capitalize() + "en"
    return Card(
        tag=tag,
        cite=f"{author} 24, Journal of Invented Tides, 2024",
        author=author,
        year=2024,
        text=f"{read}. The rest is unread.",
        highlight=((0, len(read)),),
    )


def word_file(path, outline, words=30):
    """A Word file from lines: "#" to "###" are headings, "C " a card's tag, "T " a tag alone, "N " a note."""
    writer = WordWriter("")
    for line in filter(None, map(str.strip, outline.splitlines())):
        mark, _, text = line.partition(" ")
        if set(mark) == {"#"}:
            writer.heading(len(mark), text)
        elif mark in {"C", "T"}:
            writer.heading(4, text)
            if mark == "C":
                writer.card(filed_card(text, words))
        else:
            writer.note(text) if mark == "N" else writer.analytic(line)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(writer.finish())
    return path


AFF = """
# 1AC
### Plan
T Plan: Veldany should build a tidal barrage across the Orm estuary.
### Advantage 1: Blackouts
C The grid is failing now
C The plan supplies firm power
C Blackouts kill the frail
### Advantage 2: Floods
C Surges are rising now
C The plan holds back the sea
C Floods kill thousands
# Answers
## Budget DA
### 2AC — AT: Budget DA
N Read the second card against any deficit story.
1. No link: bonds pay for the barrage, so the treasury is untouched.
C 2. Non-unique: the deficit has already burst its ceiling
C 3. Downgrades never cause recessions
### 1AR — AT: Budget DA
Extend the bonds answer, since investors carry every risk of overruns.
C Bond markets want tidal projects
## Moon DA
### 2AC — AT: Moon DA
UNRUN The moon is indifferent to barrages.
C UNRUN Lunar orbit is stable
### 2AC — AT: Salmon K
C UNRUN Ladders help salmon
"""

NEG = """
# Scouting report
N Strategy 1: Money
N Our 1NC: Budget DA 0:40, Wind CP 0:30, AT: Blackouts 0:30.
N Strategy 2: Birds
N Our 1NC: Herons DA 0:40.
# Cross-examination
N 1. Who maintains the sluices?
# Our positions
## Herons DA
### 1NC — Herons DA
C Herons thrive now
C The plan drowns their mudflats
C Losing herons collapses the estuary
## Budget DA
### 1NC — Budget DA
N 0:40. Our best position.
C The deficit is under control now
C The plan blows up spending
C A downgrade causes recession and war
### 2NC — Budget DA
The disadvantage outweighs, since a recession arrives before the first turbine turns.
C Rating agencies are watching
### 2NC — Budget DA — AT: No link
C Bonds are still public debt
### 2NC — Budget DA — AT: Zeppelin thumper
C Airships are off the books
## Wind CP
### 1NC — Wind CP
T Counterplan text
Veldany should build offshore wind farms.
C Wind is as firm as tides
# Their case
## Blackouts
### 1NC — AT: Blackouts
1. Tides are slack four times a day, so the barrage cannot be firm.
C 2. Storms cause outages, and supply does not
### 2NC — AT: Blackouts
C Buried cables are the only cure
## Tourism
### 1NC — AT: Tourism advantage
C UNRUN Visitors shun concrete
"""
