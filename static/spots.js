// Plays a take's spots and comments. A button names the passages to play in turn: of the take, and of its reference.
import { hush } from "./listening.js";
import { player } from "./player.js";

const BREATH = 500; // milliseconds between two passages
const BUTTONS = "button[data-take], button[data-reference]";
const slider = document.querySelector("#take-sound input"); // of a take that is notes, and so has no controls of the browser's
let current = null; // the button that plays, and the means of ending that
let moment = null; // how far the take has been heard

// Either is a recording, or notes for the player. A recording that this browser cannot play may have its notes.
const sourceOf = (name) => document.getElementById(`${name}-sound`);
const isSound = (source) => source.matches("audio") && !(source.error && source.dataset.notes);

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

function playPassage(name, button, signal) {
  const [source, [from, to = Infinity, speed]] = [sourceOf(name), button.dataset[name].split(" ").map(Number)];
  button.dataset.playing = name;
  return isSound(source) ? playSound(source, from, to, signal) : playNotes(source.dataset.notes, from, to, speed, signal);
}

// Safari lets nothing sound later that was not woken in the tap itself.
function wake(source, signal) {
  if (!isSound(source)) signal.addEventListener("abort", player.reserve());
  else if (!source.played.length) source.load();
}

async function play(button, signal) {
  const [first, second] = ["take", "reference"].filter((name) => button.dataset[name] && sourceOf(name));
  const isHeard = first && playPassage(first, button, signal);
  if (second) wake(sourceOf(second), signal);
  if (!(await isHeard) || !second) return;
  await new Promise((resolve) => setTimeout(resolve, BREATH));
  if (!signal.aborted) await playPassage(second, button, signal);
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
  if (button === slider?.previousElementSibling) button.dataset.take = slider.max - slider.value < 1 ? 0 : slider.value;
  const mine = (current = { button, ending: new AbortController() });
  button.setAttribute("aria-pressed", true);
  await play(button, mine.ending.signal);
  if (current === mine) finish();
});

// A comment is about the moment at which the take stands, unless another has been typed.
function follow(seconds) {
  if (slider && !slider.matches(":active")) slider.value = seconds;
  const field = document.querySelector("#comments [name=at]");
  if (!field || (moment !== null && field.value !== moment) || field.form.elements.text.value) return;
  moment = field.value = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

document.addEventListener("timeupdate", ({ target }) => target === sourceOf("take") && follow(target.currentTime), { capture: true });
player.addEventListener("time", () => player.state === "playing" && player.url === sourceOf("take")?.dataset.notes && follow(player.time));
slider?.addEventListener("change", () => {
  const [seconds, button] = [Number(slider.value), slider.previousElementSibling];
  const wasPlaying = current?.button === button;
  finish();
  follow(seconds);
  if (wasPlaying) button.click();
});

// The take waits while a comment is written.
document.querySelector("#comments textarea")?.addEventListener("focus", () => (finish(), hush()));
