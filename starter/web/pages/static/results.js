// Sends a file of results, and the order to repair what they flag.

import { pageOf, post } from "./api.js";
import { element } from "./view.js";
import { _, languageOf } from "./words.js";

const api = document.querySelector("main").dataset.results;
const busy = document.getElementById("busy");

function onSubmit(id, words, work) {
  document.getElementById(id)?.addEventListener("submit", async (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (busy.textContent) return;
    const said = event.target.querySelector(".said");
    said.replaceChildren();
    busy.textContent = words;
    try {
      said.append(...(await work(new FormData(event.target))));
    } catch (error) {
      said.append(element("p", { className: "notice bad", role: "alert", lang: languageOf(error) }, error.message));
    } finally {
      busy.textContent = "";
      said.scrollIntoView({ block: "nearest" });
    }
  });
}

onSubmit("read-results", _("Reading the results…"), async (body) => {
  await post(api, body, {}, _("Redraft cannot be reached, or the file has changed. Choose it again, and try once more."));
  location.assign(location.pathname);
  return [];
});

onSubmit("repair-flagged", _("Repairing, one question at a time…"), async (data) => {
  const questions = data.getAll("questions").map(Number);
  if (!questions.length) throw new Error(_("Tick the questions that are to be repaired."));
  const repair = await post(`${api}/repair`, { questions });
  const outcomes = repair.questions.map(({ question_number, outcome, message }) => {
    const values = { number: question_number };
    const said =
      outcome === "applied"
        ? element("p", { className: "notice good" }, _("Question %(number)s was revised.", values))
        : element("p", { className: "notice warn" }, _("Question %(number)s was not changed.", values));
    said.append(" ", element("span", { lang: "en" }, message));
    return said;
  });
  return [...outcomes, element("a", { href: pageOf(repair) }, _("Review the exam"))];
});
