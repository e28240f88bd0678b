// The speech builder. Every change is shown at once, and goes to the server as an edit that names what it replaces.
import { isRecording, record } from "./dictation.js";
import { finder, markAdded, openCard } from "./finder.js";
import { correcting, toFirstArgument } from "./flow_check.js";
import { newId, outbox } from "./outbox.js";
import { all, answered, attempt, clock, counted, element, one, post, toast, upload } from "./page.js";
import { anchorAt, catchUp, dragging, readFields, setDrawn, setField, step, tidy, unitOf, wordsOf } from "./pieces.js";
import { dropZone } from "./uploads.js";

/** In one analytic. A speech that takes two hours has fewer. */
const MOST_CHARACTERS = 200_000;

/** Show words that can no longer be saved, since their speech has been given or taken back. */
function showStranded(edits, why) {
  const words = [...new Map(edits.filter((edit) => edit.do === "write").map((edit) => [edit.piece, edit.to])).values()];
  if (!words.some(Boolean) || one("dialog.stranded")) return;
  const form = element("form", { method: "dialog" });
  form.append(
    element("h2", { textContent: "These words were not saved" }),
    element("p", { className: "quiet", textContent: why }),
    element("textarea", { rows: 10, readOnly: true, ariaLabel: "Words that were not saved", value: words.join("\n\n") }),
    element("button", { textContent: "I have copied what I need" }),
  );
  const dialog = document.body.appendChild(element("dialog", { className: "panel stranded", onclose: () => dialog.remove() }));
  dialog.append(form);
  dialog.showModal();
}

