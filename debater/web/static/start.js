// The form that starts a round: each format has its own seats.
import { all, one } from "./page.js";

const format = one("[name=format]");
function showSeats() {
  for (const seats of all("[data-format]")) seats.hidden = seats.disabled = seats.dataset.format !== format.value;
}
format.addEventListener("change", showSeats);
addEventListener("pageshow", showSeats);

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-seat]")) return;
  for (const box of all("[data-seats]", target.closest("fieldset"))) {
    box.checked = ` ${box.dataset.seats} `.includes(` ${target.dataset.seat} `);
  }
  one("[data-seats]", target.closest("fieldset")).dispatchEvent(new Event("change", { bubbles: true }));
});
