"""What an assistant fills in. They are our own agents' forms, with the fields that may be left out."""

from typing import Literal

from pydantic import Field

from debater.core.frozen import Frozen


class CardCutting(Frozen):
    card: str = Field(description="The id of a card that you have opened.")
    tag: str = Field(description="One sentence, of at most 22 words, that the words read prove.")
    read: list[str] = Field(
        default=[],
        description='What to read aloud: "4" is sentence 4, "4-5" is two, and "4: first words … last words" '
        "is a stretch of one. Empty keeps the words between « and ».",
    )
    source: str = Field(default="", description="A private note: the author's standing.")
    gives_away: str = Field(default="", description="A private note: what its unread words admit.")


class SpeechLine(Frozen):
    text: str = Field(default="", description="The words spoken. With a card, only a short signpost.")
    card: int = Field(default=0, description="The READY number that cut_cards gave, or 0 for an analytic.")
    act: Literal["argue", "extend", "concede", "kick"] = "argue"
    label: str = Field(
        default="", description='In a new position, its part. On theirs, the kind of answer. Or "weighing".'
    )
    on: list[str] = Field(default=[], description='Each line that it answers or extends, such as "1AC.3".')
    shorthand: str = Field(default="", description="What a debater would write on the flow, in a few words.")
    priority: Literal["must", "should", "spare"] = "should"


class SpeechSheet(Frozen):
    name: str = Field(description="The exact name of a sheet on the flow, or a short one for a new position.")
    kind: str = Field(default="", description="For a new position only: one of the kinds in may_open.")
    lines: list[SpeechLine]


class LineEdit(Frozen):
    line: int = Field(description="7 for L7.")
    action: Literal["replace", "add after", "delete"]
    new: list[SpeechLine] = Field(default=[], description="The lines to put there.")


class SpeechStart(Frozen):
    speech: str = Field(
        description='Such as "1NC"; or "CX"; or "none" for talk that is no part of the round.'
    )
    first_words: str = Field(description="Its exact first words.")


class SpeakerScore(Frozen):
    speaker: str = Field(description='As the round names them, such as "1A".')
    fix: str
    points: float = Field(ge=25, le=30)


class FileEntry(Frozen):
    card: str = Field(default="", description="A card's id. It goes in as you last cut it.")
    analytic: str = Field(default="", description="Or your own words.")
