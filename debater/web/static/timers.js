// The speech and prep timers. They keep their place through a reload, and only one runs at a time.
import { all, clock, one } from "./page.js";

const store = `timers ${location.pathname}`;
const timers = JSON.parse(localStorage.getItem(store) ?? "{}");

const stateOf = (element) => (timers[element.dataset.timer] ??= { used: 0, since: null });
const used = (state) => state.used + (state.since ? (Date.now() - state.since) / 1000 : 0);

export function drawTimers() {
  for (const element of all("[data-timer]")) {
    const state = stateOf(element);
    const left = element.dataset.seconds - used(state);
    if (one("b", element).textContent !== clock(left)) one("b", element).textContent = clock(left);
    one("button", element).setAttribute("aria-pressed", Boolean(state.since));
    element.classList.toggle("over", left < 0);
  }
}

document.addEventListener("click", ({ target }) => {
  const element = target.closest("[data-timer]");
  if (!element || !target.closest("button")) return;
  const state = stateOf(element);
  const wasRunning = state.since;
  if (target.closest("[data-reset]")) {
    Object.assign(state, { used: 0, since: null });
  } else {
    for (const each of Object.values(timers)) Object.assign(each, { used: used(each), since: null });
    if (!wasRunning) state.since = Date.now();
  }
  localStorage.setItem(store, JSON.stringify(timers));
  drawTimers();
});

setInterval(drawTimers, 250);
