"""Making the packets: our advantages and human ones, shuffled under codes, in one formatting."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from debater.api import setup
from debater.api.debate import Debate
from debater.core.errors import InputError
from debater.core.events import Called
from debater.core.positions import Kinds
from debater.core.speeches import PERSON, Speech
from debater.core.spreadsheets import to_csv
from debater.core.text import counted
from debater.journal import JOURNAL_FILE, Playbook, read_events, read_round, write_whole
from debater.journal.paths import user_path
from debater.lab import pages
from debater.lab.experiment_files import Source
from debater.lab.ratings.advantages import LEAST_CARDS, Advantage, advantages_in, advantages_in_file, distinct
from debater.lab.ratings.study import KEY_FILE, MEASURES, Author, Item, Key, Study, read_study
from debater.library import Library
from debater.models import Answerer, Gate

_MOST_BARREN_CASES = 3
# With no vowel or digit, a spreadsheet takes no code for a date, a number or a word.
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"


def make_packets(
    source: Source,
    out: str | Path,
    *,
    library: Library | str | Path | None = None,
    model: str | None = None,
    cap: float | None = None,
    notify: Callable[[str], None] | None = None,
    answerer: Answerer | None = None,
) -> Path:
    """Write our cases, then a packet and a blank sheet for each rater. Returns the folder to hand out.

    `source` is a study's file, the name of a ready one, or a mapping. If it stops, it goes on when run again.
    """
    study = read_study(
        source, library=library.path if isinstance(library, Library) else library, model=model, cap=cap
    )
    folder, say = user_path(out), notify or (lambda _: None)
    if (folder / KEY_FILE).exists():
        raise InputError(f"{folder} already has packets, which raters may hold. Choose another folder.")
    if folder.is_file() or any(path.name not in ("cases", "packets") for path in folder.glob("[!.]*")):
        raise InputError(f"{folder} is not empty, and holds no study. Choose another folder.")
    resolution, cards = setup.topic_and_library(study.resolution, study.library or None)
    study, rng, wanted = (
        study.but(resolution=resolution),
        Random(study.seed),
        study.advantages * study.packets,
    )
    human = _human(study, rng, say)
    if len(human) < wanted:
        raise InputError(
            f"The human files have {counted(len(human), 'different advantage')} "
            f"of {LEAST_CARDS} cards or more, and the study needs {wanted}. Add files, or ask for fewer."
        )
    kinds = Playbook(study.playbook).position_kinds()
    ours, models = _ours(_cases(study, kinds, cards, folder / "cases", say, answerer), kinds, wanted)
    chosen: dict[Author, list[Advantage]] = {"ours": rng.sample(ours, wanted)}
    length = fmean(advantage.words for advantage in chosen["ours"])
    # Length would give the source away, so those within half to twice our length come first.
    chosen["human"] = sorted(human, key=lambda each: max(abs(math.log2(each.words / length)), 1))[:wanted]
    rng.shuffle(chosen["human"])
    # The codes depend on the texts, so that a sheet from another study is refused and not misread.
    codes = _codes(Random(f"{study.seed} {chosen}"), 2 * wanted)
    items = {
        Item(
            code=codes.pop(),
            author=author,
            packet=count % study.packets + 1,
            origin=advantage.origin,
            words=advantage.words,
            cards=len(advantage.cards),
        ): advantage
        for author, advantages in chosen.items()
        for count, advantage in enumerate(advantages)
    }
    fiction = any(card.origin.fiction for advantage in items.values() for card in advantage.cards)
    key = Key(resolution=resolution, models=models, fiction=fiction, items=list(items))
    for rater, packet in itertools.product(range(1, study.raters + 1), range(1, study.packets + 1)):
        shown = [(item.code, advantage) for item, advantage in items.items() if item.packet == packet]
        _write_packet(folder / "packets", f"rater-{rater}", packet, rng.sample(shown, len(shown)), key)
    write_whole(folder / KEY_FILE, key.model_dump_json(indent=1))
    return folder / "packets"


def _human(study: Study, rng: Random, say: Callable[[str], None]) -> list[Advantage]:
    book = Playbook(study.playbook)
    format, found = book.format(study.format), []
    for file in study.human:
        try:
            found += advantages_in_file(Path(file), format, book)
        except InputError as error:
            say(f"Skipped {Path(file).name}: {error}")
    return distinct(rng.sample(found, len(found)))


def _ours(
    cases: Iterator[tuple[str, Speech]], kinds: Kinds, wanted: int
) -> tuple[list[Advantage], list[str]]:
    found: list[Advantage] = []
    models, barren = set(), 0
    while len(found) < wanted:
        name, speech = next(cases)
        before, found = len(found), distinct([*found, *advantages_in(speech, name, kinds)])
        barren = 0 if len(found) > before else barren + 1
        models.add(speech.by)
        if barren == _MOST_BARREN_CASES:
            raise InputError(
                f"Our cases have {counted(len(found), 'different advantage')}, the last {barren} "
                f"added none, and the study needs {wanted}. Lower advantages or packets, and run it again."
            )
    return found, sorted(models)


def _cases(
    study: Study,
    kinds: Kinds,
    library: Library,
    folder: Path,
    say: Callable[[str], None],
    answerer: Answerer | None,
) -> Iterator[tuple[str, Speech]]:
    """Our first speeches: the saved ones, then as many new ones as are asked for."""
    for saved in study.ours:
        round = read_round(saved)
        if round.resolution != study.resolution or not round.speeches or round.speeches[0].by == PERSON:
            raise InputError(f"{saved} has no case of ours on this resolution. Remove it from ours.")
        yield Path(saved).name, round.speeches[0]
    gate, read = Gate(study.cap), list[str]()
    for journal in folder.glob(f"*/{JOURNAL_FILE}"):
        for call in (event for event in read_events(journal) if isinstance(event, Called)):
            gate.count(call.usage)
    for count in itertools.count(1):
        place = folder / str(count)
        if (place / JOURNAL_FILE).exists():
            debate = Debate.resume(place, library=library, notify=say, gate=gate, answerer=answerer)
            if debate.round.resolution != study.resolution:
                raise InputError(f"The cases in {folder} are on another resolution. Choose another folder.")
            if study.model and not debate.finished:
                debate = Debate.resume(place, model=study.model, notify=say, gate=gate, answerer=answerer)
        else:
            debate = Debate(
                study.resolution,
                library=library,
                model=study.model or None,
                format=study.format,
                playbook=study.playbook or None,
                seed=study.seed + count,
                case_only=True,
                out=place,
                cap=None,
                notify=say,
                gate=gate,
                answerer=answerer,
            )
        if not debate.finished:
            say(f"Writing case {count}.")
            if read and not debate.round.directions:
                # Left alone, a model builds much the same case each time.
                debate.direct("aff", bar_cards=read)
        speech = debate.run().speeches[0]
        read += [card.id for advantage in advantages_in(speech, "", kinds) for card in advantage.cards]
        yield f"case {count}", speech


def _codes(rng: Random, count: int) -> list[str]:
    return rng.sample(["".join(letters) for letters in itertools.product(_CODE_LETTERS, repeat=4)], count)


def _write_packet(
    folder: Path, rater: str, packet: int, shown: Sequence[tuple[str, Advantage]], key: Key
) -> None:
    name = f"packet-{packet}"
    page = pages.page(
        "packet.html",
        f"Packet {packet}",
        name=name,
        resolution=key.resolution,
        fiction=key.fiction,
        shown=shown,
    )
    write_whole(folder / rater / f"{name}.html", page)
    rows = [{"rater": rater, "item": code} | dict.fromkeys((*MEASURES, "comments"), "") for code, _ in shown]
    write_whole(folder / rater / f"{name}.csv", to_csv(rows))
