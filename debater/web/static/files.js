// The first page: each side's files, and what the server finds in them.
import { pickedRow } from "./chooser.js";
import { all, fieldsOf, one, post, upload } from "./page.js";
import { dropZone } from "./uploads.js";

const section = one("#team-files");
const form = section.closest("form");
const sides = all("[data-files]");
const keptAs = (side) => `files ${side.dataset.files}`;
const chosenIn = (side) => all(".chosen input", side).map(({ value, title }) => [value, title]);
let latest = 0;

function add(side, value, name) {
  // A file that is added again, perhaps corrected, takes the place of the earlier one.
  const kind = value.split(":")[0];
  const same = all(".chosen input", side).find((each) => each.title === name && each.value.startsWith(kind));
  if (same) return (same.value = value);
  one(".chosen", side).append(pickedRow(`${side.dataset.files}_files[]`, value, name));
}

async function refresh() {
  const mine = ++latest;
  for (const side of sides) {
    const chosen = chosenIn(side);
    const only = one("[type=checkbox]", side);
    only.disabled = only.parentElement.hidden = !chosen.length;
    sessionStorage[keptAs(side)] = JSON.stringify({ chosen, only: only.checked && !only.disabled });
    one("[data-found]", side).textContent = chosen.length ? "Reading…" : "";
  }
  if (!one(".chosen input")) return;
  section.open = true;
  const reply = await post("/files/found", fieldsOf(form)).catch((error) => error);
  if (mine !== latest) return;
  for (const side of sides.filter((each) => chosenIn(each).length)) {
    if (reply instanceof Error) one("[data-found]", side).textContent = reply.message;
    else one("[data-found]", side).innerHTML = reply[side.dataset.files];
  }
}

const changed = (side) => side.dispatchEvent(new Event("change", { bubbles: true }));

for (const side of sides) {
  const drop = one(".drop", side);
  dropZone(drop, {
    // Two folders may each have a file of one name, so a file is known by its path.
    send: (file, path) => upload("/files", file).then((reply) => void add(side, reply.file, path)),
    done: () => changed(side),
  });
  one("select", side)?.addEventListener("change", ({ target }) => {
    if (target.value) add(side, `source:${target.value}`, target.value);
    target.value = "";
  });
  one(".chosen", side).addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    target.parentElement.remove();
    one("input", drop).focus();
    changed(side);
  });
  const kept = JSON.parse(sessionStorage[keptAs(side)] ?? "{}");
  kept.chosen?.forEach(([value, name]) => add(side, value, name));
  one("[type=checkbox]", side).checked = kept.only ?? false;
}

form.addEventListener("change", ({ target }) => {
  if (section.contains(target) || ["format", "wpm", "humans[]"].includes(target.name)) refresh();
});
addEventListener("pageshow", refresh);
