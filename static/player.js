// Plays stored notes: for a MIDI file, and for a recording that this browser cannot play.
const LOOK_AHEAD = 1.5; // seconds; a background tab's timers fire only once a second

const player = document.querySelector(".player");
const controls = player.querySelector(".notes-player");
const button = controls.querySelector("button");
const position = controls.querySelector("input");
const audio = player.querySelector("audio");
let notes, context, timer;

function strike(output, at, length, pitch, velocity) {
  const tone = new OscillatorNode(context, {
    frequency: 440 * 2 ** ((pitch - 69) / 12),
    periodicWave: new PeriodicWave(context, { imag: [0, 1, 0.45, 0.2, 0.12, 0.05, 0.03] }),
  });
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setTargetAtTime(0.3 * (velocity / 127) ** 1.5, at, 0.002);
  envelope.gain.setTargetAtTime(0, at + 0.01, 0.7 * 2 ** ((60 - pitch) / 36));
  envelope.gain.setTargetAtTime(0, at + Math.max(length, 0.05), 0.06);
  tone.connect(envelope).connect(output);
  tone.start(at);
  tone.stop(at + length + 0.5);
}

function play() {
  context = new AudioContext();
  const output = new DynamicsCompressorNode(context);
  output.connect(context.destination);
  const from = Number(position.value);
  const zero = context.currentTime + 0.1 - from;
  let next = notes.onset.findIndex((onset) => onset >= from);
  const schedule = () => {
    const now = context.currentTime - zero;
    for (; notes.onset[next] < now + LOOK_AHEAD; next++) {
      const [onset, offset] = [notes.onset[next], notes.offset[next]];
      strike(output, zero + onset, offset - onset, notes.pitch[next], notes.velocity[next]);
    }
    if (!position.matches(":active")) position.value = now;
    if (now > Number(position.max) + 1) {
      pause();
      position.value = 0;
    }
  };
  timer = setInterval(schedule, 200);
  schedule();
  button.textContent = "Pause";
}

function pause() {
  clearInterval(timer);
  context.close();
  context = null;
  button.textContent = "Play the notes";
}

button.addEventListener("click", async () => {
  notes ??= await (await fetch(player.dataset.notes)).json();
  if (context) pause();
  else play();
});
position.addEventListener("change", () => {
  if (!context) return;
  pause();
  play();
});

function offerNotesInstead() {
  audio.hidden = true;
  controls.hidden = false;
}
if (audio?.error) offerNotesInstead();
audio?.addEventListener("error", offerNotesInstead);
