"""`debater counter`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import (
    CapOption,
    JsonOption,
    ModelOption,
    PlaybookOption,
    SeedOption,
    print_report,
    tell,
)
from debater.core.defaults import DEFAULT_CAP

_FILE_NAME = re.compile(r".*\.(docx?|docm|txt|md|pdf|rtf|json)", re.IGNORECASE)


def register(app: typer.Typer) -> None:
    app.command()(counter)


def counter(
    text: Annotated[
        str | None,
        typer.Argument(metavar="TEXT", help="The argument to answer, a case file, or - for standard input."),
    ] = None,
    model: ModelOption = None,
    library: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rest the reasoning on this library's cards.")
    ] = None,
    cards: Annotated[bool, typer.Option("--cards", help="Rest it on your own library's cards.")] = False,
    words: Annotated[int, typer.Option(metavar="N", help="The answer's length.")] = 150,
    stance: Annotated[str, typer.Option(help="Your position, which the answer must not cut against.")] = "",
    claim: Annotated[str | None, typer.Option(help="Your own claim.")] = None,
    reasoning: Annotated[str | None, typer.Option(help="Your own reasoning.")] = None,
    concession: Annotated[str | None, typer.Option(help="Your own concession.")] = None,
    argument: Annotated[str | None, typer.Option(help="Your own first draft.")] = None,
    earlier: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Saved --json output: keep your edits, redo the rest."),
    ] = None,
    until_satisfied: Annotated[
        bool, typer.Option("--until-satisfied", help="Have a judge send it back until content.")
    ] = False,
    judge: Annotated[str | None, typer.Option(metavar="M", help="That judge. Default: the writer.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most times that it is sent back.")] = 3,
    out: Annotated[Path | None, typer.Option(metavar="FILE.docx", help="Save it as a Word block.")] = None,
    cap: CapOption = DEFAULT_CAP,
    seed: SeedOption = None,
    playbook: PlaybookOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the best answer to an argument, or to each argument in a file.

    To prepare against a whole case, use "debater scout".
    """
    from debater.api.counter import BlockWriter, read_counter, save_block
    from debater.core.counters import Parts
    from debater.core.decoding import decode
    from debater.core.errors import InputError
    from debater.journal.paths import is_file
    from debater.render.counter import counter_json, counter_text
    from debater.render.labels import usage_line

    supplied = {"claim": claim, "reasoning": reasoning, "concession": concession, "argument": argument}
    edits = {part: each for part, each in supplied.items() if each is not None}
    if (text is None) == (earlier is None):
        raise InputError("Give one thing to answer: an argument, a case file, or --from with a saved answer.")
    is_case = bool(text and (is_file(text) or _is_file_name(text)))
    if is_case and edits:
        raise InputError(f"--{next(iter(edits))} belongs to one answer. Give that argument, not a case file.")
    if out and (out.suffix.lower() != ".docx" or out.exists()):
        raise InputError(f"Cannot save the block as {out}. Name a .docx file that does not exist yet.")
    evidence = None
    if library or cards:
        from debater.library import Library

        evidence = Library(library)
    writer = BlockWriter(
        model,
        library=evidence,
        words=words,
        stance=stance,
        until_satisfied=until_satisfied,
        judge=judge,
        limit=limit,
        cap=cap,
        seed=seed,
        playbook=playbook,
        notify=tell,
    )
    if text and is_case:
        tell(f'This writes an essay on each tag. To prepare for a round, run: debater scout "{text}"')
        answers, unanswered, usage = writer.counter_case(text)
        shown = {"version": 1, "answers": [counter_json(each) for each in answers], "unanswered": unanswered}
        shown["usage"] = usage.model_dump()
        for each, why in unanswered.items():
            tell(f"Not answered: {each}\n  {why}")
    else:
        if text == "-":
            text = decode(sys.stdin.buffer.read(1_000_000), "Standard input")
        answer = (
            writer.again(read_counter(earlier), **edits)
            if earlier
            else writer.counter(text or "", Parts.model_validate(edits))
        )
        answers, usage, shown = [answer], answer.usage, counter_json(answer)
    if as_json:
        print_report(shown)
    else:
        print("\n\n\n".join(map(counter_text, answers)))
    if out:
        tell(f"Saved {save_block(answers, out)}.")
    tell(usage_line(usage))


def _is_file_name(text: str) -> bool:
    """Whether the text is surely meant as a file, so that a mistyped name is not answered as an argument."""
    return bool(_FILE_NAME.fullmatch(text)) and (len(text.split()) <= 5 or bool(re.search(r"[/\\]", text)))
