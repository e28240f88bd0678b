import json
import random
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater import CapReached, Card, InputError, Library, Research, Side
from debater.bench.random_answers import random_answer
from debater.core.highlighting import skipped_qualifiers
from debater.library.cutting import Article
from debater.prep.research.passages import passages
from debater.reading.files import read_files
from debater.render.word import cards_document
from tests.mock_providers import MockProviders
from tests.prep.researching import (
    FERRIES,
    MODEL,
    RESOLUTION,
    TOLLS,
    Researcher,
    articles,
    cut,
    page,
    reading,
    research,
)


@pytest.fixture(autouse=True)
def key(fresh_home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")


def test_cards_are_filed_by_side_position_and_part_and_a_gap_is_filled(tmp_path):
    job = research(tmp_path, out=tmp_path / "files")
    topic = job.run()
    assert [
        (*card.origin.headings, card.spoken_cite, card.text) for card in job.library.filed(topic.source)
    ] == [
        ("Aff", "Health Advantage", "Uniqueness", "Okafor 24", FERRIES[0]),
        ("Aff", "Health Advantage", "Link", "Okafor 24", FERRIES[1]),
        ("Aff", "Health Advantage", "Impact", "Okafor 24", FERRIES[2]),
        ("Neg", "Budget DA", "Uniqueness", "Lind 23", TOLLS[0]),
        ("Neg", "Budget DA", "Link", "Lind 23", TOLLS[1]),
        ("Neg", "AT: Health Advantage", "Link turn", "Lind 23", TOLLS[1]),
    ]
    assert [(each.position.name, each.missing) for each in topic.positions] == [
        ("Health Advantage", ()),
        ("Budget DA", ("impact",)),
    ]
    assert "lacks a card for: impact" in str(topic) and topic.new_cards == 5
    assert topic.cards[4].read == "3 to 13 times the harbour fund."
    assert not job.library.search("harbour fund", side="aff")
    blocks = read_files([tmp_path / "files" / "Neg.docx"], Side.NEG).blocks
    assert [(block.use, [card.text for card in block.cards]) for block in blocks] == [
        ("shell", TOLLS[:2]),
        ("frontline", TOLLS[1:2]),
    ]


def test_a_second_run_reads_only_what_is_new_and_keeps_the_rest(tmp_path):
    folder = articles(tmp_path / "articles")
    research(tmp_path, sources=folder / "ferries.txt").run()
    (folder / "ferries.txt").rename(folder / "renamed.txt")
    researcher = Researcher(FileAudit={"positions": []})
    topic = research(tmp_path, researcher, folder).run()
    assert researcher.names().count("FirstReading") == 1
    assert (topic.count(), topic.new_cards, topic.read_before) == (5, 2, 1)

    idle = Researcher()
    job = research(tmp_path, idle, sources=())
    assert job.estimate().calls == 0
    assert job.run().positions == topic.positions and not idle.asked


def test_the_cap_stops_it_and_no_call_is_paid_for_twice(tmp_path):
    whole, stopped = Researcher(), Researcher()
    (tmp_path / "whole").mkdir()
    topic = research(tmp_path / "whole", whole).run()
    with pytest.raises(CapReached, match="again"):
        research(tmp_path, stopped, cap=topic.usage.cost / 2).run()
    assert 0 < len(stopped.asked) < len(whole.asked)
    assert research(tmp_path, stopped).run().cards == topic.cards
    assert stopped.asked == whole.asked


def test_a_bad_source_is_named_and_the_rest_go_on(tmp_path):
    folder = articles(tmp_path / "articles")
    (folder / "broken.pdf").write_bytes(b"not a PDF")
    (folder / "digest.txt").write_text("Twelve readers wrote in this week.")
    (folder / "photo.png").write_bytes(b"")
    theirs = Card(tag="Cut", cite="Roe 20", author="Roe", year=2020, text=TOLLS[2], highlight=[(0, 4)])
    (folder / "1NC.docx").write_bytes(cards_document("", [theirs]))

    def first(prompt):
        mixed = reading("", "", cut("1", "Readers wrote", "aff"), holds="other people's texts")
        return mixed if "Twelve readers" in prompt else Researcher().FirstReading(prompt)

    topic = research(tmp_path, Researcher(FirstReading=first), folder).run()
    skipped = {name.rpartition("/")[2]: why for name, why in topic.skipped}
    assert skipped.keys() == {"broken.pdf", "digest.txt", "photo.png", "1NC.docx"}
    assert "evidence add" in skipped["1NC.docx"] and topic.count() == 5


def test_a_cite_has_only_words_that_the_source_prints(tmp_path):
    made_up = reading("Ada Lovelace", "March 4, 2026", cut("4", "Storms stop the ferry", "aff"))
    source = articles(tmp_path / "articles") / "ferries.txt"
    topic = research(tmp_path, Researcher(FirstReading=made_up, FileAudit={"positions": []}), source).run()
    (card,) = topic.cards
    assert (card.author, card.year) == ("", None) and "Harbourmaster" not in card.cite
    assert "gives no author" in topic.warnings[0]


def test_the_review_retags_and_drops_and_no_tag_keeps_a_number_that_is_not_read(tmp_path):
    verdicts = [
        ("retag", "Storms stopped the ferry on 40 days"),
        ("drop", ""),
        ("retag", "It lasts 99 years"),
    ]
    listed = [
        {"card": n, "fault": "", "verdict": v, "tag": tag}
        for n, (v, tag) in enumerate([*verdicts, ("keep", "")], 1)
    ]
    topic = research(tmp_path, Researcher(CutReview={"verdicts": listed}, FileAudit={"positions": []})).run()
    assert {card.tag for card in topic.cards} == {verdicts[0][1], "A bridge drains the harbour fund"}
    assert topic.dropped == 2


def test_cards_that_cannot_be_reviewed_are_not_filed(tmp_path):
    with pytest.raises(InputError, match="could not be checked"):
        research(tmp_path, Researcher(CutReview={"verdicts": []})).run()
    assert len(Library(tmp_path / "cards.duckdb")) == 0


def test_a_word_file_that_was_edited_is_never_written_over(tmp_path):
    out = tmp_path / "topic.docx"
    research(tmp_path, out=out).run()
    research(tmp_path, out=out).run()
    out.write_bytes(b"edited")
    with pytest.raises(InputError, match="Move it"):
        research(tmp_path, out=out).run()
    assert out.read_bytes() == b"edited"


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "--from"),
        ({"sources": "nowhere", "model": MODEL}, "no file or folder nowhere"),
        ({"sources": ".", "model": "local"}, "debater setup"),
        ({"web": True, "model": "local"}, "search"),
        ({"sources": ".", "format": "impromptu"}, "Nobody reads cards"),
    ],
)
def test_what_cannot_work_is_refused_before_any_call(options, advice):
    with pytest.raises(InputError, match=advice):
        Research(RESOLUTION, **options).estimate()


