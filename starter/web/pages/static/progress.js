// Follows a job at work. A draft that is being read is not followed: it must not change under the reader's eyes.

import { request } from "./api.js";
import { element, main } from "./view.js";
import { _ } from "./words.js";

const STEPS = {
  starting: _("Starting…"),
  planning: _("Planning…"),
  retrieving: _("Retrieving…"),
  writing: _("Writing…"),
  checking: _("Checking…"),
  choosing: _("Choosing…"),
  repairing: _("Repairing…"),
  revising: _("Revising…"),
};

const STATES = { written: _("written"), checked: _("checked"), being_repaired: _("being repaired") };

let events;

function showQuestions(items) {
  const rows = items.map(({ number, text, state }) =>
    element("li", { value: number }, element("bdi", {}, text), " ", element("small", {}, STATES[state])),
  );
  document.getElementById("ready").replaceChildren(...rows);
}

function showProgress({ progress, usage, review_state }) {
  const step = review_state === "revising" ? "revising" : (progress?.step ?? "starting");
  const steps = [...document.querySelectorAll(".steps li")];
  const current = steps.findIndex((each) => each.dataset.steps.includes(step));
  steps.forEach((each, index) => {
    each.ariaCurrent = index === current ? "step" : null;
    each.classList.toggle("done", index < current);
  });
  const facts = [STEPS[step] ?? _("Working…")];
  if (progress?.iteration && step !== "revising") facts.push(_("iteration %(number)s", { number: progress.iteration }));
  if (usage?.calls) facts.push(_("model calls: %(calls)s", usage));
  if (usage?.cost_usd) facts.push(_("$%(cost)s spent", { cost: usage.cost_usd.toFixed(4) }));
  document.getElementById("progress").textContent = facts.join(" · ");
  showQuestions(progress?.items ?? []);
}

export function follow(whenDone) {
  events?.close();
  if (!("working" in main().dataset)) return;
  events = new EventSource(`${main().dataset.api}/events`);
  events.addEventListener("job", ({ data }) => {
    const job = JSON.parse(data);
    const working = job.status === "running" || job.review_state === "revising";
    if (working && job.status === main().dataset.status) return showProgress(job);
    events.close();
    whenDone();
  });
  // A stream does not tell why it was refused. Loading the page does, to one who has been signed out.
  const again = async () => {
    const { status } = await request(main().dataset.api).catch((error) => error);
    return status >= 400 && status < 500 ? whenDone() : follow(whenDone);
  };
  events.addEventListener("error", () => {
    document.getElementById("progress").textContent = _("The connection was lost. The job is kept; trying again…");
    // A browser retries a broken stream, but not one that was refused.
    if (events.readyState === EventSource.CLOSED) setTimeout(again, 3000);
  });
}
