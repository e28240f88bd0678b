// Selecting a move shows it, with its card, beside whatever is being read. Without this, the links still jump.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
  const anchorOf = (link) => link.getAttribute("href").slice(1);
  const cellAt = (anchor) => document.querySelector(`a.cell[href="#${CSS.escape(anchor)}"]`);
  /** What is selected: its `source` on the page, and the `panel` that shows its moves, by their anchors. */
  let selection = null;
  let opener = null;
  let areCardsOpen = null;

  function close() {
    selection?.panel.remove();
    selection = null;
    mark();
  }

  /** A cell's marks, each with its reason. */
  function notesOn(cell) {
    return (cell ? all(".flag", cell) : []).map((flag) => {
      const note = make("p", { className: "quiet" });
      note.append(flag.cloneNode(true), ` ${flag.title}`);
      return note;
    });
  }

  /** Light the selected moves on the flow, with those that they point at and those that point at them. */
  function mark() {
    all("a.chosen, .line.chosen, a.related").forEach((each) => each.classList.remove("chosen", "related"));
    if (!selection) return;
    selection.source.classList.add("chosen");
    for (const cell of all("a.cell")) {
      const targets = cell.dataset.targets.split(" ");
      if (targets.some((target) => selection.shown.has(target))) cell.classList.add("related");
      if (!selection.shown.has(anchorOf(cell))) continue;
      cell.classList.add("chosen");
      targets.forEach((target) => cellAt(target)?.classList.add("related"));
    }
    for (const [anchor, { marks }] of selection.shown) marks.replaceChildren(...notesOn(cellAt(anchor)));
  }

  function show(links, source) {
    const moves = [...new Set(links.map(anchorOf))].map((anchor) => document.getElementById(anchor)).filter(Boolean);
    if (!moves.length) return false;
    if (!source.closest(".peek")) opener = links[0];
    close();
    const panel = make("aside", { className: "peek", tabIndex: -1 });
    panel.setAttribute("aria-label", "Selected moves");
    panel.append(make("button", { textContent: "Close", onclick: leave }));
    selection = { source, panel, shown: new Map() };
    for (const move of moves) {
      const [copy, marks] = [move.cloneNode(true), make("div", { className: "marks" })];
      copy.removeAttribute("id");
      panel.appendChild(make("div")).append(copy, marks);
      selection.shown.set(move.id, { words: move.textContent, marks });
    }
    mark();
    document.body.append(panel);
    panel.focus({ preventScroll: true });
    uncover(source, panel);
    return true;
  }

  /** Bring what was selected out from under the panel, but no further than the middle of what is left. */
  function uncover(source, panel) {
    const [box, over] = [source.getBoundingClientRect(), panel.getBoundingClientRect()];
    const by = Math.min(box.bottom + 12 - over.top, box.top - over.top / 2);
    if (by > 0 && box.right > over.left && box.left < over.right) scrollBy(0, by);
  }

  function leave() {
    if (!selection) return;
    close();
    (opener.isConnected ? opener : cellAt(anchorOf(opener)))?.focus({ preventScroll: true });
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a.ref, a.cell");
    const line = event.target.closest(".line");
    const cards = event.target.closest("[data-cards]");
    if (link) {
      if (show([link], link)) event.preventDefault();
    } else if (line) {
      if (getSelection().isCollapsed) show(all("a.ref", line), line);
    } else if (cards) {
      areCardsOpen = !areCardsOpen;
      all(".card details").forEach((card) => (card.open = areCardsOpen));
      cards.textContent = areCardsOpen ? "Read words only" : "Open all cards";
    } else if (event.target.closest("[data-print-flow]")) {
      document.body.classList.add("flow-only");
      print();
    }
  });
  // A live page sends this from each part that it has just drawn, and "redrawn" when all are in place.
  document.addEventListener("drawn", ({ target }) => {
    if (areCardsOpen !== null) all(".card details", target).forEach((card) => (card.open = areCardsOpen));
  });
  document.addEventListener("redrawn", () => {
    const isGone = ([anchor, { words }]) => document.getElementById(anchor)?.textContent !== words;
    if (selection) [...selection.shown].some(isGone) ? close() : mark();
  });
  document.addEventListener("scroll", ({ target }) => {
    if (target.matches?.(".sheet tbody")) target.parentElement.querySelector(".heads").scrollLeft = target.scrollLeft;
  }, { capture: true, passive: true });
  document.body.classList.add("scripted");
  document.addEventListener("keydown", (event) => event.key === "Escape" && leave());
  addEventListener("afterprint", () => document.body.classList.remove("flow-only"));
  if (document.querySelector(".card")) all("[data-cards]").forEach((button) => (button.hidden = false));
  if (document.querySelector(".sheet")) all("[data-print-flow]").forEach((button) => (button.hidden = false));
})();
