// A person's turn in a round: the speech builder, or a cross-examination's clock.
import { openBuilder } from "./builder.js";
import { clock, one } from "./page.js";
import { wordsIn } from "./pieces.js";

let open = null;

/** Called whenever the desk has been drawn anew. */
export function openDesk(desk) {
  const root = one(".builder", desk);
  if (root && root !== open) openBuilder((open = root));
  if (document.activeElement === document.body) one("[data-focus]", desk)?.focus({ preventScroll: true });
}

// The round counts time by words, so those that are being typed are taken off what is left.
document.addEventListener("input", ({ target }) => {
  const timer = target.matches("textarea") && target.form && one(".time-left", target.form);
  if (!timer) return;
  const left = timer.dataset.left - wordsIn(target.value) * timer.dataset.perWord;
  one("b", timer).textContent = clock(left);
  one("progress", timer).value = left;
  timer.classList.toggle("over", left < 0);
});
