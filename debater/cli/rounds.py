"""`debater round`, `case` and `resume`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from debater.cli.options import (
    AffFilesOption,
    AtOnceOption,
    CapOption,
    EffortOption,
    EstimateOption,
    FilesOnlyOption,
    JsonOption,
    JudgeOption,
    LibraryOption,
    ModelOption,
    NegFilesOption,
    ParadigmOption,
    PlaybookOption,
    RoundArgument,
    SeedOption,
    StudentsOption,
    print_json,
    seating,
)
from debater.core.defaults import DEFAULT_CAP


class PlayerChoice(StrEnum):
    TEAM = "team"
    SOLO = "solo"
    SIMPLE = "simple"


class Level(StrEnum):
    LAY = "lay"
    NOVICE = "novice"
    VARSITY = "varsity"


def _team_option(help: str, metavar: str = "TEXT") -> Any:
    return typer.Option(help=help, metavar=metavar)


_Model = Annotated[str | None, _team_option("This side's model.", "M")]
_Player = Annotated[
    PlayerChoice | None,
    _team_option("team, solo or simple. Default: team, or simple for a small model.", "PLAYER"),
]
_Level = Annotated[Level, _team_option("lay, novice or varsity.", "LEVEL")]
_Style = Annotated[str, _team_option("Its style, in your words.")]
_Instructions = Annotated[str, _team_option("What its coach tells it.")]
_Require = Annotated[
    list[str] | None, _team_option('A position to run, as in "DA: spending". Repeatable.', "KIND")
]
_Role = Annotated[
    list[str] | None, _team_option("Another model for a role or speaker, as in reviewer=M or 2A=M.", "ROLE=M")
]
_Pause = Annotated[
    bool | None,
    typer.Option("--pause/--no-pause", help="Pause after each speech. The round remembers this."),
]
_Bar = Annotated[list[str] | None, _team_option("A kind or name of position not to run. Repeatable.", "KIND")]


def register(app: typer.Typer) -> None:
    app.command("round", help="Debate a whole round. With no resolution, a practice round.")(start)
    app.command("case", help="Write the 1AC alone. It takes the options of round.")(start)
    app.command("resume")(resume)
    app.command("example")(example)
    app.command("files")(files)


def start(
    context: typer.Context,
    resolution: Annotated[str | None, typer.Argument(help="The resolution, in quotes.")] = None,
    library: LibraryOption = None,
    model: ModelOption = None,
    judge: JudgeOption = None,
    paradigm: ParadigmOption = None,
    format: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="hs-policy, college-policy, lincoln-douglas, public-forum or impromptu."
        ),
    ] = "hs-policy",
    wpm: Annotated[
        int | None, typer.Option(metavar="N", help="Words a minute. Default: the format's.")
    ] = None,
    seed: SeedOption = None,
    today: Annotated[
        int | None, typer.Option(metavar="YEAR", help="The round's year. Default: the library's.")
    ] = None,
    case: Annotated[
        list[str] | None, typer.Option(metavar="SLOT=FILE", help="Seat a Word or text document as a speech.")
    ] = None,
    aff_files: AffFilesOption = None,
    neg_files: NegFilesOption = None,
    files_only: FilesOnlyOption = None,
    human: Annotated[
        list[str] | None,
        typer.Option(metavar="SEAT", help="Take a speech (1AR), a speaker (2N) or a side (aff)."),
    ] = None,
    students: StudentsOption = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder for the round.")] = None,
    cap: CapOption = DEFAULT_CAP,
    at_once: AtOnceOption = None,
    effort: EffortOption = "medium",
    playbook: PlaybookOption = None,
    estimate: EstimateOption = False,
    as_json: JsonOption = False,
    aff_model: _Model = None,
    aff_player: _Player = None,
    aff_level: _Level = Level.VARSITY,
    aff_style: _Style = "",
    aff_instructions: _Instructions = "",
    aff_require: _Require = None,
    aff_bar: _Bar = None,
    neg_model: _Model = None,
    neg_player: _Player = None,
    neg_level: _Level = Level.VARSITY,
    neg_style: _Style = "",
    neg_instructions: _Instructions = "",
    neg_require: _Require = None,
    neg_bar: _Bar = None,
    role: _Role = None,
    refine: Annotated[bool, typer.Option("--refine", help="Refine each speech's key analytic.")] = False,
    pause: _Pause = None,
) -> None:
    from debater.api.debate import Debate
    from debater.api.estimating import estimate_round
    from debater.cli.watching import Watching
    from debater.core.settings import Team

    shared = Team(roles=_pairs(role, "--role", "reviewer=openai:NAME"), refine=refine)
    options: dict[str, Any] = dict(  # noqa: C408 (they are Debate's arguments)
        model=model,
        library=library,
        aff_model=aff_model,
        neg_model=neg_model,
        judges=judge,
        paradigm=paradigm,
        format=format,
        wpm=wpm,
        seed=seed,
        today=today,
        aff=shared.but(
            player=aff_player and aff_player.value,
            level=aff_level.value,
            style=aff_style,
            instructions=aff_instructions,
            require=aff_require or (),
            bar=aff_bar or (),
        ),
        neg=shared.but(
            player=neg_player and neg_player.value,
            level=neg_level.value,
            style=neg_style,
            instructions=neg_instructions,
            require=neg_require or (),
            bar=neg_bar or (),
        ),
        humans=human or (),
        cases=_pairs(case, "--case", "1AC=case.docx"),
        aff_files=aff_files,
        neg_files=neg_files,
        files_only=files_only or (),
        case_only=context.info_name == "case",
        out=out,
        cap=cap,
        at_once=at_once,
        effort=effort,
        playbook=playbook,
    )
    if estimate:
        found = estimate_round(resolution, **options)
        print_json(found.to_json()) if as_json else print(found)
        return
    watching = Watching(as_json)
    view = watching.view
    debate = Debate(
        resolution, **options, students=seating(students), on_event=view.on_event, notify=view.notify
    )
    watching.play(debate, pause=pause)


def resume(
    folder: RoundArgument,
    speech: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your speech, if it is your turn.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the flow and time of --speech, and give nothing.")
    ] = False,
    say: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Your question or answer, if it is your turn.")
    ] = None,
    end_cx: Annotated[
        bool, typer.Option("--end-cx", help="End the cross-examination that waits for you.")
    ] = False,
    cap: CapOption = None,
    library: LibraryOption = None,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="Go on with another model on both sides.")
    ] = None,
    aff_model: _Model = None,
    neg_model: _Model = None,
    role: _Role = None,
    judge: JudgeOption = None,
    ask_again: Annotated[bool, typer.Option("--ask-again", help="Ask each judge who abstained.")] = False,
    pause: _Pause = None,
    effort: EffortOption = None,
    at_once: AtOnceOption = None,
    aff_files: AffFilesOption = None,
    neg_files: NegFilesOption = None,
    files_only: FilesOnlyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Go on with a round that was stopped, or that waits for you."""
    from debater.api.debate import Debate
    from debater.cli.watching import Watching

    if dry_run:
        from debater.cli.sparring import show_dry_run

        seats = (model, aff_model, neg_model, role, judge, aff_files, neg_files, files_only)
        others = (say, cap, library, effort, at_once, pause)
        has_others = end_cx or ask_again or any(seats) or any(each is not None for each in others)
        show_dry_run(folder, speech, as_json, has_others=has_others)
        return
    watching = Watching(as_json)
    view = watching.view
    # The models go first, since the other changes are checked against them.
    Debate.resume(folder).reseat(
        aff=aff_model or model,
        neg=neg_model or model,
        roles=_pairs(role, "--role", "reviewer=openai:NAME"),
        judges=judge,
        cap=cap,
    )
    debate = Debate.resume(
        folder,
        library=library,
        effort=effort,
        at_once=at_once,
        aff_files=aff_files,
        neg_files=neg_files,
        files_only=files_only or (),
        on_event=view.on_event,
        notify=view.notify,
    )

    if ask_again:
        debate.ask_again()

    def take_turn() -> None:
        if say is not None:
            (debate.answer if debate.waiting and debate.waiting.kind == "answer" else debate.ask)(say)
        if end_cx:
            debate.end_cross_examination()
        if speech:
            debate.give(speech)

    watching.play(debate, take_turn, pause)


