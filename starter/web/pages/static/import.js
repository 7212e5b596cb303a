// Sends an exam to the HTTP API. An import leads to its job, and a check is reported beside the form.

import { newKey, pageOf, post, postFile } from "./api.js";
import { element } from "./view.js";
import { _, languageOf } from "./words.js";

const [form, refusal, report, busy] = ["import", "refusal", "report", "busy"].map((id) => document.getElementById(id));

const UNSENT = _("The file could not be sent. If you have changed it, choose it again; else see that Redraft runs.");

// The same form, sent again, gives the same job.
let key;
// Material that is dropped while other work goes on waits its turn.
let queue = Promise.resolve();

const attempt = (words, work) => (queue = queue.then(() => run(words, work)));

async function run(words, work) {
  [busy.textContent, refusal.hidden] = [words, true];
  try {
    await work();
  } catch (error) {
    Object.assign(refusal, { textContent: error.message, lang: languageOf(error), hidden: false }).scrollIntoView({ block: "nearest" });
  } finally {
    busy.textContent = "";
  }
}

function showMaterial({ material_id: value, title, file_name, warnings }) {
  form.querySelector(`[value="${CSS.escape(value)}"]`)?.closest("li").remove();
  const tick = element("input", { type: "checkbox", name: "unique_content_id", value, checked: true });
  const notes = warnings.map((warning) => element("small", { className: "warning", lang: "en" }, warning));
  const words = element("span", {}, title, " ", element("small", { className: "quiet" }, file_name), ...notes);
  document.getElementById("materials").prepend(element("li", {}, element("label", {}, tick, words)));
}

// A ZIP gives a list.
const addMaterial = async (file) => [await postFile("/v1/materials", file, UNSENT)].flat().forEach(showMaterial);

function verdict({ question_number, question_text, is_passed, checked_by, findings }) {
  const values = { number: question_number };
  const passed = checked_by === "model" ? _("Question %(number)s: passed", values) : _("Question %(number)s: checked by rules only", values);
  const notes = findings.map(({ severity, message }) =>
    element("p", { className: `notice ${severity === "failure" ? "bad" : "warn"}`, lang: "en" }, message),
  );
  const heading = element("h3", {}, is_passed ? passed : _("Question %(number)s: failed", values));
  return element("article", { className: "card" }, heading, element("p", { className: "text", dir: "auto" }, question_text), ...notes);
}

function showReport({ questions, warnings }) {
  const [heading, list] = report.children;
  const failed = questions.filter((each) => !each.is_passed).length;
  heading.textContent = _("%(failed)s of %(total)s failed", { failed, total: questions.length });
  list.replaceChildren(...warnings.map((text) => element("p", { className: "notice warn", lang: "en" }, text)), ...questions.map(verdict));
  report.hidden = false;
  heading.focus();
}

form.addEventListener("change", ({ target }) => {
  key = undefined;
  if (target.id === "exam") {
    document.getElementById("exam-name").textContent = target.files[0]?.name ?? _("Drop the exam here, or choose it");
    report.hidden = true;
  } else if (target.id === "course") {
    const files = [...target.files];
    target.value = "";
    attempt(_("Reading…"), async () => {
      const problems = [];
      for (const file of files) await addMaterial(file).catch((error) => problems.push(error.message));
      if (problems.length) throw new Error(problems.join(" "));
    });
  }
});

for (const place of form.querySelectorAll(".drop")) {
  place.addEventListener("dragover", (event) => event.preventDefault());
  place.addEventListener("drop", (event) => {
    event.preventDefault();
    const input = place.querySelector("input");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (busy.textContent) return;
  const [action, body] = [event.submitter.value, new FormData(form)];
  attempt(action === "check" ? _("Checking…") : _("Importing…"), async () => {
    if (action !== "import" && !body.has("unique_content_id")) {
      throw new Error(_("A check needs the course material. Add a file, or tick one in the list."));
    }
    if (action === "check") return showReport(await post("/v1/checks", body, {}, UNSENT));
    body.set("fix", action === "fix");
    key ??= newKey();
    const job = await post("/v1/imports", body, { "Idempotency-Key": `${key}-${action}` }, UNSENT);
    location.assign(pageOf(job));
  });
});
