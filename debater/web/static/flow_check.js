// Checking a speech's flow: a line for each argument, which opens to be corrected.
import { all, one } from "./page.js";
import { fieldsIn, setField } from "./pieces.js";

const rowOf = (item, value) => Object.fromEntries(fieldsIn(item).map((field) => [field.name, value(field)]));

/** A target's sheet goes with it, and one's own argument is extended where the opponent's is answered. */
function aim(row, option) {
  const { position, own } = option.dataset;
  const act = one("[name=act]", row);
  one("[name=position]", row).value = position;
  if ((own === "true") !== ["extend", "retract"].includes(act.value)) act.value = own === "true" ? "extend" : "argue";
}

/** Add an argument to those that a row also answers, or take it away. */
function alsoAim(row, id, isWanted) {
  const also = one("[name=also]", row);
  const others = also.value.split(/[\s,;]+/).filter((each) => each && each.toLowerCase() !== id.toLowerCase());
  also.value = [...others, ...(isWanted ? [id] : [])].join(", ");
}

/** Begin at the first argument, with all of the check on the screen. */
export function toFirstArgument(root) {
  for (const each of all(".drafted details[open]", root)) each.open = false;
  one(".checking .scrolls", root).scrollTop = 0;
  root.scrollIntoView({ block: "nearest" });
  one(".drafted summary", root)?.focus({ preventScroll: true });
}

/** Send each correction that is made in `form` to `push`, as an edit. */
export function correcting(form, push) {
  function corrected(row) {
    const { id: piece, wordsSaid: words } = row.dataset;
    push({ do: "correct", piece, words, was: rowOf(row, (field) => field.was), to: rowOf(row, (field) => field.value) });
    fieldsIn(row).forEach((field) => setField(field, field.value));
  }

  form.addEventListener("input", ({ target }) => {
    const row = target.closest(".drafted");
    if (target.matches("[data-also]") && target.value) {
      alsoAim(row, target.value, true);
      target.value = "";
    }
    if (target.name === "target" && target.value) aim(row, target.selectedOptions[0]);
    corrected(row);
  });

  form.addEventListener("click", ({ target }) => {
    const [row, button] = [target.closest(".drafted"), target.closest("button")];
    if (button?.dataset.drop) {
      alsoAim(row, button.dataset.drop, false);
      corrected(row);
      one("[data-also]", row).focus();
    } else if (button?.matches("[data-to-unanswered]")) one(".unanswered", form).scrollIntoView({ block: "nearest" });
    // The line is open only once the click has had its effect.
    else if (target.closest("summary")) requestAnimationFrame(() => row?.scrollIntoView({ block: "nearest" }));
  });

  // Enter in a field would give the speech.
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    const line = event.target.closest("details");
    line.open = false;
    one("summary", line).focus();
  });

  // Every row could pick from the whole flow, so a row's list is made when it is first wanted.
  form.addEventListener("toggle", ({ target }) => {
    const picker = target.open && one("[data-also]", target);
    if (picker?.length === 1) picker.append(...all("[name=target] optgroup", target).map((sheet) => sheet.cloneNode(true)));
  }, true);
}
