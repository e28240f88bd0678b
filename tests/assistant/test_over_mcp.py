"""`debater mcp` in a process of its own, through the SDK's client."""

import asyncio
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal

from debater.core.errors import InputError
from debater.core.turns import waiting
from debater.journal import read_round
from debater.web import Site
from tests.assistant.chat import CASE, ballot, cut_one, ids_in, on, say, started
from tests.web.served import page_with, posted, serving, updates

pytestmark = pytest.mark.slow


@contextmanager
def connected(*options, mode="auto"):
    """A way to call tools, and one to await anything else of the client. Encoders are not turned off."""
    mcp = pytest.importorskip("mcp", reason="needs the mcp extra")
    env = {name: os.environ[name] for name in ("DEBATER_HOME", "PYTHON_KEYRING_BACKEND")}
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "debater", "mcp", *map(str, options)], env=env
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(server, mode=mode)) as client,
    ):

        def call(tool, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            if result.is_error:
                raise InputError(result.content[0].text)
            return result.content[0].text

        yield call, lambda method, *arguments: portal.call(getattr(client, method), *arguments)


def test_a_client_finds_the_tools_and_the_playbooks_prompts(tmp_path, files):
    (own := tmp_path / "book" / "agents" / "judge").mkdir(parents=True)
    (own / "principles.md").write_text("Vote for the better joke.")
    with connected("--playbook", tmp_path / "book", "--folder", files, mode="legacy") as (call, ask):
        assert all(tool.description for tool in ask("list_tools").tools)
        prompts = {each.name: ask("get_prompt", each.name) for each in ask("list_prompts").prompts}
        assert "better joke" in prompts["judge"].messages[0].content.text
        id = ids_in(call("search_cards", query="fares buses ridership"))[0]
        call("write_word_file", name="block", entries=[{"card": id}])
        with pytest.raises(InputError, match="never overwritten"):
            call("write_word_file", name="block", entries=[{"card": id}])
    assert [path.name for path in files.iterdir()] == ["block.docx"]


def test_standard_output_holds_only_the_protocol():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    search = {"name": "search_cards", "arguments": {"query": "fares"}}
    command, pipe = [sys.executable, "-m", "debater", "mcp"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as server:
        for id, method, params in ((1, "initialize", hello), (2, "tools/call", search)):
            print(
                json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            assert "result" in json.loads(server.stdout.readline())
        assert server.communicate(timeout=60)[0] == ""
    assert server.returncode == 0


def test_a_whole_round_is_played_beside_the_page_with_no_model(fresh_home, monkeypatch):
    wanted = []
    monkeypatch.setattr(
        "debater.models.Calls.ask", lambda *call, **_: wanted.append(call) or asyncio.sleep(0)
    )
    with serving(Site()) as page:
        with connected() as (call, _):
            name, call = started(call, my_side="neg")
            url, now = f"/rounds/{name}", partial(read_round, fresh_home / "rounds" / name)
            call("relay_speech", text=CASE, rough=True)
            sheet = now().flow.moves["1AC.2"].position
            page_with(page, url, "Waiting for your assistant")
            assert page.post(f"{url}/ask", json={"slot": "1AC", "text": "May I?"}).status_code != 200
            call("cross_examine", by="me", text="Who pays?")
            posted(page, f"{url}/answer", slot="1AC", text="The city pays.")
            assert "The city pays." in call("see_round", wait=30)
            call("cross_examine", by="me", end=True)
            _, number = cut_one(call, "fares buses ridership zebra")
            assert "zebra" not in page.get(url).text
            call(
                "write_speech", sheets=[on(sheet, {"card": number, "text": "One, no link.", "on": ["1AC.2"]})]
            )
        with connected() as (call, _):
            call = partial(call, round=re.match(r"\S+(?=,)", call("see_round"))[0])
            with updates(page, url) as live:
                call("write_speech", give="anyway")
                assert any("One, no link." in json.dumps(each) for each in live)
            while turn := waiting(now()):
                last = now().flow.sheet(sheet)[-1].id
                match now().settings.is_assistant(turn.speaker), turn.kind:
                    case True, "speech" if turn.slot == "1NR":
                        say(call, on("Case", {"text": "The plan names no funding.", "on": ["1AC.1"]}))
                    case True, "speech":
                        ours = [move.id for move in now().flow.sheet(sheet) if move.slot[1] == "N"]
                        say(
                            call,
                            on(
                                sheet,
                                {"text": f"Fares are small, says the {turn.slot}.", "on": [last, ours[-1]]},
                            ),
                        )
                    case True, "question":
                        call("cross_examine", by="me", end=True)
                    case True, _:
                        call("cross_examine", by="me", text="Because fares are small.")
                        posted(page, f"{url}/end-questions", slot=turn.slot)
                    case False, "speech":
                        posted(page, f"{url}/flow", slot=turn.slot, text="Fares are large for the poor.")
                        flow = {"position": [sheet], "act": ["argue"], "also": [""], "attack": [""]}
                        posted(page, f"{url}/give", slot=turn.slot, target=[last], **flow)
                    case _:
                        posted(page, f"{url}/ask", slot=turn.slot, text="Why is that?")
                        assert "Why is that?" in call("see_round", wait=30)
            page_with(page, url, "No ballot yet")
            assert "Fares are large for the poor." in call("read_for_ballot")
            call("cast_ballot", **ballot(["1A", "1N", "2A", "2N"], "2AR.1"))
        page_with(page, url, "also debated")
    round = now()
    assert [speech.by for speech in round.speeches] == [
        "assistant" if slot.side == "neg" else "person" for slot in round.format.slots
    ]
    assert sum(len(cx.exchanges) for cx in round.cross_examinations) == 3
    assert (round.ballots[0].judge, round.usage.calls, wanted) == ("assistant", 0, [])
    assert not list(fresh_home.rglob("*.vectors"))
