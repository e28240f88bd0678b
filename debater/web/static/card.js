// One card: its highlighting, and corrections.
import { highlighter } from "./highlighter.js";
import { all, attempt, one, post } from "./page.js";

const body = one("#body");
const marking = one("#marking");
const cut = JSON.parse(body.dataset.cut);
const url = marking.getAttribute("action");
const canEdit = Boolean(one("#details"));
const { spans, set, isChanged } = highlighter(body, cut, canEdit ? { changed, button: one("#toggle"), back: one("[data-back]") } : {});
const preview = (pieces) => post(`${url}/preview`, { highlight: pieces, source: body.dataset.source });

let latest = 0;
async function changed() {
  for (const button of all("#revert, .primary", marking)) button.disabled = !isChanged();
  const turn = ++latest;
  const reply = await preview(spans()).catch((error) => ({ read: "", warnings: [error.message] }));
  if (turn !== latest) return;
  one("#read").textContent = reply.read;
  one("#warnings").textContent = reply.warnings.join("\n");
}

let isSaving = false;
function save(form, fields) {
  const marks = isChanged() ? { highlight: spans() } : {};
  const where = { source: body.dataset.source, only_here: one("#only-here")?.checked ?? false };
  attempt(form, async () => {
    const reply = await post(url, { ...fields, ...marks, ...where });
    isSaving = true;
    return reply;
  });
}

/** Only what was changed is sent, so that the card's other cuts keep the rest as they have it. */
function corrections() {
  const fields = {};
  const form = one("#details");
  for (const field of all("textarea, input:not([name=headings])", form)) {
    if (field.value !== field.defaultValue) fields[field.name] = field.value;
  }
  if (!form.side.selectedOptions[0].defaultSelected) fields.side = form.side.value;
  const headings = all("[name=headings]", form);
  if (headings.some((each) => each.value !== each.defaultValue)) fields.headings = headings.map((each) => each.value);
  return fields;
}

if (canEdit) {
  one("#clear").addEventListener("click", () => set([]));
  one("#revert").addEventListener("click", () => set(cut.highlight));
  for (const form of [marking, one("#details")]) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      save(form, corrections());
    });
  }
  one("#quoting").addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const reply = await attempt(form, () => preview([...spans(), form.words.value]));
    if (!reply) return;
    set(reply.highlight);
    form.reset();
  });
  addEventListener("beforeunload", (event) => {
    if (!isSaving && isChanged()) event.preventDefault();
  });
}
