// Plays a voiced part, lighting each word as it is said and filling in the flow. All text goes in as text.
globalThis.DebaterPlayer = (() => {
  const SPEEDS = [0.6, 0.75, 0.9, 1, 1.25];

  function add(parent, tag, className, text) {
    const element = parent.appendChild(document.createElement(tag));
    if (className) element.className = className;
    if (text !== undefined) element.textContent = text;
    return element;
  }

  function drawFlow(parent, lines) {
    const flow = add(parent, "ol", "player-flow");
    const seen = new Set();
    let position;
    for (const line of lines) {
      if (!line.move || seen.has(line.move)) continue;
      seen.add(line.move);
      const cell = add(flow, "li", line.side);
      cell.dataset.move = line.move;
      if (line.position !== position) add(cell, "strong", "", (position = line.position));
      add(cell, "small", "", line.move);
      cell.append(" " + line.words.map((word) => word[0]).join(" "));
    }
    return flow;
  }

  function mount(element, { audio: source, timing, flow = null }) {
    element.replaceChildren();
    const root = add(element, "div", "player");
    const bar = add(root, "div", "player-bar");
    const audio = Object.assign(add(bar, "audio"), { controls: true, preload: "metadata", src: source });
    audio.setAttribute("aria-label", timing.title);
    const speed = add(add(bar, "label", "", "Speed "), "select");
    for (const rate of SPEEDS) speed.add(new Option(`${rate}×`, rate, rate === 1, rate === 1));
    speed.onchange = () => (audio.playbackRate = Number(speed.value));
    add(bar, "small", "", "Synthetic voice." + (timing.fiction ? " The cards are fiction. " : " ") + (timing.note || ""));

    const panes = add(root, "div", "player-panes");
    const text = add(panes, "div", "player-words");
    text.tabIndex = 0;
    const words = [];
    const starts = new Map();
    for (const line of timing.lines) {
      const paragraph = add(text, "p", `player-${line.kind} ${line.side || "judge"}`);
      if (line.kind === "question" || line.kind === "answer") add(paragraph, "b", "", `${line.speaker}: `);
      if (line.move && !starts.has(line.move)) starts.set(line.move, line.words[0][1]);
      for (const [word, start] of line.words) {
        const span = add(paragraph, "span", "", word);
        span.onclick = () => (audio.currentTime = start + 0.001);
        paragraph.append(" ");
        words.push({ span, start, move: line.move });
      }
    }
    if (!flow && starts.size) flow = drawFlow(panes, timing.lines);

    // The page may draw its flow again at any time, so the cells are looked up afresh.
    function markFlow(now, move) {
      for (const cell of flow ? flow.querySelectorAll("[data-move]") : []) {
        if (!starts.has(cell.dataset.move)) continue;
        cell.classList.toggle("unspoken", starts.get(cell.dataset.move) > now);
        cell.classList.toggle("speaking", cell.dataset.move === move);
      }
    }

    function keepInView(pane, inside) {
      if (inside) pane.scrollTop = inside.offsetTop - pane.clientHeight / 2;
    }

    let said = 0;
    function show(event) {
      const now = audio.ended ? Infinity : audio.currentTime;
      const before = said;
      while (said < words.length && words[said].start <= now) words[said++].span.classList.add("said");
      while (said > 0 && words[said - 1].start > now) words[--said].span.classList.remove("said");
      // A flow that was drawn again in the middle of a word gets its marks back at the next tick.
      if (said === before && !audio.ended) return event && markFlow(now, words[said - 1]?.move);
      const word = audio.ended ? null : words[said - 1];
      words[before - 1]?.span.classList.remove("lit");
      word?.span.classList.add("lit");
      keepInView(text, word?.span);
      markFlow(now, word?.move);
      if (flow?.parentNode === panes) keepInView(flow, flow.querySelector(".speaking"));
    }

    function follow() {
      show();
      if (!audio.paused && root.isConnected) requestAnimationFrame(follow);
    }
    audio.onplay = follow;
    audio.ontimeupdate = audio.onseeked = audio.onended = show;

    function stop() {
      audio.ontimeupdate = audio.onseeked = audio.onended = audio.onplay = null;
      audio.pause();
      markFlow(Infinity, null);
      root.remove();
    }
    return { audio, stop };
  }

  return { mount };
})();
