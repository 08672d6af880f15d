import { ask, toast } from "../pages/site.js";
import * as composer from "./composer.js";
import { keepPolling, livePart } from "./live.js";
import * as log from "./log.js";

const main = document.getElementById("main");
const room = document.getElementById("room").dataset;
const parts = Object.fromEntries(
  [...main.querySelectorAll("#controls, #fighters, #request, #cue, #report, #tally")].map((it) => [it.id, livePart(it)]),
);

// The End dialog takes its news when it opens, so that no choice changes under the moderator's hand.
const showVerdicts = livePart(document.getElementById("verdicts"));
const conclusion = document.querySelector("#ending textarea");
let verdicts;
parts.verdicts = (html) => (verdicts = html);

function open(dialog) {
  if (dialog.id === "ending") {
    if (verdicts) showVerdicts(verdicts);
    // A default shows only until something is typed.
    conclusion.defaultValue = document.getElementById("suggested").textContent;
  }
  dialog.showModal();
}

async function update() {
  const held = log.heldPositions().map((position) => ["held", position]);
  const query = new URLSearchParams([["after", log.lastId()], ["version", room.version], ...held]);
  const news = await (await ask(`${room.url}/updates?${query}`, { signal: AbortSignal.timeout(10_000) })).json();
  if (!news.is_changed) return false;
  room.version = news.version;
  log.append(news.entries, news.held);
  for (const [id, html] of Object.entries(news.parts)) parts[id](html);
  composer.setOpen(news.status !== "completed");
  return news.has_more;
}

// A command's link asks for this: its server stops with the run, so a hidden tab could not catch up afterwards.
const evenIfHidden = new URLSearchParams(location.search).has("follow");
const refresh = keepPolling(update, 1200, { evenIfHidden, isComplete: composer.isClosed });

function closeMenus(except) {
  for (const menu of main.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

async function submit(form, button) {
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const post = (fields) => ask(url, { method: "POST", body: new URLSearchParams(fields) });
  if (form.id === "composer") {
    await composer.sendDraft(post);
    return log.toBottom();
  }
  await post(new FormData(form, button));
  form.reset();
  form.closest("dialog")?.close();
  if (form.dataset.then) location.assign(form.dataset.then);
}

main.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const problem = form.querySelector("[role=alert]");
  if (problem) problem.hidden = true;
  try {
    await submit(form, event.submitter);
  } catch (error) {
    if (problem) Object.assign(problem, { textContent: error.message, hidden: false });
    else toast(error.message);
  }
  form.ariaBusy = null;
  if (!form.dataset.then) refresh();
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  closeMenus(control ? null : event.target.closest(".menu"));
  if (control?.dataset.opens) open(document.getElementById(control.dataset.opens));
});

document.getElementById("clear").addEventListener("click", () => (conclusion.value = ""));

document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus());

document.getElementById("earlier").addEventListener("click", async ({ currentTarget: button }) => {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    const older = await (await ask(`${room.url}/earlier?before=${log.firstId()}`)).json();
    log.prepend(older.entries, older.first > 1);
  } catch (error) {
    toast(error.message);
  }
  button.ariaBusy = null;
});
