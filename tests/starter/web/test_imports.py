"""Someone's own exam, through the API and on its page."""

from pathlib import Path
from zipfile import ZipFile

from playwright.async_api import expect

from tests.stand_in.critics import script_critics
from tests.starter.web.browsing import LESSON, MARKUP, button

EXAM = f"""1. Which process turns water vapour into droplets? {MARKUP}
*a) Evaporation
b) Condensation
c) Infiltration

2. Which drives the water cycle?
a) The Moon
*b) The Sun
""".encode()


def test_an_exam_with_no_material_is_reviewed_and_no_path_names_a_material(served):
    files = {"file": ("quiz.txt", EXAM.replace(b"drives", b"alone drives"))}
    sent = [served.http.post("/v1/imports", files=files, headers={"Idempotency-Key": "k"}) for _ in "12"]
    [job_id] = {each.json()["job_id"] for each in sent}
    with served.http.stream("GET", f"/v1/jobs/{job_id}/events") as events:
        next(line for line in events.iter_lines() if line.startswith("data") and '"running"' not in line)
    job = served.http.get(f"/v1/jobs/{job_id}").json()
    assert (job["status"], job["review"]["state"]) == ("completed", "pending")
    assert [each["correct_answer"] for each in job["final_result"]["content"][0]["questions"]] == ["A", "B"]

    said = served.http.post(f"/v1/jobs/{job_id}/feedback", json={"text": "Make question 1 harder"})
    assert "no course material" in said.text
    # The server is shared, and another test's job may still be calling the model.
    assert not [call for call in served.stand_in.calls if "alone drives" in call.user]

    by_path = served.http.post("/v1/checks", files=files, data={"unique_content_id": str(LESSON)})
    assert by_path.is_client_error
    assert "name the course material" in served.http.post("/v1/checks", files=files).text


async def test_an_exam_is_checked_and_then_fixed_on_the_page(page, served):
    script_critics(served.stand_in, false=lambda text: "Answer: Evaporation" in text)
    quote = next(line for line in LESSON.read_text().splitlines() if len(line) > 60)
    unchanged = {"reason": "", "question_text": "", "options": [], "explanation": ""}
    mending = {"id": "q1", "evidence": quote, "correct_answer": "B", **unchanged}
    served.stand_in.on("Mendings", lambda call: {"questions": [mending]})

    await page.goto("/import")
    await page.set_input_files("#exam", {"name": "quiz.txt", "mimeType": "text/plain", "buffer": EXAM})
    await button(page, "Only check it").click()
    await expect(page.get_by_role("alert")).to_contain_text("needs the course material")

    with ZipFile("course.zip", "w") as course:
        course.write(LESSON, LESSON.name)
    await page.set_input_files("#course", Path("course.zip").resolve())
    await expect(page.locator("#materials :checked")).to_have_count(1)
    await button(page, "Only check it").click()
    await expect(page.get_by_role("heading", name="1 of 2 failed")).to_be_focused()
    await expect(page.locator("#report")).to_contain_text(MARKUP)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await button(page, "Check and fix").click()
    await expect(page.locator("#repair-1")).to_contain_text("Answer: B")
    await expect(page.locator("#repair-2")).to_have_count(0)
