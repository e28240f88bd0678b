"""Whatever a model replies, the blocks that fit are read as written, and no others."""

import json
import shutil
from itertools import combinations
from random import Random

import pytest

from debater import Debate, InputError, Team, read_round
from debater.bench.random_answers import RandomAnswerer
from debater.core.duplicates import same_evidence
from debater.core.events import BlockTaken, Called
from debater.desk.pages import whole
from debater.journal import read_events
from debater.library.doubts import doubt
from debater.players.allowance import SOLO_CALLS, TEAM_CALLS
from tests.players.test_random_play import NEVER, wild
from tests.playing import STRONG, Listening, practice, steps, warnings_in
from tests.team_files import AFF, NEG, RESOLUTION, filed_card, word_file


@pytest.fixture
def debate(tmp_path):
    def start(answerer=None, player="solo", aff=AFF, neg=NEG, require=("DA: budget",), words=30, **options):
        return practice(
            answerer,
            resolution=RESOLUTION,
            aff_files=word_file(tmp_path / "files/aff.docx", aff, words),
            neg_files=word_file(tmp_path / "files/neg.docx", neg, words),
            aff=Team(player=player),
            neg=Team(player=player, require=require),
            **options,
        )

    return start


def line(label="", text="", act="argue", on=(), priority="must"):
    return {"act": act, "label": label, "on": list(on), "card": 0, "text": text, "priority": priority}


def writing(**slots):
    """A lone writer that gives these sheets, as {name: (kind, lines)}, in these speeches."""

    def change(seat, schema, reply):
        if schema == "SoloTurn" and (sheets := slots.get(f"in_{seat.slot}")) is not None:
            written = [{"name": name, "kind": kind, "lines": lines} for name, (kind, lines) in sheets.items()]
            reply["writing"] = {"sheets": written, "edits": []}

    return Listening(change)


def wild_with_blocks(seed):
    """Wild drafts that also point at any block, on any sheet, to read, trim or decline it."""
    rng, drafts = Random(seed), wild(seed)

    async def answer(model, prompt, schema, seat):
        reply = json.loads(await drafts(model, prompt, schema, seat))
        if schema.__name__ in {"Writing", "SoloTurn"}:
            for sheet in reply.get("writing", reply)["sheets"]:
                for number in rng.sample(range(12), 4):
                    label = f"B{number}{rng.choice(['', '', ':0', ':1', ':99', ' skip 1,2,3,4,5'])}"
                    pointer = line(label, act=rng.choice(["argue", "kick"]), on=[f"1NC.{rng.randint(1, 12)}"])
                    sheet["lines"].insert(rng.randint(0, len(sheet["lines"])), pointer)
        return json.dumps(reply)

    return answer


def read_from(debate, side, title):
    block = next(each for each in debate.files(side).blocks if each.title == title)
    return block, [move for move in debate.round.flow.moves.values() if move.block == block.id]


def check_files(debate, *, trims=False):
    round = debate.round
    assert not any("UNRUN" in speech.text for speech in round.speeches)
    assert all(speech.seconds <= speech.seconds_allowed for speech in round.speeches)
    assert not any(same_evidence(*pair) for pair in combinations(round.cards, 2))
    assert [mark.message for mark in debate.audit().marks if mark.check in NEVER] == []
    due = {"1NC — Budget DA": "1NC", "1NC — AT: Blackouts": "1NC", "2AC — AT: Budget DA": "2AC"}
    if round.speech("1AR"):
        block = round.before("1AR").flow
        due |= {} if block.is_kicked("Blackouts") else {"2NC — AT: Blackouts": "2NC 1NR"}
        if not block.is_kicked("Budget DA"):
            due |= {"2NC — Budget DA": "2NC 1NR", "2NC — Budget DA — AT: No link": "2NC 1NR"}
            due |= {"1AR — AT: Budget DA": "1AR"}
    for title, slots in due.items():
        block, moves = read_from(debate, "aff" if "A" in slots else "neg", title)
        assert moves and len({move.slot for move in moves}) == 1 and moves[0].slot in slots, title
        said, written = ([(m.text, m.cards) for m in some] for some in (moves, block.moves))
        assert said == (written[: len(said)] if trims and block.use != "shell" else written), title


@pytest.mark.parametrize(
    "player", ["solo", *(pytest.param(p, marks=pytest.mark.slow) for p in ("team", "simple"))]
)
def test_random_replies_read_the_blocks_that_fit_and_no_others(debate, player):
    played = debate(RandomAnswerer(3), player)
    steps(played, 3 if player == "solo" else 8)
    check_files(played)


