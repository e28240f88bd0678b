// Finding cards and blocks for a speech, and opening a card whole to re-highlight it.
import { highlighter } from "./highlighter.js";
import { all, element, one, post, toast } from "./page.js";

const HINTS = { cards: "Words, a claim, or an author", blocks: "A position, or an argument", heard: "An author, or words that were read" };

/** What names a found card or block to the server. */
function pointer(button) {
  const { card, source, move, block } = button.closest("[data-source], .offer").dataset;
  return card ? { card, source, move } : { block };
}

/**
 * Show a card whole. `asked` names it. `marked(was, to)` is told of each change to a card of the speech, and
 * `add(highlight)` is called for any other card if it is to join the speech. `filed` names a card of the speech as
 * the library or the side's files have it, and `tag` is the one that it is read under.
 */
export async function openCard({ root, address, time }, asked, { marked, add, filed, tag }) {
  const first = await post(address("card"), asked).catch((error) => void toast(error.message));
  if (!first || one("dialog.opened")) return;
  const dialog = document.body.appendChild(one("[data-new=whole]", root).content.firstElementChild.cloneNode(true));
  function describe({ read, words, warnings, is_ours }) {
    one("[data-read]", dialog).textContent = read;
    one("[data-takes]", dialog).textContent = time(words);
    one(".forewarning", dialog).textContent = warnings.join("\n");
    dialog.classList.toggle("ours", is_ours);
  }
  let [was, latest] = [first.cut.highlight, 0];
  async function changed(highlight) {
    marked?.(was, highlight);
    was = highlight;
    const turn = ++latest;
    const reply = await post(address("card"), { ...asked, highlight }).catch((error) => ({ read: "", words: 0, warnings: [error.message], is_ours: false }));
    if (turn === latest) describe(reply);
  }
  one("header", dialog).innerHTML = first.head;
  const title = one("h2", dialog);
  if (tag && tag !== title.textContent) {
    one("header", dialog).append(element("p", { className: "original", textContent: `Original tag, not spoken: ${title.textContent}` }));
    title.textContent = tag;
  }
  const marks = highlighter(one("blockquote", dialog), first.cut, { changed, button: one("[data-mark]", dialog), back: one("[data-back]", dialog) });
  one("[data-clear]", dialog).onclick = () => marks.set([]);
  one("[data-revert]", dialog).onclick = async () => {
    // A card that was uploaded is filed nowhere, and goes back to how it was when it was opened.
    const { cut } = (filed && (await post(address("card"), filed).catch(() => null))) || first;
    marks.set((cut.text === first.cut.text ? cut : first.cut).highlight);
  };
  if (!add) one("[value=add]", dialog).replaceWith(Object.assign(one("[value=close]", dialog), { className: "primary", textContent: "Done" }));
  dialog.onclose = () => {
    dialog.remove();
    if (dialog.returnValue === "add") add(marks.isChanged() ? marks.spans() : null);
  };
  describe(first);
  dialog.showModal();
  one("mark", dialog)?.scrollIntoView({ block: "nearest" });
}

/** Set the builder's finder going. Returns `look(among)`, which turns it to "cards", "blocks" or "heard". */
export function finder(builder) {
  const { root, address, add, count } = builder;
  const [form, found] = [one(".finder form", root), one(".found", root)];
  const queries = {};
  let [among, latest] = ["", 0];

  async function search(more = {}) {
    const turn = ++latest;
    found.ariaBusy = "true";
    const asked = { among, query: (queries[among] = form.query.value), ...more };
    const reply = await post(address("find"), asked).catch((error) => ({ html: "", problem: error.message }));
    if (turn !== latest) return;
    one(".problem", form).textContent = reply.problem ?? "";
    Object.assign(found, { ariaBusy: null, innerHTML: reply.html, scrollTop: 0 });
    count();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  form.query.addEventListener("input", () => form.query.value || search());
  found.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-do]");
    const asked = button && pointer(button);
    if (button?.dataset.do === "add") add(asked);
    else if (button?.dataset.do === "beside") search(asked);
    else if (button && getSelection().isCollapsed) {
      const tag = asked.move && one(".tag", button.closest(".offer")).lastChild.data.trim();
      openCard(builder, asked, { tag, add: (highlight) => add({ ...asked, highlight }) });
    }
  });

  return function look(where) {
    if (where === among) return;
    among = root.dataset.among = where;
    Object.assign(form.query, { value: queries[among] ?? "", placeholder: HINTS[among] });
    search();
  };
}

/** Say which of the cards and blocks on offer are in the speech. */
export function markAdded(root) {
  const added = new Set(all(".piece [data-card], .piece[data-kind=block]", root).map(({ dataset }) => dataset.card ?? dataset.block));
  for (const button of all(".found [data-do=add]", root)) {
    const { card, block } = pointer(button);
    button.disabled = added.has(card ?? block);
    button.textContent = button.disabled ? "✓ Added" : card ? "Add" : "Add the block";
  }
}
