// A round's page. The server sends each region's items by key, and only new ones are drawn.
import { openDesk } from "./desk.js";
import { keepListening } from "./listening.js";
import { all, clock, one, restore, toast } from "./page.js";
import { handOver, hasMoved, isScrolled, openPanel, placeNow, restoreSideways, returnTo } from "./places.js";
import { isAtItsEnd, isBeside, lastTab, leave, select, selectAfresh, tabOf } from "./tabs.js";
import { drawTimers } from "./timers.js";

const url = one(".round-head").dataset.url;
const replay = one(".replay");
const place = one("input", replay);
let stream = null;
let playing = null;
/** The newest speech, once the page has turned to it, and the height at which it was put. */
let followed = null;
/** Whether the reader has since turned to an earlier speech, or opened a card. */
let isReading = false;
/** Where the reader was when a replay began, to go back to afterwards. */
let beforeReplay = null;
/** Where the reader was when the desk took the whole width. */
let beforeDesk = null;
/** The prep room's lines, as they were sent. */
let lines = [];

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
  const going = [...had.values()].filter((item) => !wanted.includes(item));
  const takeOver = handOver(going);
  going.forEach((item) => item.remove());
  wanted.forEach((item, at) => region.children[at] !== item && region.insertBefore(item, region.children[at]));
  for (const item of fresh) {
    restore(item);
    item.dispatchEvent(new Event("drawn", { bubbles: true }));
  }
  takeOver(fresh);
  return fresh;
}

function draw(update) {
  const hadBallot = one("#ballot .ballot");
  const had = all("#speeches .speech").length;
  const [wasAt, wasFollowing] = [isScrolled() && placeNow(), isFollowing()];
  const fresh = {};
  for (const [name, items] of Object.entries(update.regions)) {
    const region = one(`[data-region="${name}"]`);
    fresh[name] = region ? drawRegion(region, items) : [];
  }
  if (fresh.desk || fresh.floor) showDesk();
  drawLines(update);
  fitAside();
  offerDesk();
  restoreSideways();
  if (wasAt) returnTo(wasAt);
  document.dispatchEvent(new Event("redrawn"));
  if (fresh.attempts?.length && one("#attempts .ballot")) sitAtDesk(false);
  if (fresh.attempts?.length) selectAfresh(tabOf("attempts"));
  if (!one("#ballot .ballot")) tabOf("ballot")?.classList.remove("news");
  if (beforeReplay && replay.hidden) {
    select(beforeReplay.tab);
    returnTo(beforeReplay.place);
    beforeReplay = null;
  } else {
    if (!hadBallot && one("#ballot .ballot")) announceBallot(wasFollowing);
    if (had && all("#speeches .speech").length > had && wasFollowing) follow();
  }
  keepListening();
  place.max = update.steps;
  document.body.dataset.events = update.events;
  tick();
}

/** Add to the prep room. After a break in the stream it is sent whole, and the lines that it has are kept. */
function drawLines(update) {
  const prep = one("#prep");
  if (!prep || !(update.restart || update.lines.length)) return;
  const wasAtEnd = isAtItsEnd(prep);
  const wanted = update.restart ? update.lines : [...lines, ...update.lines];
  const changed = lines.findIndex((line, at) => line !== wanted[at]);
  const kept = changed < 0 ? lines.length : changed;
  [...one("#lines").children].slice(kept).forEach((line) => line.remove());
  one("#lines").insertAdjacentHTML("beforeend", wanted.slice(kept).map((line) => `<div>${line}</div>`).join(""));
  lines = wanted;
  if (wasAtEnd) prep.scrollTop = prep.scrollHeight;
}

/** Turn to the ballot, unless the reader is at something else: then only say that it has come. */
function announceBallot(wasFollowing) {
  if (!one("#ballot").hidden) return;
  if (wasFollowing && tabOf("listening").hidden) return selectAfresh(tabOf("ballot"));
  if (!replay.hidden) return;
  tabOf("ballot").classList.add("news");
  toast("The ballot is in.");
}

function showDesk() {
  // The first speech has nothing to be read beside it.
  if (openDesk(one("#desk"))) sitAtDesk(Boolean(one("#desk [data-due]") && !one("#speeches .speech, #attempts .ballot")));
}

