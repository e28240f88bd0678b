"""Scouting, with a stand-in for the model. It knows a task by its schema, and a card by its number."""

import json
import re
from collections import Counter

import docx
import pytest

from debater.api.scout import estimate_scouting, scout
from debater.bench.random_answers import RandomAnswerer
from debater.checks.quotations import misquoted
from debater.core.cards import Card, Origin
from debater.core.duplicates import same_evidence
from debater.core.errors import CapReached, InputError, ReplyError
from debater.core.text import spaced
from debater.journal import Playbook
from debater.library import Library
from debater.library.markup import read_markup
from debater.prep.scouting.cases import read_case
from debater.reading.files import read_files
from debater.render.word.writer import WordWriter

BOOK = Playbook()
MODEL = "compat:coach@http://localhost/v1"
SHELL_BLOCKS = [("1NC", ""), ("2NC", ""), ("2NC", " — AT: No link")]
PLAN = "Plan: The county government should build a bridge to Oster Island."


def cut(tag, author, body, side=None, year=2024):
    fields = read_markup(body)._asdict()
    cite = f"{author} {year % 100}, Test Review"
    return Card(tag=tag, cite=cite, author=author, year=year, origin=Origin(side=side), **fields)


RANGE = cut(
    "A bridge makes ambulances 13 times faster",
    "Amsel",
    "<mark>A bridge makes ambulances</mark> 3 to <mark>13 times faster.</mark> The trial was never repeated.",
)
SOUND = cut("Slow ambulances kill", "Brandt", "<mark>Slow ambulances kill forty islanders a year.</mark>")
SUBJECTS = ["tolls", "herons", "ferries", "clinics", "taxes", "storms", "schools", "docks", "wages", "pilots"]
OURS = [
    cut(
        f"Bridge {subject} matter",
        f"Author{subject}",
        f"<mark>Bridge {subject} matter {' '.join(f'{subject}{n}' for n in range(70))}.</mark>",
        "neg",
    )
    for subject in SUBJECTS
]
THEIRS = cut("Bridge tolls are loved", "Zorn", "<mark>Bridge tolls are loved by every driver.</mark>", "aff")


def document(path, *entries):
    writer = WordWriter()
    for entry in entries:
        if isinstance(entry, Card):
            writer.heading(4, entry.tag)
            writer.card(entry)
        else:
            writer.heading(*entry)
    path.write_bytes(writer.finish())
    return path


@pytest.fixture
def case(tmp_path):
    return document(tmp_path / "case.docx", (1, "1AC"), (4, PLAN), (2, "Ambulance Advantage"), RANGE, SOUND)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    made = Library(tmp_path_factory.mktemp("library") / "cards.duckdb")
    made.add_cards([*OURS, THEIRS, SOUND], "test")
    return made


def line(text, label="", card=0):
    return {"label": label, "card": card, "read": [], "text": text}


def finding(kind="highlighting", sentences=(1,), point='They skip "3 to 13 times".'):
    return {"kind": kind, "sentences": list(sentences), "point": point, "serious": True}


def approach(name, **more):
    return {"name": name, "story": "It fails.", "cards": [], "searches": ["bridge", *SUBJECTS[:5]], **more}


def route(name, *positions):
    told = dict.fromkeys(("why", "last_speech", "risk"), "Because.")
    return {"name": name, "positions": list(positions), "goes_for": list(positions), **told}


