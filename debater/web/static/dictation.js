// Recording words with the microphone.
import { attempt, element, one } from "./page.js";

let recorder = null;

/** Start recording, or stop and pass the recording to `send(file)`. If that fails, the recording can be saved. */
export async function record(button, send) {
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
    await send(new File([data], name)).catch((error) => {
      const link = element("a", { href: URL.createObjectURL(data), download: name, textContent: "Save the recording." });
      one(".problem", form).replaceChildren(`${error.message} `, link);
    });
    button.textContent = "Record";
  };
  recorder.start();
  button.textContent = "■ Stop recording";
}

export const isRecording = () => recorder !== null;
