// The server marks and words everything. This spares a reload, and makes the graphs clickable.

import { copyGraph, tracePath } from "./graph.js";

const form = document.getElementById("work");
const offline = document.getElementById("offline");
let edits = 0;

function addPicker(picker) {
  const part = picker.closest(".part");
  const boxes = [...part.querySelectorAll("[type=checkbox]:not(.alone)")];
  picker.hidden = false;
  const graph = copyGraph(boxes.map((box) => box.value), picker.firstElementChild);
  picker.hidden = !graph;
  for (const box of graph ? boxes : []) {
    const node = graph.nodes.get(box.value);
    const show = () => node.classList.toggle("chosen", box.checked);
    node.classList.add("offered");
    node.addEventListener("click", () => box.click());
    part.addEventListener("change", show);
    show();
  }
}

function addPaths(list) {
  const nodesOf = (radio) => JSON.parse(radio.dataset.nodes);
  const graph = copyGraph([...list.querySelectorAll("input")].flatMap(nodesOf), list.firstElementChild);
  if (!graph) return;
  const show = () => {
    const chosen = list.querySelector(":checked");
    tracePath(graph, nodesOf(chosen), chosen.value);
  };
  list.addEventListener("change", show);
  show();
}

// What the server last sent for each part, so that a screen reader hears only what is new.
const sent = new Map();

function showOutcomes(page) {
  for (const outcome of form.querySelectorAll(".outcome")) {
    const html = page.getElementById(outcome.id).innerHTML;
    if (sent.get(outcome) === html) continue;
    sent.set(outcome, html);
    outcome.innerHTML = html;
    outcome.querySelectorAll(".paths").forEach(addPaths);
  }
}

async function ask(button) {
  const body = new URLSearchParams(new FormData(form, button));
  const before = edits;
  const response = await fetch(location.href, { method: "POST", body });
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A verdict on what has since been changed would mislead.
  if (edits === before) showOutcomes(page);
}

// One request at a time, since each carries what the last one showed.
let asking = Promise.resolve();

form.addEventListener("submit", (event) => {
  if (!event.submitter.name) return; // A change of language loads the whole page.
  event.preventDefault();
  asking = asking
    .then(() => ask(event.submitter))
    .then(() => (offline.hidden = true), () => (offline.hidden = false));
});

form.addEventListener("input", ({ target }) => {
  if (target.closest(".outcome")) return;
  const part = target.closest(".part");
  edits += 1;
  part.querySelector(".note.check")?.remove();
  sent.delete(part.querySelector(".outcome"));
  const rivals = target.matches(".alone") ? "[type=checkbox]" : ".alone";
  for (const box of part.querySelectorAll(rivals)) if (box !== target) box.checked = false;
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  event.target.closest(".part").querySelector("button").click();
});

form.querySelectorAll(".picker").forEach(addPicker);
showOutcomes(document);
// After a change of language, a reload would otherwise ask to send the form again.
history.replaceState(null, "", location.href);
