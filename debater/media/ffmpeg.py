"""Running the ffmpeg that the extras install."""

import errno
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from debater.core.errors import InputError

Argument = str | int | float | Path
"""A path stays whole; a string is split at its spaces."""

# A playlist saved under a recording's name could otherwise make ffmpeg open other files and addresses.
UNTRUSTED = "-protocol_whitelist file -format_whitelist wav,mp3,mov,matroska,ogg,flac,aac,avi,aiff,asf,caf"


def _command(arguments: tuple[Argument, ...]) -> list[str]:
    from imageio_ffmpeg import get_ffmpeg_exe

    words = []
    for each in arguments:
        words += [f"file:{each.resolve()}"] if isinstance(each, Path) else str(each).split()
    return [get_ffmpeg_exe(), "-v", "error", "-nostdin", "-y", *words]


@contextmanager
def piped(job: str, *arguments: Argument, writing: bool = False) -> Iterator[IO[bytes]]:
    """The output of ffmpeg, or its input. If it fails, the error says that it could not do `job`."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            _command(arguments),
            stdin=subprocess.PIPE if writing else subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if writing else subprocess.PIPE,
            stderr=log,
        )
        pipe = process.stdin or process.stdout
        assert pipe
        try:
            try:
                yield pipe
                while not writing and pipe.read(1 << 20):
                    pass
                pipe.close()
            except OSError as error:
                # Writing to a program that has ended gives EPIPE, or EINVAL on Windows. Its log says why.
                if not writing or error.errno not in {errno.EPIPE, errno.EINVAL}:
                    raise
            status = process.wait()
        finally:
            process.kill()
            process.wait()
            with suppress(OSError):
                pipe.close()
        if status:
            log.seek(0)
            said = log.read(20_000).decode(errors="replace").strip() or "ffmpeg was stopped"
            cause = "the disk is full" if "No space left" in said else said.splitlines()[-1].rstrip(".")
            raise InputError(f"Cannot {job}: {cause}. Check the file and the free disk space.")


def run(job: str, *arguments: Argument) -> None:
    """Run ffmpeg to its end."""
    with piped(job, *arguments):
        pass