@pytest.mark.slow
@pytest.mark.parametrize(("player", "seed"), [("solo", 0), ("solo", 1), ("team", 2), ("simple", 3)])
def test_wild_replies_read_the_blocks_that_fit_and_no_others(debate, player, seed):
    played = debate(wild_with_blocks(seed), player, files_only=["neg"] * (seed % 2))
    played.run()
    check_files(played, trims=player != "simple")
    calls = sum(isinstance(event, Called) and bool(event.seat.side) for event in read_events(played.folder))
    assert player == "simple" or calls <= {"solo": SOLO_CALLS, "team": TEAM_CALLS}[player]


@pytest.fixture
def at_2ac(debate):
    """A round whose 1NC has run the Budget DA, and whose 2AC is written as the test says."""

    def give(aff, sheets, **options):
        played = debate(writing(in_1NC={}, in_2AC=sheets), aff=aff, files_only=["aff", "neg"], **options)
        steps(played, 3)
        return played

    return give


@pytest.mark.slow
def test_a_writer_may_point_at_a_block_in_other_words_but_not_at_an_unrun_one(at_2ac):
    aff = AFF.replace("Budget DA", "Spending DA")
    played = at_2ac(aff, {"Budget DA": ("", [line("B4"), line("B6"), line("B7")])})
    assert {move.position for move in read_from(played, "aff", "2AC — AT: Spending DA")[1]} == {"Budget DA"}
    assert "UNRUN" not in played.speeches[-1].text


@pytest.mark.slow
def test_long_blocks_share_the_time_and_leave_room_for_the_writer(at_2ac):
    cards = "\n".join(f"C {{0}} answer {count}" for count in range(40))
    aff = AFF.split("# Answers")[0] + f"### 2AC — AT: Budget DA\n{cards.format('Money')}\n"
    aff += f"### 2AC — AT: Wind CP\n{cards.format('Breeze')}"
    own = " ".join(f"Reason{count} stands." for count in range(100))
    played = at_2ac(aff, {"Blackouts": ("", [line(text=own, act="extend", on=["1AC.3"])])})
    speech = played.speeches[-1]
    assert own in speech.text and speech.seconds > 0.95 * speech.seconds_allowed
    lengths = []
    for title in ("2AC — AT: Budget DA", "2AC — AT: Wind CP"):
        block, moves = read_from(played, "aff", title)
        assert [move.text for move in moves] == [move.text for move in block.moves[: len(moves)]]
        lengths.append(len(moves))
    assert 15 < min(lengths) >= max(lengths) - 2
    assert [each.status for each in played.files_report().side("aff").blocks[3:]] == ["trimmed"] * 2


def test_a_writer_that_picks_no_shell_runs_the_first_strategy(debate):
    played = debate(heard := writing(in_1NC={}), require=(), files_only=["aff", "neg"])
    assert [each.name for each in steps(played, 2).positions] == ["Budget DA", "Wind CP"]
    assert heard.told(role="writer", slot="1AC") == ""


@pytest.mark.slow
def test_a_writer_may_choose_another_strategy(debate):
    played = debate(writing(in_1NC={"Birds": ("disadvantage", [line("B1")])}), require=(), files_only=["aff"])
    assert [each.name for each in steps(played, 2).positions] == ["Herons DA"]


@pytest.mark.slow
def test_a_kicked_position_takes_no_blocks_and_a_last_speech_no_cards(debate):
    kick = {"Budget DA": ("", [line(act="kick", text="We kick it.")]), "Blackouts": ("", [line("B8")])}
    neg = (
        NEG
        + "### 2NR — AT: Blackouts\nSlack water decides it, as we have said all along.\nC Too late to read"
    )
    last = {"Blackouts": ("", [line("weighing", "It matters most.")])}
    played = debate(heard := writing(in_1NC={}, in_2NC=kick, in_2NR=last), neg=neg)
    played.run()
    judged = heard.told(role="judge")
    assert "Budget DA" in judged and not any(
        word in judged for word in ("Herons", "UNRUN", "Rating agencies")
    )
    assert (
        read_from(played, "neg", "2NC — Budget DA")[1]
        == read_from(played, "aff", "1AR — AT: Budget DA")[1]
        == []
    )
    assert [move.act for move in read_from(played, "neg", "2NR — AT: Blackouts")[1]] == ["extend"]
    whys = {each.block.title: each.why for each in played.files_report().side("neg").blocks}
    assert "kicked" in whys["2NC — Budget DA"]


def test_a_required_position_that_cannot_be_run_is_reported(debate):
    played = debate(require=("kritik", "DA: elections"), files_only=["aff", "neg"])
    speech = steps(played, 2)
    assert all(any(move.block for move in speech.moves if move.position == p.name) for p in speech.positions)
    assert played.files_report().side("neg").not_run == ("kritik", "disadvantage: elections")
    assert sum("required" in warning for warning in warnings_in(played.folder)) == 2