class Coach:
    """`blocks` gives a position's first lines: an analytic, or a label and the subject of a card."""

    def __init__(self, findings=None, blocks=(), refuted=(), verdict=("accept", ""), positions=None):
        self.findings = [finding()] if findings is None else findings
        self.positions = positions or {"Toll DA": "disadvantage", "Ferry": "counterplan"}
        self.blocks = {
            "Toll DA": [("uniqueness", "tolls"), ("link", "herons"), ("impact", "taxes")],
            "Ferry CP": [
                line("The county should run more ferries.", "text"),
                ("solvency", "ferries"),
                line("It avoids the tolls.", "net benefit"),
            ],
            "": [line("Amsel gives a range."), ("no link", "clinics")],
        } | dict(blocks)
        self.refuted, self.verdict, self.asked, self.prompts = refuted, verdict, Counter(), []

    async def __call__(self, model, prompt, schema, seat):
        self.asked[schema.__name__] += 1
        self.prompts.append(prompt)
        return json.dumps(self.reply(schema.__name__, prompt.user, seat))

    def reply(self, task, text, seat):
        numbers = [int(number) for number in re.findall(r"^(?:CARD|FINDING) (\d+)", text, re.M)]
        if task == "Readings":
            told = {"proves": "A little.", "rests_on": "A trial.", "study_sentence": 0}
            return {"cards": [{"card": n, "weaknesses": self.findings * (n == 1), **told} for n in numbers]}
        if task == "AcrossCards":
            gap = {"position": "?", "cards": [1], "point": "Nothing says that a bridge is built."}
            return {"one_study": [], "contradictions": [], "missing_steps": [gap], "searches": ["bridge"]}
        if task == "Rulings":
            return {
                "rulings": [{"finding": n, "reason": "", "stands": n not in self.refuted} for n in numbers]
            }
        if task == "QuestionList":
            asked = ["It may be 3 times?", 'Amsel says "the trial was a fraud"?']
            told = {"card": 1, "purpose": "The range.", "follow_up": "So?", "answer": "Yes."}
            return {"questions": [{"question": question, **told} for question in asked]}
        if task == "GamePlan":
            positions = [approach(name, kind=kind) for name, kind in self.positions.items()]
            strategies = [route("Both", *self.positions), route("Last", list(self.positions)[-1])]
            attacks = [approach("Ambulance Advantage")]
            return {"summary": "Weak.", "positions": positions, "attacks": attacks, "strategies": strategies}
        if task == "TagReviews":
            told = {"reason": "", "verdict": self.verdict[0], "tag": self.verdict[1], "read": []}
            return {"reviews": [{"card": n, **told} for n in numbers]}
        opened = {
            subject: int(n) for n, subject in re.findall(r"^OPEN (\d+)\. .*?: Bridge (\w+)", text, re.M)
        }
        wanted = next(lines for name, lines in self.blocks.items() if seat.chat.endswith(name))
        lines = [
            each
            if isinstance(each, dict)
            else line(f"Bridge {each[1]} matter.", each[0], opened.get(each[1], 99))
            for each in wanted
        ]
        answers = [{"they_say": "No link", "lines": [line("There is one.")]}]
        return {"lines": lines, "extension": [line("Extend it.")], "answers": answers, "needs": []}


def scouted(case, library=None, coach=None, **options):
    return scout(case, library=library, model=MODEL, answerer=coach or Coach(), playbook=BOOK, **options)


def headings(done):
    return [block.heading for block in done.report.blocks]


def test_a_finding_quotes_its_card_and_a_sound_card_has_none(case):
    first, second = scouted(case).to_json()["cards"]
    assert (first["id"], second["weaknesses"]) == (RANGE.id, [])
    assert first["weaknesses"][0]["quotations"] == ["A bridge makes ambulances 3 to 13 times faster."]


@pytest.mark.parametrize(
    "false",
    [
        finding(point='It says "the trial was repeated".'),
        finding(point='It says "kill forty islanders a year".'),
        finding(sentences=[9]),
        finding("power tag", sentences=[]),
    ],
)
def test_a_finding_that_the_card_does_not_show_is_dropped_and_counted(case, false):
    done = scouted(case, coach=Coach([false]))
    assert not done.cards[0].weaknesses
    assert sum(reason.startswith("finding") for reason in done.report.dropped) == 1


def test_words_that_are_read_cannot_be_called_skipped(tmp_path):
    case = document(tmp_path / "1AC.docx", (4, PLAN), SOUND)
    assert not scouted(case, coach=Coach([finding(point="They skip it.")])).cards[0].weaknesses


def test_a_second_reader_can_strike_a_finding_or_a_missing_step(case):
    report = scouted(case, coach=Coach(refuted=[1])).report
    assert (report.cards[0].weaknesses, len(report.missing_steps)) == ((), 1)
    report = scouted(case, coach=Coach(refuted=[2])).report
    assert (len(report.cards[0].weaknesses), report.missing_steps) == (1, ())


def test_a_question_with_a_false_quotation_is_never_asked(case):
    assert [each.question for each in scouted(case).questions] == ["It may be 3 times?"]


