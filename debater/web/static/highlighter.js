// A card's text with its marks, which can be re-highlighted by selecting words.
import { element } from "./page.js";

/**
 * Draw `cut` ({ text, highlight, underline, emphasis }, each mark a list of [start, end]) in `body`.
 *
 * With `changed`, dragging the mouse over words highlights them, or clears them if they all are, and `changed(spans)`
 * is called. `button` does the same to a selection made by touch or with the keyboard, and `back` takes back the last change.
 * Returns `spans()`, the highlighting now; `set(spans)`, which replaces it; and `isChanged()`.
 */
export function highlighter(body, cut, { changed, button, back } = {}) {
  // The server counts whole characters, where a string counts an emoji as two.
  const letters = [...cut.text];

  function flags(spans = []) {
    const marked = new Uint8Array(letters.length);
    for (const [start, end] of spans) marked.fill(1, start, end);
    return marked;
  }
  const underline = flags(cut.underline);
  const emphasis = flags(cut.emphasis);
  let highlight = flags(cut.highlight);

  /** The stretches over which `look` gives one value, as [start, end, value]. */
  function runs(look) {
    const found = [];
    letters.forEach((_, at) => {
      if (found.at(-1)?.[2] === look(at)) found.at(-1)[1]++;
      else found.push([at, at + 1, look(at)]);
    });
    return found;
  }
  const spans = () => runs((at) => highlight[at]).filter((run) => run[2]).map((run) => run.slice(0, 2));
  const first = JSON.stringify(spans());
  const earlier = [];

  function draw() {
    if (back) back.disabled = !earlier.length;
    const pieces = runs((at) => highlight[at] + 2 * underline[at] + 4 * emphasis[at]);
    body.classList.toggle("plain", pieces.every((run) => !run[2]));
    body.replaceChildren();
    for (const [start, end] of pieces) {
      const className = emphasis[start] ? "em" : underline[start] ? "u" : "";
      body.append(element(highlight[start] ? "mark" : "span", { className, textContent: letters.slice(start, end).join("") }));
    }
  }

  /** The selected part of the body, grown to whole words, or null. */
  function selected() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(body)) return null;
    const range = selection.getRangeAt(0);
    const offset = (node, at) => {
      const before = new Range();
      before.selectNodeContents(body);
      const side = before.comparePoint(node, at);
      if (side) return side < 0 ? 0 : letters.length;
      before.setEnd(node, at);
      return [...before.toString()].length;
    };
    let start = offset(range.startContainer, range.startOffset);
    let end = offset(range.endContainer, range.endOffset);
    while (start < end && /\s/.test(letters[start])) start++;
    while (start < end && /\s/.test(letters[end - 1])) end--;
    if (start === end) return null;
    const joins = (at) => at > 0 && /^[\p{L}\p{N}'’$€£%]{2}$/u.test(letters.slice(at - 1, at + 1).join(""));
    while (joins(start)) start--;
    while (joins(end)) end++;
    return [start, end];
  }

  function toggle() {
    const span = selected();
    if (!span) return;
    let [start, end] = span;
    const isOn = letters.slice(start, end).every((letter, at) => highlight[start + at] || /\s/.test(letter));
    // A space between two highlighted words is highlighted, and any other is not.
    if (letters[start - 1] === " " && highlight[start - 2]) start--;
    if (letters[end] === " " && highlight[end + 1]) end++;
    getSelection().removeAllRanges();
    change(highlight.slice().fill(isOn ? 0 : 1, start, end));
  }

  function show(marked) {
    highlight = marked;
    draw();
    changed?.(spans());
  }

  function change(marked) {
    earlier.push(highlight);
    show(marked);
  }

  draw();
  if (changed) {
    body.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "mouse" && !event.button) document.addEventListener("pointerup", toggle, { once: true });
    });
    // A tap on the button would drop the selection before its click came.
    button?.addEventListener("pointerdown", (event) => event.preventDefault());
    button?.addEventListener("click", toggle);
    back?.addEventListener("click", () => show(earlier.pop()));
  }
  return { spans, set: (marks) => change(flags(marks)), isChanged: () => JSON.stringify(spans()) !== first };
}
