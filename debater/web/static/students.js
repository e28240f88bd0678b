// The squad's page and a student's: assigning a drill, and deleting a student.
import { all, attempt, element, fieldsOf, one, post, upload } from "./page.js";
import { dropZone } from "./uploads.js";

function assigning(form) {
  const { round, kind, slot } = form.elements;
  let file = null;
  let drills = null;
  let latest = null;

  function offer() {
    const wanted = slot.value || slot.dataset.wanted;
    const names = drills?.[kind.value] ?? [];
    const none = element("option", { value: "", textContent: drills ? "None in this round" : "No round yet" });
    slot.replaceChildren(...(names.length ? names.map((name) => element("option", { textContent: name })) : [none]));
    if (names.includes(wanted)) slot.value = wanted;
  }

  /** Take a document, or with none the round in the list, and offer its speeches. */
  async function choose(chosen) {
    file = chosen;
    if (file && round) round.value = "";
    one("[data-file]", form).textContent = file?.name ?? "";
    one(".problem", form).textContent = "";
    drills = null;
    const asking = (latest = file ? upload("/assignments/document/speeches", file)
      : round?.value ? post("/assignments/speeches", { round: round.value }) : null);
    offer();
    try {
      const found = await asking;
      if (asking === latest) drills = found;
    } catch (error) {
      if (asking === latest) one(".problem", form).textContent = error.message;
    }
    offer();
  }

  round?.addEventListener("change", () => choose(null));
  kind.addEventListener("change", offer);
  dropZone(one(".drop", form), { send: choose });
  one("[data-everyone]", form)?.addEventListener("click", () => {
    const boxes = all("[name='students[]']", form);
    const checked = !boxes.every((box) => box.checked);
    for (const box of boxes) box.checked = checked;
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const address = `/assignments/document?${new URLSearchParams(new FormData(form))}`;
    attempt(form, async () => {
      const reply = await (file ? upload(address, file) : post("/assignments", fieldsOf(form)));
      // The page loads again, and must not offer the same choices as if they were still to be sent.
      form.reset();
      history.replaceState(null, "", "/students#assign");
      return reply;
    });
  });
  choose(null);
}

async function deleting(button) {
  if (!confirm(button.dataset.sure)) return;
  const reply = await attempt(button, () => post(button.dataset.delete));
  if (!reply) return;
  one("main").innerHTML = reply.html;
  document.title = "Deleted · Debater";
  history.replaceState(null, "", "/students");
  one(".deleted").focus();
}

if (one("#assign")) assigning(one("#assign"));
one("[data-delete]")?.addEventListener("click", ({ currentTarget }) => deleting(currentTarget));
