// Records a take with the microphone, and hands it over as a file.

// What helps a voice call spoils a piano.
const AS_IT_SOUNDS = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const SUFFIXES = { "audio/webm": "webm", "audio/mp4": "m4a", "audio/ogg": "ogg" };

export function offerMicrophone(button, { onTake, onProblem }) {
  if (!navigator.mediaDevices || !window.MediaRecorder) return;
  const invitation = button.textContent;
  let recorder;
  button.hidden = false;

  async function record() {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: AS_IT_SOUNDS });
    const chunks = [];
    const started = Date.now();
    const warnBeforeLeaving = (event) => event.preventDefault();
    const showTime = () => {
      const seconds = Math.floor((Date.now() - started) / 1000);
      button.textContent = `Stop and grade (${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")})`;
    };
    recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128_000 });
    recorder.addEventListener("dataavailable", ({ data }) => {
      chunks.push(data);
      showTime();
    });
    recorder.addEventListener("stop", () => {
      stream.getTracks().forEach((track) => track.stop());
      window.removeEventListener("beforeunload", warnBeforeLeaving);
      button.textContent = invitation;
      recorder = null;
      const type = chunks[0].type.split(";")[0];
      onTake(new File(chunks, `Microphone take.${SUFFIXES[type] ?? "webm"}`, { type }));
    });
    window.addEventListener("beforeunload", warnBeforeLeaving);
    recorder.start(500);
    showTime();
  }

  button.addEventListener("click", async () => {
    if (recorder) return recorder.stop();
    button.disabled = true;
    await record().catch(() => onProblem("The microphone could not be used. Allow it for this site, and try again."));
    button.disabled = false;
  });
}
