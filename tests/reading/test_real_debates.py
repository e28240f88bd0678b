"""Real debates and real teams' documents, read with no model."""

import json

import pytest

from debater.core.sides import side_named
from debater.reading.lines import lines_of_text
from debater.reading.transcripts import read_transcript

WAYS = {
    "PRO: alone": ("Resolved: {motion}", "{SIDE}:\n{text}"),
    "PRO: and the speech": ("Resolution: {motion}", "{SIDE}: {text}"),
    "Pro: alone": ("Motion: {motion}", "{Side}:\n{text}"),
    "Pro: and the speech": ("Topic: {motion}", "{Side}: {text}"),
    "PRO": ("{motion}", "{SIDE}\n\n{text}"),
    "bold": ("**Resolution:** {motion}", "**{Side}:** {text}"),
    "headings": ("# {motion}", "## {Side}\n\n{text}"),
    "rounds": ("Resolution\n{motion}", "Round {round} - {Side}\n{text}"),
    "with names": ("Debate topic: {motion}", "{name} ({Side}):\n{text}"),
    "brackets": ("Motion - {motion}", "[{SIDE}]\n{text}"),
}


def written(debate, way):
    title, turn = WAYS[way]
    turns = (
        turn.format(
            SIDE=each["side"].upper(),
            Side=each["side"].title(),
            name={"pro": "Ada", "con": "Bo"}[each["side"]],
            round=at // 2 + 1,
            text=each["text"],
        )
        for at, each in enumerate(debate["speeches"])
    )
    return "\n\n".join([title.format(motion=debate["motion"]), *turns])


def letters(text):
    return "".join(filter(str.isalnum, text))


def is_read_rightly(debate, way):
    """Each speech has its side and every letter of its text, and the resolution is the motion."""
    round = read_transcript(written(debate, way)).round
    right = [
        (side_named(each["side"]), letters("".join(line.text for line in lines_of_text(each["text"]))))
        for each in debate["speeches"]
    ]
    stated = round.resolution.removeprefix("Resolved: " * WAYS[way][0].startswith("Resolved"))
    return [(each.side, letters(each.text)) for each in round.speeches] == right and stated == " ".join(
        debate["motion"].split()
    )


def debates(shared, name="*"):
    files = sorted((shared / "judged").glob(f"{name}.jsonl"))
    return [json.loads(row) for file in files for row in file.read_text("utf-8").split("\n") if row]


@pytest.mark.slow
def test_76_of_77_real_debates_have_the_right_speeches_and_resolution(shared):
    right = [is_read_rightly(debate, "PRO: alone") for debate in debates(shared)]
    assert (len(right), sum(right) >= 76) == (77, True)


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_a_real_debate_that_quotes_its_sides_is_read_however_it_is_written_out(shared, way):
    (debate,) = [each for each in debates(shared) if each["id"] == 3867]
    assert is_read_rightly(debate, way)
