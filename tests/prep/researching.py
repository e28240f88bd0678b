"""Invented articles, and a stand-in that researches them."""

import json

from debater import Library, Research

RESOLUTION = "Portlow should build a bridge"
MODEL = "openai:gpt-6.2-sol"

FERRIES = [
    "Storms stopped the ferry on 40 days last winter. The islanders could not reach the hospital.",
    "A bridge would carry ambulances in any weather. It may not be cheap.",
    "Late treatment kills stroke patients. Every hour counts.",
]
TOLLS = [
    "The island's budget balances for now. Its reserves are thin.",
    "A bridge would cost 3 to 13 times the harbour fund. Tolls never pay for one.",
    "Debt closes schools. Children then leave.",
]


def page(paragraphs, byline="Remarks by Harbourmaster Ada Okafor", date="Delivered on March 4, 2024"):
    return "\n\n".join(["On crossing the sound.", f"{byline}.", f"{date}.", *paragraphs])


def cut(read, tag, side):
    return {"read": [read], "underline": [], "tag": tag, "side": side}


def reading(author, date, *cards, holds="one work"):
    cite = {"authors": [author], "standing": "Harbourmaster", "date": date, "title": "On crossing the sound"}
    return {"cite": cite, "holds": holds, "summary": "It takes a side.", "cards": cards}


class Researcher:
    """Answers by schema. A source's sentences 1 to 3 are its title, byline and date."""

    def __init__(self, **replies):
        self.asked = []
        self.replies = replies

    def names(self):
        return [name for name, _ in self.asked]

    async def __call__(self, model, prompt, schema, seat):
        return json.dumps(self.answer(schema.__name__, prompt.user))

    def answer(self, name, prompt):
        self.asked.append((name, prompt))
        reply = self.replies.get(name) or getattr(self, name)
        return reply(prompt) if callable(reply) else reply

    def FirstReading(self, prompt):
        if FERRIES[0][:20] in prompt:
            return reading(
                "Ada Okafor",
                "March 4, 2024",
                cut("4", "Storms stop the ferry", "aff"),
                cut("6", "A bridge carries ambulances", "aff"),
            )
        return reading(
            "Per Lind",
            "May 2, 2023",
            cut("4", "The budget balances now", "neg"),
            cut("6: 13 times … harbour fund", "A bridge drains the harbour fund", "neg"),
        )

    def SecondReading(self, prompt):
        return {"cards": [cut("8", "Late treatment kills", "aff")]}

    def CutReview(self, prompt):
        return {"verdicts": [{"card": n, "fault": "", "verdict": "keep", "tag": ""} for n in range(1, 25)]}

    def TopicPlan(self, prompt):
        both = (("aff", "advantage", "Health Advantage"), ("neg", "DA", "Budget DA"))
        return {
            "positions": [{"side": s, "kind": k, "name": n, "story": "So.", "text": ""} for s, k, n in both]
        }

    def Filings(self, prompt):
        # The advantage has four parts and six answers, so the disadvantage's places start at 11.
        homes = {"Storms stop the": [1], "A bridge carries": [2], "Late treatment kills": [4]}
        homes |= {"The budget balances now": [11], "A bridge drains": [12, 7]}
        shown = sorted((prompt.index(tag), places) for tag, places in homes.items() if tag in prompt)
        return {"filings": [{"card": n, "places": places} for n, (_, places) in enumerate(shown, 1)]}

    def FileAudit(self, prompt):
        gaps = [] if "Late treatment kills" in prompt else [{"wanted": "Aff: delay kills", "sources": [1]}]
        return {"positions": [{"position": 1, "shell": [], "gaps": gaps}]}


def articles(folder):
    folder.mkdir(exist_ok=True)
    (folder / "ferries.txt").write_text(page(FERRIES), encoding="utf-8")
    (folder / "tolls.txt").write_text(
        page(TOLLS, "Remarks by Per Lind", "Given May 2, 2023"), encoding="utf-8"
    )
    return folder


def research(tmp_path, answerer=None, sources=None, **options):
    sources = articles(tmp_path / "articles") if sources is None else sources
    library = Library(tmp_path / "cards.duckdb")
    return Research(
        RESOLUTION, sources, library=library, model=MODEL, answerer=answerer or Researcher(), **options
    )
