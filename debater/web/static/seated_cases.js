// The first page: documents seated as speeches, and what a piece of prep hands to a new round.
import { Chooser } from "./chooser.js";
import { all, answered, element, one, toast } from "./page.js";

const section = one("#seated-cases");
const form = section.closest("form");

/** Offer the format's speeches. A row keeps its own if it can, or takes the first that is free. */
function offerSpeeches(row, wanted) {
  let select = one("select", row);
  if (!select) {
    select = element("select", { name: "case_slots[]", ariaLabel: `The speech for ${row.chosen.name}` });
    one("button", row).before(select);
  }
  const speeches = all("template", section).find((each) => each.dataset.speeches === form.elements.format.value);
  select.replaceChildren(speeches.content.cloneNode(true));
  const names = [...select.options].map((option) => option.value);
  const taken = all("select", section).map((other) => other !== select && other.value);
  select.value = names.includes(wanted) ? wanted : (names.find((name) => !taken.includes(name)) ?? names[0]);
}

const cases = new Chooser(one(".chooser", section), offerSpeeches);

function refresh() {
  for (const row of all(".picked li", section)) offerSpeeches(row, one("select", row).value);
  sessionStorage.cases = JSON.stringify(cases.chosen);
  section.open ||= cases.chosen.length > 0;
}

function set(name, value) {
  const field = form.elements[name];
  if (field.options && ![...field.options].some((option) => option.value === `${value}`)) {
    field.add(new Option(`${value} wpm`, value));
  }
  field.value = value;
  for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
}

async function drop({ url, name, slot }, input) {
  const carried = new DataTransfer();
  carried.items.add(new File([await (await answered(url)).blob()], name));
  input.files = carried.files;
  input.files[0].slot = slot;
  input.closest("details").open = true;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Fill the form as if its user had typed the resolution and dropped the files. */
async function fillFrom(work) {
  const handed = await (await answered(`/prep/work/${encodeURIComponent(work)}/round`)).json();
  for (const [name, value] of Object.entries(handed.fields)) set(name, value);
  cases.list.replaceChildren();
  cases.changed();
  for (const each of handed.cases) await drop(each, cases.input);
  for (const each of handed.files) await drop(each, one(`[data-files=${each.side}] [type=file]`));
  toast(handed.say);
}

for (const each of JSON.parse(sessionStorage.cases ?? "[]")) cases.add(each);
cases.whenUsed(() => sessionStorage.removeItem("cases"));
form.addEventListener("change", ({ target }) => {
  if (section.contains(target) || target.name === "format") refresh();
});
addEventListener("pageshow", () => {
  refresh();
  const asked = new URLSearchParams(location.search);
  if (asked.has("upload")) {
    section.open = one("#team-files").open = true;
    section.scrollIntoView({ block: "center" });
  }
  if (!asked.has("prep")) return;
  history.replaceState(null, "", "/");
  fillFrom(asked.get("prep")).catch((error) => toast(error.message));
});
