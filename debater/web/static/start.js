// The form that starts a round: each format has its own seats, and a seat that is taken can carry a name.
import { all, one } from "./page.js";

const format = one("[name=format]");
const isAt = (box, seat) => box.dataset.seats.split(" ").includes(seat);

function showSeats() {
  for (const seats of all("[data-format]")) {
    seats.hidden = seats.disabled = seats.dataset.format !== format.value;
    const boxes = all("[data-seats]", seats);
    for (const button of all("[data-seat]", seats)) {
      button.ariaPressed = boxes.every((box) => box.checked === isAt(box, button.dataset.seat));
    }
    for (const name of all("[data-speaker]", seats)) {
      name.hidden = one("input", name).disabled = !boxes.some((box) => box.checked && isAt(box, name.dataset.speaker));
    }
  }
}
format.form.addEventListener("change", showSeats);
addEventListener("pageshow", () => setTimeout(showSeats));
showSeats();

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-seat]")) return;
  const boxes = all("[data-seats]", target.closest("fieldset"));
  for (const box of boxes) box.checked = isAt(box, target.dataset.seat);
  boxes[0].dispatchEvent(new Event("change", { bubbles: true }));
});
