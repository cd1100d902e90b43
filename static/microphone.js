// Records a take with the microphone, and hands it over as a file.
import { hush } from "./listening.js";
import { stayAwake, useSoundFor } from "./phone.js";

// What helps a voice call spoils a piano.
const AS_IT_SOUNDS = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const SUFFIXES = { "audio/webm": "webm", "audio/mp4": "m4a", "audio/ogg": "ogg" };

export function offerMicrophone(button, { onTake, onProblem }) {
  if (!navigator.mediaDevices || !window.MediaRecorder) return;
  const invitation = button.textContent;
  let recorder;
  let releases = [];
  button.hidden = false;

  function finish() {
    releases.splice(0).forEach((release) => release());
    button.textContent = invitation;
    recorder = null;
  }

  async function record() {
    hush();
    releases = [useSoundFor("play-and-record"), stayAwake()];
    const stream = await navigator.mediaDevices.getUserMedia({ audio: AS_IT_SOUNDS });
    releases.unshift(() => stream.getTracks().forEach((track) => track.stop()));
    const chunks = [];
    const started = Date.now();
    const warnBeforeLeaving = (event) => event.preventDefault();
    const showTime = () => {
      const seconds = Math.floor((Date.now() - started) / 1000);
      button.textContent = `${button.dataset.stop} (${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")})`;
    };
    recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128_000 });
    recorder.addEventListener("dataavailable", ({ data }) => {
      chunks.push(data);
      showTime();
    });
    recorder.addEventListener("stop", () => {
      window.removeEventListener("beforeunload", warnBeforeLeaving);
      finish();
      const type = chunks[0]?.type.split(";")[0];
      onTake(new File(chunks, `Microphone take.${SUFFIXES[type] ?? "webm"}`, { type }));
    });
    recorder.start(500);
    window.addEventListener("beforeunload", warnBeforeLeaving);
    showTime();
  }

  button.addEventListener("click", async () => {
    if (recorder) return recorder.stop();
    button.disabled = true;
    await record().catch(() => {
      finish();
      onProblem("The microphone could not be used. Allow it for this site, and try again.");
    });
    button.disabled = false;
  });
}
