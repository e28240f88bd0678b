"""How long a journal's event takes to reach the people who watch."""

import asyncio
import json
import socket
import statistics
import tempfile
import threading
import time
from itertools import pairwise
from pathlib import Path

import httpx2

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.journal import read_events
from debater.library import practice_packet
from debater.models import Answerer
from debater.web.server import Server, create_app
from debater.web.site import Site


class Delays(Frozen):
    """Seconds from an event's entry in the journal to its arrival, over every event and viewer."""

    rounds: int
    viewers: int
    deliveries: int
    median: float
    p99: float
    worst: float


def measure_delays(answerer: Answerer, rounds: int = 3, viewers: int = 30) -> Delays:
    """Play whole practice rounds at once on a loopback server, with viewers shared among them."""
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        # The answerer takes every call, so this model's address is never contacted.
        site = Site(model=f"compat:scripted@{url}/v1", answerer=answerer, rounds=Path(folder), cap=1000)
        server = Server(create_app(site))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            delays = sorted(asyncio.run(_play(url, site, rounds, viewers)))
        finally:
            server.should_exit = True
            thread.join()
    return Delays(
        rounds=rounds,
        viewers=viewers,
        deliveries=len(delays),
        median=round(statistics.median(delays), 3),
        p99=round(delays[len(delays) * 99 // 100], 3),
        worst=round(delays[-1], 3),
    )


async def _play(url: str, site: Site, rounds: int, viewers: int) -> list[float]:
    unlimited = httpx2.Limits(max_connections=None)
    async with httpx2.AsyncClient(base_url=url, timeout=120, limits=unlimited, trust_env=False) as client:
        watching = []
        for count in range(min(rounds, viewers)):
            reply = await client.post(
                "/rounds", json={"resolution": practice_packet().resolution, "seed": count}
            )
            if reply.is_error:
                raise InputError(reply.text)
            page = reply.json()["go"]
            watching += [
                (page, asyncio.create_task(_watch(client, page))) for _ in range(count, viewers, rounds)
            ]
        await asyncio.gather(*(task for _, task in watching))
    delays = []
    for page, task in watching:
        events, arrivals = read_events(site.folder / page.rpartition("/")[2]), task.result()
        for (had, _), (has, arrived) in pairwise(arrivals):
            delays += [arrived - event.at for event in events[had:has]]
    return delays


async def _watch(client: httpx2.AsyncClient, page: str) -> list[tuple[int, float]]:
    """How many events each update brought the viewer up to, and when it came."""
    arrivals = []
    async with client.stream("GET", f"{page}/events") as stream:
        async for line in stream.aiter_lines():
            if line.startswith("data: "):
                update = json.loads(line.removeprefix("data: "))
                arrivals.append((update["events"], time.time()))
                if update["error"]:
                    raise InputError(f"A round of the benchmark stopped. {update['error']}")
                if update["finished"]:
                    break
    return arrivals
