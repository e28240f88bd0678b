// A form under /prep: its files, which outlast a reload, and where a card is cut from.
import { Chooser } from "./chooser.js";
import { all, one } from "./page.js";

const form = one("main form");
const files = new Chooser(one(".chooser"));
const keptAs = `chosen ${location.pathname}${location.search}`;
const kept = JSON.parse(sessionStorage[keptAs] ?? "{}");

for (const each of kept.files ?? JSON.parse(files.root.dataset.chosen ?? "[]")) files.add(each);
if (kept.source) form.elements.source.value = kept.source;
if (files.chosen.length) files.root.closest("details")?.setAttribute("open", "");

function showSource() {
  for (const each of all("[data-source]")) each.hidden = each.disabled = each.dataset.source !== form.elements.source.value;
}

form.addEventListener("change", () => {
  showSource();
  sessionStorage[keptAs] = JSON.stringify({ files: files.chosen, source: form.elements.source?.value });
});
files.whenUsed(() => sessionStorage.removeItem(keptAs));
addEventListener("pageshow", showSource);
