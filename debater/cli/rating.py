"""`debater rating make` and `debater rating score`."""

from pathlib import Path
from typing import Annotated

import typer

from debater.cli.options import CapOption, JsonOption, LibraryOption, ModelOption, print_json, tell


def register(app: typer.Typer) -> None:
    rating = typer.Typer(no_args_is_help=True)
    rating.command()(make)
    rating.command()(score)
    app.add_typer(rating, name="rating", help="Have people rate our advantages and human ones, blind.")


def make(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A study's file, or ours: advantages.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the cases, packets and key are saved.")],
    library: LibraryOption = None,
    model: ModelOption = None,
    cap: CapOption = None,
) -> None:
    """Write cases, and mix their advantages with human ones in a packet for each rater."""
    from debater.lab.ratings import make_packets
    from debater.lab.ratings.study import KEY_FILE

    packets = make_packets(file, out, library=library, model=model, cap=cap, notify=tell)
    print(f"Give each rater one folder from {packets}. Keep {out / KEY_FILE} and {out / 'cases'} from them.")


def score(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The study's folder.")],
    sheets: Annotated[
        list[Path] | None,
        typer.Argument(metavar="SHEET...", help="Returned sheets, or their folder. Default: DIR/packets."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Compare the two sources on quality, factuality and faithfulness."""
    from debater.core.text import counted
    from debater.lab.ratings import score_sheets
    from debater.render import labels

    scores = score_sheets(folder, *sheets or ())
    page = scores.save(folder)
    if as_json:
        print_json(scores.to_json())
    else:
        print(f"{'':14}{'Ours':14}{'Human':14}{'Alpha':7}Ours less human (95%)")
        for each in scores.measures:
            ours, human = (f"{_figure(it.mean)} ± {_figure(it.sd)}" for it in (each.ours, each.human))
            print(f"{each.name:14}{ours:14}{human:14}{_figure(each.alpha):7}{each.difference or '-'}")
        print(
            f"{counted(scores.raters, 'rater')}.",
            *scores.notes,
            *[labels.FICTION] * scores.key.fiction,
        )
    tell(f"Wrote {page}, and tables in {folder / 'tables'}.")


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
