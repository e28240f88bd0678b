// The edits that the server has not yet said it has. They wait in the browser through a reload or a lost server.
import { post } from "./page.js";

const TYPING_MS = 400;
const RETRY_MS = 1500;
/** The edits that replace a value. One that has not been sent is folded into the next of its kind. */
const REPLACING = ["write", "mark", "correct"];

export const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");

/**
 * Send a draft's edits to `url`, in order, until each has had a reply.
 *
 * `extra()` gives more fields for each request. `drawn(reply)` is called when the server has every edit so far,
 * `refused(reason)` for each that it could not make, and `stuck(error)` when it could not be asked, or with null once it
 * can. `stuck` returns false to give up.
 */
export function outbox(url, draft, { extra, drawn, refused, stuck }) {
  // Each tab has a key of its own, and takes over what any other has left unsent.
  const prefix = `unsent ${draft} `;
  const key = prefix + newId();
  const left = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  let edits = left.flatMap((name) => JSON.parse(localStorage[name]));
  let sent = edits.length;
  let isStored = true;
  let timer;
  let sending = Promise.resolve();

  function store() {
    try {
      if (edits.length) localStorage.setItem(key, JSON.stringify(edits));
      else localStorage.removeItem(key);
      isStored = true;
    } catch {
      isStored = false;
    }
  }
  left.forEach((name) => localStorage.removeItem(name));
  store();

  async function send() {
    clearTimeout(timer);
    let reply;
    try {
      do {
        // After a failure only the same edits go again, so that later typing can still be folded into one.
        sent ||= edits.length;
        reply = await post(url, { edits: edits.slice(0, sent), ...extra() });
        edits = edits.slice(sent);
        sent = 0;
        store();
        reply.refused.forEach(refused);
      } while (edits.length);
    } catch (error) {
      if (stuck(error) !== false && edits.length) timer = setTimeout(flushQuietly, RETRY_MS);
      throw error;
    }
    stuck(null);
    drawn(reply);
  }

  /** Resolves once the server has every edit and the page shows what it has. */
  const flush = () => (sending = sending.then(send, send));
  const flushQuietly = () => flush().catch(() => {});

  function push(edit) {
    const last = edits.length > sent && edits.at(-1);
    const isFolded = last && REPLACING.includes(edit.do) && last.do === edit.do && last.piece === edit.piece;
    edits.push({ ...edit, ...(isFolded && { was: edits.pop().was }), id: newId() });
    store();
    clearTimeout(timer);
    timer = setTimeout(flushQuietly, edit.do === "write" ? TYPING_MS : 0);
  }

  addEventListener("signing-out", ({ detail }) => edits.length && detail.push(flushQuietly()));
  addEventListener("beforeunload", (event) => edits.length && !isStored && event.preventDefault());
  return { push, flush, flushQuietly, unsent: () => edits };
}
