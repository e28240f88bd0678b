"""The XML inside a .docx file, read within limits."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lxml import etree

from debater.core.errors import InputError

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
Element = etree._Element

MAX_BODY_BYTES = 300_000_000
MAX_PART_BYTES = 20_000_000
MAX_ELEMENTS_AT_ONCE = 500_000
MAX_PACKING = 150
"""How many times its packed size a large part may be. Real ones stay far below this."""

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_CHUNK_BYTES = 1 << 18
_DAMAGE = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError, ValueError, OSError)


class Archive:
    """An open .docx file."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._zip = zipfile.ZipFile(file)
        self._name = name
        self._members = {each.filename.replace("\\", "/").lower(): each for each in self._zip.infolist()}
        self._main = self._related("", "officeDocument") or "word/document.xml"
        if self._main not in self._members:
            raise self._not_word()

    def styles(self) -> Element | None:
        return self._parse(self._related(self._main, "styles") or "word/styles.xml")

    def properties(self) -> dict[str, str]:
        """The file's custom properties, by name."""
        root = self._parse(self._related("", "custom-properties") or "")
        return {} if root is None else {each.get("name", ""): each.findtext("*", "") for each in root}

    def paragraphs(self) -> Iterator[Element]:
        """The outermost paragraphs in order. Each is emptied when the next is asked for, to save memory."""
        parser = etree.XMLPullParser(("end",), tag=(W + "p", W + "body"), resolve_entities=False)
        has_body = False
        unfinished = 0
        for chunk in self._chunks(self._main, MAX_BODY_BYTES):
            unfinished += chunk.count(b"<")
            if unfinished > MAX_ELEMENTS_AT_ONCE:
                raise self.too_large("has a paragraph that is too large to read")
            parser.feed(chunk)
            for _, element in parser.read_events():
                if element.tag == W + "body":
                    has_body = True
                elif next(element.iterancestors(W + "p"), None) is None:
                    yield element
                    element.clear()
                    unfinished = 0
        parser.close()
        if not has_body:
            raise self._not_word()

    def _related(self, source: str, kind: str) -> str | None:
        folder, file = posixpath.split(source)
        links = self._parse(posixpath.join(folder, "_rels", f"{file}.rels"))
        for link in () if links is None else links:
            if link.get("Type", "").endswith(f"/{kind}"):
                return posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/").lower()
        return None

    def _parse(self, member: str) -> Element | None:
        if member not in self._members:
            return None
        data = b"".join(self._chunks(member, MAX_PART_BYTES))
        if data.count(b"<") > MAX_ELEMENTS_AT_ONCE:
            raise self.too_large("has more styles than can be read")
        return etree.fromstring(data, etree.XMLParser(resolve_entities=False))

    def _chunks(self, member: str, limit: int) -> Iterator[bytes]:
        # zipfile stops at the declared size, so a file that lies about it gains nothing.
        info = self._members[member]
        if info.file_size > limit:
            raise self.too_large(f"unpacks to over the limit of {limit / 1e6:g} MB")
        if info.file_size > max(MAX_PART_BYTES, info.compress_size * MAX_PACKING):
            raise self.too_large(f"unpacks to over {MAX_PACKING} times its size")
        with self._zip.open(info) as file:
            first = file.read(_CHUNK_BYTES)
            if b"<!DOCTYPE" in first.replace(b"\0", b""):
                raise self._not_word()
            yield first.replace(_STRICT, W[1:-1].encode())
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk

    def _not_word(self) -> InputError:
        return InputError(f"{self._name} is not a Word document. Open it and save it as .docx.")

    def too_large(self, cause: str) -> InputError:
        """The error for a file that is over a limit."""
        return InputError(f"{self._name} {cause}. Split it into smaller files.")


@contextmanager
def opened(source: str | Path | bytes, name: str) -> Iterator[Archive]:
    """The open file. Damage that is found while it is read becomes an InputError."""
    try:
        file: IO[bytes] = io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {source!s}: {error.strerror}. Check the path.") from None
    with file:
        start = file.read(4)
        if not start:
            raise InputError(f"{name} is empty. Save or download it again.")
        if start == _OLD_OR_LOCKED:
            raise InputError(f"{name} has a password or is an old .doc. Save it as .docx with no password.")
        try:
            yield Archive(file, name)
        except _DAMAGE:
            raise InputError(f"{name} is damaged or is not a .docx. Open it and save it as .docx.") from None
