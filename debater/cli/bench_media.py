"""`debater bench media`: the speed, memory, timing and clarity of spoken rounds."""

from typing import Annotated

import typer

from debater.cli.options import JsonOption, print_json, tell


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
    from debater.lab.media_bench import measure_media

    figures = measure_media(seconds, video, tell)
    if as_json:
        print_json(figures.model_dump())
        return
    print("| Job | Round, s | Wall / running time | CPU / running time | Peak, MB |\n" + "| --- " * 5 + "|")
    rows = [("Piper alone", figures.rounds[0], figures.piper_alone)]
    rows += [("Audio", each, each.audio) for each in figures.rounds]
    rows += [("Video", each, each.video) for each in figures.rounds if each.video]
    for job, length, cost in rows:
        print(f"| {job} | {length.seconds:.0f} | {cost.wall:.3f} | {cost.cpu:.3f} | {cost.megabytes or ''} |")
    worst = max(each.worst_time_error for each in figures.rounds)
    print(f"\nNo speech differs from its computed time by more than {worst:.2%}.\n")
    print("| Voice | Words a minute | Words | Word errors |\n" + "| --- " * 4 + "|")
    for wpm in dict.fromkeys(each.wpm for each in figures.clarity):
        heard = [(each.voice, each.words, each.errors) for each in figures.clarity if each.wpm == wpm]
        heard.append(("All", sum(each[1] for each in heard), sum(each[2] for each in heard)))
        for voice, words, errors in heard:
            print(f"| {voice} | {wpm} | {words} | {errors / words:.1%} |")
