import asyncio
import json
import re
from types import SimpleNamespace

import pytest

from debater.api.counter import BlockWriter, read_counter, save_block
from debater.arguments.counter import best_answer
from debater.core.counters import Parts
from debater.core.errors import CapReached, InputError
from debater.core.events import Seat
from debater.journal import Playbook
from debater.library import Library
from debater.library.word import Analytic, Heading, read_document
from debater.models import Calls, Inference, parse_model
from debater.render.counter import counter_json, counter_text
from debater.render.word.documents import cards_document

MODEL = "compat:writer@http://127.0.0.1/v1"
THEIRS = "Voting should be mandatory."
ACCEPT = {"comments": "", "missed": [], "contradictions": [], "stance": "opposes", "verdict": "accept"}
REVISE = ACCEPT | {"comments": "Give a case.", "verdict": "revise"}


def vote_for(claim):
    return lambda prompt: {"reason": "", "best": re.search(rf'(\w)\. "{claim}', prompt)[1]}


class Script:
    """Stands in for every model. A role's replies are used in turn, and the last is repeated."""

    def __init__(self, **replies):
        self.asked = []
        self.replies = {
            "claims": [{"claims": ["Red.", "Green.", "Blue.", "green"]}],
            "vote": [vote_for("Green")],
            "reasoning": [{"warrant": f"Reason {n}.", "cards": ["b", "B", "Z"]} for n in (1, 2, 3, 4)],
            "concession": [{"concession": "Granted."}],
            "argument": [{"argument": f"Draft {n}."} for n in range(1, 9)],
            **{role: [ACCEPT] for role in ("critic", "evaluator", "judge")},
        } | replies

    def prompts(self, role):
        return [prompt for each, prompt in self.asked if each == role]

    async def __call__(self, model, prompt, schema, seat):
        role = seat.role.removeprefix("counter/")
        reply = self.replies[role][min(len(self.prompts(role)), len(self.replies[role]) - 1)]
        self.asked.append((role, prompt.user))
        return json.dumps(reply(prompt.user) if callable(reply) else reply)


def answer(script, parts=None, **options):
    return BlockWriter(MODEL, answerer=script, **options).counter(THEIRS, parts)


def entailment(monkeypatch, verdicts):
    """An entailment model that is sure only of these (premise, hypothesis) pairs."""
    sure = {"affirms": Inference(1, 0, 0), "denies": Inference(0, 0, 1), None: Inference(0, 1, 0)}
    model = SimpleNamespace(score=lambda pairs: [sure[verdicts.get(pair)] for pair in pairs])
    monkeypatch.setattr("debater.arguments.counter.brief.load_entailment", lambda: model)


def test_each_part_is_written_from_those_before_it():
    script = Script()
    result = answer(script)
    order = ["claims", "vote", "vote", "reasoning", "critic", "concession", "argument", "evaluator"]
    assert [role for role, _ in script.asked] == order
    assert [(each.text, each.votes) for each in result.candidates] == [
        ("Green.", 2),
        ("Red.", 0),
        ("Blue.", 0),
    ]
    assert all(part in script.prompts("argument")[0] for part in ("Green.", "Reason 1.", "Granted."))
    assert (result.argument, result.satisfied, result.usage.calls) == ("Draft 1.", None, 8)


def test_a_third_voter_settles_a_split():
    result = answer(Script(vote=[vote_for("Red"), vote_for("Blue")]))
    assert (result.claim, result.candidates[0].votes) == ("Blue.", 2)


def test_a_voter_who_always_picks_the_first_letter_makes_no_majority():
    result = answer(Script(vote=[{"reason": "", "best": "A"}]))
    assert [each.votes for each in result.candidates] == [1, 1, 1]


def test_the_reasoning_is_written_at_most_three_times_and_the_argument_refined_once():
    script = Script(critic=[REVISE], evaluator=[REVISE])
    result = answer(script)
    assert (result.reasoning, result.argument) == ("Reason 3.", "Draft 2.")
    assert all(draft.feedback[0].comments == "Give a case." for draft in result.drafts)
    assert all("Give a case." in script.prompts(role)[1] for role in ("reasoning", "argument"))
    assert "Still to improve: Give a case." in counter_text(result)


