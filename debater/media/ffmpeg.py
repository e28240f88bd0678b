"""Running the ffmpeg that the extras install."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from debater.core.errors import InputError

Argument = str | int | float | Path

# A playlist saved under a recording's name could otherwise make ffmpeg open other files and addresses.
UNTRUSTED = ("-protocol_whitelist", "file", "-format_whitelist", "wav,mp3,mov,matroska,ogg,flac,aac,avi")


def _command(arguments: tuple[Argument, ...]) -> list[str]:
    from imageio_ffmpeg import get_ffmpeg_exe

    words = [f"file:{each.resolve()}" if isinstance(each, Path) else str(each) for each in arguments]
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
            with suppress(BrokenPipeError):
                yield pipe
                while not writing and pipe.read(1 << 20):
                    pass
                pipe.close()
            status = process.wait()
        finally:
            process.kill()
            process.wait()
            with suppress(OSError):
                pipe.close()
        if status:
            log.seek(0)
            said = log.read(2000).decode(errors="replace").strip().splitlines() or ["it was stopped"]
            raise InputError(f"Cannot {job}: {said[-1].rstrip('.')}. Check the file and the free disk space.")


def run(job: str, *arguments: Argument) -> None:
    """Run ffmpeg to its end."""
    with piped(job, *arguments):
        pass


@contextmanager
def finished(path: Path) -> Iterator[Path]:
    """A name to write under, which becomes `path` only if the block ends well."""
    partial = path.with_name(f".part-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
