// The Judge page: one transcript or one file, and its split to check and correct before the ballot.
import { attempt, fieldsOf, one, post, toast, upload } from "./page.js";

const QUIET_MILLISECONDS = 500;
const form = one("#judging");
const [words, opened, shown, corrections] = ["#transcript", "#opened", "#split", "#corrections"].map((id) => one(id));
const file = form.elements.file;
const button = one(".primary", form);
const title = button.textContent;
let timer;
let latest = 0;
let checked = false;

/** Show the split of what the form holds now. With `ask`, a model may be paid to find it. */
async function show(ask = false) {
  const mine = ++latest;
  clearTimeout(timer);
  if (!file.value && !words.value.trim()) return void (shown.hidden = true);
  const reply = await post(`/judge/split${ask ? "?ask" : ""}`, fieldsOf(form));
  if (mine !== latest) return;
  shown.innerHTML = reply.html;
  shown.hidden = false;
  one("[data-undo]", shown).hidden = !corrections.children.length;
  return reply;
}

function showSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => show().catch(() => (shown.hidden = true)), QUIET_MILLISECONDS);
}

function setChecked(is) {
  checked = is;
  button.textContent = is ? "The split is right: get the ballot" : title;
}

function startAgain() {
  latest++;
  corrections.replaceChildren();
  setChecked(false);
  showSoon();
}

function useFile(kept, name) {
  file.value = kept;
  one("b", opened).textContent = name;
  opened.hidden = !kept;
  words.closest("label").hidden = words.disabled = Boolean(kept);
  startAgain();
  form.dispatchEvent(new Event("input"));
}

async function correct(change) {
  const field = Object.assign(document.createElement("input"), { type: "hidden", name: "corrections[]" });
  field.value = JSON.stringify(change);
  corrections.append(field);
  await attempt(form, async () => {
    try {
      await show();
      setChecked(true);
    } catch (error) {
      field.remove();
      await show();
      throw error;
    }
  });
  if (form.hasAttribute("aria-busy")) field.remove();
  form.dispatchEvent(new Event("input"));
}

form.addEventListener("input", ({ target }) => {
  if (target === words || target.name === "format") startAgain();
  else if (target === one("[name='judges[]']", form) && one(".forewarning", shown)?.textContent) startAgain();
  else if (target.name === "resolution") showSoon();
});

form.addEventListener("change", async ({ target }) => {
  const { name, line } = target.closest("tr")?.dataset ?? {};
  if (target.type === "file" && target.files.length) {
    const before = one("b", opened).textContent;
    const reply = await attempt(form, () => upload("/judge/upload", target.files[0]));
    target.value = "";
    if (!reply) return;
    useFile(reply.file, reply.name);
    if (before) toast(`${reply.name} replaces ${before}.`);
    await attempt(form, show).then((found) => found || (shown.hidden = true));
  } else if ("move" in target.dataset) {
    correct({ begins: [[name, target.value]] });
  } else if ("change" in target.dataset && target.value) {
    const [kind, value] = target.value.split("=");
    correct(kind === "side" ? { sides: [[name, value]] } : kind === "is" ? { begins: [[value, line]] } : { [kind]: [name] });
  }
});

one("button", opened).addEventListener("click", () => useFile("", ""));

shown.addEventListener("click", ({ target }) => {
  if (target.dataset.pick) one("#added-line").value = target.dataset.pick;
  else if ("add" in target.dataset) correct({ begins: [[one("#added-name").value, one("#added-line").value]] });
  else if (target.matches("[data-undo] button")) {
    corrections.lastElementChild?.remove();
    attempt(form, show);
  }
});

// Enter in the table makes a correction. It must not buy a ballot.
shown.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  event.target.id === "added-line" ? one("[data-add]", shown).click() : event.target.blur();
});

// A split with a guess in it is shown before the ballot, which then takes a second press.
let cleared = false;
form.addEventListener("submit", async (event) => {
  if (checked || cleared) return;
  event.preventDefault();
  event.stopPropagation();
  const reply = await attempt(form, () => show(true));
  if (!reply) return;
  if (reply.guesses.length) {
    setChecked(true);
    return shown.scrollIntoView({ block: "start" });
  }
  cleared = true;
  form.requestSubmit(button);
  cleared = false;
});

addEventListener("pageshow", () => (file.value && opened.hidden ? useFile("", "") : showSoon()));
