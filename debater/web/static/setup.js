// Set-up: each provider's advice, and the models of any server on this machine.
import { all, attempt, one, post } from "./page.js";

const provider = one("select[name=provider]");
function showAdvice() {
  for (const advice of all("[data-provider]")) advice.hidden = advice.dataset.provider !== provider.value;
}
provider.addEventListener("change", showAdvice);
addEventListener("pageshow", showAdvice);

const again = one("[data-look]");
async function look() {
  const reply = await attempt(again, () => post("/setup/servers"));
  one("#servers").innerHTML = reply?.html ?? "";
}
again.addEventListener("click", look);
look();
one("#assistant").addEventListener("toggle", async ({ target }) => {
  const reply = target.open && (await attempt(target, () => post("/setup/assistant")));
  if (reply) one("div", target).innerHTML = reply.html;
});
