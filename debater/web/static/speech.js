// The page on which a speech is built outside any round.
import { openBuilder } from "./builder.js";
import { one } from "./page.js";

const root = one(".builder");
const pace = one("#pace");
const builder = openBuilder(root);

function setPace() {
  if (pace.value && pace.checkValidity()) root.dataset.wpm = pace.value;
  builder.count();
}
pace.addEventListener("input", setPace);
setPace();

one("header form").addEventListener("change", ({ target }) => target.form.submit());
for (const found of JSON.parse(one("main").dataset.adding)) builder.add(found);
history.replaceState(null, "", `/speech${root.dataset.query}`);
