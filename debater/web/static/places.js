// The reader's place in each tab of a round, kept through a change of tab and through all that arrives.
import { all, one } from "./page.js";

/** The head can grow over the top of a tab by this much, with a notice or the replay's bar, though nobody scrolled. */
const HEAD_GROWS = 90;
/** How far each sheet has been scrolled sideways, by its name. */
const sideways = new Map();

const nameOf = (landmark) => landmark.dataset.move ?? landmark.id;
const landmarksIn = (panel) => all("[data-move], article[id], .exchange[id]", panel);
// A cell slides down beside its answers, so its place is that of the box that holds it.
const topOf = (landmark) => (landmark.closest("td") ?? landmark).getBoundingClientRect().top;
const edge = () => one("main > .tabs").getBoundingClientRect().bottom;

export const openPanel = () => one("main > [role=tabpanel]:not([hidden])");

/** Whether the top of the open tab has gone up under the row of tabs, by more than so many pixels. */
export const isScrolled = (by = 1) => openPanel().getBoundingClientRect().top < edge() - by;

/** Whether the reader has scrolled the open tab either way. */
export const hasMoved = () => isScrolled(HEAD_GROWS) || all(".sheet tbody", openPanel()).some((rows) => rows.scrollLeft > 0);

/** Where the open tab stands: the height of what is selected in view, or else of the first thing in view. */
export function placeNow() {
  const panel = openPanel();
  const place = { y: scrollY };
  if (!isScrolled()) return place;
  const top = edge();
  const inView = (each) => topOf(each) >= top && topOf(each) < innerHeight;
  const landmarks = landmarksIn(panel);
  const landmark =
    all("a.cell.chosen", panel).find(inView) ?? landmarks.find(inView) ?? landmarks.findLast((each) => topOf(each) < top);
  return { ...place, panelTop: panel.getBoundingClientRect().top, name: landmark && nameOf(landmark), top: landmark && topOf(landmark) };
}

/** Put the open tab back at a place, wherever on the page that place now is. */
export function returnTo(place) {
  const panel = openPanel();
  const landmark = place.name && landmarksIn(panel).find((each) => nameOf(each) === place.name);
  let by = place.y - scrollY;
  if (landmark) by = topOf(landmark) - place.top;
  else if ("panelTop" in place) by = panel.getBoundingClientRect().top - place.panelTop;
  // Even a scroll of nothing would stop one that the reader's finger has begun.
  if (Math.abs(by) >= 1) scrollBy(0, by);
}

export function restoreSideways() {
  for (const sheet of all(".sheet", openPanel())) {
    const left = sideways.get(sheet.dataset.sheet) ?? 0;
    for (const part of all("tbody, .heads", sheet)) if (Math.abs(part.scrollLeft - left) >= 1) part.scrollLeft = left;
  }
}

document.addEventListener("scroll", ({ target }) => {
  if (target.matches?.(".sheet tbody") && target.checkVisibility()) sideways.set(target.closest(".sheet").dataset.sheet, target.scrollLeft);
}, { capture: true, passive: true });

/** Each part of these items that opens and closes, by a name that its twin in a new drawing will have. */
function foldsIn(items) {
  const folds = new Map();
  for (const fold of items.flatMap((item) => all("details", item))) {
    let name = `${fold.closest("[id]:not([data-region], [role=tabpanel], #main)")?.id} ${one("summary", fold)?.textContent}`;
    while (folds.has(name)) name += "+";
    folds.set(name, fold);
  }
  return folds;
}

/** Note what is open and focused in items that are about to go. What this returns does the same to new ones. */
export function handOver(going) {
  const folds = foldsIn(going);
  const focused = going.some((item) => item.contains(document.activeElement)) && document.activeElement.dataset.move;
  return (fresh) => {
    for (const [name, fold] of foldsIn(fresh)) {
      // Only a card is closed again: anything else that is drawn open has something new to say.
      if (folds.has(name) && (folds.get(name).open || fold.closest(".card"))) fold.open = folds.get(name).open;
    }
    if (focused) fresh.flatMap((item) => all("a.cell", item)).find((cell) => cell.dataset.move === focused)?.focus({ preventScroll: true });
  };
}
