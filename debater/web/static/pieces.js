// The lists of a builder: bringing one up to date without disturbing whoever is typing in it, and reordering a speech.
import { all, one } from "./page.js";

export const wordsIn = (text) => text.match(/\S+/g)?.length ?? 0;
export const fieldsIn = (item) => all("[name]", item);
const valueOf = (field) => field.dataset.value ?? field.value;

/** Set a field as the server has it. `was` is what an edit will say that it replaces. */
export function setField(field, value) {
  if (field.value !== value) field.value = value;
  field.was = field.value;
  if (field.matches("textarea")) field.parentElement.dataset.shape = value;
}
export const readFields = (root) => fieldsIn(root).forEach((field) => setField(field, valueOf(field)));

export function setDrawn(part, html) {
  if (part.drawnAs === html) return;
  const isOpen = one("details[open]", part);
  part.innerHTML = part.drawnAs = html;
  if (isOpen) one("details", part)?.setAttribute("open", "");
}

/** Make `list` hold the items of `newer`. An item that was never saved stays where it is. */
export function catchUp(list, newer) {
  const had = new Map([...list.children].map((item) => [item.dataset.id, item]));
  const focused = document.activeElement;
  const wanted = [...newer.children].map((fresh) => {
    const item = had.get(fresh.dataset.id);
    if (!item) return readFields(fresh), fresh;
    item.toggleAttribute("data-unsaved", fresh.hasAttribute("data-unsaved"));
    if (fresh.ariaLabel) item.ariaLabel = fresh.ariaLabel;
    const [fields, parts] = [fieldsIn(fresh), all("[data-drawn]", fresh)];
    fieldsIn(item).forEach((field, at) => setField(field, valueOf(fields[at])));
    all("[data-drawn]", item).forEach((part, at) => setDrawn(part, parts[at].innerHTML));
    return item;
  });
  for (const item of had.values()) if (!wanted.includes(item) && !item.hasAttribute("data-unsaved")) item.remove();
  let last = null;
  for (const item of wanted) {
    let next = last ? last.nextElementSibling : list.firstElementChild;
    const place = next;
    while (next && !wanted.includes(next)) next = next.nextElementSibling;
    if (next !== item) list.insertBefore(item, place);
    last = item;
  }
  if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** What moves or goes with a piece: for a block's title, everything down to the block's last line. */
export function unitOf(piece) {
  const unit = [piece];
  if (piece.dataset.kind !== "block") return unit;
  for (let next = piece.nextElementSibling; next && next.dataset.kind !== "block"; next = next.nextElementSibling) unit.push(next);
  return unit.slice(0, unit.findLastIndex((each) => each.dataset.block === piece.dataset.block) + 1);
}

/** The id of the last saved piece at or above this one, or "" if there is none. */
export function anchorAt(piece) {
  while (piece?.hasAttribute("data-unsaved")) piece = piece.previousElementSibling;
  return piece?.dataset.id ?? "";
}

/** Move a piece up (-1) or down (1) if `isPast(neighbour)`, which is a whole block beside a block. */
export function step(piece, way, isPast = () => true) {
  const unit = unitOf(piece);
  const beside = way < 0 ? piece.previousElementSibling : unit.at(-1).nextElementSibling;
  const isEnd = way > 0 && beside?.hasAttribute("data-unsaved") && !beside.nextElementSibling;
  if (!beside || isEnd) return false;
  const blocks = piece.dataset.kind === "block" ? all("[data-kind=block]", piece.parentElement).map(unitOf) : [];
  const other = blocks.find((each) => each.includes(beside)) ?? [beside];
  if (!isPast(other)) return false;
  // The neighbour is what is moved, so that the piece keeps the focus and the pointer.
  if (way < 0) unit.at(-1).after(...other);
  else piece.before(...other);
  return true;
}

/** Let a piece be dragged by its grip, with a mouse or a finger. `moved(piece)` is called when it is let go. */
export function dragging(list, moved) {
  list.addEventListener("pointerdown", (down) => {
    const grip = down.target.closest("[data-grip]");
    if (!grip || down.button) return;
    const piece = grip.closest(".piece");
    const scroller = list.closest(".scrolls");
    const ended = new AbortController();
    let [y, hasMoved] = [down.clientY, false];
    const middle = (items) => (items[0].getBoundingClientRect().top + items.at(-1).getBoundingClientRect().bottom) / 2;
    function follow() {
      while (step(piece, -1, (other) => y < middle(other)) || step(piece, 1, (other) => y > middle(other))) hasMoved = true;
    }
    const scrolling = setInterval(() => {
      const { top, bottom } = scroller.getBoundingClientRect();
      const by = y < Math.max(top, 0) + 24 ? -14 : y > Math.min(bottom, innerHeight) - 24 ? 14 : 0;
      (scroller.scrollHeight > scroller.clientHeight ? scroller : window).scrollBy(0, y === down.clientY ? 0 : by);
      follow();
    }, 30);
    grip.setPointerCapture(down.pointerId);
    piece.classList.add("dragged");
    grip.addEventListener("pointermove", (event) => ((y = event.clientY), follow()), ended);
    grip.addEventListener("lostpointercapture", () => {
      ended.abort();
      clearInterval(scrolling);
      piece.classList.remove("dragged");
      if (hasMoved) moved(piece);
    }, ended);
  });
}

/** Say which piece is the first to write in, and keep an empty analytic at the end to go on in. */
export function tidy(list, blank) {
  for (const piece of all("[data-unsaved]", list)) {
    const isIdle = !piece.contains(document.activeElement) && list.children.length > 1;
    const isSpare = piece.nextElementSibling || piece.previousElementSibling?.matches("[data-kind=analytic][data-block='']");
    if (isIdle && isSpare) piece.remove();
  }
  const last = list.lastElementChild;
  if (last?.dataset.kind !== "analytic" || last.dataset.block) list.append(blank());
  all("[data-kind=analytic] textarea", list).forEach((field, at) => {
    field.ariaLabel = at ? "Analytic" : "Your speech";
    if (list.children.length > 1) field.placeholder = "An analytic, or a signpost";
    field.id = at ? "" : "speech";
    field.dataset.key = at ? "" : "w";
  });
  const inBlocks = all("[data-kind=block]", list).flatMap(unitOf);
  for (const piece of list.children) piece.classList.toggle("in-block", inBlocks.includes(piece));
}

/** The words that a piece takes to say. */
export function wordsOf(piece) {
  const said = piece.classList.contains("silent") ? "" : (one("textarea", piece)?.value ?? "");
  return wordsIn(said) + Number(one("[data-words]", piece)?.dataset.words ?? 0);
}
