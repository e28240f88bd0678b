// Cards ticked in the library. They stay ticked from one search to the next, for as long as the tab is open.
import { all, counted, one } from "./page.js";

const keptAs = () => `ticked ${one("#picks").dataset.in}`;
const ticked = () => JSON.parse(sessionStorage[keptAs()] ?? "[]");
const isOf = (box) => ([card, source]) => card === box.value && source === box.dataset.source;

export function showPicks() {
  const bar = one("#picks");
  const cards = ticked();
  for (const box of all("[data-tick]")) box.checked = cards.some(isOf(box));
  bar.hidden = !cards.length;
  one("b", bar).textContent = `${counted(cards.length, "card")} ticked`;
  const query = new URLSearchParams([["in", bar.dataset.in], ...cards.flatMap(([card, source]) => [["card", card], ["source", source]])]);
  for (const link of all("a", bar)) link.search = query;
}

function tick(boxes, isOn) {
  const others = ticked().filter((each) => !boxes.some((box) => isOf(box)(each)));
  const cards = isOn ? [...others, ...boxes.map((box) => [box.value, box.dataset.source])] : others;
  const most = Number(one("#picks").dataset.most);
  sessionStorage[keptAs()] = JSON.stringify(cards.slice(0, most));
  showPicks();
  if (cards.length > most) one("#picks b").append(", which is the most");
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick]")) tick([target], target.checked);
});
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-tick-all]")) tick(all("[data-tick]"), true);
  if (!target.matches("#picks button")) return;
  sessionStorage.removeItem(keptAs());
  showPicks();
});
addEventListener("pageshow", () => setTimeout(showPicks));
showPicks();
