// A round's page. The server sends each region's items by key, and only new ones are drawn.
import { openDesk } from "./desk.js";
import { keepListening } from "./listening.js";
import { all, clock, one, restore } from "./page.js";
import { lastTab, select, tabOf } from "./tabs.js";
import { drawTimers } from "./timers.js";

const url = one(".round-head").dataset.url;
const replay = one(".replay");
const place = one("input", replay);
let stream = null;
let playing = null;
let leftAt = 0;

/** Make a region hold these items, and return those that are new. */
function drawRegion(region, items) {
  const had = new Map([...region.children].map((item) => [item.dataset.item, item]));
  const fresh = [];
  const wanted = items.map(([key, html]) => {
    if (had.has(key)) return had.get(key);
    const item = Object.assign(document.createElement("div"), { innerHTML: html });
    item.dataset.item = key;
    fresh.push(item);
    return item;
  });
  for (const item of had.values()) if (!wanted.includes(item)) item.remove();
  wanted.forEach((item, at) => region.children[at] !== item && region.insertBefore(item, region.children[at]));
  fresh.forEach(restore);
  return fresh;
}

function draw(update) {
  const hadBallot = one("#ballot .ballot");
  const had = all("#speeches .speech").length;
  let spoken = null;
  for (const [name, items] of Object.entries(update.regions)) {
    const region = one(`[data-region="${name}"]`);
    const fresh = region ? drawRegion(region, items) : [];
    if (name === "desk" && (fresh.length || !items.length)) showDesk();
    if (name === "speeches") spoken = fresh.findLast((item) => one(".speech", item));
    if (name === "attempts" && fresh.length) select(tabOf("attempts"));
  }
  if (!hadBallot && one("#ballot .ballot") && tabOf("listening").hidden) select(tabOf("ballot"));
  keepListening();
  if (spoken && had && all("#speeches .speech").length > had) follow(one(".speech", spoken));
  const prep = one("#prep");
  if (prep && (update.restart || update.lines.length)) {
    const following = prep.scrollHeight - prep.scrollTop - prep.clientHeight < 160;
    if (update.restart) one("#lines").replaceChildren();
    one("#lines").insertAdjacentHTML("beforeend", update.lines.join(""));
    if (following || update.restart) prep.scrollTop = prep.scrollHeight;
  }
  place.max = update.steps;
  document.body.dataset.events = update.events;
  tick();
}

function showDesk() {
  const yours = one("#desk").children.length > 0;
  tabOf("desk").hidden = !yours;
  if (yours) select(tabOf("desk"));
  else if (!one("#desk").hidden || !one("aside [aria-selected=true]")) select(tabOf("prep"));
  if (yours) openDesk(one("#desk"));
}

function tick() {
  drawTimers();
  for (const each of all("[data-since]")) each.textContent = clock(Math.max(0, Date.now() / 1000 - each.dataset.since));
}

/** The title scrolls away, and the rest of the head stays. The side panel fills what is left. */
function fitAside() {
  const head = one(".round-head").getBoundingClientRect();
  const title = one("#order").getBoundingClientRect().top - head.top - 8;
  document.body.style.setProperty("--title", `${title}px`);
  document.body.style.setProperty("--head", `${head.height - title}px`);
  document.body.style.setProperty("--above", `${Math.max(0, head.bottom)}px`);
}

// A browser allows only six connections to one server, so a tab that is out of sight gives its own up.
function listen() {
  stream?.close();
  if (document.hidden || !replay.hidden) return;
  const source = (stream = new EventSource(`${url}/events${location.search}`));
  source.onmessage = ({ data }) => draw(JSON.parse(data));
  source.onopen = () => (one("#offline").hidden = true);
  source.onerror = () => {
    source.close();
    one("#offline").hidden = false;
    setTimeout(() => stream === source && listen(), 1000);
  };
}

async function replayTo(step) {
  place.value = step;
  const asked = place.value;
  const response = await fetch(`${url}/replay/${asked}${location.search}`);
  const update = await response.json();
  if (replay.hidden || asked !== place.value) return;
  draw(update);
  if (!one("#ballot .ballot") && !one("#ballot").hidden) select(tabOf("speeches"));
  if (!one("#speeches").hidden) reveal(all("#speeches article").at(-1));
}

function reveal(element) {
  element?.scrollIntoView({ block: "start" });
  leftAt = scrollY;
}

/** Turn to a new speech, unless the reader has scrolled to something of their own choosing. */
function follow(speech) {
  const beside = getComputedStyle(one("aside.panel")).position === "sticky";
  if (beside && !one("#speeches").hidden && Math.abs(scrollY - leftAt) < 40) reveal(speech);
}

function play(on) {
  clearInterval(playing);
  playing = on && setInterval(() => (place.value === place.max ? play(false) : replayTo(+place.value + 1)), 4000);
  one("[data-replay=play]").textContent = on ? "Stop" : "Play";
}

function steerReplay(order) {
  if (order === "play") return play(!playing);
  play(false);
  if (Number(order)) return replayTo(+place.value + +order);
  replay.hidden = order === "leave";
  listen();
  if (order === "enter") replayTo(1);
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a[href^='#']");
  all(".menu[open]").forEach((menu) => event.target.closest("summary")?.parentElement !== menu && (menu.open = false));
  if (!control) return;
  if (control.dataset.replay) steerReplay(control.dataset.replay);
  else if (control.matches("[data-widen]")) {
    control.setAttribute("aria-pressed", one(".round-body").classList.toggle("alone"));
  } else if (control.closest(".order")) {
    event.preventDefault();
    const target = document.getElementById(control.getAttribute("href").slice(1));
    select(tabOf(target.closest("[role=tabpanel]").id));
    reveal(target);
  }
});
place.addEventListener("input", () => replayTo(place.value));
document.addEventListener("visibilitychange", listen);
addEventListener("scroll", fitAside, { passive: true });
addEventListener("resize", fitAside);
new ResizeObserver(fitAside).observe(one(".round-head"));
setInterval(tick, 1000);

select(tabOf(sessionStorage[lastTab]) ?? tabOf(one("#desk form.writing, #desk .drafted") && one("#flow .sheet") ? "flow" : "speeches"));
showDesk();
fitAside();
if (one("#desk [data-focus]")) follow(all("#speeches .speech").at(-1));
listen();
