"""Invented rounds as a room would hear them, and as each recording tool would write them down."""

import json
import random
import re
import textwrap
from dataclasses import dataclass, replace
from itertools import groupby

from debater.core.formats import Format

NAMES = ["Ira Voss", "Nell Quarry", "Tomás Reyl", "Wen Adair", "Pia O'Marr", "Jun Calloway", "Sol Brandt"]
TOPICS = ["orchards", "quarries", "lanterns", "saddles", "turbines", "vineyards", "wagons", "kilns"]
"""Each speech is about one of these, and nothing else that is said has any."""
CLAIMS = [
    "The tram brings trade to the {} within two years.",
    "Nobody has shown that the {} can pay for their own upkeep.",
    "Our second author studied {} in nine towns and found the same thing in each of them.",
    "Weigh the {} first, because that harm comes sooner and cannot be undone.",
    "That answer assumes the {} stay open, and they will not.",
    "The {} matter.",
    "So who looks after the {} then?",
    "There is no time to save the {} once the line is shut.",
]
QUESTIONS = [
    "Who runs the tram at night?",
    "How many riders does your study count?",
    "Is that figure before or after the fare went up?",
    "So your author never says that.",
    "Can you name one town where it worked?",
]
ANSWERS = [
    "No.",
    "The council does, as it always has.",
    "I would have to look at the table again, but it is several thousand.",
    "That is not what we argue, and the study is quite careful on the point.",
    "What do you mean by that?",
]
OPENINGS = ["Is everyone ready?", "The order is the case and then their objections.", "Time starts now."]
PREP = ["We will take some prep.", "Okay, stop prep.", "I just sent the doc.", "Did you get the email?"]
CALLS = ["Clear.", "Thirty seconds.", "Slow down, please.", "Two minutes left."]
DECISION = "Thanks to all of you, that was close. I voted for the side that compared the harms."
ADVICE = "Next time, slow the ending and tell me which of the two studies I should trust and why."


@dataclass(frozen=True)
class Said:
    """One sentence."""

    who: str
    text: str
    start: float
    end: float


def heard(format: Format, seed: int, scale: float = 1.0, slips: float = 0.02) -> list[Said]:
    """A round with chatter, interruptions, a decision, and that share of sentences under a wrong name."""
    chance = random.Random(seed)
    judge, *debaters = chance.sample(NAMES, len(format.speakers) + 1)
    names = dict(zip(format.speakers, debaters, strict=True))
    said: list[Said] = []
    now = 3.0

    def say(who: str, text: str, after: float = 0.3, wpm: float = 170) -> None:
        nonlocal now
        start = now + after
        now = start + len(text.split()) * 60 / wpm
        written = chance.choice(debaters) if who != judge and chance.random() < slips else who
        said.append(Said(written, text, round(start, 2), round(now, 2)))

    if chance.random() < 0.7:
        say(judge, "Good morning, and welcome to the third round. Begin whenever you are ready.")
    for slot, topic in zip(format.slots, TOPICS, strict=False):
        who, wpm, wait = names[slot.speaker], format.wpm * chance.uniform(0.7, 1.3), chance.uniform(3, 25)
        if chance.random() < 0.5:
            for line in chance.sample(PREP, 2):
                say(chance.choice(debaters), line, chance.uniform(3, 60))
        for line in OPENINGS:
            if chance.random() < 0.4:
                say(who, line, wait)
                wait = chance.uniform(0.5, 3)
                if line.endswith("?"):
                    say(judge, "Yes.")
        if slot.task == "build" and chance.random() < 0.7:
            say(who, f"We {'affirm' if slot.side == 'aff' else 'negate'} for the sake of the {topic}.", wait)
            wait = 0.3
        until = now + wait + slot.seconds * scale * chance.uniform(0.55, 1)
        while now < until:
            say(who, chance.choice(CLAIMS).format(topic), wait, wpm)
            wait = chance.uniform(0.05, 0.6)
            if chance.random() < 0.015:
                say(judge, chance.choice(CALLS))
        if slot.cx:
            pair, wait = [names[slot.cx.asker], names[slot.cx.answerer]], chance.uniform(2, 12)
            if chance.random() < 0.4:
                say(who, "I am ready for cross.")
            for _ in range(max(3, int(chance.randint(6, 14) * scale))):
                say(pair[0], chance.choice(QUESTIONS), wait)
                for _ in range(chance.choice([1, 1, 2, 3, max(1, int(9 * scale))])):
                    say(pair[1], chance.choice(ANSWERS))
                wait = chance.uniform(0.2, 2)
                pair = pair[::-1] if slot.cx.shared and chance.random() < 0.5 else pair
            if chance.random() < 0.5:
                say(judge, "That's time.")
    if chance.random() < 0.7:
        say(judge, DECISION, chance.uniform(20, 200))
        for _ in range(int(chance.randint(2, 40) * scale)):
            say(judge, ADVICE)
        say(debaters[0], "What should we have done about the second study?", 2)
        say(judge, ADVICE)
    return said


def clock(seconds: float, mark: str = "") -> str:
    whole = f"{int(seconds) // 3600:02d}:{int(seconds) // 60 % 60:02d}:{int(seconds) % 60:02d}"
    return f"{whole}{mark}{int(seconds % 1 * 1000):03d}" if mark else whole


