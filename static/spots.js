// Plays a take's spots and comments. A button names the passages to play in turn: of the take, and of its reference.
import { hush } from "./listening.js";
import { player } from "./player.js";

const BREATH = 500; // milliseconds between two passages
const BUTTONS = "button[data-take], button[data-reference]";
let current = null; // the button that plays, and the means of ending that
let moment = null; // how far the take has been heard

// Either is a recording, or notes for the player. A recording that this browser cannot play may have its notes.
const sourceOf = (name) => document.getElementById(`${name}-sound`);

// Each resolves to whether the passage was heard to its end.
function playSound(audio, from, to, signal) {
  return new Promise((resolve) => {
    const watch = setInterval(() => {
      if (audio.currentTime < to && !audio.paused) return;
      clearInterval(watch);
      resolve(audio.currentTime >= to || audio.ended);
      audio.pause();
    }, 40);
    signal.addEventListener("abort", () => (clearInterval(watch), audio.pause(), resolve(false)));
    audio.currentTime = from;
    audio.play().catch(() => {});
  });
}

function playNotes(url, from, to, speed, signal) {
  return new Promise((resolve) => {
    player.play(url, { from, to: to < Infinity ? to : null, speed });
    const { settings } = player;
    const done = new AbortController();
    const watch = () => {
      if (player.settings === settings && ["loading", "playing"].includes(player.state)) return;
      done.abort();
      resolve(player.state === "stopped");
    };
    player.addEventListener("change", watch, done);
    signal.addEventListener("abort", () => player.stop(), done);
  });
}

async function play(button, signal) {
  for (const name of ["take", "reference"].filter((each) => button.dataset[each] && sourceOf(each))) {
    const [source, [from, to = Infinity, speed]] = [sourceOf(name), button.dataset[name].split(" ").map(Number)];
    button.dataset.playing = name;
    const isHeard = await (source.matches("audio") && !(source.error && source.dataset.notes)
      ? playSound(source, from, to, signal)
      : playNotes(source.dataset.notes, from, to, speed, signal));
    if (isHeard) await new Promise((resolve) => setTimeout(resolve, BREATH));
    if (!isHeard || signal.aborted) return;
  }
}

function finish() {
  current?.ending.abort();
  current?.button.setAttribute("aria-pressed", false);
  delete current?.button.dataset.playing;
  current = null;
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest(BUTTONS);
  if (!button) return;
  const isAgain = current?.button === button;
  finish();
  hush();
  if (isAgain) return;
  const mine = (current = { button, ending: new AbortController() });
  button.setAttribute("aria-pressed", true);
  await play(button, mine.ending.signal);
  if (current === mine) finish();
});

// A comment is about the moment at which the take stands, unless another has been typed.
function follow(seconds) {
  const field = document.querySelector("#comments [name=at]");
  if (!field || (moment !== null && field.value !== moment) || field.form.elements.text.value) return;
  moment = field.value = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

document.addEventListener("timeupdate", ({ target }) => target === sourceOf("take") && follow(target.currentTime), { capture: true });
player.addEventListener("time", () => player.state === "playing" && player.url === sourceOf("take")?.dataset.notes && follow(player.time));
