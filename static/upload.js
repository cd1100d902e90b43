// Sends a file as soon as it is chosen, dropped or played, and shows how far it has got.
import { offerDigitalPiano } from "./digital-piano.js";
import { offerMicrophone } from "./microphone.js";
import { stayAwake } from "./phone.js";

const forms = document.querySelectorAll("form.drop");
const unsent = new Set(); // the forms whose take exists nowhere but on this page

function prepare(form) {
  const input = form.elements.file;
  const bar = form.querySelector("progress");
  const problem = form.querySelector(".problem");
  const button = form.querySelector("button:not([type=button])");
  const take = form.querySelector(".take");

  function complain(message) {
    problem.textContent = message;
    input.value = "";
    take.hidden = !take.href;
  }

  function send(files) {
    if (files.length > 1) return complain("Drop one recording at a time.");
    if (files.length === 0) return;
    if (files[0].size > Number(form.dataset.maxBytes)) return complain(form.dataset.tooLarge);
    input.files = files;
    problem.textContent = "";
    form.requestSubmit();
  }

  function onTake(file) {
    const chosen = new DataTransfer();
    chosen.items.add(file);
    take.href = URL.createObjectURL(file);
    take.download = file.name;
    unsent.add(form);
    send(chosen.files);
  }

  form.classList.add("scripted");
  button.textContent = "Choose a file";
  button.type = "button";
  button.addEventListener("click", () => input.click());
  input.tabIndex = -1;
  input.required = false; // a failed upload is tried again after its field was emptied
  input.addEventListener("change", () => send(input.files));
  take.addEventListener("click", () => unsent.delete(form));

  offerMicrophone(form.querySelector(".microphone"), { onTake, onProblem: complain });
  offerDigitalPiano(form.querySelector(".digital-piano"), { onTake, onProblem: complain });

  const zone = forms.length === 1 ? document : form;
  zone.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("over");
  });
  zone.addEventListener("dragleave", () => form.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.remove("over");
    send(event.dataTransfer.files);
  });

  form.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => xhr.addEventListener("loadend", stayAwake()));
  form.addEventListener("htmx:xhr:progress", ({ detail }) => {
    bar.hidden = false;
    bar.value = detail.total ? detail.loaded / detail.total : 0;
  });
  form.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => xhr.status === 200 && unsent.delete(form));
  // What is wrong with the file is said here. Any other failure is the site's to report and try again.
  form.addEventListener("htmx:responseError", (event) => {
    const { xhr } = event.detail;
    const isExplained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    if (!isExplained || ![400, 413].includes(xhr.status)) return;
    event.preventDefault();
    problem.textContent = xhr.responseText;
  });
  form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    bar.hidden = true;
    if (xhr.status === 200) form.reset();
    else complain(problem.textContent);
  });
}

forms.forEach(prepare);
addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());
