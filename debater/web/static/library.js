// Dropping files into the library.
import { one, upload } from "./page.js";

const drop = one(".drop");

async function add(files) {
  for (const file of files) {
    const line = Object.assign(document.createElement("p"), { className: "quiet working" });
    line.textContent = `Adding ${file.name}…`;
    one("#added").append(line);
    try {
      const reply = await upload("/library", file);
      Object.assign(line, { className: "quiet", textContent: reply.added });
      one("#holds").textContent = reply.holds;
      one("[name=in][value=own]").checked = true;
    } catch (error) {
      Object.assign(line, { className: "problem", textContent: `${file.name}: ${error.message}` });
    }
  }
}

one("input", drop).addEventListener("change", ({ target }) => add([...target.files]).then(() => (target.value = "")));
one("form.search").addEventListener("change", ({ target }) => {
  if (target.name === "in" && target.form.q.value) target.form.requestSubmit();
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
