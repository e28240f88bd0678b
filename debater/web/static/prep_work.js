// Work that is running: its progress as it comes, and the whole page again when it ends.
import { element, one } from "./page.js";

const EVERY_MILLISECONDS = 600;
const [steps, status, lost] = [one("#steps"), one("#status"), one("#lost")];
let shown;

function show(now) {
  if (now.status !== shown) status.innerHTML = shown = now.status;
  const isAtEnd = steps.scrollTop + steps.clientHeight > steps.scrollHeight - 30;
  steps.append(...now.lines.slice(steps.children.length).map((line) => element("li", { textContent: line })));
  if (isAtEnd) steps.scrollTop = steps.scrollHeight;
}

async function follow() {
  try {
    const response = await fetch(steps.dataset.progress);
    const now = response.ok && (await response.json());
    // The page itself says why, if the work has been deleted or its viewer signed out.
    if (!now?.running) return location.reload();
    lost.textContent = "";
    show(now);
  } catch {
    status.textContent = shown = "";
    lost.textContent = "The server is not answering. When it is back, this page will say how far the work came.";
  }
  setTimeout(follow, EVERY_MILLISECONDS);
}

steps.scrollTop = steps.scrollHeight;
setTimeout(follow, EVERY_MILLISECONDS);
