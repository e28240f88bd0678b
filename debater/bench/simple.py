"""What a small model's counterargument is compared with."""

from debater.arguments.counter import Brief
from debater.arguments.counter.simple import sentence

_OPENINGS = ("That is wrong, because", "This is because", "Also,", "So")


async def simple_baseline(brief: Brief, plan: bool) -> list[str]:
    """An answer of as many sentences as the model writes for ours, one at a time, perhaps after a plan."""
    point = await sentence(brief, "plan-first", "My main point is that") if plan else ""
    said: list[str] = []
    for opening in _OPENINGS:
        said.append(await sentence(brief, "end-to-end", opening, so_far=" ".join(said), plan=point))
    return [" ".join(said)]
