// Records a take from a digital piano through Web MIDI, and hands it over as a MIDI file.
import { hush } from "./listening.js";
import { stayAwake } from "./phone.js";

const [KEY_UP, KEY_DOWN, CONTROL] = [0x80, 0x90, 0xb0];
const PEDALS = [64, 66, 67];
const TICKS_PER_QUARTER = 500; // at the default 120 beats a minute, a tick is a millisecond
const LEAD = 500; // milliseconds before the first note

export function offerDigitalPiano(button, { onTake, onProblem }) {
  if (!button || !navigator.requestMIDIAccess) return;
  const invitation = button.textContent;
  let stop;
  button.hidden = false;

  async function record() {
    const access = await navigator.requestMIDIAccess();
    if (!access.inputs.size) return onProblem("No digital piano is connected. Plug it in, switch it on, and try again.");
    hush();
    const [events, listening, release] = [[], new AbortController(), stayAwake()];
    const { signal } = listening;
    let [notes, piano] = [0, null];

    // Some pianos send everything on two ports, so only the first to sound a note is heard.
    function hear({ target, timeStamp, data: [status, key, force] }) {
      const kind = status & 0xf0;
      const isStruck = kind === KEY_DOWN && force > 0;
      if (isStruck) piano ??= target.id;
      if (piano !== null && target.id !== piano) return;
      if (kind === KEY_DOWN || kind === KEY_UP || (kind === CONTROL && PEDALS.includes(key))) {
        events.push({ at: timeStamp, isStruck, bytes: [status, key, force] });
      }
      if (isStruck) button.textContent = `${button.dataset.stop} (${++notes} note${notes > 1 ? "s" : ""})`;
    }

    function listen() {
      for (const input of access.inputs.values()) {
        input.addEventListener("midimessage", hear, { signal });
        input.open().catch(() => {}); // another program may hold it
      }
    }

    stop = () => {
      listening.abort();
      release();
      button.classList.remove("listening");
      [stop, button.textContent] = [null, invitation];
      if (!notes) return onProblem("No notes came from the piano. Check its cable, and try again.");
      onTake(new File([midiFile(events, performance.now())], "Digital piano take.mid", { type: "audio/midi" }));
    };
    listen();
    access.addEventListener("statechange", listen, { signal });
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
    button.classList.add("listening");
    button.textContent = "Play when you are ready";
  }

  button.addEventListener("click", async () => {
    if (stop) return stop();
    button.disabled = true;
    await record().catch(() => onProblem("The digital piano could not be used. Allow MIDI for this site, and try again."));
    button.disabled = false;
  });
}

// One track on one channel. A key that is still down at the end is let go then.
function midiFile(events, end) {
  const down = new Set();
  const track = [];
  let clock = Math.round(events.find((event) => event.isStruck).at) - LEAD;
  const write = (at, bytes) => {
    const ticks = Math.max(0, Math.round(at) - clock);
    clock += ticks;
    track.push(...sevenBitsAtATime(ticks), ...bytes);
  };
  // A piano that layers two sounds sends each key on two channels.
  for (const { at, isStruck, bytes: [status, key, force] } of events) {
    const kind = status & 0xf0;
    if (kind !== CONTROL && isStruck === down.has(key)) continue;
    if (kind !== CONTROL) down[isStruck ? "add" : "delete"](key);
    write(at, [kind, key, force]);
  }
  for (const key of down) write(end, [KEY_UP, key, 0]);
  write(clock, [0xff, 0x2f, 0]);
  const header = [...chunk("MThd", 6), 0, 0, 0, 1, TICKS_PER_QUARTER >> 8, TICKS_PER_QUARTER & 0xff];
  return Uint8Array.from([...header, ...chunk("MTrk", track.length), ...track]);
}

function chunk(name, length) {
  return [...new TextEncoder().encode(name), ...[24, 16, 8, 0].map((shift) => (length >> shift) & 0xff)];
}

function sevenBitsAtATime(number) {
  const bytes = [number & 0x7f];
  while ((number >>= 7)) bytes.unshift((number & 0x7f) | 0x80);
  return bytes;
}
