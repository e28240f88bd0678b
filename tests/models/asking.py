from pydantic import BaseModel

from debater.core.events import Seat
from debater.models import Calls, Prompt, run_sync

SEAT = Seat(side=None, role="writer")
PROMPT = Prompt("You write tags for {debaters}.", "Tag this card.")
HOSTED = "anthropic:claude-sonnet-5-5"
NAMES = {"openai": "openai:gpt-6.2-sol", "anthropic": HOSTED, "google": "google:gemini-3.8-flash"}


class Tag(BaseModel):
    tag: str


def ask(model, calls=None, *, prompt=PROMPT, schema=Tag, seat=SEAT, check=None):
    return run_sync((calls or Calls()).ask(model, prompt, schema, seat, check))
