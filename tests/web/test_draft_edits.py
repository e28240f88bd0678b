"""A kept draft: edits from several tabs, corrections, and what earlier releases stored."""

import json
from itertools import count
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.drafts import SpeechDraft
from debater.core.errors import InputError
from debater.journal import Playbook
from debater.reading.speeches import flow_by_signposts
from debater.web.corrections import DraftFlow, row_of
from debater.web.draft_edits import edited
from debater.web.drafts import KeptDraft, read_draft
from tests.building import FOR_AFF, due_2ac

ROUND = due_2ac()
IDS = count()
TWO = "On the Budget DA, no link: bonds pay for it.\n\nOn Blackouts, storms are rare here."


def after(kept, *edits):
    sent = [{"id": f"edit{next(IDS)}"} | edit for edit in edits]
    return edited(SimpleNamespace(read=lambda: kept, round=ROUND), sent)


def write(piece, was, to):
    return {"do": "write", "piece": piece, "was": was, "to": to}


def flow_of(source):
    return DraftFlow(speech=flow_by_signposts(ROUND, source, Playbook()), of="")


def correct(flow, at, **changes):
    key, move = list(flow.moves.items())[at]
    return {
        "do": "correct",
        "piece": key,
        "words": move.text,
        "was": row_of(move),
        "to": row_of(move) | changes,
    }


@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.sampled_from(["write", "remove", "reload"]), st.sampled_from("ab"))
    )
)
def test_no_tab_loses_words_that_another_wrote_and_it_never_saw(steps):
    kept, tabs, owed = KeptDraft(), [{}, {}, {}], set()
    for number, (tab, does, piece) in enumerate(steps):
        seen = tabs[tab].get(piece, "")
        if does == "reload":
            tabs[tab] = {each.id: each.text for each in kept.draft.pieces}
        elif does == "write":
            tabs[tab][piece] = f"{seen} word{number}"
            kept, _ = after(kept, write(piece, seen, tabs[tab][piece]))
            owed.add(f"word{number}")
        elif piece in tabs[tab]:
            kept, refused = after(kept, {"do": "remove", "was": {piece: tabs[tab].pop(piece)}})
            owed -= set() if refused else set(seen.split())
    shown = " ".join([kept.draft.text, *(each.other for each in kept.conflicts)])
    assert owed <= set(shown.split())


@pytest.mark.parametrize(("keep", "left"), [("shown", "Two."), ("other", "One."), ("both", "Two.\n\nOne.")])
def test_a_conflict_holds_the_speech_until_someone_chooses(keep, left):
    kept, _ = after(KeptDraft(), write("a", "", "One."), write("a", "", "Two."))
    with pytest.raises(InputError, match="two places"):
        kept.settled()
    kept, _ = after(kept, {"do": "settle", "conflict": kept.conflicts[0].id, "keep": keep})
    assert kept.settled().text == left


def test_edits_whose_reply_was_lost_are_made_once():
    sent = [write("a", "", "One") | {"id": "x"}, write("a", "One", "One two") | {"id": "y"}]
    kept, _ = after(KeptDraft(), *sent)
    assert after(kept, *sent) == (kept, [])


def test_a_bad_edit_is_refused_alone_and_a_cards_words_cannot_be_sent():
    kept = KeptDraft(draft=SpeechDraft.of(FOR_AFF), flow=(flow := flow_of(TWO)))
    id = kept.draft.pieces[0].id
    outside = {"do": "mark", "piece": id, "was": FOR_AFF.highlight, "to": [[0, 9999]]}
    forged = write(id, FOR_AFF.tag, "New tag") | {"card": {"text": "Forged"}}
    kept, refused = after(kept, {"do": "what"}, outside, correct(flow, 0, act="shout"), forged)
    assert (len(refused), kept.draft.cards, kept.draft.pieces[0].text) == (3, [FOR_AFF], "New tag")
    assert kept.flow == flow


def test_two_highlightings_of_a_card_are_both_kept():
    kept = KeptDraft(draft=SpeechDraft.of(FOR_AFF))
    mark = {"do": "mark", "piece": kept.draft.pieces[0].id, "was": FOR_AFF.highlight}
    kept, _ = after(kept, mark | {"to": [[0, 4]]}, mark | {"to": [[5, 9]]})
    assert (kept.draft.cards[0].highlight, kept.conflicts[0].other) == (((5, 9),), ((0, 4),))


def test_what_is_removed_can_be_put_back_in_its_place():
    draft = SpeechDraft.of("One.", FOR_AFF, "Two.")
    id = draft.pieces[1].id
    kept, _ = after(KeptDraft(draft=draft), {"do": "remove", "was": {id: FOR_AFF.tag}})
    assert (kept.draft.cards, kept.just_removed.id) == ([], id)
    assert after(kept, {"do": "restore", "piece": id})[0].draft == draft