def test_the_word_file_reads_back_as_the_blocks_that_were_written(case, library, tmp_path):
    done = scouted(case, library, out=tmp_path / "out.docx")
    assert headings(done) == [
        *(f"{slot} — {name}{rest}" for name in ("Toll DA", "Ferry CP") for slot, rest in SHELL_BLOCKS),
        "1NC — AT: Ambulance Advantage",
        "2NC — AT: Ambulance Advantage",
    ]
    back = read_files(done.files[0], "neg").blocks
    assert [(each.title, each.use) for each in back] == [(b.heading, b.use) for b in done.report.blocks]
    assert [[card.read for card in each.cards] for each in back] == [
        [card.read for card in block.cards] for block in done.report.blocks
    ]
    assert [each.words for each in back] == [block.words for block in done.report.blocks]
    assert [[move.part for move in each.moves] for each in back if each.use == "shell"] == [
        ["uniqueness", "link", "impact"],
        ["text", "solvency", "net benefit"],
    ]
    (text,) = (move for each in back for move in each.moves if move.is_proposal)
    styles = {each.text: each.style.style_id for each in docx.Document(done.files[0]).paragraphs}
    assert styles["2. No link: Bridge clinics matter."] == "Heading4"
    assert (styles[text.text], styles["1. Amsel gives a range."]) == ("Heading4", "Analytic")
    assert {style for words, style in styles.items() if "3 to 13" in words} == {"DebaterNote"}


def test_a_shell_without_a_card_for_each_step_is_left_to_research(case, library):
    coach = Coach(
        blocks={"Toll DA": [("uniqueness", "tolls"), line("It links.", "link"), ("impact", "taxes")]}
    )
    done = scouted(case, library, coach)
    assert not any("Toll DA" in heading for heading in headings(done))
    assert [(need.position, "link" in need.claim) for need in done.report.needs_research] == [
        ("Toll DA", True)
    ]
    assert [(each.name, each.lacking) for each in done.strategies] == [("Last", ()), ("Both", ("Toll DA",))]


def test_no_card_is_read_twice_unopened_or_from_the_other_side(case, library):
    lines = [("no link", subject) for subject in ("tolls", "clinics", "clinics", "unheard")]
    coach = Coach(blocks={"": lines})
    (frontline,) = scouted(case, library, coach).frontlines
    assert [card.author for card in frontline.cards] == ["Authorclinics"]
    assert not any(THEIRS.author in prompt.user for prompt in coach.prompts)


def test_a_double_turn_and_a_line_on_a_dropped_card_are_not_written(case, library):
    lines = [line("It slows them.", "link turn"), line("Slow is good.", "impact turn")]
    lines += [("no link", "clinics"), line("Authorclinics proves it.")]
    done = scouted(case, library, Coach(blocks={"": lines}, verdict=("reject", "")))
    assert [each.text for each in done.frontlines[0].lines] == ["It slows them."]
    assert "Bridge clinics matter." in [need.claim for need in done.report.needs_research]


def test_a_frontline_with_no_answer_left_has_no_extension(case):
    done = scouted(case, coach=Coach(blocks={"": [line('Amsel says "it is all a fraud".')]}))
    assert not done.report.blocks
    assert "Ambulance Advantage" in [need.position for need in done.report.needs_research]


def test_a_mended_tag_has_to_pass_the_checks_in_code(case, library):
    mended = scouted(case, library, Coach(verdict=("mend", "A bridge may matter.")))
    assert mended.frontlines[0].lines[-1].text == "A bridge may matter."
    overdone = scouted(case, library, Coach(verdict=("mend", "A bridge costs 900 lives.")))
    assert not any(block.cards for block in overdone.report.blocks)


def test_the_first_strategy_fits_its_speech_and_a_trimmed_card_waits_for_the_next(case, library):
    long = [line(f"Answer {n}: {'very ' * 80}weak.") for n in range(4)]
    done = scouted(case, library, Coach(blocks={"": [*long, ("no link", "clinics")]}), wpm=80)
    assert 400 < done.to_json()["strategies"][0]["seconds"]["1NC"] <= 480
    assert [each.text[:8] for each in done.frontlines[0].lines] == ["Answer 0", "Answer 1", "Answer 2"]
    assert [card.author for card in done.report.blocks[-1].cards] == ["Authorclinics"]


def test_with_no_library_there_are_still_findings_questions_and_analytics(case):
    done = scouted(case)
    assert done.cards[0].weaknesses and done.questions
    assert [each.text for each in done.frontlines[0].lines] == ["Amsel gives a range."]
    assert {need.position for need in done.report.needs_research} == {"Toll DA", "Ferry CP"}


