// The library's first page: dropping files in, searching meanwhile, syncing a folder and repairing.
import { all, attempt, fieldsOf, one, pageAt, post, toast, upload } from "./page.js";
import { showPicks } from "./picks.js";
import { dropZone, isUploading } from "./uploads.js";

const search = one("form.search");
let latest = 0;
let hasMoved = false;

/** Show what is at an address without leaving the page, which would stop the uploads and lose their report. */
async function showShelf(address) {
  const mine = ++latest;
  one("#shelf").ariaBusy = true;
  try {
    const fresh = await pageAt(address);
    if (mine !== latest) return;
    for (const id of ["#holds", "#shelf"]) one(id).replaceWith(one(id, fresh));
    search.elements.in.value = one("#picks").dataset.in;
    search.elements.q.placeholder = one("[name=q]", fresh).placeholder;
    showPicks();
  } catch (error) {
    one("#shelf").ariaBusy = null;
    toast(error.message);
  }
}

function moveTo(address) {
  hasMoved = true;
  history.pushState(null, "", address);
  return showShelf(address);
}

/** After a change, the same search or list again, of the user's own cards. */
function showOwn() {
  const address = new URL(location);
  if (one("#picks").dataset.in !== "own") for (const name of ["card", "read", "page"]) address.searchParams.delete(name);
  address.searchParams.set("in", "own");
  history.replaceState(null, "", address);
  return showShelf(address);
}

const hasReport = () => isUploading() || Boolean(one(".uploads li"));
search.addEventListener("submit", (event) => {
  if (!hasReport()) return;
  event.preventDefault();
  moveTo(`/library?${new URLSearchParams(new FormData(search, event.submitter))}`);
});
search.addEventListener("change", ({ target }) => target.name === "in" && search.requestSubmit());
addEventListener("popstate", () => {
  if (!hasMoved) return;
  search.elements.q.value = new URLSearchParams(location.search).get("q") ?? "";
  showShelf(location.href);
});

// While files are coming in, a card or a source opens beside this page.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("#shelf a");
  if (link) link.target = isUploading() ? "_blank" : "";
});

for (const form of all("form.upkeep")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) return;
    one(".report", form).textContent = "Reading…";
    const reply = await attempt(form, () => post(form.getAttribute("action"), fieldsOf(form, event.submitter)));
    one(".report", form).textContent = reply?.report ?? "";
    if (reply) await showOwn();
  });
}

if (one(".drop")) {
  let hasNew = false;
  dropZone(one(".drop"), {
    anywhere: document,
    folder: one("[webkitdirectory]"),
    report: one("#added"),
    async send(file, name) {
      search.elements.in.value = "own";
      const reply = await upload("/library", file, name);
      one("#holds").textContent = reply.holds;
      hasNew = true;
      return reply.briefly;
    },
    done: () => (hasNew ? showOwn() : (search.elements.in.value = one("#picks").dataset.in)),
  });
}
