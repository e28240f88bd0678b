// Beside a form's button: what it is likely to cost as it is filled in now.
import { fieldsOf, one, post } from "./page.js";

const QUIET_MILLISECONDS = 400;
/** Until the form has what the work is to be done on, there is nothing to estimate. */
const UNFILLED = "[data-needed]:not(:has(.picked li), fieldset:disabled *), :is(#claim, #text, .prep_form-page #resolution):invalid";
const shown = one("[data-estimate]");
const form = shown.closest("form");
const warnings = one("[data-estimate-warnings]", form) ?? one(".forewarning", form);
let timer;
let latest = 0;

async function refresh() {
  const mine = ++latest;
  if (one(UNFILLED, form)) return void (shown.textContent = warnings.textContent = "");
  const reply = await post(shown.dataset.estimate, fieldsOf(form)).catch((error) => ({
    summary: `No estimate. ${error.message}`,
    warnings: [],
  }));
  if (mine !== latest) return;
  shown.textContent = reply.summary;
  warnings.textContent = reply.warnings.join("\n");
  // The usual judge depends on who debates.
  const judge = one("[name='judges[]']", form);
  if (reply.judges && !judge.value.trim()) judge.placeholder = reply.judges[0];
}

for (const kind of ["input", "change", "click"]) {
  form.addEventListener(kind, ({ target }) => {
    if (kind === "click" && !target.matches("button[type=button]")) return;
    clearTimeout(timer);
    timer = setTimeout(refresh, QUIET_MILLISECONDS);
  });
}
addEventListener("pageshow", () => setTimeout(refresh));
