// Dropping files into the library, syncing a folder and repairing.
import { all, attempt, fieldsOf, one, post, upload } from "./page.js";

const drop = one(".drop");

/** Show what the library now holds, without losing what was said about the change. */
async function refresh(reply) {
  one("#holds").textContent = reply.holds;
  one("[name=in][value=own]").checked = true;
  if (!one("#sources")) return;
  const fresh = await fetch("/library?in=own").then((response) => response.text(), () => "");
  const sources = one("#sources", new DOMParser().parseFromString(fresh, "text/html"));
  if (sources) one("#sources").replaceWith(sources);
}

for (const form of all("form.upkeep")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) return;
    one(".report", form).textContent = "Reading…";
    const reply = await attempt(form, () => post(form.getAttribute("action"), fieldsOf(form, event.submitter)));
    one(".report", form).textContent = reply?.report ?? "";
    if (reply) await refresh(reply);
  });
}

async function add(files) {
  for (const file of files) {
    const line = Object.assign(document.createElement("p"), { className: "quiet working" });
    line.textContent = `Adding ${file.name}…`;
    one("#added").append(line);
    try {
      const reply = await upload("/library", file);
      Object.assign(line, { className: "quiet", textContent: reply.added });
      await refresh(reply);
    } catch (error) {
      Object.assign(line, { className: "problem", textContent: `${file.name}: ${error.message}` });
    }
  }
}

one("input", drop).addEventListener("change", ({ target }) => add([...target.files]).then(() => (target.value = "")));
one("form.search").addEventListener("change", ({ target }) => {
  if (target.name === "in") target.form.requestSubmit();
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  add([...event.dataTransfer.files]);
});