def test_public_forum_has_no_plan_or_counterplan(tmp_path):
    proposed = [("neg", "counterplan", "Tunnel CP"), ("aff", "case", "Case"), ("aff", "contention", "Health")]
    plan = {
        "positions": [
            {"side": s, "kind": k, "name": n, "story": "", "text": "Do it."} for s, k, n in proposed
        ]
    }
    topic = research(tmp_path, Researcher(TopicPlan=plan), format="public-forum").run()
    assert [(each.position.name, each.position.text) for each in topic.positions] == [("Health", "")]


def test_the_command_states_the_cost_first_and_gives_what_python_does(tmp_path, cli, monkeypatch):
    researcher = Researcher()
    command = ["research", RESOLUTION, "--from", articles(tmp_path / "articles"), "--model", MODEL, "--json"]
    with MockProviders(answer=lambda request: researcher.answer(request.name, request.user)) as mock:
        mock.use(monkeypatch)
        assert json.loads(cli(*command, "--estimate").out)["calls"] > 2 and not mock.requests
        done = cli(*command)
    assert done.err.startswith("Estimate: About $")
    shown, expected = json.loads(done.out), research(tmp_path).run().to_json()
    assert (shown["cards"], shown["positions"]) == (expected["cards"], expected["positions"])


def test_a_round_on_a_topic_with_no_cards_offers_research(cli):
    assert "debater research" in cli("case", "Resolved: The moon should be mined").err


