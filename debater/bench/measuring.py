"""A benchmark's memory, in a process of its own."""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

Result = TypeVar("Result")


def apart(job: Callable[..., Result], *arguments: object) -> Result:
    """The job's result from a new process, whose peak memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def peak_bytes(*, children: bool = False) -> int | None:
    """The most memory that this process has used, or with `children` any that it ran. None on Windows."""
    if sys.platform == "win32":
        return None
    import resource

    whose = [resource.RUSAGE_SELF, *[resource.RUSAGE_CHILDREN] * children]
    return max(resource.getrusage(who).ru_maxrss for who in whose) * (1 if sys.platform == "darwin" else 1024)
