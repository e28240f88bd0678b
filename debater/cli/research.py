"""`debater research`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.options import (
    AtOnceOption,
    CapOption,
    EffortOption,
    EstimateOption,
    JsonOption,
    LibraryOption,
    ModelOption,
    PlaybookOption,
    print_json,
    tell,
)
from debater.core.defaults import DEFAULT_CAP

if TYPE_CHECKING:
    from debater.core.topics import TopicMap


def register(app: typer.Typer) -> None:
    app.command()(research)


def research(
    resolution: Annotated[str, typer.Argument(metavar="RESOLUTION", help="The topic, in quotes.")],
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--from",
            metavar="PATH",
            help="A folder, an article, an address or a list of them. Repeat it for more.",
        ),
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Find sources with the provider's own search.")] = False,
    format: Annotated[
        str, typer.Option(metavar="NAME", help="The event to plan positions for.")
    ] = "hs-policy",
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Also write the files as Word: a folder, or one .docx."),
    ] = None,
    library: LibraryOption = None,
    model: ModelOption = None,
    cap: CapOption = DEFAULT_CAP,
    effort: EffortOption = None,
    at_once: AtOnceOption = None,
    playbook: PlaybookOption = None,
    estimate: EstimateOption = False,
    as_json: JsonOption = False,
) -> None:
    """Cut and file a topic's cards for both sides. Run it again to go on, or to add sources."""
    from debater.api.research import Research
    from debater.core.text import printable
    from debater.render.labels import usage_line

    job = Research(
        resolution,
        sources or (),
        web=web,
        library=library,
        model=model,
        format=format,
        out=out,
        cap=cap,
        effort=effort or "medium",
        at_once=at_once,
        playbook=playbook,
        notify=tell,
    )
    cost = job.estimate()
    if estimate:
        print_json(cost.to_json()) if as_json else print(cost)
        return
    tell(str(cost))
    topic = job.run()
    if as_json:
        print_json(topic.to_json() | {"library": str(job.library.path)})
    else:
        print(printable("\n".join([*_sources(topic), str(topic), "", _total(topic, job.library.path)])))
    for warning in topic.warnings:
        tell(f"Warning: {warning}")
    if topic.count():
        tell(_next_step(job.resolution, out, library))
    tell(usage_line(topic.usage))


def _next_step(resolution: str, out: Path | None, library: Path | None) -> str:
    from debater.journal.paths import for_shell

    words = ["debater round", for_shell(resolution), *(["--library", for_shell(library)] if library else [])]
    if out is None:
        return f"For Word files, run this again with --out FOLDER. To debate the topic: {' '.join(words)}"
    if out.suffix.lower() != ".docx":
        words += ["--aff-files", for_shell(out / "Aff.docx"), "--neg-files", for_shell(out / "Neg.docx")]
    return f"To debate the topic: {' '.join(words)}"


def _sources(topic: "TopicMap") -> list[str]:
    from debater.core.text import counted

    lines = [f"{each.name}, {counted(each.cards, 'card')}: {each.cite or 'no cite'}" for each in topic.read]
    lines += [f"Skipped {name}: {reason}" for name, reason in topic.skipped]
    lines += [f"Passed over {counted(topic.read_before, 'source')} read before."] * bool(topic.read_before)
    return ["SOURCES", "", *lines, ""] if lines else []


def _total(topic: "TopicMap", library: Path) -> str:
    from debater.core.sides import Side
    from debater.core.text import counted

    dropped = f" {counted(topic.dropped, 'other')} failed the review." * bool(topic.dropped)
    return (
        f"Added {counted(topic.new_cards, 'card')}.{dropped} The topic has {topic.count()} in {library}: "
        f"{topic.count(Side.AFF)} filed for the aff and {topic.count(Side.NEG)} for the neg.\n"
        'A model wrote the tags and chose the highlighting. Look them over with "debater evidence browse".'
    )