@pytest.mark.slow
def test_the_opponent_sees_no_unread_block_and_the_round_outlives_its_files(debate, tmp_path):
    heard = writing(in_1NC={})
    played = debate(heard, files_only=["aff", "neg"])
    steps(played, 2)
    shutil.rmtree(tmp_path / "files")
    Debate.resume(played.folder, answerer=heard).step()
    assert "sluices" in heard.told("neg", "questioner") and "Herons" in heard.told("neg", "writer")
    assert not any(word in heard.told("aff") for word in ("Herons", "sluices", "Zeppelin", "Our best"))
    taken = [event.block.title for event in read_events(played.folder) if isinstance(event, BlockTaken)]
    assert "2AC — AT: Budget DA" in taken and "1NC — Herons DA" not in taken
    shutil.rmtree(played.folder / "files")
    assert len(read_round(played.folder).speeches) == 3
    with pytest.raises(InputError, match="missing or damaged"):
        Debate.resume(played.folder, answerer=heard).step()


@pytest.mark.slow
def test_a_fork_may_give_files_to_a_side_that_had_none(played, tmp_path):
    saved = Debate.resume(played, answerer=Listening())
    name = saved.speeches[1].positions[0].name
    path = word_file(tmp_path / "2ac.docx", f"### 2AC — AT: {name}\nNobody has ever shown this to happen.")
    assert "Nobody has ever shown this" in saved.fork("2AC", aff_files=path).step().text
    assert saved.round.settings.files == {}


def test_a_side_kept_to_files_needs_files_and_a_case(tmp_path):
    with pytest.raises(InputError, match="--neg-files"):
        practice(files_only="neg")
    with pytest.raises(InputError, match="hold no 1AC"):
        practice(aff_files=word_file(tmp_path / "2ac.docx", "### AT: Budget DA\nC One"), files_only="aff")


@pytest.mark.parametrize(
    ("outline", "cause"),
    [
        ("### 1NC — Budget DA\nC One\nC Two", "fills only"),
        ("### AT: Tourism advantage\nC One", "nobody has run"),
    ],
)
def test_a_shell_or_block_file_seated_as_a_speech_is_warned_of(debate, tmp_path, outline, cause):
    played = debate(files_only=["aff"], cases={"1NC": word_file(tmp_path / "seated.docx", outline)})
    steps(played, 2)
    assert any(cause in warning and "--neg-files" in warning for warning in warnings_in(played.folder))


def test_the_command_shows_what_was_found_and_what_became_of_it(cli, tmp_path, monkeypatch):
    path = word_file(tmp_path / "aff.docx", AFF)
    assert "2AC — AT: Moon DA" in cli("files", path, "--side", "aff").out
    monkeypatch.setattr("debater.api.preflight.check_models", _no_check)
    done = cli("case", RESOLUTION, "--aff-files", path, "--files-only", "aff", "--model", STRONG, "--json")
    assert "3 shells" in done.err and "Unused" in done.err
    assert [each["status"] for each in json.loads(done.out)["files"]["aff"]["blocks"]][2:4] == [
        "read",
        "unused",
    ]


async def _no_check(*_):
    """A case from files makes no call, so no server is needed."""


@pytest.mark.slow
def test_a_required_position_is_reported_without_files_too(tmp_path):
    case = word_file(tmp_path / "1ac.docx", AFF.split("# Answers")[0])
    shell = word_file(tmp_path / "1nc.docx", "### 1NC — Budget DA\nC One\nC Two")
    played = practice(cases={"1AC": case, "1NC": shell}, neg=Team(require=("CP",)))
    played.step()
    played.end_cross_examination()
    played.step()
    assert played.files_report().side("neg").not_run == ("counterplan",)


def test_a_debater_who_opens_a_doubtful_card_is_told():
    card = filed_card("Tides are firm")
    glued = card.but(
        text=f"{card.text}\nOkafor 19 (Ada, Tidal Review, 2019, https://example.org/tides) More."
    )
    assert doubt(glued) and doubt(glued) in whole(glued)


def test_a_block_never_extends_a_card_that_nobody_read(debate):
    unread, read = (
        filed_card(tag).author for tag in ("UNRUN Lunar orbit is stable", "The grid is failing now")
    )
    extending = f"### 2AC — AT: Budget DA\nExtend {unread} on orbits.\n{read} 24 says that the lights go out."
    played = debate(aff=AFF.replace("### 2AC — AT: Budget DA", extending))
    steps(played, 3)
    assert read in played.round.speech("2AC").text.partition("says that the lights")[0][-20:]
    assert unread not in played.round.speech("2AC").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asked", "read"),
    [(" skip 2", ["1. No link", "2. Downgrades"]), (":1", ["1. No link"]), (" skip 1,2,3", ["1. No link"])],
)
def test_a_writer_may_leave_out_a_blocks_lines_but_not_all_of_them(at_2ac, asked, read):
    played = at_2ac(AFF, {"Budget DA": ("", [line(f"B4{asked}")])})
    moves = read_from(played, "aff", "2AC — AT: Budget DA")[1]
    assert [move.text[: len(start)] for move, start in zip(moves, read, strict=True)] == read
