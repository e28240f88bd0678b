"""The faults that a student's record counts, in a coach's words."""

from typing import Literal, NamedTuple, get_args

SpeechFault = Literal[
    "no warrants",
    "no clash",
    "no weighing",
    "no offence",
    "no signposts",
    "no evidence comparison",
    "time misspent",
    "repetition",
]
AskingFault = Literal["open questions", "no follow-up", "no aim", "long question"]
AnsweringFault = Literal["evasion", "needless concession", "unknown evidence", "long answer"]

MOST_NAMED = 2
"""The most faults that a judge names in one attempt. With more, every fault would recur for everyone."""


class FaultWords(NamedTuple):
    """What a coach calls a fault, what it is, and what to practise."""

    title: str
    meaning: str
    advice: str


FAULTS = {
    "overtime": FaultWords(
        "Runs over time",
        "The speech goes on after time is called.",
        "Give each sheet a time, and leave it then.",
    ),
    "undertime": FaultWords(
        "Leaves time unused",
        "The speech ends well before its time.",
        "Spend what is left on a second answer to their best argument.",
    ),
    "repeated card": FaultWords(
        "Reads a card twice", "A card that was read is read again.", "Extend it by author and warrant."
    ),
    "unanswered position": FaultWords(
        "Misses a whole position",
        "One of the opponent's positions gets no answer at all.",
        "Count their sheets before you stand, and name each in the roadmap.",
    ),
    "dropped": FaultWords(
        "Drops arguments",
        "An argument that needed an answer gets none.",
        "Go down their column line by line, and group what is alike.",
    ),
    "new argument": FaultWords(
        "Is new in the rebuttals",
        "A late speech makes an argument with no root in an earlier one.",
        "Say which earlier argument each point extends.",
    ),
    "double turn": FaultWords(
        "Double-turns",
        "The link and the impact of one position are both turned.",
        "Turn the link or the impact, never both.",
    ),
    "block overlap": FaultWords(
        "Does not split the block",
        "Both speeches of the block cover the same sheet.",
        "Divide the sheets with your partner before the 2NC.",
    ),
    "no collapse": FaultWords(
        "Goes for too much",
        "The last speech keeps too many positions.",
        "Choose one way to win, and give it the whole speech.",
    ),
    "unkicked turn": FaultWords(
        "Leaves a turn standing",
        "A position is let go with the opponent's turn on it unanswered.",
        "Concede the defence that takes out the turn before you kick.",
    ),
    "contradiction": FaultWords(
        "Contradicts own side",
        "The speech goes against what its side has said.",
        "Check each answer against your partner's speech.",
    ),
    "doubtful tag": FaultWords(
        "Overclaims in tags", "A tag says what its card does not.", "Tag only what the words you read prove."
    ),
    "skipped qualifier": FaultWords(
        "Highlights past a qualifier",
        "The highlighting leaves out a negation or a hedge.",
        "Read the hedge, or find a card that needs none.",
    ),
    "bare extension": FaultWords(
        "Extends without the warrant",
        "An argument is extended by its name alone.",
        "Give the claim, the reason, and why it matters now.",
    ),
    "no weighing": FaultWords(
        "Does not weigh",
        "The judge is not told whose impact matters more, or why.",
        "Compare size, chance and timing with their best impact.",
    ),
    "broken shell": FaultWords(
        "Leaves a step out of a shell",
        "A new position lacks one of its parts.",
        "Check the chain from first step to impact before you read it.",
    ),
    "misquotation": FaultWords(
        "Misquotes",
        "Words are quoted that nobody said.",
        "Quote from the card or your flow, not from memory.",
    ),
    "no warrants": FaultWords(
        "Asserts without reasons",
        "Claims come with no reason to believe them.",
        'Follow each claim with "because".',
    ),
    "no clash": FaultWords(
        "Talks past the opponent",
        "It restates its own case and does not meet the opponent's reasons.",
        "Name their reason, then say why it fails.",
    ),
    "no offence": FaultWords(
        "Plays only defence",
        "It shrinks the opponent's arguments and keeps no reason to vote for its own side.",
        "Extend one impact or turn before you defend.",
    ),
    "no signposts": FaultWords(
        "Is hard to flow",
        "The judge cannot tell which sheet or argument it is on.",
        "Name the sheet, then the argument, before each answer.",
    ),
    "no evidence comparison": FaultWords(
        "Does not compare evidence",
        "Cards conflict, and it gives no reason to prefer its own.",
        "Say why your author is newer, better placed or more to the point.",
    ),
    "time misspent": FaultWords(
        "Spends time in the wrong place",
        "Small points get the time that the deciding one needed.",
        "Start where you are most likely to lose.",
    ),
    "repetition": FaultWords(
        "Repeats itself",
        "The same point is made again with nothing added.",
        "Say it once, then cross-apply it.",
    ),
    "long question": FaultWords(
        "Makes speeches in cross-ex",
        "Questions are long, or several at once.",
        "Ask for one fact, in one sentence.",
    ),
    "open questions": FaultWords(
        "Asks open questions",
        "Questions invite the witness to explain their case again.",
        "Ask what can be answered yes or no.",
    ),
    "no follow-up": FaultWords(
        "Does not follow up",
        "An evasion or an admission is let go.",
        "Listen to the answer, and ask again until it is pinned.",
    ),
    "no aim": FaultWords(
        "Asks without an aim",
        "The questions set up nothing that a speech could use.",
        "Write the admission you want, and work back from it.",
    ),
    "evasion": FaultWords(
        "Dodges questions", "A fair question is not answered.", "Answer first, then explain."
    ),
    "needless concession": FaultWords(
        "Gives too much away",
        "An answer admits more than the question or the evidence required.",
        "Grant the fact, and say why your argument survives it.",
    ),
    "unknown evidence": FaultWords(
        "Does not know the cards",
        "Answers misstate, or cannot point to, what the speech's cards say.",
        "Learn each card's author, warrant and weakest line.",
    ),
    "long answer": FaultWords(
        "Rambles in cross-ex", "Answers run on past their point.", "Stop after two sentences."
    ),
}
"""By the name of an audit's check, or of a habit that a judge may name."""


def meanings(names: object) -> dict[str, str]:
    """What each fault of one of the `Literal` types above is, for a judge's prompt."""
    return {name: FAULTS[name].meaning for name in get_args(names)}