export function openBuilder(root) {
  const { url, query, slot } = root.dataset;
  const [writing, list, notes] = [".writing", "[data-list=pieces]", "[data-notes]"].map((name) => one(name, root));
  const address = (action) => `${url}/${action}${query}`;
  const time = (words) => clock((words * 60) / root.dataset.wpm);
  const builder = { root, address, time, add, count, keepUp };
  const look = finder(builder);
  /** Where the next card goes: the id of the piece that was last written in or added. */
  let place = null;
  let typedIn = null;
  let wantsFlow = root.dataset.pane === "check";
  let isAdding = false;
  /** How many speeches had been given when the builder last looked. */
  let given = null;

  const edits = outbox(address("edits"), root.dataset.draft, {
    extra: () => ({ with_flow: wantsFlow }),
    drawn,
    refused: toast,
    stuck(error) {
      const isLost = error && edits.unsent().length;
      for (const line of all(".unsaved", root)) line.textContent = isLost ? `Not saved yet, but kept in this browser. ${error.message}` : "";
      if (isLost && !root.isConnected) showStranded(edits.unsent(), error.message);
      return root.isConnected;
    },
  });

  function drawn({ html }) {
    if (one(".dragged", list)) return;
    const newer = element("template", { innerHTML: html }).content;
    const had = new Set(list.children);
    for (const each of all("[data-list]", newer)) catchUp(one(`[data-list=${each.dataset.list}]`, root), each);
    setDrawn(notes, one("[data-notes]", newer).innerHTML);
    notes.dataset.flowed = one("[data-notes]", newer).dataset.flowed;
    if (root.dataset.pane === "check" && (!notes.dataset.flowed || one(".conflict", list))) show("write");
    const added = [...list.children].findLast((piece) => !had.has(piece));
    if (isAdding && added) place = added.dataset.id;
    isAdding = false;
    count();
    if (added && place === added.dataset.id) onward().scrollIntoView({ block: "nearest" });
  }

  /** Follow the round, which goes on while the speech is built. Nothing that has been written is drawn again. */
  function keepUp({ waits = "", speeches, cards }) {
    const line = one(".not-due", writing) ?? element("p", { className: "quiet not-due" });
    one("footer > .row", writing).before(Object.assign(line, { textContent: waits, hidden: !waits }));
    one(".primary", writing).disabled = Boolean(waits);
    one("[data-show=heard]", root)?.toggleAttribute("hidden", !Number(cards));
    if (given !== null && given !== speeches) {
      edits.flushQuietly();
      if (["heard", "blocks"].includes(root.dataset.among)) one(".finder form", root).requestSubmit();
    }
    given = speeches;
  }

  function blank(kind = "analytic") {
    const piece = one(`[data-new=${kind}]`, root).content.firstElementChild.cloneNode(true);
    Object.assign(piece.dataset, { id: newId(), block: "" });
    readFields(piece);
    return piece;
  }

  const current = () => [...list.children].find((piece) => piece.dataset.id === place) ?? list.lastElementChild;
  /** The piece to keep in view: the current one, or the empty analytic that follows it. */
  const onward = () => (current().nextElementSibling?.hasAttribute("data-unsaved") ? list.lastElementChild : current());

  /** Bring every time and label up to date with what is on the page. */
  function count() {
    tidy(list, blank);
    let words = 0;
    for (const piece of list.children) {
      const own = unitOf(piece).reduce((sum, each) => sum + wordsOf(each), 0);
      one(".takes", piece).textContent = own ? time(own) : "";
      words += wordsOf(piece);
      piece.classList.toggle("past-time", (words * 60) / root.dataset.wpm > root.dataset.seconds);
      piece.classList.toggle("current", piece === current());
    }
    const [seconds, allowed] = [(words * 60) / root.dataset.wpm, root.dataset.seconds];
    const used = element("b", { textContent: `${clock(seconds)} of ${clock(allowed)}` });
    const pace = element("span", { className: "wide-only", textContent: ` at ${root.dataset.wpm} wpm` });
    one(".count", root).replaceChildren(`${counted(words, "word")} · `, used, pace);
    one("header progress", root).value = seconds;
    root.classList.toggle("over", seconds > allowed);
    for (const each of all("[data-takes]", root)) each.textContent = time(each.dataset.takes);
    const above = [...list.children].find((piece) => piece.dataset.id === anchorAt(current()));
    const named = above && one("textarea, .block-title", above);
    const said = named && (named.value?.slice(0, paragraphEnd(named)).trim().split("\n").at(-1) ?? named.lastChild.data.trim());
    one(".goes", root).textContent = said ? `What you add goes after “${said}”` : "";
    markAdded(root);
  }

  function show(pane) {
    const isFinding = !["write", "check"].includes(pane);
    if (pane === "write" && wantsFlow) post(`${root.dataset.round}/rewrite${query}`, { slot }).catch(() => {});
    wantsFlow = pane === "check";
    root.dataset.pane = isFinding ? "find" : pane;
    if (isFinding) look(pane);
    fit();
    if (pane === "check") toFirstArgument(root);
    if (pane === "cards") one(".finder input", root).focus();
    if (pane === "write" && place) (one(".conflict", list) ?? onward()).scrollIntoView({ block: "nearest" });
  }

  /** Where there is room the finder is always in view, and the buttons above it say what it is showing. */
  function fit() {
    const isSplit = root.dataset.pane === "write" && one(".finder", root).checkVisibility();
    if (isSplit) look(root.dataset.among ?? "cards");
    const shown = isSplit || root.dataset.pane === "find" ? root.dataset.among : root.dataset.pane;
    for (const each of all(".panes button", root)) each.ariaPressed = each.dataset.show === shown;
  }

  function written(field) {
    if (field.value.length > MOST_CHARACTERS) {
      toast(`That was not taken in: it is over the limit of ${MOST_CHARACTERS.toLocaleString()} characters. Give one speech.`);
      return setField(field, field.was);
    }
    const piece = field.closest(".piece");
    const { id, kind } = piece.dataset;
    const after = anchorAt(piece.previousElementSibling);
    edits.push({ do: "write", piece: id, was: field.was, to: field.value.toWellFormed(), after, kind: kind === "heading" ? kind : "analytic" });
    piece.removeAttribute("data-unsaved");
    setField(field, field.value);
  }

  /** Where the paragraph that the cursor was last in ends, or the end of a field that it was not in. */
  function paragraphEnd(field) {
    const end = field === typedIn ? field.value.indexOf("\n", field.selectionEnd - 1) : -1;
    return end < 0 ? field.value.length : end;
  }

  /** Cut the current analytic after the paragraph that the cursor is in, so that something can go between. */
  function makeRoom() {
    const piece = current();
    const field = piece.dataset.kind === "analytic" && one("textarea", piece);
    const end = field && paragraphEnd(field);
    if (end && field.value.slice(end).trim()) {
      const rest = blank();
      piece.after(rest);
      // The rest is saved first, so that at no time does the server have less than all of the words.
      written(Object.assign(one("textarea", rest), { value: field.value.slice(end).trimStart() }));
      written(Object.assign(field, { value: field.value.slice(0, end).trimEnd() }));
    }
    return unitOf(piece).at(-1);
  }

  function add(found) {
    // Until the server has answered, the page does not have what was last added, so the next follows it by id.
    const waiting = edits.unsent().findLast((edit) => edit.do === "add");
    edits.push({ do: "add", piece: newId(), after: waiting?.piece ?? anchorAt(makeRoom()), ...found });
    isAdding = true;
  }

  function begin(kind, after) {
    const piece = blank(kind);
    after.after(piece);
    one("textarea", piece).focus();
  }

  function moved(piece) {
    const pieces = unitOf(piece).filter((each) => !each.hasAttribute("data-unsaved")).map((each) => each.dataset.id);
    edits.push({ do: "move", pieces, after: anchorAt(piece.previousElementSibling) });
    count();
  }

  function nudge(piece, way) {
    if (!step(piece, way)) return;
    moved(piece);
    piece.scrollIntoView({ block: "nearest" });
  }

  function remove(piece) {
    const unit = unitOf(piece);
    const beside = piece.previousElementSibling ?? unit.at(-1).nextElementSibling;
    const was = unit.map((each) => [each.dataset.id, one("textarea", each)?.value ?? one(".block-title", each).lastChild.data]);
    edits.push({ do: "remove", was: Object.fromEntries(was) });
    unit.forEach((each) => each.remove());
    if (beside) one("[data-grip]", beside).focus({ preventScroll: true });
    count();
  }

  /** A Word file joins the speech. The words of a recording or a text file go on from the current analytic. */
  async function take(file) {
    show("write");
    const after = anchorAt(makeRoom());
    await edits.flush();
    const reply = await upload(`${address("upload")}&after=${encodeURIComponent(after)}`, file);
    if (reply.text !== undefined) {
      if (current().dataset.kind !== "analytic" || current().dataset.block) begin("analytic", current());
      const field = one("textarea", current());
      written(Object.assign(field, { value: `${field.value}\n\n${reply.text}`.trim() }));
      count();
    } else isAdding = true;
    if (reply.say) toast(reply.say);
    await edits.flushQuietly();
  }

  async function settled() {
    if (isRecording()) throw new Error("Stop the recording first, so that its words are in the speech.");
    await edits.flush();
    if (!one(".conflict", list)) return;
    one(".conflict", list).scrollIntoView({ block: "nearest" });
    throw new Error("Part of the speech was changed in two places. Choose what to keep of each first.");
  }

  async function send(action) {
    const flowed = notes.dataset.flowed;
    await settled();
    const reply = await post(`${root.dataset.round}/${action}${query}`, { slot, flowed });
    if (action !== "flow") return reply;
    wantsFlow = true;
    await edits.flush();
    show(notes.dataset.flowed ? "check" : "write");
  }

  async function download() {
    await settled();
    const response = await answered(address("speech.docx"));
    element("a", { href: URL.createObjectURL(await response.blob()), download: `${slot}.docx` }).click();
  }

  const actions = {
    up: (piece) => nudge(piece, -1),
    down: (piece) => nudge(piece, 1),
    remove,
    analytic: (piece) => begin("analytic", piece),
    heading: () => begin("heading", makeRoom()),
    dismiss: () => edits.push({ do: "dismiss" }),
    download: () => attempt(writing, download),
    record: (_, button) => record(button, take),
    async open(item) {
      const [piece, { card, filed: source }] = [item.dataset.id, one("[data-card]", item).dataset];
      await edits.flushQuietly();
      const marked = (was, to) => edits.push({ do: "mark", piece, was, to });
      openCard(builder, { piece }, { marked, filed: { card, source }, tag: one("textarea", item).value });
    },
  };

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button, [data-do]");
    if (!button || button.closest(".found")) return;
    const { do: action, show: pane, restore, keepVersion: keep } = button.dataset;
    if (action) actions[action](button.closest(".piece"), button);
    else if (pane) show(pane);
    else if (restore) edits.push({ do: "restore", piece: restore });
    else if (keep) edits.push({ do: "settle", conflict: button.closest(".conflict").dataset.conflict, keep });
    if (keep) one(".problem", button.form).textContent = "";
  });

  list.addEventListener("input", ({ target }) => (written(target), count()));
  for (const form of all(".checking", root)) correcting(form, edits.push);

  dropZone(one("label.button", writing), { send: take, anywhere: root, report: one(".came-in", writing) });

  for (const form of all(".writing, .checking", root)) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(form, () => (form.dataset.send ? send(form.dataset.send) : download()));
    });
  }

  for (const kind of ["focusin", "click", "keyup"]) {
    list.addEventListener(kind, ({ target }) => {
      place = target.closest(".piece")?.dataset.id ?? place;
      if (target.matches("textarea")) typedIn = target;
      // An empty analytic that is cleared away while the mouse is down would move what is being clicked.
      if (kind !== "focusin") count();
    });
  }
  list.addEventListener("keydown", (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const piece = event.target.closest(".piece");
    if (way && (event.altKey || event.target.matches("[data-grip]"))) nudge(piece, way);
    else if (event.key === "Enter" && piece.dataset.kind !== "analytic" && event.target.matches("textarea") && !event.ctrlKey && !event.metaKey) begin("analytic", piece);
    else return;
    event.preventDefault();
  });
  dragging(list, moved);

  // Another tab may have changed the draft, and the round may have taken this page's desk away.
  const closed = new AbortController();
  addEventListener("focus", edits.flushQuietly, closed);
  document.addEventListener("visibilitychange", edits.flushQuietly, closed);
  new MutationObserver((_, observer) => {
    if (root.isConnected) return;
    observer.disconnect();
    closed.abort();
    if (edits.unsent().length) edits.flushQuietly();
  }).observe(root.parentElement.parentElement, { childList: true });

  readFields(root);
  // An earlier release kept a draft's words in the browser under this name.
  const keptAs = `kept ${location.pathname} ${root.dataset.keptAs}`;
  if (localStorage[keptAs]) edits.push({ do: "write", piece: "typed", to: localStorage[keptAs] });
  localStorage.removeItem(keptAs);
  show(root.dataset.pane);
  new ResizeObserver(fit).observe(root);
  count();
  edits.flushQuietly();
  return builder;
}
