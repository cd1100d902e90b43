// The site's one player of notes. It sends "change" when its state, notes or settings change, and
// "time" as it goes. Times are seconds on the notes' own clock, whatever the speed.
import { stayAwake, useSoundFor } from "./phone.js";
import { Piano } from "./piano.js";
import { toneOf } from "./strings.js";
import { performed } from "./touch.js";

const LOOK_AHEAD = 1.5; // seconds; a background tab's timers fire only once a second
const LEAD = 0.06; // between deciding on a note and its sounding
const NEAR = 0.015; // a note this little before a boundary counts as on it
const SHORTEST_LOOP = 0.1;
const DEFAULTS = { from: null, to: null, loop: false, speed: 1, staff: null };

class Player extends EventTarget {
  url = null;
  state = "stopped"; // or "loading", "playing", "paused" or "failed"
  settings = DEFAULTS;
  #notes = null;
  #end = 0; // of the last note
  #place = null; // while nothing sounds; null is the start
  #output = null; // the context, its piano, and what the phone has lent them
  #run = null; // `place` sounds at `since` on the context's clock; `lap` and `next` are to be struck
  #struck = [];
  #reserved = null; // a context for notes that are to begin after the tap is over

  get time() {
    if (!this.#run) return this.#place ?? this.#from;
    const { currentTime, outputLatency } = this.#output.context;
    return this.#placeAt(currentTime - (outputLatency ?? 0));
  }

  // Safari lets a context sound only if it is made in the tap itself, so call this before any waiting.
  play(url, { at = null, ...settings } = {}) {
    this.#silence();
    if (url !== this.url) this.#notes = null;
    this.url = url;
    this.settings = completed(settings);
    this.#place = at;
    this.#open();
  }

  // Call this in a tap whose notes begin only later. Returns a function that calls it off.
  reserve() {
    const context = (this.#reserved = new AudioContext());
    return () => {
      if (this.#reserved !== context) return;
      this.#reserved = null;
      context.close();
    };
  }

  resume() {
    if (this.url && !this.#output) this.#open();
  }

  pause() {
    if (!this.#output) return;
    this.#place = this.#run ? this.time : this.#place;
    this.#silence();
    this.#become("paused");
  }

  stop() {
    this.#finish("stopped");
  }

  seek(seconds) {
    this.#place = seconds;
    if (this.#run) this.#begin(seconds);
    this.dispatchEvent(new Event("time"));
  }

  set(changes) {
    const soon = this.#run && Math.max(this.#run.since, this.#output.context.currentTime + LEAD);
    const place = this.#run ? this.#placeAt(soon) : this.#place;
    this.settings = completed({ ...this.settings, ...changes });
    if (!this.#run) this.#place = this.#holds(place) ? place : null;
    else if (this.#holds(place)) this.#goOn(place, soon);
    else this.#begin(null);
    this.dispatchEvent(new Event("change"));
  }

  get #from() {
    return this.settings.from ?? this.#notes?.[0].start ?? 0;
  }

  get #to() {
    return Math.max(this.settings.to ?? (this.#notes ? this.#end : Infinity), this.#from + SHORTEST_LOOP);
  }

  #holds(place) {
    return place !== null && place >= this.#from - NEAR && place < this.#to;
  }

  #placeAt(moment) {
    const place = this.#run.place + Math.max(0, moment - this.#run.since) * this.settings.speed;
    if (place < this.#to) return place;
    return this.settings.loop ? this.#from + ((place - this.#from) % (this.#to - this.#from)) : this.#to;
  }

  async #open() {
    const releases = [useSoundFor("playback"), stayAwake()];
    const context = this.#reserved ?? new AudioContext();
    this.#reserved?.resume(); // a recording that played meanwhile may have interrupted it
    this.#reserved = null;
    const output = (this.#output = { context, releases, piano: new Piano(context) });
    if (!this.#notes) {
      const fetching = fetched(this.url);
      this.#become("loading");
      const notes = await fetching;
      if (this.#output !== output) return;
      if (!notes) return this.#finish("failed");
      this.#notes = notes;
      this.#end = notes.reduce((end, note) => Math.max(end, note.end), 0);
    }
    const timer = setInterval(() => this.#tick(), 100);
    releases.push(() => clearInterval(timer));
    // A call or an alarm takes the sound away, and only another tap can bring it back.
    context.addEventListener("statechange", () => context.state === "interrupted" && this.#output === output && this.pause());
    this.#begin(this.#place);
    this.#become("playing");
  }

  // Damps what sounds, and starts afresh.
  #begin(asked) {
    const place = this.#holds(asked) ? asked : this.#from;
    const { context } = this.#output;
    for (const note of this.#struck.splice(0)) note.damp(context.currentTime);
    // Computing a key takes a while, which must not make its first note late.
    for (const note of this.#notes) if (note.start > place - NEAR && note.start < place + LOOK_AHEAD) toneOf(note.pitch);
    this.#run = { place, since: context.currentTime + LEAD, lap: 0, next: this.#firstFrom(place - NEAR) };
    this.#schedule();
  }

  // Lets what sounds ring on, and plays what is still to come by the new settings.
  #goOn(place, since) {
    const hasBegun = since > this.#run.since;
    for (const note of this.#struck) if (note.at >= since || !this.#isWanted(note)) note.damp(Math.min(note.at, since));
    this.#run = { place, since, lap: 0, next: this.#firstFrom(hasBegun ? place : place - NEAR) };
    this.#schedule();
  }

  #isWanted({ staff }) {
    return !this.settings.staff || !staff || staff === this.settings.staff;
  }

  #firstFrom(place) {
    const found = this.#notes.findIndex((note) => note.start >= place);
    return found < 0 ? this.#notes.length : found;
  }

  #schedule() {
    const [run, from, to, { context, piano }] = [this.#run, this.#from, this.#to, this.#output];
    const moment = (place) => run.since + Math.max(0, place + run.lap * (to - from) - run.place) / this.settings.speed;
    const horizon = context.currentTime + LOOK_AHEAD;
    this.#struck = this.#struck.filter((note) => !note.isOver());
    for (;;) {
      const note = this.#notes[run.next];
      if (note?.start < to - NEAR) {
        const at = moment(note.start);
        if (at > horizon) return;
        // Notes that a sleeping tab has missed are left out, lest they all sound at once.
        if (this.#isWanted(note) && at > context.currentTime - 0.1) {
          const struck = piano.strike(note.pitch, note.velocity, at, moment(Math.min(note.end, to)));
          this.#struck.push(Object.assign(struck, { staff: note.staff }));
        }
        run.next++;
      } else if (this.settings.loop && moment(to) <= horizon) {
        run.lap++;
        run.next = this.#firstFrom(from - NEAR);
      } else return;
    }
  }

  #tick() {
    this.#schedule();
    if (!this.settings.loop && this.time >= this.#to) this.#finish("stopped", { ringing: 1.5 });
    else this.dispatchEvent(new Event("time"));
  }

  #finish(state, how) {
    this.#silence(how);
    this.#place = null;
    this.#become(state);
  }

  // Fades out, since a sound that is cut off clicks.
  #silence({ ringing = 0 } = {}) {
    if (!this.#output) return;
    const { context, piano, releases } = this.#output;
    piano.volume.gain.setTargetAtTime(0, context.currentTime + ringing, 0.02);
    setTimeout(() => context.close(), 1000 * ringing + 200);
    for (const release of releases) release();
    this.#output = this.#run = null;
    this.#struck = [];
  }

  #become(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("time"));
  }
}

function completed(settings) {
  return Object.fromEntries(Object.entries(DEFAULTS).map(([name, usual]) => [name, settings[name] ?? usual]));
}

async function fetched(url) {
  const stored = await fetch(url, { signal: AbortSignal.timeout?.(30_000) })
    .then((answer) => (answer.ok ? answer.json() : null))
    .catch(() => null);
  return stored?.onset.length ? performed(stored) : null;
}

export const player = new Player();