def paragraphs(said: list[Said]) -> list[Said]:
    """Sentences joined until the speaker changes, falls silent or has talked for a minute."""
    joined: list[Said] = []
    for each in said:
        last = joined[-1] if joined else None
        if last and last.who == each.who and each.start - last.end < 3 and each.end - last.start < 60:
            joined[-1] = replace(last, text=f"{last.text} {each.text}", end=each.end)
        else:
            joined.append(each)
    return joined


def pieces(each: Said, texts: list[str]) -> list[Said]:
    step = (each.end - each.start) / len(texts)
    return [
        Said(each.who, it, each.start + at * step, each.start + (at + 1) * step)
        for at, it in enumerate(texts)
    ]


def zoom_vtt(said: list[Said]) -> str:
    cues = (
        f"{n}\n{clock(s.start, '.')} --> {clock(s.end, '.')}\n{s.who}: {s.text}"
        for n, s in enumerate(said, 1)
    )
    return "\n\n".join(("WEBVTT", *cues))


def teams_vtt(said: list[Said]) -> str:
    cues = (
        f"5f0c-77/{n}-0\n{clock(s.start, '.')} --> {clock(s.end, '.')}\n"
        f"<v {s.who}>{textwrap.fill(s.text, 40)}</v>"
        for n, s in enumerate(said)
    )
    return "\r\n\r\n".join(("WEBVTT", *cues))


def srt(said: list[Said]) -> str:
    """Short cues, with a name only where the speaker changes."""
    rows = [row for each in said for row in pieces(each, textwrap.wrap(each.text, 50))]
    return "\n\n".join(
        f"{n + 1}\n{clock(s.start, ',')} --> {clock(s.end, ',')}\n"
        f"{'' if n and rows[n - 1].who == s.who else s.who.upper() + ': '}{s.text}"
        for n, s in enumerate(rows)
    )


def otter(said: list[Said]) -> str:
    turns = (f"{s.who}  {clock(s.start).removeprefix('00:')}\n{s.text}" for s in paragraphs(said))
    return "\n\n".join((*turns, "Transcribed by https://otter.ai"))


def zoom_text(said: list[Said]) -> str:
    return "\n\n".join(f"[{s.who}] {clock(s.start + 36000)}\n{s.text}" for s in said)


def rev(said: list[Said]) -> str:
    turns = paragraphs(said)
    return "\n\n".join(
        f"({clock(s.start)})\n{s.text}"
        if n and turns[n - 1].who == s.who
        else f"{s.who} ({clock(s.start)}):\n{s.text}"
        for n, s in enumerate(turns)
    )


def meet(said: list[Said]) -> str:
    rows = ["Practice round - Transcript"]
    for _, turns in groupby(paragraphs(said), key=lambda each: each.start // 60):
        own = list(turns)
        rows += [clock(own[0].start), "", *(f"{s.who}: {s.text}" for s in own), ""]
    return "\n".join((*rows, f"Transcription ended after {clock(said[-1].end)}"))


def whisperx(said: list[Said]) -> str:
    segments = [
        {"start": s.start, "end": s.end, "text": f" {s.text}", "speaker": f"SPEAKER_0{NAMES.index(s.who)}"}
        for s in said
    ]
    return json.dumps({"segments": segments, "language": "en"})


def assemblyai(said: list[Said]) -> str:
    words = [
        {
            "text": w.text,
            "start": int(w.start * 1000),
            "end": int(w.end * 1000),
            "speaker": "ABCDEFG"[NAMES.index(w.who)],
        }
        for each in said
        for w in pieces(each, each.text.split())
    ]
    return json.dumps({"status": "completed", "utterances": None, "words": words})


def deepgram(said: list[Said]) -> str:
    """With no punctuation, which is Deepgram's default."""
    words = [
        {
            "word": re.sub(r"[.,?]", "", w.text.lower()),
            "start": w.start,
            "end": w.end,
            "speaker": NAMES.index(w.who),
        }
        for each in said
        for w in pieces(each, each.text.split())
    ]
    return json.dumps({"metadata": {}, "results": {"channels": [{"alternatives": [{"words": words}]}]}})


TOOLS = [zoom_vtt, teams_vtt, srt, otter, zoom_text, rev, meet, whisperx, assemblyai, deepgram]


def faults(split, format: Format, said: list[Said]) -> list[str]:
    """How a split differs from the round. A speech may lose or gain a twentieth."""
    if not split or [each.slot.name for each in split.sections] != [slot.name for slot in format.slots]:
        return [f"speeches: {split and [each.slot.name for each in split.sections]}"]
    found = []
    for section, slot, topic in zip(split.sections, format.slots, TOPICS, strict=False):
        text = " ".join(line.text for line in section.lines).lower()
        own = [each.text for each in said if topic in each.text]
        if text.count(topic) < 0.95 * len(own):
            found.append(f"{slot.name} lacks words")
        if len(text.split()) > 1.05 * len(" ".join(own).split()) + 5:
            found.append(f"{slot.name} has others' words")
        if bool(section.questions) != bool(slot.cx):
            found.append(f"{slot.name} has the wrong cross-examination")
    return found
