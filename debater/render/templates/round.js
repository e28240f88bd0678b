// Selecting a move shows it, with its card, beside whatever is being read. Without this, the links still jump.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  let opener = null;

  function close() {
    document.querySelector(".peek")?.remove();
    all(".chosen, .related").forEach((each) => each.classList.remove("chosen", "related"));
  }

  /** A cell's marks, each with its reason. */
  function notesOn(cell) {
    return (cell ? all(".flag", cell) : []).map((flag) => {
      const note = Object.assign(document.createElement("p"), { className: "quiet" });
      note.append(flag.cloneNode(true), ` ${flag.title}`);
      return note;
    });
  }

  function show(links, source) {
    const anchors = [...new Set(links.map((link) => link.getAttribute("href").slice(1)))];
    const moves = anchors.map((anchor) => document.getElementById(anchor)).filter(Boolean);
    if (!moves.length) return false;
    if (!source.closest(".peek")) opener = links[0];
    close();
    const peek = Object.assign(document.createElement("aside"), { className: "peek", tabIndex: -1 });
    peek.setAttribute("aria-label", "Selected moves");
    peek.append(Object.assign(document.createElement("button"), { textContent: "Close", onclick: leave }));
    const cells = new Map(all("a.cell").map((cell) => [cell.getAttribute("href").slice(1), cell]));
    for (const move of moves) {
      const copy = move.cloneNode(true);
      copy.removeAttribute("id");
      peek.append(copy, ...notesOn(cells.get(move.id)));
    }
    source.classList.add("chosen");
    for (const [anchor, cell] of cells) {
      const targets = cell.dataset.targets.split(" ");
      if (targets.some((target) => anchors.includes(target))) cell.classList.add("related");
      if (!anchors.includes(anchor)) continue;
      cell.classList.add("chosen");
      targets.forEach((target) => cells.get(target)?.classList.add("related"));
    }
    document.body.append(peek);
    peek.focus({ preventScroll: true });
    return true;
  }

  function leave() {
    if (!document.querySelector(".peek")) return;
    close();
    opener?.focus({ preventScroll: true });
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
      const open = cards.textContent.startsWith("Open");
      all(".card details").forEach((card) => (card.open = open));
      cards.textContent = open ? "Read words only" : "Open all cards";
    } else if (event.target.closest("[data-print-flow]")) {
      document.body.classList.add("flow-only");
      print();
    }
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && leave());
  addEventListener("afterprint", () => document.body.classList.remove("flow-only"));
  if (document.querySelector(".card")) all("[data-cards]").forEach((button) => (button.hidden = false));
  if (document.querySelector(".sheet")) all("[data-print-flow]").forEach((button) => (button.hidden = false));
})();
