// A classroom's buttons: signing out, and the coach's new passcode for a student.
import { attempt, element, one, post } from "./page.js";

async function signOut() {
  // Signing out clears this browser, so each draft first sends what it has not.
  const sending = [];
  dispatchEvent(new CustomEvent("signing-out", { detail: sending }));
  await Promise.all(sending);
  const isUnsent = Object.keys(localStorage).some((key) => key.startsWith("unsent "));
  if (isUnsent && !confirm("Some changes to a draft have not reached the server. Sign out, and lose them?")) return;
  const reply = await post("/class/sign-out");
  for (const storage of [localStorage, sessionStorage]) {
    Object.keys(storage).forEach((key) => !["theme", "visitor"].includes(key) && storage.removeItem(key));
  }
  // The other tabs see this change, and leave.
  localStorage.visitor = "nobody";
  return reply;
}

async function newPasscode(button) {
  const name = button.dataset.newPasscode;
  if ("signedIn" in button.dataset && !confirm(`Sign ${name} out everywhere, and make a new passcode?`)) return;
  const { passcode } = await post("/class/passcode", { name });
  button.dataset.signedIn = "";
  one("[role=status]", button.parentElement).replaceChildren(
    element("code", { textContent: passcode }),
    " Give them this now: it is not shown again.",
  );
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-sign-out]")) attempt(button, signOut);
  else if (button?.dataset.newPasscode) attempt(button, () => newPasscode(button));
});
