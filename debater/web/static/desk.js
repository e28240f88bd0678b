// Where a person writes, records and corrects a speech. Each change is saved here and on the server.
import { all, append, attempt, clock, fieldsOf, forget, one, post, upload } from "./page.js";

let saving;
let recorder = null;

export function openDesk(desk) {
  all("textarea[data-wpm]", desk).forEach(count);
  if (document.activeElement === document.body) one("[data-focus]", desk)?.focus({ preventScroll: true });
}

function count(field) {
  const words = field.value.match(/\S+/g)?.length ?? 0;
  const seconds = (words * 60) / field.dataset.wpm;
  const line = one(".count", field.form);
  line.textContent = `${words} words · ${clock(seconds)} of ${clock(field.dataset.seconds)} at ${field.dataset.wpm} wpm`;
  line.classList.toggle("over", seconds > field.dataset.seconds);
}

async function save(form) {
  if (!form.isConnected || form.hasAttribute("aria-busy")) return;
  const fields = JSON.stringify(fieldsOf(form));
  try {
    await post(form.dataset.save, JSON.parse(fields));
  } catch {
    return; // The browser still has the words, and the next keystroke tries again.
  }
  if (fields === JSON.stringify(fieldsOf(form))) forget(form);
}

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (target.dataset.wpm) count(target);
  if (!form?.dataset.save || target.type === "file") return;
  if (target.name === "target[]" && target.value) {
    const move = target.closest(".drafted");
    const { position, own } = target.selectedOptions[0].dataset;
    const act = one("[name='act[]']", move);
    one("[name='position[]']", move).value = position;
    if ((own === "true") !== ["extend", "retract"].includes(act.value)) act.value = own === "true" ? "extend" : "argue";
  }
  clearTimeout(saving);
  saving = setTimeout(() => save(form), target.dataset.keep ? 500 : 0);
});

async function record(button) {
  if (recorder) return recorder.stop();
  const form = button.form;
  const microphone = await attempt(form, async () => {
    if (!navigator.mediaDevices) throw new Error("A browser records only on localhost or over HTTPS. Upload a recording.");
    return navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
      throw new Error("The microphone is missing or blocked. Allow it in the browser, or upload a recording.");
    });
  });
  if (!microphone) return;
  recorder = new MediaRecorder(microphone);
  recorder.ondataavailable = async ({ data }) => {
    recorder = null;
    microphone.getTracks().forEach((track) => track.stop());
    button.textContent = "Transcribing…";
    const name = `speech.${data.type.match(/mp4|ogg/)?.[0] ?? "webm"}`;
    const reply = await attempt(form, () => upload(button.dataset.record, new File([data], name)));
    if (reply) append(one("textarea", form), reply.text);
    else one(".problem", form).append(" ", Object.assign(document.createElement("a"), { href: URL.createObjectURL(data), download: name, textContent: "Save the recording." }));
    button.textContent = "Record";
  };
  recorder.start();
  button.textContent = "■ Stop recording";
}

document.addEventListener("click", ({ target }) => target.dataset?.record && record(target));
