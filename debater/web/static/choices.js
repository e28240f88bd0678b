// The forms that start a round or a ballot: whatever counts is in view, and whatever is out of view does not count.
import { all, element, one } from "./page.js";

const form = one("[name=paradigm]").form;

/** A field's label and value, if it is not as the page first had it. */
function described(field) {
  if (field.matches(":disabled, [type=file]")) return "";
  if (field.type === "hidden") return one("span", field.parentElement)?.firstChild?.textContent;
  const label = [...(field.labels[0]?.childNodes ?? [])].find((node) => node.data?.trim())?.data.trim();
  if (!field.name || !label) return "";
  if (field.type === "checkbox") return field.checked ? label : "";
  if (!field.options) return field.value.trim() && `${label}: ${field.value.trim()}`;
  const usual = [...field.options].find((option) => option.defaultSelected) ?? field.options[0];
  return usual.selected ? "" : `${label}: ${field.value}`;
}

function show() {
  const pasted = one("[data-pasted]", form);
  pasted.hidden = one("textarea", pasted).disabled = form.elements.paradigm.value !== "pasted";
  // A folded section says what is set in it.
  for (const fold of all("details.more-options", form)) {
    const summary = one("summary", fold);
    const set = one(".set", summary) ?? summary.appendChild(element("span", { className: "set" }));
    set.textContent = all("input, select, textarea", fold).map(described).filter(Boolean).join(" · ");
  }
}

for (const kind of ["input", "change"]) form.addEventListener(kind, show);
form.addEventListener("toggle", show, true);
form.elements.paradigm.addEventListener("change", ({ target }) => {
  show();
  if (target.value === "pasted") one("[data-pasted] textarea", form).focus();
});
// A browser puts back what was typed only after scripts have run.
addEventListener("pageshow", () => setTimeout(show));
show();