@pytest.mark.parametrize("seed", range(3))
def test_whatever_a_model_replies_each_body_is_verbatim(tmp_path, seed):
    dice, plain = random.Random(seed), Researcher()

    async def wild(model, prompt, schema, seat):
        if schema.__name__ == "CutReview":
            return await plain(model, prompt, schema, seat)
        reply = random_answer(schema.model_json_schema(), dice)
        if "cards" in reply:
            starts = dice.sample(range(9), 4)
            reply["cards"] += [cut(f"{at}-{at + dice.randrange(4)}", "A tag", "aff") for at in starts]
        return json.dumps(reply | {"holds": "one work"} if "holds" in reply else reply)

    cards = research(tmp_path, wild).run().cards
    sources = [
        each.replace("\n\n", "\n")
        for each in (page(FERRIES), page(TOLLS, "Remarks by Per Lind", "Given May 2, 2023"))
    ]
    assert cards and all(any(card.text in source for source in sources) for card in cards)


POINTERS = st.lists(
    st.from_regex(r"\d{1,2}(-\d)?(: (be cheap|pay … one|bridge))?", fullmatch=True), max_size=4
)


@given(POINTERS, st.frozensets(st.integers(0, 6)), st.integers(5, 80))
def test_a_card_is_unbroken_paragraphs_and_skips_no_negation(pointers, gaps, words):
    article = Article(paragraphs=(*FERRIES, *TOLLS), gaps=gaps)
    unbroken = "".join(f"{'|' * (at in gaps)}\n{each}" for at, each in enumerate(article.paragraphs))
    parts = passages(article, words)
    assert "".join("".join(part.paragraphs) for part in parts).replace(" ", "") == "".join(
        article.paragraphs
    ).replace(" ", "")
    for card in filter(None, (part.card(pointers, [1, 99], article) for part in parts)):
        assert card.text in unbroken and not skipped_qualifiers(card)


def outline(topic):
    return [(e.position.but(story=""), e.steps, e.answers) for e in topic.positions]


@pytest.mark.parametrize("sources", [[], None])
def test_a_library_that_has_moved_keeps_its_positions(tmp_path, sources):
    before = research(tmp_path).run()
    (moved := tmp_path / "moved").mkdir()
    shutil.copy(tmp_path / "cards.duckdb", moved)
    after = research(moved, sources=sources).run()
    assert outline(after) == outline(before) != []
    assert "headings" in after.warnings[0]


def test_a_card_corrected_to_the_other_side_leaves_its_shell(tmp_path):
    job = research(tmp_path)
    storms = job.run().cards[0]
    job.library.edit(storms.id, side="neg")
    topic = research(tmp_path, out=tmp_path / "out").run()
    assert storms.id not in {card.id for step in topic.positions[0].steps for card in step.cards}
    assert storms.id not in {
        c.id for b in read_files(tmp_path / "out/Aff.docx", "aff").blocks for c in b.cards
    }


@pytest.mark.parametrize("out", ["files", "both.docx"])
def test_files_for_both_sides_give_each_its_own_blocks(tmp_path, out):
    filings = [[1], [2], [11], [11, 7]]
    reply = {"filings": [{"card": n, "places": places} for n, places in enumerate(filings, 1)]}
    answerer = Researcher(Filings=reply, SecondReading={"cards": []})
    topic = research(tmp_path, answerer, out=tmp_path / out).run()
    for side in Side:
        read = {card.text for block in read_files(tmp_path / out, side).blocks for card in block.cards}
        assert read == {card.text for card in topic.cards if card.origin.side is side}


def test_a_source_with_no_name_is_not_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(articles(tmp_path / "private"))
    with pytest.raises(InputError, match="no name"):
        research(tmp_path, sources=[""]).run()


def test_an_empty_folder_is_named(tmp_path):
    (empty := tmp_path / "empty").mkdir()
    assert str(empty) in dict(research(tmp_path, sources=[empty, articles(tmp_path / "a")]).run().skipped)


def test_sources_are_not_blamed_for_a_review_that_failed(tmp_path):
    with pytest.raises(InputError, match=r"^No card .* review"):
        research(tmp_path, Researcher(CutReview="No.")).run()