def test_pieces_that_move_together_take_the_order_that_the_page_showed():
    draft = SpeechDraft.of("One", "Two", "Three")
    one, two, three = (piece.id for piece in draft.pieces)
    kept, _ = after(KeptDraft(draft=draft), {"do": "move", "pieces": [two, one], "after": three})
    assert kept.draft.text.split() == ["Three", "Two", "One"]


def test_corrections_of_different_fields_merge_and_those_of_one_field_conflict():
    flow = flow_of(TWO)
    kept, _ = after(KeptDraft(flow=flow), correct(flow, 0, attack="turn"), correct(flow, 0, also="1NC.2"))
    move = kept.flow.corrected(ROUND).moves[0]
    assert (move.attack, move.also, kept.conflicts) == ("turn", ("1NC.2",), ())
    kept, _ = after(kept, correct(flow, 0, attack="no impact"))
    assert [(each.field, each.other) for each in kept.conflicts] == [("attack", "turn")]


def test_a_correction_follows_its_argument_through_new_words_and_keeps_its_shorthand():
    flow = flow_of(TWO)
    kept, _ = after(KeptDraft(flow=flow), correct(flow, 0, attack="turn"), correct(flow, 1, attack="delay"))
    again = flow_of("On the Budget DA, we outweigh.\n\nOn the Budget DA, no link: green bonds pay for it.")
    again = again.but(
        speech=again.speech.but(moves=[each.but(shorthand="Bonds") for each in again.speech.moves])
    )
    again = again.after(kept.flow)
    first, second = again.corrected(ROUND).moves
    assert (first.attack, second.attack, second.shorthand) == (again.speech.moves[0].attack, "turn", "Bonds")
    assert [row.fields["attack"] for row in again.strays.values()] == ["delay"]


def stored(path, text, flowed):
    """A draft as version 1 wrote it."""
    speech = flowed and flowed.model_dump(mode="json", exclude={"moves": {"__all__": {"shorthand"}}})
    old = {"version": 1, "text": text, "flowed": speech, "rewinds": 0, "flowings": int(bool(flowed))}
    path.write_text(json.dumps(old), encoding="utf-8")
    return read_draft(path, ROUND)


def test_a_version_1_draft_opens_with_its_words_its_cards_and_its_corrections(tmp_path):
    path, typed = tmp_path / "draft.json", flow_of(TWO).speech
    assert stored(path, TWO, None).draft.text == TWO
    typed = typed.but(moves=[each.but(attack="mine") for each in typed.moves])
    kept = stored(path, TWO, typed)
    assert (kept.draft.text, kept.fresh_flow.corrected(ROUND), kept.is_checking) == (TWO, typed, True)
    uploaded = flow_of(SpeechDraft.of("On Blackouts, they misread us.", FOR_AFF)).speech
    assert stored(path, "", uploaded).fresh_flow.corrected(ROUND) == uploaded
    both = stored(path, TWO, uploaded)
    assert both.draft.text.split() == f"{TWO} {uploaded.text}".split() and both.draft.cards == [FOR_AFF]
    assert both.fresh_flow is None and len(both.flow.rows) == 2
    assert read_draft(path, ROUND.but(rewinds=1)).flow is None


def test_a_draft_that_cannot_be_read_is_set_aside_and_told_of(tmp_path):
    (path := tmp_path / "draft.json").write_text('{"version": 3, "words": "Mine"}', encoding="utf-8")
    assert "newer" in read_draft(path, ROUND).draft.notes[0]
    assert "Mine" in next(tmp_path.glob("*.unread")).read_text(encoding="utf-8")


def test_shorthand_follows_an_arguments_words_until_a_person_writes_it():
    flow = flow_of(TWO)

    def changed(at, **changes):
        shown = list(flow.form.values())[at]
        return correct(flow, at) | {"was": shown, "to": shown | changes}

    kept, _ = after(KeptDraft(flow=flow), changed(0, attack="no link"), changed(1, shorthand="No storms"))
    again = flow_of(TWO.replace("bonds", "tolls").replace("here", "here now")).after(kept.flow)
    first, second = again.corrected(ROUND).moves
    assert (first.attack, first.shorthand, second.shorthand) == ("no link", "", "No storms")
    assert "tolls" in next(iter(again.form.values()))["shorthand"]


def test_corrections_stored_with_no_shorthand_open_and_take_one(tmp_path):
    flow = flow_of(TWO)
    key, move = next(iter(flow.moves.items()))
    fields = {"position": "Budget DA", "act": "argue", "target": "1NC.1", "also": "1nc.2", "attack": ""}
    stored = flow.model_dump(mode="json") | {"rows": {key: {"words": move.text, "fields": fields}}}
    (path := tmp_path / "2AC.json").write_text(json.dumps({"version": 2, "flow": stored}))
    shown = (kept := read_draft(path, ROUND)).flow.form[key]
    kept, refused = after(kept, correct(flow, 0) | {"was": shown, "to": shown | {"shorthand": "N/L"}})
    first = kept.flow.corrected(ROUND).moves[0]
    assert (first.targets, first.shorthand, refused, kept.conflicts) == (("1NC.1", "1NC.2"), "N/L", [], ())
