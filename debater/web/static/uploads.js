// Every drop zone: chosen or dropped files and folders are sent one at a time, with a line on what became of each.
import { counted, element, one } from "./page.js";

const MOST_FILES = 2000;
/** What a system or an editor leaves in a folder, and nobody means to send. */
const LITTER = /^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** The names of the files on this page that have had no reply yet. */
const unsent = new Set();
export const isUploading = () => unsent.size > 0;

addEventListener("beforeunload", (event) => isUploading() && event.preventDefault());
addEventListener("pagehide", () => {
  if (!isUploading()) return;
  const names = [...unsent].map(({ name }) => name);
  const listed = names.slice(0, 6).join(", ") + (names.length > 6 ? ", …" : "");
  sessionStorage.said = `You left before ${counted(names.length, "file")} had come in: ${listed}.`;
});

/** Add to `found` every file at or under an entry of a drop, as { file, name } or { error, name }. */
async function walk(entry, found) {
  const name = entry.fullPath.replace(/^\//, "");
  const inFolder = name.includes("/");
  if (found.length > MOST_FILES || (inFolder && LITTER.test(entry.name))) return;
  try {
    if (entry.isFile) return void found.push({ name, inFolder, file: await new Promise(entry.file.bind(entry)) });
    const reader = entry.createReader();
    // A reader gives a large folder a hundred entries at a time.
    for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) {
      for (const each of some) await walk(each, found);
    }
  } catch {
    found.push({ name, error: "The browser could not read it. If it is kept online, download it first." });
  }
}

async function dropped(transfer) {
  // A drop's items are gone after the first wait.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = [];
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    const before = found.length;
    if (entry?.isDirectory) await walk(entry, found);
    else if (file) found.push({ name: file.name, file });
    if (entry && found.length === before) found.push({ name: entry.name, error: "That folder has no files in it." });
  }
  return found;
}

function chosen(input) {
  return [...input.files]
    .map((file) => ({ file, name: file.webkitRelativePath || file.name, inFolder: Boolean(file.webkitRelativePath) }))
    .filter(({ name, inFolder }) => !(inFolder && name.split("/").slice(1).some((part) => LITTER.test(part))));
}

/**
 * Make `zone`, an element around a file input, take files that are chosen or dropped. A `multiple` input takes folders
 * too, less what its `accept` leaves out. The page asks before it is left with files unsent.
 *
 * - `send(file, name)` uploads one, and resolves to what to say of it, or to nothing to have no line. `name` is its path
 *   in a dropped folder. If it throws, the message is shown and the rest go on.
 * - `done()` is called whenever the queue has run out.
 * - `report` is the element for the lines. By default one is made after the zone.
 * - `anywhere` is a larger element, or `document`, that takes drops for the zone.
 * - `folder` is a file input with `webkitdirectory`, for choosing a folder without dragging it.
 *
 * A form around the zone cannot be sent until the files are in.
 */
export function dropZone(zone, { send, done, report, anywhere, folder }) {
  const input = one("input[type=file]", zone);
  const endings = input.accept.toLowerCase().split(",").map((each) => each.trim());
  const isAccepted = (name) => !input.accept || endings.some((ending) => name.toLowerCase().endsWith(ending));
  const [total, lines] = [element("p", { role: "status" }), element("ul")];
  if (!report) zone.after((report = element("div")));
  report.classList.add("uploads");
  report.append(total, lines);
  let queue = Promise.resolve();
  let counts;

  function tally() {
    const { waiting, sent, failed, skipped } = counts;
    const files = waiting + sent + failed;
    const left = skipped ? ` ${counted(skipped, "file")} of another kind ${skipped > 1 ? "were" : "was"} left out.` : "";
    const words = waiting ? `Sending file ${sent + failed + 1} of ${files}…` : `${sent} of ${counted(files, "file")} came in.`;
    total.textContent = (files > 1 && (waiting || lines.children.length)) || skipped ? words + left : "";
    total.className = waiting ? "working" : "";
  }

  function write(line, name, state, words) {
    line.className = state;
    // The server's message often begins with the file's name as well.
    const own = [name, name.split("/").at(-1)].find((each) => words.startsWith(each) && /^:? /.test(words.slice(each.length)));
    line.replaceChildren(element("b", { textContent: name }), " ", own ? words.slice(own.length).replace(/^:? /, "") : words);
  }

  async function sendOne(item, line) {
    write(line, item.name, "sending", "Sending…");
    try {
      if (item.error) throw new Error(item.error);
      const said = await send(item.file, item.name);
      counts.sent++;
      if (typeof said === "string" && said) write(line, item.name, "sent", said);
      else line.remove();
    } catch (error) {
      counts.failed++;
      write(line, item.name, "failed", error.message);
      // What went wrong must not be hidden under a hundred files that went well.
      lines.insertBefore(line, one("li:not(.failed)", lines));
    }
    unsent.delete(item);
    counts.waiting--;
    tally();
    if (counts.waiting) return;
    zone.closest("form")?.removeAttribute("data-uploading");
    await done?.();
  }

  function take(found) {
    if (!found.length) return;
    if (!counts?.waiting) {
      counts = { waiting: 0, sent: 0, failed: 0, skipped: 0 };
      lines.replaceChildren();
    }
    const refusal = found.length > MOST_FILES ? `That is over ${counted(MOST_FILES, "file")}. Drop one folder at a time.`
      : !input.multiple && found.length > 1 ? "Only one file can go here. Drop just the one." : "";
    if (refusal) return lines.prepend(element("li", { className: "failed", textContent: refusal })), tally();
    // A folder's files come in no order. Those picked one by one keep theirs.
    if (found.some(({ inFolder }) => inFolder)) found.sort((a, b) => byName(a.name, b.name));
    const isWanted = ({ inFolder, name }) => !inFolder || isAccepted(name);
    for (const item of [...found.filter(isWanted), ...found.filter((each) => !isWanted(each))]) {
      const line = lines.appendChild(element("li"));
      if (!isWanted(item)) {
        counts.skipped++;
        write(line, item.name, "skipped", `Left out: only ${endings.join(", ")} files are read here.`);
        continue;
      }
      counts.waiting++;
      unsent.add(item);
      write(line, item.name, "waiting", "Waiting");
      zone.closest("form")?.setAttribute("data-uploading", "");
      queue = queue.then(() => sendOne(item, line)).catch(reportError);
    }
    tally();
  }

  for (const each of [input, folder].filter(Boolean)) {
    each.addEventListener("change", () => {
      take(chosen(each));
      each.value = "";
    });
  }
  for (const kind of ["dragover", "dragleave", "drop"]) {
    (anywhere ?? zone).addEventListener(kind, (event) => {
      // Words that are dragged within a page are not files.
      if (!event.dataTransfer?.types.includes("Files") || !zone.isConnected) return;
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle("over", kind === "dragover");
      if (kind === "drop") dropped(event.dataTransfer).then(take);
    });
  }
}

// A file that misses its zone would be opened by the browser in place of the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer?.types.includes("Files") || event.defaultPrevented) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  });
}
