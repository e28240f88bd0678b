// A round's two rows of tabs.
import { all, one } from "./page.js";

export const tabOf = (name) => one(`[aria-controls="${name}"]`);
export const lastTab = `tab ${location.pathname}${location.search}`;

export function select(tab) {
  if (!tab) return;
  for (const each of all("[role=tab]", tab.parentElement)) {
    const name = each.getAttribute("aria-controls");
    each.setAttribute("aria-selected", each === tab);
    document.getElementById(name).hidden = each !== tab;
    all(`[data-with="${name}"]`).forEach((tool) => (tool.hidden = each !== tab));
  }
  if (tab === tabOf("prep")) one("#prep").scrollTop = one("#prep").scrollHeight;
  if (!tab.closest("main")) return;
  sessionStorage[lastTab] = tab.getAttribute("aria-controls");
  const scrolled = one("main").getBoundingClientRect().top - one("main > .tabs").getBoundingClientRect().top;
  if (scrolled < 0) scrollBy(0, scrolled);
}

document.addEventListener("click", ({ target }) => select(target.closest("[role=tab]")));
