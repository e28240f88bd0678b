import asyncio
import itertools

import pytest

from debater.chats import hold
from debater.core.errors import InputError, ReplyError
from debater.journal import Playbook
from debater.models import run_sync, together

REVIEW = """
first = "writer"
turns = 7

[[next]]
after = "writer"
to = "reviewer"

[[next]]
after = "reviewer"
when = "accept"
to = "end"

[[next]]
after = "reviewer"
to = "writer"
"""


@pytest.fixture
def chat(tmp_path):
    (tmp_path / "workflows" / "chats").mkdir(parents=True)

    def chat(source=REVIEW, turns=None, **members):
        (tmp_path / "workflows" / "chats" / "mine.toml").write_text(source, encoding="utf-8")
        return hold(Playbook(tmp_path), "mine", members, turns)

    return chat


def saying(*outcomes):
    left = list(outcomes)

    async def member():
        await asyncio.sleep(0)
        return left.pop(0) if len(left) > 1 else left[0]

    return member


def test_the_first_rule_that_fits_decides_who_is_next(chat):
    said = run_sync(chat(writer=saying(""), reviewer=saying("reject", "accept")))
    assert said == [("writer", ""), ("reviewer", "reject"), ("writer", ""), ("reviewer", "accept")]


@pytest.mark.parametrize(("turns", "taken"), [(None, 7), (3, 3), (0, 0), (60, 60)])
def test_a_chat_stops_at_its_turn_limit(chat, turns, taken):
    assert len(run_sync(chat(turns=turns, writer=saying("done"), reviewer=saying("reject")))) == taken


def test_a_lone_member_may_follow_itself_until_no_rule_fits(chat):
    source = 'first = "a"\nturns = 9\n[[next]]\nafter = "a"\nwhen = "more"\nto = "a"'
    assert len(run_sync(chat(source, a=saying("more", "more", "done")))) == 3


def test_a_member_may_hold_chats_of_its_own_at_once(chat):
    everyone = asyncio.Barrier(3)

    async def meet():
        await asyncio.wait_for(everyone.wait(), 30)
        return "met"

    async def parent():
        children = await together(*(chat(writer=meet, reviewer=saying("accept")) for _ in range(3)))
        return str(sum(map(len, children)))

    assert run_sync(chat(writer=parent, reviewer=saying("accept")))[0] == ("writer", "6")


@pytest.mark.parametrize("error", [ReplyError, asyncio.CancelledError])
def test_an_error_or_a_cancellation_ends_the_chat_and_leaves_no_task(chat, error):
    async def fail():
        if error is ReplyError:
            raise ReplyError("No.")
        asyncio.current_task().cancel()
        await asyncio.sleep(60)

    async def attempt():
        with pytest.raises(error):
            await asyncio.create_task(chat(writer=saying("done"), reviewer=fail))
        return len(asyncio.all_tasks())

    assert run_sync(attempt()) == 1


def test_a_cancellation_is_never_lost_wherever_it_lands(chat):
    async def sweep():
        for steps in itertools.count():
            task = asyncio.create_task(chat(writer=saying("done"), reviewer=saying("accept")))
            for _ in range(steps + 1):
                await asyncio.sleep(0)
            if not task.cancel():
                break
            await asyncio.wait([task])
            assert task.cancelled(), steps
            assert len(asyncio.all_tasks()) == 1, steps
        return steps

    assert run_sync(sweep()) > 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("first = ", "not valid TOML"),
        ('first = "writer"', "turns"),
        (REVIEW.replace("when", "if"), "no such setting"),
        (REVIEW.replace('to = "reviewer"', 'to = "coach"'), '"coach", who is not in this chat'),
    ],
)
def test_a_faulty_chat_file_is_named_with_its_fault(chat, source, cause):
    with pytest.raises(InputError, match=rf"mine\.toml.*{cause}"):
        run_sync(chat(source, writer=saying("done"), reviewer=saying("accept")))
