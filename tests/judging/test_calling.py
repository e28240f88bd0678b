import pytest

from debater.core.cards import Card
from debater.core.errors import PromptTooLong
from debater.core.sides import Side
from debater.core.speeches import CrossExamination, Exchange
from debater.journal import Playbook
from debater.judging.paradigms import Preferences, parse_paradigm
from debater.judging.reasoned import calling
from debater.judging.reasoned.calling import Call, exhibits_for
from debater.judging.reasoned.checking import NOT_SAID
from debater.reading.transcripts import from_turns
from tests.judging.scripted import Script, ballot_from, decision
from tests.rounds import empty_round, then

READ, UNREAD = "Bridges save lives", "only where the river never freezes"
CALL = {"move": "1AC.1", "author": "Orsk", "disputed_in": ["1NC.1"], "dispute": "Whether it has a condition."}


def cut(author="Orsk", rest=UNREAD):
    text = f"{READ} {rest}, {author} found."
    return Card(tag="Lives", cite=author, author=author, year=2024, text=text, highlight=((0, len(READ)),))


def disputed(*cards):
    case = {"position": "Lives", "text": "It saves lives.", "cards": cards or [cut()]}
    round = then(empty_round(), case, opens={"Lives": "advantage"})
    round = then(round, {"target": "1AC.1", "text": "Their card has a condition. Read it."})
    return then(round, {"target": "1NC.1", "text": "It has none."})


def caller(once_read=None, **call):
    """A judge that calls for a card, and votes neg only once it has seen the unread words."""

    def reply(prompt, schema):
        if UNREAD not in prompt.user:
            return decision(schema, call_for=[CALL | call])
        return (
            once_read() if once_read else decision(schema, winner="neg", rfd=f'It says "{UNREAD}" [1AC.1].')
        )

    return Script(reply)


def test_a_disputed_card_is_read_whole_with_its_read_words_marked_and_may_be_quoted():
    script = caller()
    ballot = ballot_from(script, disputed())
    assert len(script.prompts) == 2
    assert f"[[{READ}]] {UNREAD}" in script.prompts[1].user
    assert (ballot.winner, UNREAD in ballot.rfd) == (Side.NEG, True)
    (called,) = ballot.called
    assert (called.move, called.cite, called.disputed_in, called.unread) == (
        "1AC.1",
        "Orsk 24",
        ("1NC.1",),
        "",
    )
    assert called.dispute == CALL["dispute"]


def test_only_the_card_that_was_called_for_is_handed_over_or_quotable():
    other = "but the tolls ruin every trader"
    script = Script(call_for=[CALL], rfd=f'"{other}"')
    ballot = ballot_from(script, disputed(cut(), cut("Velde", other)))
    assert UNREAD in script.prompts[1].user and other not in script.prompts[1].user
    assert (ballot.rfd, len(ballot.called), len(script.prompts)) == (NOT_SAID, 1, 3)


def test_a_judge_whose_paradigm_forbids_it_gets_no_card():
    script = caller()
    ballot = ballot_from(script, disputed(), paradigm="lay")
    assert (len(script.prompts), ballot.called, ballot.settings["Calls for cards"]) == (1, (), "never")


def test_settings_from_before_judges_called_for_cards_still_open():
    old = parse_paradigm('+++\njudge_kick = "never"\n+++\nI flow.', Playbook()).settings
    assert Preferences(**old.model_dump(exclude={"calls_for_cards"})) == old


@pytest.mark.parametrize("ids", [[], ["2AC.1"], ["1NC.9"]])
def test_a_card_that_no_opponent_disputed_is_withheld(ids):
    script = caller(disputed_in=ids)
    ballot = ballot_from(script, disputed())
    assert (len(script.prompts), ballot.called[0].unread) == (1, calling.UNDISPUTED)


def test_a_dispute_in_cross_examination_counts():
    cx = CrossExamination(of="1AC", asker="2N", answerer="1A", exchanges=[Exchange(question="?", answer=".")])
    ballot = ballot_from(caller(disputed_in=["1AC.CX1"]), disputed().but(cross_examinations=[cx]))
    assert (ballot.winner, ballot.called[0].unread) == (Side.NEG, "")


def test_a_bare_transcript_says_that_the_cards_text_is_lacking_and_takes_one_call():
    round = from_turns(
        "Build it.", [("pro", "Orsk says that it is safe."), ("con", "Orsk says no such thing.")]
    )
    call = CALL | {"move": "Pro1.1", "disputed_in": ["Con1.1"]}
    script = Script(call_for=[call], deciding=["Pro1.1"], issues=[], flow=[])
    (called,) = ballot_from(script, round).called
    assert (len(script.prompts), called.cite, called.unread) == (1, "Orsk", calling.NO_TEXT)


def test_the_cards_handed_over_are_bounded_in_number_and_size():
    calls = [Call(**CALL | {"author": ""})] * 2 + [Call(**CALL | {"move": "9XX.1"})]
    many = disputed(*(cut(f"Author{count}") for count in range(6)))
    assert [each.called.unread for each in exhibits_for(many, calls, 10**6)] == [""] * 4 + [
        calling.TOO_MANY
    ] * 2
    assert {each.called.unread for each in exhibits_for(many, calls, 10)} == {calling.TOO_LONG}
    assert exhibits_for(disputed(cut(rest="word " * 7000)), calls, 10**6)[0].card is None


def test_a_cards_own_brackets_cannot_pass_for_read_words():
    (exhibit,) = exhibits_for(disputed(cut(rest="[[always]]")), [Call(**CALL)], 10**6)
    assert (exhibit.marked.count("[["), exhibit.marked.count("]]")) == (1, 1)


def too_long():
    raise PromptTooLong("Too long.")


@pytest.mark.parametrize(
    ("failure", "why"), [(too_long, calling.TOO_LONG), (lambda: "Hi!", calling.NO_REPLY)]
)
def test_if_the_second_reading_fails_the_first_ballot_stands_and_says_so(failure, why):
    ballot = ballot_from(caller(failure), disputed())
    assert (ballot.winner, ballot.called[0].unread) == (Side.AFF, why)