def test_our_own_case_gets_answers_to_what_it_will_meet(case, library):
    blocks = {name: [line("It is wrong.")] for name in ("Toll DA", "Ferry CP", "")}
    done = scouted(case, library, Coach(blocks=blocks), ours=True)
    assert headings(done) == [
        *(f"{slot} — AT: {name}" for name in ("Toll DA", "Ferry CP") for slot in ("2AC", "1AR")),
        *(f"{slot} — Ambulance Advantage" for slot in ("2AC", "1AR")),
        "2AC — Ambulance Advantage — AT: No link",
    ]
    assert (done.report.side, done.questions[0].answer) == ("aff", "Yes.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "side", "ours", "slots"),
    [
        ("public-forum", "pro", False, {"ConCase", "ConRebuttal", "ConSummary"}),
        ("public-forum", "con", False, {"ProCase", "ProRebuttal", "ProSummary"}),
        ("public-forum", "con", True, {"ConRebuttal", "ConSummary"}),
        ("lincoln-douglas", "aff", False, {"NC", "NR"}),
        ("lincoln-douglas", "neg", False, {"1AR", "2AR"}),
        ("lincoln-douglas", "aff", True, {"1AR", "2AR"}),
    ],
)
def test_each_format_has_its_own_speeches_and_kinds(tmp_path, library, format, side, ours, slots):
    case = document(tmp_path / "case.docx", (2, "Contention 1: Ambulances"), RANGE, SOUND)
    coach = Coach(positions={"Ferry": "counterplan", "Toll": "contention"})
    coach.blocks = {"Toll": coach.blocks["Toll DA"] + [line("So it is.")], **coach.blocks}
    if side == "con":
        library = Library(tmp_path / "pro.duckdb")
        library.add_cards([each.but(origin=Origin()) for each in OURS], "test")
    done = scouted(case, library, coach, format=format, side=side, ours=ours)
    assert {block.slot for block in done.report.blocks} == slots
    assert format != "public-forum" or not any("Ferry" in heading for heading in headings(done))


@pytest.mark.parametrize(
    ("name", "entries", "expected"),
    [
        ("a", [(1, "1AC"), (4, PLAN), RANGE, (1, "2AC"), SOUND], ("hs-policy", "1AC")),
        (
            "a",
            [(4, "We negate."), (2, "Contention 1"), RANGE, (2, "A2 Tolls"), SOUND],
            ("public-forum", "ConCase"),
        ),
        ("con-r2", [(1, "1NC"), RANGE, (1, "2NC"), SOUND], ("public-forum", "ConCase")),
        (
            "a",
            [(4, "I affirm. My value is justice, and my criterion is health."), RANGE],
            ("lincoln-douglas", "AC"),
        ),
    ],
)
def test_the_case_is_taken_alone_and_a_guess_is_called_one(tmp_path, name, entries, expected):
    read = read_case(document(tmp_path / f"{name}.docx", *entries), BOOK)
    assert (read.format.name, read.speech.slot) == expected
    assert [card.id for card in read.speech.cards] == [RANGE.id]
    assert "guess" in read.notes[0]


def test_a_stopped_run_goes_on_without_paying_twice(case, library):
    whole, resumed = Coach(), Coach()
    expected = scouted(case, library, whole).report
    with pytest.raises(CapReached):
        scouted(case, library, resumed, cap=expected.usage.input_tokens * 1e-6, at_once=1)
    assert 0 < resumed.asked.total() < whole.asked.total()
    assert scouted(case, library, resumed).report == expected
    assert resumed.asked == whole.asked
    assert abs(estimate_scouting(case, library=library, model=MODEL).calls - whole.asked.total()) <= 3


def test_every_call_begins_with_the_same_opening(case, library):
    scouted(case, library, coach := Coach())
    assert len({(each.system, each.user[: each.shared[0]]) for each in coach.prompts}) == 1


@pytest.mark.slow
def test_the_largest_case_fits_a_short_context_and_forty_calls_even_with_retries(tmp_path, monkeypatch):
    monkeypatch.setenv("DEBATER_COMPAT_CONTEXT", "16000")
    filler = "Nothing more was measured in that year. " * 90
    cards = [cut("Bridges help", f"Name{n}", f"<mark>Bridge {n} helps.</mark> {filler}") for n in range(60)]
    sheets = [each for n in range(12) for each in ((2, f"Contention {n}x"), *cards[5 * n : 5 * n + 5])]

    class Careless(Coach):
        async def __call__(self, *request):
            reply = await super().__call__(*request)
            return reply if self.asked.total() % 2 else "Hello!"

    done = scouted(document(tmp_path / "pro.docx", *sheets), coach=(coach := Careless()))
    assert coach.asked.total() == 40
    assert max(len(each.system + each.user) for each in coach.prompts) < 3 * 11_000
    assert any("40 calls" in warning for warning in done.report.warnings)


