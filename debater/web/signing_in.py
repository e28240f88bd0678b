"""A classroom's students prove who they are: a passcode each, and a secret for each browser signed in."""

import hashlib
import hmac
import secrets
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from debater.api.roster import add_student, find_student, known_student, spelt, student_folder, student_key
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.journal import home, write_whole
from debater.web.site import Site
from debater.web.visitors import Visitor

CLASS_COOKIE = "debater_token"
COACH_COOKIE = "debater_coach"
STUDENT_COOKIE = "debater_student"
SIGNED_IN_SECONDS = 30 * 86400

SHORTEST_PASSCODE = 6
MOST_BROWSERS = 8
"""A shared computer that nobody signed out of is forgotten after this many later sign-ins."""
MOST_GUESSES = 5
GUESSING_SECONDS = 60
HASH_COST = 2**14
"""16 MB for each try: slow for whoever has copied the folder, and quick enough for a class at the bell."""

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
_writing = threading.Lock()


class _SignIn(Frozen):
    """What is kept for one student. Nobody can sign in with it."""

    version: int = 1
    salt: str
    passcode: str
    browsers: tuple[tuple[str, float], ...] = ()
    """A hash of each browser's secret, and when it runs out."""

    @property
    def current(self) -> list[tuple[str, float]]:
        return [each for each in self.browsers if each[1] > time.time()]


class Guesses:
    """Counts the tries at each student's passcode, so that a classmate cannot run through them."""

    def __init__(self) -> None:
        self._tries: dict[str, list[float]] = {}

    def count(self, name: str) -> None:
        now = time.monotonic()
        tries = [at for at in self._tries.get(student_key(name), ()) if at > now - GUESSING_SECONDS]
        if len(tries) >= MOST_GUESSES:
            raise InputError("That is too many tries. Wait a minute, or ask your coach for a new passcode.")
        self._tries[student_key(name)] = [*tries, now]

    def forget(self, name: str) -> None:
        self._tries.pop(student_key(name), None)


def is_secret(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and hmac.compare_digest(given.encode(), secret.encode()))


def visitor_with(cookies: Mapping[str, str], site: Site) -> Visitor | None:
    """Whose browser this is; None if it has followed neither of a classroom's links."""
    if site.token is None or is_secret(cookies.get(COACH_COOKIE), site.coach_token):
        return Visitor()
    if not is_secret(cookies.get(CLASS_COOKIE), site.token):
        return None
    mark, name = _opened(cookies.get(STUDENT_COOKIE, ""))
    kept = _read(name)
    if kept is None or not any(is_secret(mark, each) for each, _ in kept.current):
        return Visitor(is_coach=False)
    return Visitor(find_student(name) or "", is_coach=False)


def join(name: str, passcode: str) -> str:
    """Give a name that has no passcode this one, and return the cookie of a browser signed in to it."""
    name, chosen = spelt(name), _with_passcode(passcode)
    with _writing:
        # A file that cannot be read still holds the name, until the coach gives a new passcode.
        if _path(name).exists():
            raise InputError(
                f"{name} has a passcode already. If that is you, sign in with it, or ask your coach for a "
                "new one. If it is not, add your last name."
            )
        if is_closed() and find_student(name) is None:
            raise InputError(f"{name} is not on the coach's roster. Check the spelling, or ask your coach.")
        return _add_browser(add_student(name), chosen)


def sign_in(name: str, passcode: str) -> str:
    """The cookie of one more browser signed in to a name."""
    kept = _checked(name, passcode)
    with _writing:
        if (now := _read(name)) is None or now.passcode != kept.passcode:
            raise InputError("That passcode has just been changed. Use the new one.")
        return _add_browser(known_student(name), now)


def change_passcode(name: str, old: str, new: str) -> str:
    """Sign every browser out, and return a new cookie for this one."""
    _checked(name, old)
    chosen = _with_passcode(new)
    with _writing:
        return _add_browser(known_student(name), chosen)


def sign_out(cookie: str) -> None:
    """Make a browser's cookie worthless, even to someone who has copied it."""
    mark, name = _opened(cookie)
    with _writing:
        if kept := _read(name):
            _write(name, kept.but(browsers=[each for each in kept.current if each[0] != mark]))


def new_passcode(name: str) -> str:
    """Sign a student out everywhere, and return a passcode for the coach to hand them."""
    passcode = "".join(secrets.choice(_UNMISTAKABLE) for _ in range(8))
    chosen = _with_passcode(passcode)
    with _writing:
        _write(known_student(name), chosen)
    return passcode


def browsers_of(name: str) -> int | None:
    """How many browsers a student is signed in on; None if anyone may still take the name."""
    if not _path(name).exists():
        return None
    return len(kept.current) if (kept := _read(name)) else 0


def is_closed() -> bool:
    """Whether only names on the roster may join."""
    return _closed_mark().exists()


def close_class(closed: bool) -> None:
    if closed:
        write_whole(_closed_mark(), "Only names on the roster may join a classroom.\n")
    else:
        _closed_mark().unlink(missing_ok=True)


def _closed_mark() -> Path:
    return home() / "class-closed.txt"


def _checked(name: str, passcode: str) -> _SignIn:
    kept = _read(name)
    if kept is None or not is_secret(_hashed(passcode, kept.salt), kept.passcode):
        raise InputError("That name and passcode do not match. Try again, or ask your coach for a new one.")
    return kept


def _with_passcode(passcode: str) -> _SignIn:
    if len(passcode) < SHORTEST_PASSCODE:
        raise InputError(f"A passcode needs {SHORTEST_PASSCODE} or more characters. Choose a longer one.")
    salt = secrets.token_hex(16)
    return _SignIn(salt=salt, passcode=_hashed(passcode, salt))


def _hashed(passcode: str, salt: str) -> str:
    return hashlib.scrypt(passcode.encode(errors="replace"), salt=salt.encode(), n=HASH_COST, r=8, p=1).hex()


def _add_browser(name: str, kept: _SignIn) -> str:
    cookie = f"{secrets.token_urlsafe(24)}.{quote(name, safe='')}"
    browsers = [*kept.current, (_opened(cookie)[0], time.time() + SIGNED_IN_SECONDS)]
    _write(name, kept.but(browsers=browsers[-MOST_BROWSERS:]))
    return cookie


def _opened(cookie: str) -> tuple[str, str]:
    """The hash of a cookie's secret, and the name that it claims."""
    secret, _, name = cookie.partition(".")
    return hashlib.sha256(secret.encode()).hexdigest(), unquote(name)


def _path(name: str) -> Path:
    return student_folder(name) / "sign-in.json"


def _read(name: str) -> _SignIn | None:
    try:
        return _SignIn.model_validate_json(_path(name).read_bytes())
    except (OSError, ValueError):
        return None


def _write(name: str, kept: _SignIn) -> None:
    write_whole(_path(name), kept.model_dump_json(), private=True)
