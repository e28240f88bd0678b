"""`debater bench media`: the speed, memory, timing and clarity of spoken rounds."""

from typing import Annotated

import typer

from debater.cli.options import JsonOption, print_report, tell


def register(bench: typer.Typer) -> None:
    bench.command("media")(media)


def media(
    seconds: Annotated[
        int, typer.Option(min=5, max=120, metavar="N", help="A speech's length in the shorter round.")
    ] = 60,
    video: Annotated[bool, typer.Option(help="Measure the video too.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Speak and film practice cards at two lengths, beside Piper alone, and transcribe them with Whisper."""
    from debater.bench.media import measure_media
    from debater.render.markdown import table

    figures = measure_media(seconds, video, tell)
    if as_json:
        print_report(figures.model_dump())
        return
    rows = [("Piper alone", figures.rounds[0], figures.piper_alone)]
    rows += [("Audio", each, each.audio) for each in figures.rounds]
    rows += [("Video", each, each.video) for each in figures.rounds if each.video]
    costs = (
        (job, f"{length.seconds:.0f}", f"{cost.wall:.3f}", f"{cost.cpu:.3f}", cost.megabytes or "")
        for job, length, cost in rows
    )
    print(table(("Job", "Round, s", "Wall / running time", "CPU / running time", "Peak, MB"), costs))
    worst = max(each.worst_time_error for each in figures.rounds)
    print(f"\nNo speech differs from its computed time by more than {worst:.2%}.\n")
    clarity = []
    for wpm in dict.fromkeys(each.wpm for each in figures.clarity):
        heard = [(each.voice, each.words, each.errors) for each in figures.clarity if each.wpm == wpm]
        heard.append(("All", sum(each[1] for each in heard), sum(each[2] for each in heard)))
        clarity += [(voice, wpm, words, f"{errors / words:.1%}") for voice, words, errors in heard]
    print(table(("Voice", "Words a minute", "Words", "Word errors"), clarity))
