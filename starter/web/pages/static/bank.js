// Keeps the picked questions through searches and pages, and has the HTTP API assemble them.

import { newKey, pageOf, post } from "./api.js";
import { element } from "./view.js";
import { _, languageOf, ngettext } from "./words.js";

const PICKS = `bank${document.body.dataset.reader}`;
const form = document.getElementById("bank-assemble");
const title = document.getElementById("bank-title");
const problem = document.getElementById("bank-problem");
const stored = () => JSON.parse(sessionStorage.getItem(PICKS)) ?? { picks: [], title: "" };

// An order that is sent again unchanged keeps its key, and so gives the same job.
function change(work) {
  const order = stored();
  work(order);
  sessionStorage.setItem(PICKS, JSON.stringify({ ...order, key: newKey() }));
  problem.hidden = true;
  show();
}

function row(pick, at) {
  const button = (textContent, words, work, place) =>
    element("button", {
      type: "button",
      textContent,
      ariaLabel: words,
      onclick() {
        change(({ picks }) => work(picks));
        (form.querySelectorAll("li")[place]?.querySelector("button") ?? form.querySelector("summary")).focus();
      },
    });
  const item = element("li");
  item.append(element("span", { textContent: `${at + 1}. ${pick.text}`, dir: "auto" }));
  if (at) item.append(button("↑", _("Move up: %(question)s", { question: pick.text }), (picks) => picks.splice(at - 1, 0, ...picks.splice(at, 1)), at - 1));
  item.append(button("✕", _("Remove: %(question)s", { question: pick.text }), (picks) => picks.splice(at, 1), at));
  return item;
}

function show() {
  const order = stored();
  const points = Math.round(100 * order.picks.reduce((sum, pick) => sum + pick.points, 0)) / 100;
  form.hidden = !order.picks.length;
  if (title.value !== order.title) title.value = order.title;
  document.getElementById("bank-tally").textContent = ngettext("%(picked)s picked, %(num)s point", "%(picked)s picked, %(num)s points", points, { picked: order.picks.length });
  document.getElementById("bank-picks").replaceChildren(...order.picks.map(row));
  for (const box of document.querySelectorAll("[data-pick]")) {
    box.checked = order.picks.some(({ id }) => id === box.dataset.pick);
  }
}

async function assemble() {
  const order = stored();
  const body = { pick: order.picks.map(({ id }) => id), title: order.title.trim() || null };
  const unreachable = _("Redraft cannot be reached. Your picks are kept: try again once it runs.");
  const job = await post("/v1/assemblies", body, { "Idempotency-Key": order.key }, unreachable);
  sessionStorage.removeItem(PICKS);
  location.assign(pageOf(job));
}

for (const box of document.querySelectorAll("[data-pick]")) {
  const { pick: id, text, points } = box.dataset;
  // A tick from before this script ran would be lost.
  box.disabled = false;
  box.addEventListener("change", () =>
    change((order) => {
      order.picks = order.picks.filter((pick) => pick.id !== id);
      if (box.checked) order.picks.push({ id, text, points: Number(points) });
    }),
  );
}
title.addEventListener("input", () => change((order) => (order.title = title.value)));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const busy = document.getElementById("busy");
  if (busy.textContent) return;
  busy.textContent = _("Assembling…");
  await assemble().catch((error) => Object.assign(problem, { textContent: error.message, lang: languageOf(error), hidden: false }));
  busy.textContent = "";
});

window.addEventListener("pageshow", show);
show();
