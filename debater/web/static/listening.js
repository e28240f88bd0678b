// Plays what has been said, part after part, with the words lit and the flow filling in.
import { all, one, post } from "./page.js";
import { isBeside, select, tabOf } from "./tabs.js";

const url = one(".round-head").dataset.url;
const panel = one("#listening");
const buttons = () => all("[data-listen]");
const place = () => buttons().findIndex((button) => button.dataset.listen === now.part);
let now = null;

function say(text, className = "") {
  Object.assign(one("[role=status]", panel), { textContent: text, className: `grow ${className}` });
}

async function hear(part) {
  const speed = one("select", panel)?.value;
  now?.player?.stop();
  const mine = (now = { part });
  tabOf("listening").hidden = false;
  say("Making the voice. A long speech can take a minute, once.", "quiet working");
  try {
    const { audio, timing } = await post(`${url}/speak`, { slot: part });
    if (now !== mine) return;
    say(timing.title);
    now.player = DebaterPlayer.mount(one(".stage", panel), { audio, timing, flow: one("#flow") });
  } catch (error) {
    return now === mine && say(error.message, "problem");
  }
  if (speed) Object.assign(one("select", panel), { value: speed }).dispatchEvent(new Event("change"));
  now.player.audio.addEventListener("ended", keepListening);
  now.player.audio.addEventListener("timeupdate", followFlow);
  now.player.audio.play().catch(() => {}); // A browser that refuses still shows its Play button.
  keepListening();
}

/** Catch up with the page: hide what has not been heard yet, and voice or play the next part. */
export function keepListening() {
  if (!now) return;
  if (place() < 0) return stop();
  const later = buttons().slice(place() + 1);
  const unheard = new Set(later.flatMap((button) => all(".move", button.closest("article") ?? button)).map((move) => move.dataset.move));
  all("#flow a.cell").forEach((cell) => cell.classList.toggle("unheard", unheard.has(cell.dataset.move)));
  one("#flow").classList.add("filling");
  const next = later[0]?.dataset.listen;
  if (!next || !now.player || !one("[type=checkbox]", panel).checked) return;
  if (now.player.audio.ended) return hear(next);
  now.ready ??= post(`${url}/speak`, { slot: next }).catch(() => {}); // A failure shows when its turn comes.
}

function followFlow() {
  const cell = one("#flow .speaking");
  if (!now || !cell || cell.dataset.move === now.move) return;
  now.move = cell.dataset.move;
  // Never pull the page from under someone who is typing, or who reads the words on a phone.
  if (isBeside() && !panel.hidden) cell.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function stop() {
  now?.player?.stop();
  now = null;
  all("#flow .unheard").forEach((cell) => cell.classList.remove("unheard"));
  one("#flow").classList.remove("filling");
  tabOf("listening").hidden = true;
  if (!panel.hidden) select(one("aside [role=tab]:not([hidden])"));
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-stop-listening]")) stop();
  const button = target.closest("[data-listen]");
  if (!button) return;
  hear(button.dataset.listen);
  keepListening();
  if (one(".round-body.alone")) one("[data-widen]").click();
  if (button.closest(".speech:has(.move)")) select(tabOf("flow"));
  select(tabOf("listening"));
  panel.scrollIntoView({ block: "nearest" });
});