def test_entailment_vetoes_what_the_models_accept(monkeypatch):
    wrong = {("Red.", THEIRS): "affirms", ("Reason 1.", "Green."): "denies", ("Draft 1.", THEIRS): "affirms"}
    entailment(monkeypatch, wrong)
    script = Script()
    result = answer(script)
    assert "Red." not in [each.text for each in result.candidates]
    assert (result.reasoning, result.argument) == ("Reason 2.", "Draft 2.")
    assert "The stance is wrong" in script.prompts("argument")[1]


def test_a_refinement_that_changes_sides_is_not_the_answer():
    assert answer(Script(evaluator=[REVISE, ACCEPT | {"stance": "supports"}])).argument == "Draft 1."
    assert "stance check" in answer(Script(evaluator=[ACCEPT | {"stance": "evades"}])).warnings[0]


def test_a_long_draft_is_sent_back():
    script = Script(argument=[{"argument": "Word " * 40}, {"argument": "Short."}])
    assert answer(script, words=30).argument == "Short."
    assert "It has 40 words. Cut it to 30." in script.prompts("argument")[1]


def test_a_judge_sends_it_back_until_content_or_the_limit():
    objection = REVISE | {"missed": ["turnout"], "contradictions": ["free and forced"]}
    script = Script(judge=[objection, objection, ACCEPT])
    result = answer(script, until_satisfied=True)
    assert (result.argument, result.satisfied) == ("Draft 3.", True)
    assert all(each in script.prompts("argument")[1] for each in ("Missed: turnout", "free and forced"))
    result = answer(Script(judge=[objection]), until_satisfied=True, limit=4)
    assert (result.argument, result.satisfied) == ("Draft 5.", False)


def test_supplied_parts_are_kept_word_for_word():
    script = Script()
    result = answer(script, Parts(claim="Mine.", concession="My grant.", argument="My draft."))
    assert (result.claim, result.concession, result.argument) == ("Mine.", "My grant.", "My draft.")
    assert [role for role, _ in script.asked] == ["reasoning", "critic", "evaluator"]


def test_an_edit_to_a_saved_answer_redoes_only_the_parts_after_it(tmp_path):
    saved = counter_json(answer(Script(), library=Library.practice()))
    (tmp_path / "a.json").write_text(json.dumps(saved | {"reasoning": "Better."}), encoding="utf-16")
    script = Script()
    result = BlockWriter(MODEL, answerer=script).again(read_counter(tmp_path / "a.json"))
    assert (result.claim, result.reasoning) == ("Green.", "Better.")
    assert [role for role, _ in script.asked] == ["concession", "argument", "evaluator"]
    assert result.kept(claim="New.", concession="Mine.") == Parts(claim="New.", concession="Mine.")


def test_the_reasoning_rests_on_offered_cards_which_reach_the_block_unchanged(tmp_path):
    library, claim = Library.practice(), "Buses in villages will run empty and waste the budget."
    card = library.search(claim, 2)[1]
    true = " ".join(card.text.split()[:4])
    script = Script(argument=[{"argument": f'It says “{true}” and "buses cure every disease".'}])
    result = answer(script, Parts(claim=claim), library=library)
    assert result.cards == (card,)
    assert card.read[:60] in script.prompts("critic")[0]
    assert result.argument == f"It says “{true}” and buses cure every disease."
    assert "Fiction" in counter_text(result)
    document = read_document(save_block(result, tmp_path / "block.docx"))
    assert Heading(3, f"AT: {THEIRS}") in document.entries
    assert result.argument in [each.text for each in document.entries if isinstance(each, Analytic)]
    assert [(each.id, each.tag, each.read) for each in document.cards] == [(card.id, card.tag, card.read)]


def test_a_card_that_denies_the_claim_is_not_offered(monkeypatch):
    library, claim = Library.practice(), "Buses in villages will run empty."
    first = library.search(claim, 1)[0]
    entailment(monkeypatch, {(first.tag, claim): "denies"})
    script = Script(reasoning=[{"reasoning": "Plainly.", "cards": []}])
    assert "analytic" in answer(script, Parts(claim=claim), library=library).warnings[0]
    assert "# Cards" in script.prompts("reasoning")[0]
    assert first.read[:60] not in script.prompts("reasoning")[0]


