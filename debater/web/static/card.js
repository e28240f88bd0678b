// One card: its marks, re-highlighting by selection, and corrections.
import { all, attempt, one, post } from "./page.js";

const body = one("#body");
const marking = one("#marking");
const cut = JSON.parse(body.dataset.cut);
// The server counts whole characters, where a string counts an emoji as two.
const letters = [...cut.text];
const url = marking.getAttribute("action");

function flags(spans) {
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

function draw() {
  const pieces = runs((at) => highlight[at] + 2 * underline[at] + 4 * emphasis[at]);
  body.classList.toggle("plain", pieces.every((run) => !run[2]));
  body.replaceChildren();
  for (const [start, end] of pieces) {
    const piece = body.appendChild(document.createElement(highlight[start] ? "mark" : "span"));
    piece.className = emphasis[start] ? "em" : underline[start] ? "u" : "";
    piece.textContent = letters.slice(start, end).join("");
  }
}
draw();

const isChanged = () => JSON.stringify(spans()) !== JSON.stringify(cut.highlight);
const preview = (pieces) => post(`${url}/preview`, { highlight: pieces, source: body.dataset.source });

let latest = 0;
async function changed() {
  draw();
  for (const button of all("#revert, .primary", marking)) button.disabled = !isChanged();
  const turn = ++latest;
  const reply = await preview(spans()).catch((error) => ({ read: "", warnings: [error.message] }));
  if (turn !== latest) return;
  one("#read").textContent = reply.read;
  one("#warnings").textContent = reply.warnings.join("\n");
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
  highlight.fill(isOn ? 0 : 1, start, end);
  getSelection().removeAllRanges();
  changed();
}

let isSaving = false;
function save(form, fields) {
  const marks = isChanged() ? { highlight: spans() } : {};
  const where = { source: body.dataset.source, only_here: one("#only-here")?.checked ?? false };
  attempt(form, async () => {
    const reply = await post(url, { ...fields, ...marks, ...where });
    isSaving = true;
    return reply;
  });
}

/** Only what was changed is sent, so that the card's other cuts keep the rest as they have it. */
function corrections() {
  const fields = {};
  const form = one("#details");
  for (const field of all("textarea, input:not([name=headings])", form)) {
    if (field.value !== field.defaultValue) fields[field.name] = field.value;
  }
  if (!form.side.selectedOptions[0].defaultSelected) fields.side = form.side.value;
  const headings = all("[name=headings]", form);
  if (headings.some((each) => each.value !== each.defaultValue)) fields.headings = headings.map((each) => each.value);
  return fields;
}

if (one("#details")) {
  let isDragging = false;
  body.addEventListener("pointerdown", (event) => (isDragging = event.pointerType === "mouse" && !event.button));
  document.addEventListener("pointerup", () => {
    if (isDragging) toggle();
    isDragging = false;
  });
  // A tap on the button would drop the selection before its click came.
  one("#toggle").addEventListener("pointerdown", (event) => event.preventDefault());
  one("#toggle").addEventListener("click", toggle);
  for (const [id, marks] of [["#clear", []], ["#revert", cut.highlight]]) {
    one(id).addEventListener("click", () => {
      highlight = flags(marks);
      changed();
    });
  }
  for (const form of [marking, one("#details")]) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      save(form, corrections());
    });
  }
  one("#quoting").addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const reply = await attempt(form, () => preview([...spans(), form.words.value]));
    if (!reply) return;
    highlight = flags(reply.highlight);
    form.reset();
    changed();
  });
  addEventListener("beforeunload", (event) => {
    if (!isSaving && isChanged()) event.preventDefault();
  });
}