def files(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Word files, folders or sources in the library.")
    ],
    side: Annotated[str, typer.Option("--side", metavar="SIDE", help="Whose files they are: aff or neg.")],
    format: Annotated[str, typer.Option(metavar="NAME", help="The round's format.")] = "hs-policy",
    library: LibraryOption = None,
    playbook: PlaybookOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the shells and blocks that a round would find in a team's files."""
    from debater.core.text import printable
    from debater.reading.files import read_files

    found = read_files(paths, side, format=format, library=library, playbook=playbook)
    print_json(found.to_json()) if as_json else print(printable(str(found)))


def example() -> None:
    """Show a finished, model-played practice round. It needs no key and no download."""
    from debater.api.debate import Debate
    from debater.api.example import example as own_copy
    from debater.cli.watching import Watching

    Watching(as_json=False).replay(Debate.resume(own_copy()))


def _pairs(given: list[str] | None, option: str, example: str) -> dict[str, str]:
    from debater.core.errors import InputError

    pairs: dict[str, str] = {}
    for each in given or ():
        name, _, value = each.partition("=")
        if not (name.strip() and value):
            raise InputError(f'{option} "{each}" needs a name, "=" and a value, as in {option} {example}.')
        if pairs.setdefault(name.strip(), value) != value:
            raise InputError(f"{option} is given twice for {name}. Keep one.")
    return pairs