@pytest.mark.parametrize("seed", range(4))
def test_any_reply_that_fits_the_schema_gives_a_true_report(case, library, tmp_path, seed):
    class Wild(Coach):
        async def __call__(self, model, prompt, schema, seat):
            tame = schema.__name__ == "Readings" or (schema.__name__ == "GamePlan" and seed > 1)
            return await (super().__call__ if tame else RandomAnswerer(seed))(model, prompt, schema, seat)

    report = scouted(case, library, Wild(), ours=bool(seed % 2), out=tmp_path / "out.docx").report
    assert report.cards[0].proves
    for block in report.blocks:
        assert all(
            spaced(card.text) in {spaced(each.text) for each in (*OURS, THEIRS)} for card in block.cards
        )
        assert not any(
            same_evidence(one, other) for at, one in enumerate(block.cards) for other in block.cards[:at]
        )
        assert not misquoted(" ".join(each.text for each in block.lines), [RANGE.text, SOUND.text])


def test_a_small_model_is_not_asked_and_the_report_says_so(case, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli("scout", case, "--model", "local", "--json")
    shown = json.loads(ran.out)
    (lead,) = shown["cards"][0]["weaknesses"]
    assert (lead["by"], lead["kind"], shown["usage"]["calls"]) == ("code", "highlighting", 0)
    assert [shown[name] for name in ("questions", "strategies", "frontlines")] == [[], [], []]
    assert "code alone" in ran.err and "code alone" in (tmp_path / "vs-case.html").read_text(encoding="utf-8")


def test_the_page_shows_what_a_card_or_a_model_says_as_text(tmp_path):
    attack = "<script>alert(1)</script>"
    case = document(tmp_path / "1AC.docx", (4, PLAN), RANGE.but(tag=attack, cite=attack))
    done = scouted(case, coach=Coach([finding(point=attack)]))
    for page in (done.save(tmp_path / "a.html").read_text(encoding="utf-8"), done._repr_html_()):
        assert "&lt;script&gt;" in page and "<script" not in page


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"out": "out.pdf"}, ".docx"),
        ({"out": "case.docx"}, "exists"),
        ({"library": "none.duckdb"}, "no library"),
        ({"side": "both"}, "aff or neg"),
        ({"format": "chess"}, "public-forum"),
        ({"wpm": 5}, "80 to 500"),
    ],
)
def test_a_bad_option_is_refused_before_any_call(case, monkeypatch, options, fix):
    monkeypatch.chdir(case.parent)
    with pytest.raises(InputError, match=fix):
        scout(case, model=MODEL, answerer=(coach := Coach()), **options)
    assert not coach.asked


def test_a_document_with_no_case_is_refused(tmp_path):
    with pytest.raises(InputError, match="no case"):
        scouted(document(tmp_path / "a.docx", (1, "2AC"), RANGE), format="hs-policy")
    with pytest.raises(InputError, match="no case"):
        scouted(document(tmp_path / "b.docx", (1, "Notes")))


def test_an_estimate_calls_no_model_and_writes_nothing(case, cli, monkeypatch):
    monkeypatch.chdir(case.parent)
    ran = cli("scout", case, "--model", "anthropic:claude-sonnet-4-5", "--estimate", "--json")
    assert json.loads(ran.out)["dollars"][0] > 0
    assert list(case.parent.iterdir()) == [case]


def test_replies_that_read_no_card_do_not_end_the_next_try(case):
    async def idle(*_):
        return json.dumps({"cards": []})

    with pytest.raises(ReplyError, match="Try again"):
        scout(case, model=MODEL, answerer=idle)
    assert scout(case, model=MODEL, answerer=Coach()).cards[0].weaknesses


def test_a_document_with_every_policy_speech_is_policy_even_with_no_plan(tmp_path):
    speeches = [(1, slot.name) for slot in Playbook().format("hs-policy").slots]
    path = document(tmp_path / "round.docx", *(each for label in speeches for each in (label, RANGE)))
    assert read_case(path, Playbook()).format.name == "hs-policy"
