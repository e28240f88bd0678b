// A form's chosen files. Each is uploaded at once, and the form names it by the server's answer.
import { all, element, one, upload } from "./page.js";
import { dropZone } from "./uploads.js";

/** A chosen file's line, with the field that names it to the server. */
export function pickedRow(field, value, name, about = "") {
  const [row, label] = [element("li"), element("span", { textContent: name })];
  label.append(element("small", { textContent: about }));
  row.append(
    element("input", { type: "hidden", name: field, value, title: name }),
    label,
    element("button", { type: "button", textContent: "×", ariaLabel: `Remove ${name}` }),
  );
  return row;
}

export class Chooser {
  /** `dress` is given each new row and the speech that it had, to add fields of its own. */
  constructor(root, dress = () => {}) {
    Object.assign(this, { root, dress, list: one(".picked", root), input: one("[type=file]", root) });
    dropZone(one(".drop", root), {
      send: async (file, path) => {
        const reply = await upload(root.dataset.chooser, file);
        // Two folders may each have a file of one name.
        this.add({ ...reply, name: path.includes("/") ? path : reply.name, slot: file.slot });
      },
      done: () => this.changed(),
    });
    this.list.addEventListener("click", ({ target }) => {
      if (!target.matches("button")) return;
      target.closest("li").remove();
      this.input.focus();
      this.changed();
    });
  }

  get chosen() {
    return all("li", this.list).map((row) => ({ ...row.chosen, slot: one("select", row)?.value }));
  }

  /** Show a file. One of the same name, perhaps corrected, gives way to it. */
  add(chosen) {
    const old = all("li", this.list).find((row) => !this.input.multiple || row.chosen.name === chosen.name);
    const row = Object.assign(pickedRow(this.root.dataset.field, chosen.file, chosen.name, chosen.about), { chosen });
    const slot = chosen.slot ?? (old && one("select", old)?.value);
    if (old) old.replaceWith(row);
    else this.list.append(row);
    this.dress(row, slot);
  }

  /** Call `forget` on leaving the page after its form has been sent and accepted. */
  whenUsed(forget) {
    const form = this.input.form;
    let isSent = false;
    form.addEventListener("submit", () => (isSent = true));
    addEventListener("pagehide", () => isSent && !one(".problem", form).textContent && forget());
  }

  changed() {
    this.root.dispatchEvent(new Event("change", { bubbles: true }));
  }
}
