// The cross-examination drill. Each turn comes back as the whole floor, drawn again.
import { all, attempt, fieldsOf, forget, one, post, restore } from "./page.js";

const floor = one("#floor");

floor.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (submitter?.dataset.sure && !confirm(submitter.dataset.sure)) return;
  const fields = fieldsOf(form, submitter);
  const judged = all(".ballot", floor).length;
  const reply = await attempt(form, () => post(form.getAttribute("action"), fields));
  if (!reply) return;
  // Words that were typed while the agent thought are the next question, and stay.
  if (reply.taken && fields.act === "say" && form.elements.text.value === fields.text) forget(form);
  floor.innerHTML = reply.html;
  restore(floor);
  one(".problem", floor).textContent = reply.problem;
  if (all(".ballot", floor).length > judged) {
    const feedback = Object.assign(one(".ballot", floor), { tabIndex: -1 });
    feedback.focus();
    return feedback.scrollIntoView({ block: "nearest" });
  }
  const last = one("[data-said]", floor) ?? one("form .exchange:last-child p:last-child span", floor);
  one("#heard").textContent = last?.textContent ?? "";
  (one("textarea", floor) ?? one(".primary", floor))?.focus();
  one(".primary", floor)?.scrollIntoView({ block: "nearest" });
});
