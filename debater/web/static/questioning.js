// A person's side of a cross-examination. Their box stays through all of it, so they can write on while they wait.
import { attempt, clock, forget, one, post, toast } from "./page.js";
import { wordsIn } from "./pieces.js";

let form = null;
/** The words that are on their way to the round. */
let sending = "";

/** Called whenever the floor has been drawn anew. */
export function openQuestioning() {
  const now = one("form.questioning");
  // The box comes back with its words after a replay, and when a crossfire changes hands again.
  const comesBack = one("#floor [data-shared], .replay:not([hidden])");
  if (form && now !== form && form.text.value.trim() && !comesBack) {
    toast(`This was not said, since the cross-examination has moved on: “${form.text.value.trim()}”`);
  }
  if (now && now !== form) now.addEventListener("submit", say);
  form = now;
  if (form) show();
}

const isMine = () => Boolean(one("#floor [data-calls]"));

function show() {
  const mayGo = isMine() && !sending;
  one(".primary", form).ariaDisabled = !mayGo;
  one("[data-post]", form).disabled = !mayGo;
  if (mayGo) one(".held", form).textContent = one(".held", form).textContent && "It is your turn now. Send it, or change it first.";
  // The round counts time by words, so those that are being typed are taken off what is left.
  const timer = one("#floor .time-left");
  const left = timer.dataset.left - wordsIn(form.text.value) * timer.dataset.perWord;
  one("b", timer).textContent = clock(left);
  one("progress", timer).value = left;
  timer.classList.toggle("over", left < 0);
}

async function say(event) {
  event.preventDefault();
  const from = event.target;
  const [field, held] = [from.text, one(".held", from)];
  held.textContent = sending || !isMine() ? from.dataset.notYet : "";
  if (held.textContent || !field.value.trim()) return;
  // The browser goes on keeping the words until the round has them, or others are typed.
  [sending, field.value] = [field.value, ""];
  field.focus({ preventScroll: true });
  show();
  const reply = await attempt(from, () => post(from.dataset.url, { slot: from.dataset.slot, text: sending }));
  // A question can be in the round though its answer failed.
  const isHeard = reply || one("#floor .pending")?.textContent === sending.trim().replace(/\s+/g, " ");
  if (!isHeard) field.value = `${sending}\n${field.value}`.trim();
  sending = "";
  if (field.value) field.dispatchEvent(new Event("input", { bubbles: true }));
  else forget(from);
  if (form) show();
}

document.addEventListener("input", ({ target }) => form && target.form === form && show());
