// The score's page: what its buttons, taps and keys do.
import { stayAwake } from "./phone.js";
import { FASTEST, SLOWEST, readAddress, writeAddress } from "./score-address.js";
import { Cursor } from "./score-cursor.js";
import { Practice } from "./score-practice.js";
import { loadPictures } from "./score-sheet.js";
import { Timeline } from "./score-timeline.js";

const FIRST_LOOP = 4; // bars, until others are chosen
const SPEEDS = [SLOWEST, 30, 40, 50, 60, 70, 80, 90, 100, 110, 125, FASTEST];

const find = (selector) => document.querySelector(selector);
const controls = find(".controls");
const { play, rewind, where, loop, first, last, hand, speed } = controls.elements;
const timeline = new Timeline(JSON.parse(find("#timeline").textContent));
const practice = new Practice(find(".score").dataset.scoreNotes, timeline);
const cursor = new Cursor(practice, timeline, controls);
const runOf = ({ dataset }) => timeline.run(Number(dataset.first), Number(dataset.last));
const here = () => timeline.places[practice.step];
let picking = null; // which end of the loop the next tap chooses

function showSettings() {
  play.ariaLabel = practice.isPlaying ? "Pause" : "Play";
  play.classList.toggle("playing", practice.isPlaying);
  loop.ariaPressed = Boolean(practice.loop);
  find(".looping").hidden = !practice.loop;
  find("#hint").textContent = picking ? `Tap the ${picking}${timeline.hasBars ? " bar" : ""}` : "";
  [first.value, last.value] = [practice.run.first, practice.run.last].map((step) => timeline.places[step]);
  if (hand) hand.value = practice.hand;
  speed.value = practice.speed;
  showPlace();
}

function showPlace() {
  const name = timeline.nameOf(practice.step);
  const text = !timeline.hasBars ? name : name === "0" ? "Upbeat" : `Bar ${name}`;
  if (where.textContent !== text) where.textContent = text;
}

function change(settings) {
  if ("loop" in settings) picking = settings.picking ?? null;
  const { loop = practice.loop, hand = practice.hand, speed = practice.speed } = settings;
  practice.change({ loop, hand, speed });
  writeAddress(timeline, practice);
  const part = loop ? `Looping ${timeline.describe(loop)}` : "The whole piece";
  find("#said").textContent = `${part}, ${hand ? `${hand} hand` : "both hands"}, at ${speed}%`;
}

function playFrom(step) {
  practice.goTo(step);
  practice.play();
}

function toggle() {
  picking = null;
  practice.toggle();
  if (practice.isPlaying) cursor.reveal();
}

function move(step) {
  practice.goTo(step);
  cursor.reveal();
  if (!practice.isPlaying) find("#said").textContent = where.textContent;
}

function toggleLoop() {
  const ahead = timeline.places.slice(practice.step, practice.step + FIRST_LOOP);
  change(practice.loop ? { loop: null } : { loop: timeline.run(here(), Math.max(...ahead)), picking: "first" });
}

// Moves one end of the loop, and takes the other along if they would cross.
function beginLoopAt(place) {
  change({ loop: timeline.run(place, Math.max(place, Number(last.value))) });
}

function endLoopAt(place) {
  change({ loop: timeline.run(Math.min(place, Number(first.value)), place) });
}

function choose(select, by) {
  const { length } = select.options;
  const wanted = select.selectedIndex + by;
  select.selectedIndex = select === hand ? wanted % length : Math.min(length - 1, Math.max(0, wanted));
  select.dispatchEvent(new Event("change"));
}

function tap(place, extending) {
  if (picking === "first") {
    change({ loop: timeline.run(place, place), picking: "last" });
  } else if (picking || extending) {
    change({ loop: timeline.run(practice.loop ? Number(first.value) : here(), place) });
    playFrom(practice.loop.first);
  } else {
    if (timeline.stepOf(place, practice.step, practice.run) === undefined) change({ loop: null });
    playFrom(timeline.stepOf(place, practice.isPlaying ? practice.step : practice.run.first, practice.run));
  }
}

async function useSheet() {
  try {
    await cursor.use(find("#sheet"));
  } catch {
    warn(["The cursor could not be loaded. The music still plays; reload the page to try again."]);
  }
  if (practice.loop || practice.isPlaying) cursor.reveal();
}

function warn(problems) {
  Object.assign(find("#misaddressed"), { textContent: problems.join(" "), hidden: !problems.length });
}

const KEYS = {
  " ": toggle,
  ArrowLeft: () => move(practice.step - 1),
  ArrowRight: () => move(practice.step + 1),
  0: () => move(0),
  "[": () => beginLoopAt(here()),
  "]": () => endLoopAt(here()),
  l: toggleLoop,
  h: () => hand && choose(hand, 1),
  "-": () => choose(speed, -1),
  "+": () => choose(speed, 1),
  "=": () => choose(speed, 1),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const act = KEYS[key.length > 1 ? key : key.toLowerCase()];
  const isTheControls = target.matches("input, select") || (key === " " && target.matches("button, summary"));
  // Many keyboards need Alt for a bracket.
  const isTheBrowsers = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key));
  if (!act || isTheControls || isTheBrowsers) return;
  event.preventDefault();
  act();
});

find(".score").addEventListener("click", (event) => {
  const passage = event.target.closest("[data-passage] button");
  const place = cursor.sheet?.placeAt(event);
  if (passage) {
    change({ loop: runOf(passage.parentElement), hand: passage.dataset.hand || practice.hand });
    playFrom(practice.loop.first);
    cursor.reveal();
  } else if (place !== undefined) {
    cursor.still(() => tap(place, event.shiftKey));
  }
});

play.addEventListener("click", toggle);
rewind.addEventListener("click", () => move(0));
where.addEventListener("click", () => cursor.reveal());
loop.addEventListener("click", toggleLoop);
first.addEventListener("change", () => (beginLoopAt(Number(first.value)), move(0)));
last.addEventListener("change", () => endLoopAt(Number(last.value)));
hand?.addEventListener("change", () => change({ hand: hand.value }));
speed.addEventListener("change", () => change({ speed: Number(speed.value) }));
practice.addEventListener("change", showSettings);
practice.addEventListener("time", showPlace);

find("#copy-address")?.addEventListener("click", async ({ target: button }) => {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(location.href);
    button.textContent = find("#said").textContent = "Copied";
  } catch {
    button.textContent = find("#said").textContent = "Copy it from the address bar";
  }
  setTimeout(() => (button.textContent = label), 3000);
});
find("#print")?.addEventListener("click", () => loadPictures("wide").then(() => print()));
addEventListener("beforeprint", () => loadPictures("wide"));
document.addEventListener("htmx:afterSwap", useSheet);

const passages = new Map([...document.querySelectorAll("[data-passage]")].map((each) => [each.dataset.passage, runOf(each)]));
const { problems, ...asked } = readAddress(timeline, passages, Boolean(hand));
for (const [place, name] of timeline.names) {
  first.add(new Option(name, place));
  last.add(new Option(timeline.hasBars ? name : timeline.endOf(place), place));
}
for (const each of new Set([...SPEEDS, asked.speed].sort((one, other) => one - other))) speed.add(new Option(`${each}%`, each));
practice.change(asked);
warn(problems);
useSheet();
stayAwake();
