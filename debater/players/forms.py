"""The typed replies that more than one agent gives."""

import json
from typing import Literal

from pydantic import BaseModel


class Requests(BaseModel):
    searches: list[str]
    open: list[int]
    filed_with: list[int]

    @property
    def any(self) -> bool:
        return bool(self.open or self.filed_with or any(map(str.strip, self.searches)))

    def __str__(self) -> str:
        asked = [("Search", self.searches), ("Open", self.open), ("Filed with", self.filed_with)]
        return "\n".join(f"{verb}: {json.dumps(some, ensure_ascii=False)}" for verb, some in asked if some)


class Jotting(BaseModel):
    line: str
    proves: str
    source: str
    gives_away: str


class CardChoice(BaseModel):
    card: int
    read: list[str]
    tag: str
    source: str
    gives_away: str


class Spoken(BaseModel):
    act: Literal["argue", "extend", "concede", "kick"]
    label: str
    on: list[str]
    card: int
    text: str
    shorthand: str = ""
    priority: Literal["must", "should", "spare"]


class WrittenSheet(BaseModel):
    name: str
    kind: str
    lines: list[Spoken]


class Edit(BaseModel):
    line: int
    action: Literal["replace", "add after", "delete"]
    new: list[Spoken]


class Writing(BaseModel):
    sheets: list[WrittenSheet]
    edits: list[Edit]

    @property
    def any(self) -> bool:
        return bool(self.sheets or self.edits)

    def __str__(self) -> str:
        wrote = [f"Wrote: {', '.join(sheet.name for sheet in self.sheets)}."] * bool(self.sheets)
        edited = [f"Edited lines {', '.join(str(edit.line) for edit in self.edits)}."] * bool(self.edits)
        return " ".join([*wrote, *edited])
