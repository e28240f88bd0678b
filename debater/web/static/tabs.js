// A round's two rows of tabs. Each opens where it was left.
import { all, one } from "./page.js";
import { openPanel, placeNow, restoreSideways, returnTo } from "./places.js";

export const tabOf = (name) => one(`[aria-controls="${name}"]`);
export const lastTab = `tab ${location.pathname}${location.search}`;

/** Whether a panel beside the round shows its newest lines, and so should go on doing so. */
export const isAtItsEnd = (panel) => panel.scrollHeight - panel.scrollTop - panel.clientHeight < 160;

/** Whether the side panel is beside the round, and not above it as on a phone. */
export const isBeside = () => getComputedStyle(one("aside.panel")).position === "sticky";

const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
const places = new Map();
let away = null;

export function select(tab) {
  if (!tab || tab.getAttribute("aria-selected") === "true") return;
  const isMain = tab.closest("main");
  const left = one("[aria-selected=true]", tab.parentElement);
  if (left) places.set(left, isMain ? placeNow() : placeBeside(panelOf(left)));
  for (const each of all("[role=tab]", tab.parentElement)) {
    each.setAttribute("aria-selected", each === tab);
    panelOf(each).hidden = each !== tab;
    all(`[data-with="${panelOf(each).id}"]`).forEach((tool) => (tool.hidden = each !== tab));
  }
  tab.classList.remove("news");
  if (isMain) {
    sessionStorage[lastTab] = openPanel().id;
    restoreSideways();
    if (places.has(tab)) returnTo(places.get(tab));
    else if (left) toTop();
  } else {
    const panel = panelOf(tab);
    panel.scrollTop = places.get(tab) ?? (panel.id === "prep" ? panel.scrollHeight : 0);
  }
}

/** Note the place in an open tab that the reader is being taken away from. Pressing the tab goes back there. */
export const leave = (tab) => (away = { tab, place: placeNow() });

/** Turn to the top of a tab, wherever it was left. */
export function selectAfresh(tab) {
  places.delete(tab);
  select(tab);
}

const placeBeside = (panel) => (panel.id === "prep" && isAtItsEnd(panel) ? null : panel.scrollTop);

function toTop() {
  const scrolled = one("main").getBoundingClientRect().top - one("main > .tabs").getBoundingClientRect().top;
  if (scrolled < 0) scrollBy(0, scrolled);
}

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("[role=tab]");
  const isUnseen = tab?.closest("main") && !places.has(tab) && panelOf(tab).hidden;
  select(tab);
  if (tab && tab === away?.tab) returnTo(away.place);
  if (tab?.closest("main")) away = null;
  // On a phone the tabs start low on the screen, and what they open would be out of sight.
  if (isUnseen && !isBeside()) scrollBy(0, one("main").getBoundingClientRect().top - parseFloat(getComputedStyle(one("main > .tabs")).top));
});
