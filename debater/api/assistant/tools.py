"""An assistant's tools. Each docstring is what the assistant is told, and each result is text for it to read.

The modules that do the work are imported on first use, since a chat's app waits for the server to start.
"""

import threading
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from debater.api.assistant.folders import AllowedFolders
from debater.api.assistant.forms import (
    CardCutting,
    FileEntry,
    LineEdit,
    SpeakerScore,
    SpeechSheet,
    SpeechStart,
)
from debater.api.assistant.paging import paged
from debater.core.cards import Card
from debater.core.errors import InputError
from debater.core.settings import Level
from debater.core.sides import Side
from debater.core.text import counted
from debater.journal import Playbook
from debater.journal.paths import user_path
from debater.judging.reasoned.calling import Call
from debater.judging.reasoned.reasoning import Issue, SpeechNote
from debater.library.cutting.citing import CiteWords
from debater.models.prompts import block
from debater.reading.pointing import Flowed

if TYPE_CHECKING:
    from debater.api.assistant.evidence import CardTable
    from debater.api.assistant.seat import AssistantSeat
    from debater.library import Library

MOST_WAIT_SECONDS = 45
"""Many clients give up on a tool after a minute."""
_POLL_SECONDS = 0.25


class Assistant:
    """The desk as a user's own chat assistant sees it. It calls no model, and downloads none.

    It reads documents, and writes Word files, only in `folders` and in the data folder's `assistant`.
    A refusal is an InputError that says what to mend.
    """

    def __init__(
        self,
        library: str | Path | None = None,
        folders: Sequence[str | Path] = (),
        playbook: str | Path | None = None,
    ) -> None:
        if library and not user_path(library).is_file():
            raise InputError(f"There is no library at {library}. Check the path, or leave out --library.")
        self._path = user_path(library).resolve() if library else None
        self.folders, self.playbook = AllowedFolders(folders), Playbook(playbook)
        self._alone = threading.RLock()

    def search_cards(self, query: str, round: str = "", page: int = 1) -> str:
        """Search the user's library of evidence cards: eight a page, each with its id, cite and tag.

        Words are matched, so write the query as the tag that you hope for, in 5 to 12 words. While debating,
        give `round`: only cards that your side may read are then offered.
        """
        with self._alone:
            return self._table.search(query, self._seat(round) if round else None, page)

    def open_cards(self, cards: list[str], round: str = "", page: int = 1) -> str:
        """Read cards whole, with sentences numbered and the words read aloud between « and ».

        `cards` are ids from search_cards or read_source. With `round`, a line's id such as "1AC.3" opens the
        card that was read there, unread words and all. A call shows two to four, and names the rest. A long
        card is shown in part, with […], unless it is the only one asked for.
        """
        with self._alone:
            return self._table.open(cards, self._seat(round) if round else None, page)

    def cut_cards(self, cuts: list[CardCutting], round: str = "") -> str:
        """Tag cards that you have opened, and point at the words to read. Never retype a card.

        Code restores any "not" or hedge that you skip, and refuses a tag that claims too much. With `round`,
        each card gets a READY number for write_speech, and keeps it all round. Without, it is cut for
        write_word_file. The library is not changed.
        """
        with self._alone:
            return self._table.cut(cuts, self._seat(round) if round else None)

    def read_source(
        self,
        source: str = "",
        to: Literal["cut", "scout"] = "cut",
        side: Literal["aff", "neg"] | None = None,
        format: str = "",
        page: int = 1,
    ) -> str:
        """Read a public web address or one of the user's files. With no `source`, list the files.

        to="cut" numbers an article's sentences, for cut_from_source. to="scout" reads a debate case from a
        Word or text file, with its cards' ids and the flaws that code noticed. The case's own `side`
        and its `format` (as in start_round) are guessed unless you give them.
        """
        from debater.api.assistant import sources

        with self._alone:
            if not source.strip():
                return paged(sources.listing(self.folders), page)
            if to == "scout":
                path, whose = self.folders.to_read(source.strip()), Side(side) if side else None
                return paged(sources.scouted(path, whose, format, self.playbook, self._table), page)
            return paged(sources.numbered(sources.article_at(source.strip(), self.folders)), page)

    def cut_from_source(self, source: str, read: list[str], tag: str, cite: CiteWords | None = None) -> str:
        """Cut a new card from an article that read_source has shown. Code copies its whole paragraphs.

        `read` points at about 80 words to read aloud: "4", "4-5" or "4: first words … last words". Choose the
        author's own conclusion and its reason. `tag` claims no more than they say. Give `cite` only if the
        author or date is unknown, copying words that the source prints. The card's id then works in
        open_cards, cut_cards and write_word_file.
        """
        from debater.api.assistant import sources

        with self._alone:
            card, cautions = sources.cut_from(source.strip(), read, tag, cite, self.folders)
            self._table.keep(card)
        rows = [f"Tag: {card.tag}", f"Cite: {card.cite}", f"Reads: {card.read}"]
        return f"Card {card.id} is cut.\n" + block("\n".join([*rows, *(f"Check: {c}" for c in cautions)]))

    def write_word_file(
        self,
        name: str,
        title: str = "",
        entries: Sequence[FileEntry] = (),
        round: str = "",
        speech: str = "",
        cards_only: bool = False,
    ) -> str:
        """Save a new Word file in Verbatim's styles, in the user's folder. Nothing is ever overwritten.

        Either a block: a `title` and `entries`, each a card's id or an analytic. Or a `round` with its
        ballot, or one `speech` of it, such as "1NC", which has its analytics too unless `cards_only`.
        """
        from debater.render.word import cards_document, round_document

        with self._alone:
            if round and entries:
                raise InputError("Give `entries` or a `round`, not both.")
            filed: Sequence[Card | str]
            if round:
                whole = self._seat(round).round
                content = round_document(whole, speech or None)
                given = [each for each in whole.speeches if not speech or each is whole.speech(speech)]
                moves = [move for each in given for move in each.moves]
                filed = [card.but(tag=move.text) for move in moves for card in move.cards]
                if cards_only and not filed:
                    raise InputError("No card was read there. Leave out `cards_only`.")
            else:
                filed = self._table.entries(entries)
            if cards_only or not round:
                content = cards_document(title or speech, filed)
            cards = counted(sum(isinstance(each, Card) for each in filed), "card")
            return f"Saved {self.folders.write(name, content)}, with {cards}. Tell the user where it is."

    def start_round(
        self,
        my_side: Literal["aff", "neg"],
        resolution: str = "",
        format: str = "hs-policy",
        level: Level = "varsity",
        wpm: int | None = None,
        paradigm: str = "",
    ) -> str:
        """Start a debate against the user. You give every speech of `my_side`, and they give the other's.

        Ask them for their side and resolution first. With no resolution, it is a practice round on invented
        cards. Formats: hs-policy, college-policy, lincoln-douglas, public-forum, and impromptu, which needs
        no cards. `level` is how you debate. `wpm`, 80 to 500 words a minute, sets how long speeches are:
        about 230 in policy, and 130 is short. `paradigm` is the judge's: tabula-rasa, policymaker,
        stock-issues, kritik-friendly, lay, or a judge's own words. Returns the round's name and the rules.
        """
        from debater.api.assistant import briefing, deciding, seat

        with self._alone:
            settings = seat.seats(self.playbook, Side(my_side), format, level, wpm)
            style = deciding.paradigm_given(paradigm, self.playbook)
            seated = seat.start(settings, resolution, self._library, self.playbook, style)
        today = seated.round.settings.today
        year = f" It is set in {today}, the year of the library's newest card." * bool(today and resolution)
        return (
            f"The round is {seated.name}, saved in {seated.folder}. Tell the user that they can speak in "
            "this chat, or run `debater serve` and open the round there, where they see the flow and can "
            f"upload Word files.{year}\n{briefing.next_step(seated)}\n\n{briefing.rules(seated.desk())}"
        )

    def see_round(self, round: str = "", show: str = "now", wait: int = 0, page: int = 1) -> str:
        """Whose turn it is, what to do next, and what you need for it. Call it before each of your speeches.

        With no `round`, lists your rounds, which outlast this chat. `show` is "now"; "rules", which you must
        read when you take up a round from another chat; "record", for every speech; or one speech, such as
        "1AC". While the user takes their turn on the page, `wait` up to 45 seconds for it, and again while
        the result says that they are writing. Otherwise stop after a few waits, and tell them so.
        """
        from debater.api.assistant import briefing

        if not round.strip():
            return paged(briefing.rounds(), page)
        seat, deadline = self._seat(round), time.monotonic() + min(wait, MOST_WAIT_SECONDS)
        while seat.turn and not seat.is_my_turn and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            seat.runner.journal.refresh()
        with self._alone:
            return paged(briefing.shown(seat, show), page)

    def write_speech(
        self,
        round: str,
        sheets: Sequence[SpeechSheet] = (),
        edits: Sequence[LineEdit] = (),
        give: Literal["no", "yes", "anyway"] = "no",
    ) -> str:
        """Draft, revise and give your speech. It is timed and checked, and comes back with what to mend.

        `sheets` are positions, in the order spoken, each with one argument to a line. A sheet that you send
        again replaces its earlier self (with no lines, removes it), and the others stay. `edits` change
        single lines. give="yes" gives the speech if nothing needs mending. give="anyway", sent with no
        changes, gives it as it was last shown, as when the user wants it short. The draft is private.
        """
        from debater.api.assistant import speaking

        with self._alone:
            return speaking.write(self._seat(round), sheets, edits, give)

    def relay_speech(
        self,
        round: str,
        text: str = "",
        file: str = "",
        flow: Flowed | None = None,
        rough: bool = False,
        page: int = 1,
    ) -> str:
        """Enter a speech that the user gave in the chat, in two calls. Never write or improve it for them.

        First send their exact words as `text`, or their Word or text `file`, which keeps its cards. Its
        sentences come back numbered. Then send only `flow`, which says where each argument starts and what it
        answers, and the speech is given. With rough=true it is given at once, and code guesses its flow.
        """
        from debater.api.assistant import relaying

        if text.strip() and file.strip():
            raise InputError("Give `text` or `file`, not both.")
        with self._alone:
            source = self.folders.to_read(file.strip()) if file.strip() else text.strip()
            return relaying.relay(self._seat(round), source, flow, rough, page)

    def cross_examine(self, round: str, by: Literal["me", "user"], text: str = "", end: bool = False) -> str:
        """Enter one question or one answer of cross-examination, whichever is due.

        by="me" is yours: one sentence to ask (35 words at most) or two to answer (60). by="user" is their
        exact words from the chat: never make them up. end=true, with no text, stops the questions early.
        """
        from debater.api.assistant import relaying

        with self._alone:
            return relaying.cross_examine(self._seat(round), by == "user", text, end)

    def read_for_ballot(
        self,
        round: str = "",
        transcript: str = "",
        file: str = "",
        resolution: str = "",
        format: str = "",
        paradigm: str = "",
        begins: Sequence[SpeechStart] = (),
        page: int = 1,
    ) -> str:
        """Read a round as its judge, with how to decide it. Read every page before cast_ballot.

        Give one of your rounds; or a new `transcript` as text, with a label such as "1AC" or "PRO:" before
        each speech; or a Word, text or captions `file`. A new one is saved as a round, with any `resolution`,
        `format` and `paradigm` (as in start_round). `begins` corrects where its speeches were found.
        """
        from debater.api.assistant import deciding
        from debater.reading.transcripts import read_transcript

        if sum(bool(each.strip()) for each in (round, transcript, file)) != 1:
            raise InputError("Give one of `round`, `transcript` and `file`.")
        with self._alone:
            if round.strip():
                if resolution or format or paradigm or begins:
                    raise InputError("A round keeps the resolution, format, paradigm and split that it has.")
                return paged(deciding.to_read(self._seat(round)), page)
            source = self.folders.to_read(file.strip()) if file.strip() else transcript
            style = deciding.paradigm_given(paradigm, self.playbook)
            read = read_transcript(source, resolution, format or None, playbook=self.playbook)
            read = read.corrected(begins=[(each.speech, each.first_words) for each in begins])
            name = deciding.opened(source, read, style, self.playbook)
        return (
            f"It is saved as round {name}, split as below. If that is wrong, send it again with `begins`. "
            f"If it is right, call read_for_ballot with only that `round`.\n{block(str(read))}"
        )

    def cast_ballot(
        self,
        round: str,
        flow: list[SpeechNote],
        issues: list[Issue],
        rfd: str,
        deciding: list[str],
        winner: Literal["aff", "neg"],
        loser_needed: str,
        speakers: list[SpeakerScore],
        call_for: Sequence[Call] = (),
    ) -> str:
        """Give your decision, as the last page of read_for_ballot says. Ids and quotations are checked.

        It is final once it is cast. Before the round's end it only says who is ahead, and is not saved.
        """
        from debater.api.assistant.deciding import cast

        fields = {"flow": flow, "issues": issues, "rfd": rfd, "deciding": deciding, "winner": winner}
        with self._alone:
            return cast(
                self._seat(round), fields | {"loser_needed": loser_needed, "call_for": call_for}, speakers
            )

    @cached_property
    def _library(self) -> "Library":
        from debater.library import Library

        return Library(self._path)

    @cached_property
    def _table(self) -> "CardTable":
        from debater.api.assistant.evidence import CardTable

        return CardTable(self._library, self.playbook, self.folders.own / ".cards")

    def _seat(self, round: str) -> "AssistantSeat":
        from debater.api.assistant.seat import AssistantSeat

        return AssistantSeat(round)
