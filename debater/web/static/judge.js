// The Judge page: one transcript or one file, and its split to check and correct before the ballot.
import { attempt, element, fieldsOf, one, post, upload } from "./page.js";
import { dropZone } from "./uploads.js";

const QUIET_MILLISECONDS = 500;
const form = one("#judging");
const [words, opened, shown, unread, corrections] = ["#transcript", "#opened", "#split", "#unread", "#corrections"].map((id) => one(id));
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
  unread.textContent = "";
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
  timer = setTimeout(() => {
    const mine = latest + 1;
    show().catch((error) => {
      if (mine !== latest) return;
      shown.hidden = true;
      unread.textContent = error.message;
    });
  }, QUIET_MILLISECONDS);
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

/** Judge this upload in place of whatever was there, or with none, go back to the pasted words. */
function useFile(kept = "", name = "") {
  const before = file.value && file.value !== kept ? one("b", opened).textContent : "";
  const aside = words.value.trim() ? "The words that you pasted are set aside until you remove it." : "";
  file.value = kept;
  sessionStorage.judged = JSON.stringify([kept, name]);
  one("b", opened).textContent = name;
  one(".quiet", opened).textContent = before ? `It replaces ${before}.` : aside;
  one(".problem", form).textContent = "";
  shown.hidden = true;
  opened.hidden = !kept;
  words.closest("label").hidden = words.disabled = Boolean(kept);
  startAgain();
  form.dispatchEvent(new Event("input"));
}

async function correct(change) {
  const field = element("input", { type: "hidden", name: "corrections[]" });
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

dropZone(one(".drop", form), {
  anywhere: document,
  send: (chosen) => upload("/judge/upload", chosen).then((reply) => useFile(reply.file, reply.name)),
});

form.addEventListener("change", ({ target }) => {
  const { name, line } = target.closest("tr")?.dataset ?? {};
  if ("move" in target.dataset) {
    correct({ begins: [[name, target.value]] });
  } else if ("change" in target.dataset && target.value) {
    const [kind, value] = target.value.split("=");
    correct(kind === "side" ? { sides: [[name, value]] } : kind === "is" ? { begins: [[value, line]] } : { [kind]: [name] });
  }
});

one("button", opened).addEventListener("click", () => useFile());
form.addEventListener("sent", () => sessionStorage.removeItem("judged"));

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

addEventListener("pageshow", ({ persisted }) => persisted || useFile(...JSON.parse(sessionStorage.judged ?? "[]")));
