"""`--refine`: a speech's key analytic, put through the counterargument pipeline."""

from debater.checks.quotations import misquoted, quotable
from debater.core.text import speakable
from debater.desk.lines import Sheets, words_on
from debater.players.voice import Voice

_FEWEST_WORDS = 50


async def refined(voice: Voice, sheets: Sheets) -> Sheets:
    """The sheets, with the most important answer that has no card written again, if the user asked."""
    desk = voice.desk
    answers = [
        (line, position)
        for position, lines in sheets.items()
        for line in lines
        if line.move.act == "argue" and line.move.target and not (line.card or line.move.block)
    ]
    if not (desk.team.refine and desk.slot.new_arguments and answers and voice.calls):
        return sheets
    from debater.arguments.counter import best_answer

    line, position = min(answers, key=lambda pair: (pair[0].priority, -words_on(sheets[pair[1]])))
    words = max(_FEWEST_WORDS, line.move.words)
    text = await best_answer(
        desk.flow.moves[line.move.target or ""].spoken,
        stance=f"We are {desk.side.full_name} on: {desk.round.resolution} We answer: {line.move.text}",
        words=words,
        calls=voice.calls,
        model=voice.model("writer"),
        playbook=desk.playbook,
        seat=desk.seat("counter", position.name),
    )
    if not text.strip() or misquoted(text, quotable(desk.round)):
        return sheets
    better = line.but(text=speakable(text, 2 * words))
    return sheets | {position: [better if each is line else each for each in sheets[position]]}
