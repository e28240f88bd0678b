// A person's part in a round: the builder of their next speech, and the floor, which has cross-examination and seats.
import { openBuilder } from "./builder.js";
import { all, one, toast } from "./page.js";
import { openQuestioning } from "./questioning.js";
import { isBeside, select, tabOf } from "./tabs.js";

let builder = null;
/** What last called for the person, so that each call turns the page to itself only once. */
let lastCall = null;

/** Called whenever the desk or the floor has been drawn anew. Returns whether there is another builder, or none now. */
export function openDesk(desk) {
  const root = one(".builder", desk);
  const isNew = root !== (builder?.root ?? null);
  for (const panel of all("#floor, #desk")) {
    tabOf(panel.id).hidden = !panel.children.length;
    tabOf(panel.id).textContent = one("[data-tab]", panel)?.dataset.tab ?? (panel === desk ? "Your turn" : "Seats");
  }
  turnTo(one("#floor [data-calls]") ?? one("[data-due]", desk) ?? one("#floor > :not(:has([data-waits])) > :not(form)"), isNew);
  if (isNew) builder = root && openBuilder(root);
  if (one("[data-stage]", desk)) builder.keepUp(one("[data-stage]", desk).dataset);
  openQuestioning();
  if (document.activeElement === document.body) one("#floor [data-focus]")?.focus({ preventScroll: true });
  return isNew;
}

/** Show what needs the person now. Someone who is at work on their speech is only told of it. */
function turnTo(call, isNew) {
  const panel = call?.closest("[role=tabpanel]");
  const name = call && (call.dataset.calls ?? call.parentElement.dataset.item);
  const isAtWork = !isNew && !one("#desk").hidden && document.activeElement.closest(".builder, dialog.opened");
  if (panel?.id !== "floor") tabOf("floor")?.classList.remove("news");
  if (call && name !== lastCall && isAtWork && panel.id === "floor") {
    tabOf("floor").classList.add("news");
    if (call.dataset.says) toast(call.dataset.says);
  } else if (call && name !== lastCall) {
    select(tabOf(panel.id));
    one("aside.panel").classList.remove("folded");
  } else if (isNew || !one("aside [aria-selected=true]:not([hidden])")) {
    // On a phone the builder is above the round, which is what there is to read while the others speak.
    const tabs = ["floor", ...(isBeside() ? ["desk"] : []), "prep", "desk"].map(tabOf);
    select(tabs.find((tab) => tab && !tab.hidden));
  }
  lastCall = name;
}