def test_a_small_model_writes_one_sentence_a_call():
    said = {
        role: [{"sentence": f"The {role}."}] for role in ("claims", "reasoning", "concession", "argument")
    }
    script = Script(**said)
    result = BlockWriter("local", answerer=script).counter(THEIRS)
    assert result.argument == "The claims. The reasoning. The concession. The argument."
    assert max(len(prompt.split()) for _, prompt in script.asked) < 40


def test_each_tag_of_a_case_is_answered_with_its_card_in_view(tmp_path):
    cards = Library.practice().search("ferries", 2)
    (tmp_path / "1ac.docx").write_bytes(cards_document("1AC", cards))
    script = Script()
    result = BlockWriter(MODEL, answerer=script).counter_case(tmp_path / "1ac.docx")
    assert [(each.proposition, each.context) for each in result.answers] == [(c.tag, c.read) for c in cards]
    assert result.usage.calls == len(script.asked) == sum(each.usage.calls for each in result.answers)


@pytest.mark.parametrize("lead_in", ["Indeed,", "Extinction.", "And as one study finds:"])
def test_a_tag_that_only_leads_in_gives_way_to_what_its_card_says(tmp_path, lead_in):
    (card,) = Library.practice().search("ferries", 1)
    (tmp_path / "1ac.docx").write_bytes(cards_document("1AC", [card.but(tag=lead_in)]))
    (result,) = BlockWriter(MODEL, answerer=Script()).counter_case(tmp_path / "1ac.docx").answers
    assert result.proposition.startswith(f"{card.spoken_cite}: {card.read[:20]}")


@pytest.mark.parametrize(
    "text",
    [
        "# Case\r\n\r\nBuses cut the cost\r\nof travel.\r\n\r\nBuses get children to school.\r\n",
        "Contention One\nBuses cut the cost of travel.\nBuses get children to school.",
        "1. Buses cut the cost\n   of travel.\n2. Buses get children to school.",
    ],
)
def test_one_failure_in_a_case_loses_no_other_answer(tmp_path, text):
    (tmp_path / "case.txt").write_bytes(text.encode("utf-8-sig"))
    script = Script(claims=[lambda prompt: {"claims": [] if "school" in prompt else ["Green."]}])
    result = BlockWriter(MODEL, answerer=script).counter_case(tmp_path / "case.txt")
    assert [each.proposition for each in result.answers] == ["Buses cut the cost of travel."]
    assert list(result.unanswered) == ["Buses get children to school."]


def test_a_case_with_no_answer_at_all_is_an_error(tmp_path):
    (tmp_path / "case.txt").write_text(THEIRS, encoding="utf-8")
    with pytest.raises(CapReached):
        BlockWriter(MODEL, answerer=Script(), cap=0).counter_case(tmp_path / "case.txt")


@pytest.mark.parametrize("text", ["", " ... ", "word " * 3001], ids=["empty", "no words", "too long"])
def test_an_unusable_text_is_refused_before_any_call(text):
    script = Script()
    with pytest.raises(InputError):
        BlockWriter(MODEL, answerer=script).counter(text)
    assert not script.asked


def test_an_analytic_for_a_round_fits_its_words_and_takes_our_side():
    def analytic(script):
        seat, calls = Seat(side="neg", role="writer"), Calls(answerer=script)
        options = {"calls": calls, "model": parse_model(MODEL), "playbook": Playbook(), "seat": seat}
        return asyncio.run(best_answer(THEIRS, stance="Keep it voluntary.", words=6, **options))

    script = Script(argument=[{"argument": "Force fails. It breeds spite. Turnout would rise. Vote no."}])
    assert analytic(script) == "Force fails. Vote no."
    assert "Keep it voluntary." in script.prompts("claims")[0]
    assert analytic(Script(evaluator=[ACCEPT | {"stance": "supports"}])) == ""
