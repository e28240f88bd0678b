"""What the strategist says: the routes that it has compared, the one chosen, and who is to find what."""

from pydantic import BaseModel

from debater.players.forms import Jotting, Requests


class Route(BaseModel):
    route: str
    their_best_reply: str
    our_answer: str


class Orders(BaseModel):
    sheet: str
    orders: str
    words: int


class Errand(BaseModel):
    topic: str
    need: str
    searches: list[str]
    cards: list[int]


class Strategy(BaseModel):
    notes: list[Jotting]
    assessment: str
    requests: Requests
    routes: list[Route]
    choice: str
    sheets: list[Orders]
    research: list[Errand]

    def __str__(self) -> str:
        rows = [self.assessment, str(self.requests)]
        rows += [
            f"Route: {each.route}\n  Their best reply: {each.their_best_reply}\n"
            f"  Our answer: {each.our_answer}"
            for each in self.routes
        ]
        rows += [f"Chosen: {self.choice}"] * bool(self.choice)
        rows += [f"{each.sheet}, {each.words} words: {each.orders}" for each in self.sheets]
        rows += [f"Research: {'; '.join(each.topic for each in self.research)}"] * bool(self.research)
        return "\n".join(filter(None, rows))
