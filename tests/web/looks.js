// What a careful eye would catch on the page as it stands, as a list of sentences.
(isTouch) => {
  const LEAST_TARGET = 24; // WCAG 2.2, 2.5.8
  const faults = [];
  const root = document.querySelector("dialog:modal") ?? document.body;
  const all = (selector) => [...root.querySelectorAll(selector)];
  const shows = (it) => it.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && it.getBoundingClientRect().width > 1;
  const called = (it) => `${it.localName}.${it.className} “${(it.textContent.trim() || it.ariaLabel || it.name || "").slice(0, 30)}”`;
  const lineage = (it) => (it ? [it, ...lineage(it.parentElement)] : []);
  const styles = new Map();
  const style = (it) => styles.get(it) ?? styles.set(it, getComputedStyle(it)).get(it);

  const spill = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  if (spill > 0) faults.push(`The page is ${spill}px too wide.`);
  if (document.querySelectorAll("h1").length !== 1) faults.push("The page does not have one h1.");

  const controls = all("a[href], button, input, select, textarea, summary, label:has(> input)").filter(
    (it) => shows(it) && !it.matches(".skip") && !(it.localName === "label" && it.control.offsetWidth > 30),
  );
  for (const it of all("a[href], button, input:not([type=hidden]), select, textarea, summary")) {
    const words = it.labels?.length ? [...it.labels].map((label) => label.textContent).join("") : it.matches("input, select, textarea") ? "" : it.textContent;
    if (it.checkVisibility() && !/[\p{L}\p{N}]/u.test(it.ariaLabel ?? words)) faults.push(`No name: ${called(it)}`);
  }

  // Controls are compared within a layer, since a sticky bar or a scrolling box rightly covers what passes under it.
  const isLayer = (it) => ["fixed", "sticky"].includes(style(it).position) || /auto|scroll/.test(style(it).overflow) || it.matches(".menu > .panel");
  const boxes = controls
    .filter((it) => style(it).display !== "inline")
    .map((it) => ({ it, box: it.getBoundingClientRect(), layer: lineage(it.parentElement).find(isLayer) }));
  for (const [at, { it, box, layer }] of boxes.entries()) {
    const frame = lineage(it.parentElement).find((each) => style(each).overflowX !== "visible");
    const edge = frame?.getBoundingClientRect() ?? { left: 0, right: innerWidth };
    const isCut = box.left < edge.left - 1 || box.right > edge.right + 1;
    if (isCut && !(frame && /auto|scroll/.test(style(frame).overflowX) && frame.matches("tbody"))) faults.push(`Cut off: ${called(it)}`);
    if (it.matches("button, .button") && it.scrollWidth > it.clientWidth + 1) faults.push(`Its words do not fit: ${called(it)}`);
    for (const other of boxes.slice(at + 1)) {
      const shared = (from, to) => Math.min(box[to], other.box[to]) - Math.max(box[from], other.box[from]);
      const isSetInto = it.contains(other.it) || (style(other.it).position === "absolute" && shared("top", "bottom") > other.box.height - 1);
      if (shared("top", "bottom") > 2 && shared("left", "right") > 2 && layer === other.layer && !isSetInto) {
        faults.push(`Overlap: ${called(it)} and ${called(other.it)}`);
      }
    }
    const target = it.matches("input") ? (it.closest("label")?.getBoundingClientRect() ?? box) : box;
    if (isTouch && Math.min(target.width, target.height) < LEAST_TARGET - 0.5 && !it.matches("a.ref")) faults.push(`Too small to tap: ${called(it)}`);
  }

  // A canvas blends any CSS colours as the page does.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const known = new Map();
  function luminance(colours) {
    if (known.has(`${colours}`)) return known.get(`${colours}`);
    for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((part) => (part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4));
    return known.set(`${colours}`, 0.2126 * r + 0.7152 * g + 0.0722 * b).get(`${colours}`);
  }
  for (const it of all(":not(script, option, svg *)")) {
    if (![...it.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()) || !shows(it) || it.closest(":disabled")) continue;
    const behind = lineage(it).map((each) => style(each).backgroundColor).filter((colour) => colour !== "rgba(0, 0, 0, 0)").reverse();
    const [dark, light] = [luminance(["#fff", ...behind]), luminance(["#fff", ...behind, style(it).color])].sort((a, b) => a - b);
    const ratio = (light + 0.05) / (dark + 0.05);
    if (ratio < (parseFloat(style(it).fontSize) >= 24 ? 3 : 4.5)) faults.push(`Contrast of ${ratio.toFixed(1)}: ${called(it)}`);
  }
  return [...new Set(faults)];
}