/** Give the speech that is being built the whole width, or put the round back beside it. */
function sitAtDesk(isWhole) {
  if (isWhole === Boolean(one(".at-desk"))) return;
  if (isWhole) beforeDesk = placeNow();
  one(".round-body").classList.toggle("at-desk", isWhole);
  one("[data-at-desk]").textContent = isWhole ? "Show the round" : "More room";
  if (!isWhole) returnTo(beforeDesk);
}

/** On a phone the desk is above the round. A button goes up to it, and the open tab then leads back to what was being read. */
function goToDesk() {
  leave(tabOf(openPanel().id));
  select(tabOf(one("#floor form") ? "floor" : "desk"));
  one("aside.panel").scrollIntoView();
}

const isDeskInSight = () => one("aside.panel").getBoundingClientRect().bottom > 120;

function offerDesk() {
  one("[data-to-desk]").hidden = !one("#floor [data-calls], #desk [data-due]") || isDeskInSight();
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
    // The stream does not say why it ended. Someone who has been signed out should see that, not an outage.
    fetch(location.href, { method: "HEAD" }).then(({ status }) => [401, 403].includes(status) && location.reload(), () => {});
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
  const isNewest = element && [all("#speeches .speech").at(-1), all("#speeches article").at(-1)].includes(element);
  isReading = Boolean(element) && !isNewest;
  followed = isNewest ? { id: element.id, top: element.getBoundingClientRect().top } : null;
}

/** Whether the reader is where the page put them, and has not scrolled to or selected anything of their own. */
function isFollowing() {
  const isOnSpeeches = !one("#speeches").hidden;
  if (one(".peek") || !getSelection().isCollapsed || (isReading && isOnSpeeches)) return false;
  const speech = followed && isOnSpeeches && document.getElementById(followed.id);
  return speech ? Math.abs(speech.getBoundingClientRect().top - followed.top) < 40 : !hasMoved();
}

/** Turn to the newest speech. On a phone that would take the desk out of sight. */
function follow() {
  if (isBeside() && !one("#speeches").hidden) reveal(all("#speeches .speech").at(-1));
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
  if (order === "enter") beforeReplay ??= { tab: tabOf(openPanel().id), place: placeNow() };
  replay.hidden = order === "leave";
  listen();
  if (order === "enter") replayTo(1);
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a[href^='#']");
  all(".menu[open]").forEach((menu) => event.target.closest("summary, form")?.parentElement !== menu && (menu.open = false));
  if (event.target.closest("#speeches summary")) isReading = true;
  if (!control) return;
  if (control.dataset.replay) steerReplay(control.dataset.replay);
  else if (control.matches("[data-to-desk]")) goToDesk();
  else if (control.matches("[data-at-desk]")) sitAtDesk(!one(".at-desk"));
  else if (control.matches("aside [role=tab], [data-listen]")) one("aside.panel").classList.remove("folded");
  else if (control.matches("[data-widen]")) {
    const wasAt = placeNow();
    control.setAttribute("aria-pressed", one(".round-body").classList.toggle("alone"));
    returnTo(wasAt);
  } else if (control.closest(".order")) {
    event.preventDefault();
    const target = document.getElementById(control.getAttribute("href").slice(1));
    sitAtDesk(false);
    select(tabOf(target.closest("[role=tabpanel]").id));
    reveal(target);
  }
});
place.addEventListener("input", () => replayTo(place.value));
document.addEventListener("visibilitychange", listen);
addEventListener("scroll", fitAside, { passive: true });
addEventListener("scroll", offerDesk, { passive: true });
addEventListener("resize", fitAside);
new ResizeObserver(fitAside).observe(one(".round-head"));
setInterval(tick, 1000);

select(tabOf(sessionStorage[lastTab]) ?? tabOf(one("#desk [data-due]") && one("#flow .sheet") ? "flow" : "speeches"));
// On a phone the side panel comes first, and a round that has ended should not open on old preparation.
one("aside.panel").classList.toggle("folded", Boolean(one("#ballot .ballot")));
showDesk();
fitAside();
if (one("#floor [data-focus]") && !hasMoved()) follow();
listen();
