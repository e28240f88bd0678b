// What every page shares: requests, forms, uploads and keys.

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const element = (tag, fields) => Object.assign(document.createElement(tag), fields);
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export function clock(seconds) {
  const whole = Math.abs(Math.round(seconds));
  return `${seconds <= -0.5 ? "−" : ""}${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

let toastTimer;
export function toast(text) {
  one(".toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (one(".toast").textContent = ""), 4000 + text.length * 60);
}

/** A reply that succeeded. Any other throws an error whose message is for people. */
export async function answered(url, request) {
  const response = await fetch(url, request).catch(() => {
    throw new Error("The server is not answering. Start it again; what you typed is still here.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** A page of this site as it is now, as a document. */
export async function pageAt(url) {
  return new DOMParser().parseFromString(await (await answered(url, { cache: "no-store" })).text(), "text/html");
}

/** Post JSON or a file, and return the reply. A failure throws an error whose message is for people. */
export async function post(url, body = {}) {
  const isFile = body instanceof Blob;
  if (isFile && body.size > document.body.dataset.mostBytes) {
    throw new Error(`That file is over the limit of ${document.body.dataset.mostBytes / 1e6} MB.`);
  }
  const response = await answered(url, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
  return response.json();
}

export async function upload(url, file, name = file.name) {
  // A file that was moved or changed since it was chosen fails to send just as if the server were down.
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`The browser could not read ${file.name}. If it has been moved or saved again, choose it again.`);
  });
  return post(`${url}${url.includes("?") ? "&" : "?"}name=${encodeURIComponent(name)}`, file);
}

/** A form's fields. Those named "a[]" make a list, and those named "a[b]" a table. */
export function fieldsOf(form, submitter) {
  const fields = {};
  for (const [name, value] of new FormData(form, submitter)) {
    const [, whole, key] = name.match(/^(\w+)\[(.*)\]$/) ?? [];
    if (key === "") (fields[whole] ??= []).push(value);
    else if (key) (fields[whole] ??= {})[key] = value;
    else if (value !== "") fields[name] = value;
  }
  return fields;
}

const LEAVING_MILLISECONDS = 3000;

/** Run a request for a form or a button, once at a time, and show any failure beside it. */
export async function attempt(source, request) {
  if (source.hasAttribute("aria-busy")) return;
  const problem = one(".problem", source);
  source.setAttribute("aria-busy", "true");
  if (problem) problem.textContent = "";
  let isLeaving = false;
  try {
    const reply = await request();
    isLeaving = Boolean(reply?.go) && new URL(reply.go, location).pathname !== location.pathname;
    if (reply?.go) location.href = reply.go;
    if (reply?.reload) {
      sessionStorage.said = reply.say;
      location.reload();
    } else if (reply?.say) toast(reply.say);
    return reply;
  } catch (error) {
    if (!problem?.isConnected) return toast(error.message);
    problem.textContent = error.message;
    problem.scrollIntoView({ block: "nearest" });
  } finally {
    // A second press while the next page loads would start a second round.
    const release = () => source.removeAttribute("aria-busy");
    if (!isLeaving) release();
    else setTimeout(release, LEAVING_MILLISECONDS), addEventListener("pagehide", release, { once: true });
  }
}

// A field with data-keep holds what was typed through a reload or a lost server.
const keptAs = (field) => `kept ${location.pathname} ${field.dataset.keep}`;
export function restore(root = document) {
  for (const field of all("[data-keep]", root)) {
    const kept = localStorage.getItem(keptAs(field));
    if (kept !== null && (!field.options || [...field.options].some(({ value }) => value === kept))) field.value = kept;
  }
}
export function forget(root) {
  for (const field of all("[data-keep]", root)) localStorage.removeItem(keptAs(field));
}
function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
document.addEventListener("input", ({ target }) => {
  if (target.dataset.keep) localStorage.setItem(keptAs(target), target.value);
});

// A browser will not send a form with a wrong field, and cannot say why while the field is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

// A form is not sent without the files that are still on their way to it.
document.addEventListener("submit", (event) => {
  if (!("uploading" in event.target.dataset)) return;
  event.preventDefault();
  event.stopPropagation();
  toast("Its files are still coming in. Try again when they are here.");
}, true);

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const url = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const reply = await attempt(form, () => post(url, fieldsOf(form, event.submitter)));
  if (reply && "forget" in form.dataset) forget(form);
  if (reply && "reset" in form.dataset) form.reset();
  if (reply) form.dispatchEvent(new Event("sent"));
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const data = button.dataset;
  if (data.post && (!data.confirm || confirm(data.confirm))) {
    attempt(button, () => post(data.post, data.slot ? { slot: data.slot } : {}));
  } else if (data.fill) {
    fill(one(data.fill), data.text);
  } else if ("keys" in data) {
    one("#keys").showModal();
  } else if ("themeSwitch" in data) {
    const now = localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    document.documentElement.dataset.theme = localStorage.theme = now === "dark" ? "light" : "dark";
  }
});

// A field with data-applies takes effect as soon as it is left, so that nobody goes on under its old value.
document.addEventListener("change", ({ target }) => "applies" in target.dataset && target.form.requestSubmit());

document.addEventListener("keydown", (event) => {
  const isWholeLine = event.target.matches("[data-one-line]") && !event.shiftKey && !event.isComposing;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey || isWholeLine)) {
    const form = event.target.form;
    if (form) event.preventDefault();
    return form?.requestSubmit(one(".primary", form));
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=range], [type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const control = all("[data-key]").find((each) => each.dataset.key === event.key && each.checkVisibility());
  if (!control) return;
  event.preventDefault();
  if (control.matches("input, textarea")) control.focus();
  else control.click();
});

// Back shows a page as it was. One that is marked data-changing may be wrong by now, and holds nothing unsaved.
addEventListener("pageshow", ({ persisted }) => {
  const isReturn = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isReturn && one("[data-changing]")) location.reload();
});

restore();
if (sessionStorage.said) toast(sessionStorage.said);
sessionStorage.removeItem("said");
