"""Reading the file or address that a user names."""

import re
from pathlib import Path

from debater.core.decoding import decode
from debater.core.errors import InputError
from debater.journal.paths import user_path
from debater.library.cutting.article import Article
from debater.library.cutting.plain import read_plain

MAX_BYTES = 100_000_000
MAX_TEXT_BYTES = 10_000_000
MAX_TAGS = 200_000

_PAGE = re.compile(
    rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--|<(?:!doctype html|html|head|body|article)\b)", re.IGNORECASE
)


def read_article(source: str | Path, *, public_only: bool = False) -> Article:
    """A PDF, saved web page, text or Word file, or the one at an http or https address.

    Give `public_only` for a source that a model named: no file is then read, and no private network.
    """
    url = kind = ""
    if public_only or (isinstance(source, str) and re.match(r"[a-zA-Z][\w+.-]+://", source)):
        from debater.library.cutting.fetching import fetch

        data, kind, url = fetch(str(source), MAX_BYTES, public_only=public_only)
        name = url
    else:
        data, name = _read(user_path(source)), Path(source).name
    article = _parsed(data, name, kind)
    if not any(map(str.isalpha, "".join(article.paragraphs))):
        raise InputError(
            f"No text was found in {name}. If it is a scan or needs a login, save its text and cut from that."
        )
    return article.but(name=name, url=url or article.url)


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(
            f"There is no file {path}. Name a PDF, a web page, a text file or an https:// address."
        )
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    _check_size(data, path.name, MAX_BYTES)
    return data


def _check_size(data: bytes, name: str, limit: int) -> None:
    if len(data) > limit:
        raise InputError(f"{name} is over the limit of {limit // 10**6} MB. Save the part that you need.")


def _parsed(data: bytes, name: str, kind: str) -> Article:
    if b"%PDF-" in data[:1024] and (data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")):
        from debater.library.cutting.pdf import read_pdf

        return read_pdf(data, name)
    if data.startswith(b"PK\x03\x04"):
        from debater.library.cutting.word import read_word

        return read_word(data, name)
    if name.lower().endswith(".pdf") and not kind:
        raise InputError(f"{name} is damaged or is not a PDF. Download it again.")
    if name.lower().endswith(".docx") and not kind:
        raise InputError(f"{name} is damaged or is not a .docx. Open it and save it as .docx.")
    if data.lstrip().startswith(b"{\\rtf"):
        raise InputError(f"{name} is RTF, which Debater does not read. Open it and save it as .docx.")
    _check_size(data, name, MAX_TEXT_BYTES)
    if "html" in kind or name.lower().endswith((".html", ".htm", ".xhtml")) or _PAGE.match(data):
        from debater.library.cutting.page import read_page

        if data.count(b"<") > MAX_TAGS:
            raise InputError(f"{name} is over the limit of {MAX_TAGS:,} tags. Save the part that you need.")
        return read_page(_decoded(data, name, kind))
    return read_plain(_decoded(data, name, kind))


def _decoded(data: bytes, name: str, kind: str) -> str:
    """The text in the encoding that it declares. Pages that are really UTF-8 often declare another."""
    declared = re.search(r"charset=[\"']?([\w-]+)", f"{kind} {data[:2048].decode('latin-1')}", re.IGNORECASE)
    if declared and not re.fullmatch(r"(?i)utf.*|iso-8859-1|(us-)?ascii", declared[1]):
        for encoding in ("utf-8-sig", declared[1]):
            try:
                return data.decode(encoding).replace("\r\n", "\n")
            except (UnicodeError, LookupError):
                continue
    return decode(data, name)
