// The list of rounds keeps itself true: after Back, after a change, and while rounds run.
import { all, one } from "./page.js";

const EVERY_MS = 4000;
let drawn = null;
let asked = 0;

async function refresh({ closing = false } = {}) {
  if (document.hidden) return;
  const turn = ++asked;
  const response = await fetch(`/listed${location.search}`).catch(() => null);
  const html = response?.ok && (await response.text());
  const list = one("#listed");
  // Someone who is renaming a round keeps their place in it.
  if (!html || turn !== asked || (!closing && (html === drawn || one(".keeping[open]", list)))) return;
  const focused = document.activeElement.closest("[data-round]")?.dataset.round;
  list.outerHTML = drawn = html;
  all("[data-round]").find((each) => each.dataset.round === focused)?.firstElementChild.focus({ preventScroll: true });
}

// A form of the list is busy until its request ends, and shows a problem if that failed.
new MutationObserver((changes) => {
  const forms = changes.map(({ target }) => target).filter((each) => each.matches("#listed form:not([aria-busy])"));
  const done = forms.filter((form) => !one(".problem", form).textContent);
  done.forEach((form) => (form.closest(".keeping").open = false));
  if (done.length) refresh({ closing: true });
}).observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });

addEventListener("pageshow", () => refresh());
document.addEventListener("visibilitychange", () => refresh());
setInterval(refresh, EVERY_MS);
