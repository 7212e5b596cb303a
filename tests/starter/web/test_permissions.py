"""Every route, with each kind of caller, against a table of what is allowed."""

import asyncio
import re
from types import SimpleNamespace

import httpx
import pytest
from fastapi.routing import iter_route_contexts
from playwright.async_api import expect

from redraft.access.tokens import create_token, revoke_token
from redraft.jobs.records import find_job
from redraft.jobs.space_rules import SpaceRules, save_space_rules
from redraft.settings.access import SpaceRole
from redraft.settings.loading import Settings
from redraft.store.database import open_database
from redraft.store.tables import jobs
from starter.client.connection import Connection
from starter.web.addresses import as_shown_to
from starter.web.api.site import Site
from starter.web.app import create_app
from tests.stand_in.server import Reply
from tests.starter.web.browsing import LESSON, button, check_screen

CALLERS = ["anyone", "viewer", "author", "approver", "admin", "operator"]
# The least caller who may use each route. A new route needs a row here and in starter/web/permissions.py.
ALLOWED = {
    "GET /healthz": "anyone",
    "HEAD /healthz": "anyone",
    "GET /readyz": "anyone",
    "HEAD /readyz": "anyone",
    "GET /sign-in": "anyone",
    "POST /sign-in": "anyone",
    "GET /sign-in/oidc": "anyone",
    "GET /sign-in/oidc/callback": "anyone",
    "POST /sign-out": "anyone",
    "POST /space": "viewer",
    "GET /openapi.json": "viewer",
    "HEAD /openapi.json": "viewer",
    "GET /static/{name}": "viewer",
    "GET /": "viewer",
    "GET /bank": "viewer",
    "GET /import": "author",
    "GET /jobs": "viewer",
    "GET /jobs/{job_id}": "viewer",
    "GET /jobs/{job_id}/results": "viewer",
    "GET /jobs/{job_id}/versions/{version}/items/{item}/quotes/{quote}": "viewer",
    "GET /v1/materials": "viewer",
    "POST /v1/materials": "author",
    "DELETE /v1/materials/{material_id}": "admin",
    "GET /v1/materials/{material_id}/text": "viewer",
    "GET /v1/materials/{material_id}/pages/{number}": "viewer",
    "GET /v1/figures/{figure_id}": "viewer",
    "POST /v1/blueprints": "author",
    "POST /v1/estimates": "author",
    "GET /v1/jobs": "viewer",
    "POST /v1/jobs": "author",
    "GET /v1/jobs/{job_id}": "viewer",
    "GET /v1/jobs/{job_id}/events": "viewer",
    "GET /v1/jobs/{job_id}/export": "viewer",
    "POST /v1/jobs/{job_id}/approve": "approver",
    "POST /v1/jobs/{job_id}/reject": "author",
    "POST /v1/jobs/{job_id}/cancel": "author",
    "POST /v1/jobs/{job_id}/feedback": "author",
    "POST /v1/jobs/{job_id}/edit": "author",
    "POST /v1/jobs/{job_id}/take": "author",
    "POST /v1/jobs/{job_id}/reopen": "author",
    "GET /v1/jobs/{job_id}/results": "viewer",
    "POST /v1/jobs/{job_id}/results": "author",
    "POST /v1/jobs/{job_id}/results/repair": "author",
    "GET /v1/export": "viewer",
    "POST /v1/imports": "author",
    "POST /v1/checks": "author",
    "GET /v1/bank": "viewer",
    "POST /v1/assemblies": "author",
    "GET /v1/spend": "admin",
    "POST /v1/judgements": "author",
    "GET /v1/judgements/{judgement_id}": "viewer",
    "POST /v1/erasures": "admin",
    "POST /codec/decode": "operator",
    "POST /codec/encode": "operator",
    "GET /temporal{rest:path}": "operator",
    "POST /temporal{rest:path}": "operator",
    "PUT /temporal{rest:path}": "operator",
    "PATCH /temporal{rest:path}": "operator",
    "DELETE /temporal{rest:path}": "operator",
}
OPERATORS_TOKEN = "the-operators-own-token"
SECRET_WORDS = "for the lighthouse class"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def filled(path, **ids):
    return re.sub(r"\{(\w+)(:path)?\}", lambda name: ids.get(name[1], "1"), path)


@pytest.fixture
def app(database, client, home):
    settings = Settings(home=home, api_token=OPERATORS_TOKEN)
    return create_app(Site(settings, database, Connection(settings, print, None, client), None))


def visitor(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1:8000")


def test_the_table_has_every_route(app):
    routes = {f"{method} {each.path}" for each in iter_route_contexts(app.routes) for method in each.methods}
    documented = {
        f"{method.upper()} {path}" for path, item in app.openapi()["paths"].items() for method in item
    }
    assert documented < routes == set(ALLOWED)


async def test_each_route_admits_just_the_callers_in_the_table(app, database):
    north, http = await database.in_space("north"), visitor(app)
    headers = {role: bearer((await create_token(north, role))[1]) for role in SpaceRole}
    headers |= {"anyone": {}, "operator": bearer(OPERATORS_TOKEN)}
    for route, least in ALLOWED.items():
        method, path = route.split()
        for caller in CALLERS:
            answer = await http.request(method, filled(path), headers=headers[caller])
            # The sign-in form is itself sent with 401.
            refusal = (
                None if "<form" in answer.text else {401: "unknown", 403: "known"}.get(answer.status_code)
            )
            allowed = CALLERS.index(caller) >= CALLERS.index(least)
            assert refusal == (None if allowed else "unknown" if caller == "anyone" else "known"), (
                route,
                caller,
            )
            assert answer.status_code != 500, (route, caller)


async def test_a_route_with_no_role_is_refused_even_to_the_operator(app):
    app.get("/v1/forgotten")(lambda: "a secret")
    answers = [
        await visitor(app).get(path, headers=bearer(OPERATORS_TOKEN))
        for path in ("/v1/forgotten", "/v1/nothing", "/v1/assemblies")
    ]
    assert [each.status_code for each in answers] == [403, 404, 405]


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("/v1/jobs", {"providers": {"writer": "dear"}}),
        ("/v1/jobs", {"endpoints": {}}),
        ("/v1/jobs", {"experiment": {"id": "e"}}),
        ("/v1/estimates", {"providers": {"writer": "dear"}}),
        ("/v1/judgements", {"provider_routing": {"judge": "dear"}}),
        ("/v1/judgements", {"endpoints": {}}),
    ],
)
async def test_only_the_operator_chooses_providers(app, database, path, field):
    body = (
        {"problem": "1+1", "solve": 2} if "judge" in path else {"unique_content_id": "m", "prompt": "a quiz"}
    )
    _, token = await create_token(database, SpaceRole.ADMIN)
    answer = await visitor(app).post(path, json=body | field, headers=bearer(token))
    assert (answer.status_code, answer.json()["error"]["message"].partition(":")[0]) == (403, *field)


@pytest.fixture(scope="module")
async def schools(served):
    """Two spaces of a real server. Each has uploaded the same file, and started a job under the same key."""
    async with open_database(Settings(home=served.home)) as database:
        made = {}
        for name, words in (("east", SECRET_WORDS), ("west", "for us")):
            space = await database.in_space(name)
            tokens = {
                role.value: (await create_token(space, role, f"{name} {role}"))[1] for role in SpaceRole
            }
            as_author = bearer(tokens["author"])
            upload = {"file": (f"{name}.md", LESSON.read_bytes())}
            material = served.http.post("/v1/materials", files=upload, headers=as_author).json()
            request = {
                "unique_content_id": material["material_id"],
                "prompt": f"2 multiple choice questions {words}",
            }
            job = served.http.post(
                "/v1/jobs", json=request, headers=as_author | {"Idempotency-Key": "week-3"}
            )
            made[name] = SimpleNamespace(
                **tokens, space=space, material=material, job_id=job.json()["job_id"]
            )
        for school in made.values():
            short = school.job_id.rpartition(".")[2]
            with served.http.stream(
                "GET", f"/v1/jobs/{short}/events", headers=bearer(school.viewer)
            ) as events:
                assert any('"pending"' in line for line in events.iter_lines())
        yield SimpleNamespace(**made)


def test_the_same_file_and_key_in_two_spaces_share_nothing(served, schools):
    for name, school in vars(schools).items():
        read = lambda path: served.http.get(path, headers=bearer(school.viewer))  # noqa: B023, E731
        assert school.material["file_name"] == f"{name}.md"
        assert [each["file_name"] for each in read("/v1/materials").json()] == [f"{name}.md"]
        assert [each["job_id"] for each in read("/v1/jobs").json()["jobs"]] == [school.job_id]
        for given in (school.job_id, school.job_id.removeprefix(f"space.{name}.")):
            page = read(f"/jobs/{given}")
            assert (page.status_code, SECRET_WORDS in page.text) == (200, name == "east")
            assert "/temporal" not in page.text


async def test_a_foreign_id_answers_as_an_unknown_one(served, schools):
    own = bearer(schools.east.author)
    upload = {"file": ("own.md", f"Tides rise twice a day, {SECRET_WORDS}.".encode())}
    contest = {
        "problem": "What is 1 + 1?",
        "candidates": [{"text": "Two", "answer": "2"}],
        "strategy": "vote",
    }
    foreign = {
        "job_id": schools.east.job_id,
        "material_id": served.http.post("/v1/materials", files=upload, headers=own).json()["material_id"],
        "judgement_id": served.http.post("/v1/judgements", json=contest, headers=own).json()["judgement_id"],
    }
    unknown = {name: f"{given[:-4]}zzzz" for name, given in foreign.items()}

    def answers(ids, token):
        job, material = ids["job_id"], ids["material_id"]
        sent = {
            "POST /v1/jobs/{job_id}/feedback": {"json": {"text": "Harder"}},
            "POST /v1/jobs/{job_id}/edit": {"json": {"title": "Ours"}},
            "POST /v1/jobs/{job_id}/results": {"files": {"file": ("r.csv", b"Q1,Q2\nA,B\n")}},
            "POST /v1/erasures": {"json": {"job": job, "yes": True}},
            "GET /v1/export": {"params": {"job": job}},
            "POST /v1/jobs": {"json": {"unique_content_id": material, "prompt": "a summary"}},
            "POST /v1/estimates": {"json": {"unique_content_id": material, "prompt": "a quiz", "avoid": job}},
        }
        for route in ALLOWED:
            method, path = route.split()
            if route in sent or any(name in path for name in ids):
                answer = served.http.request(
                    method, filled(path, **ids), headers=bearer(token), **sent.get(route, {})
                )
                text = answer.text
                for name, given in ids.items():
                    text = text.replace(given, name)
                yield route, answer.status_code, text

    # In `default` ids have no prefix, so nothing is put before the other space's.
    for token in (schools.west.admin, served.token):
        seen = list(answers(foreign, token))
        assert seen == list(answers(unknown, token))
        assert {status for route, status, _ in seen if "erasures" not in route} == {404, 422}
    assert (
        served.http.get(f"/v1/jobs/{foreign['job_id']}", headers=own).json()["review"]["state"] == "pending"
    )
    for name in ("/v1/judgements/{judgement_id}", "/v1/materials/{material_id}/text"):
        assert served.http.get(filled(name, **foreign), headers=own).status_code == 200
    served.http.delete(f"/v1/materials/{foreign['material_id']}", headers=bearer(schools.east.admin))


def test_an_author_undoes_a_revision_but_cannot_reject_the_job(served, schools):
    def send(action, **body):
        path = f"/v1/jobs/{schools.west.job_id}/{action}"
        return served.http.post(path, json=body, headers=bearer(schools.west.author))

    assert [send("reject").status_code, send("reject", scope="revision").status_code] == [403, 409]
    assert send("edit", title="Another title").status_code == 200
    assert send("reject", scope="job").status_code == 403
    job = send("reject").json()
    assert (job["review"]["state"], job["final_result"]["title"] == "Another title") == ("pending", False)


async def test_an_estimate_is_held_to_the_spaces_ceiling(served, schools):
    west = schools.west
    asked = {"unique_content_id": west.material["material_id"], "prompt": "2 multiple choice questions"}
    await save_space_rules(west.space, SpaceRules(job_ceiling_usd="0.5"))
    usual, raised = [
        served.http.post("/v1/estimates", json=asked | more, headers=bearer(west.author))
        for more in ({}, {"max_cost_usd": 1})
    ]
    assert usual.json()["max_cost_usd"] == 0.5
    assert (raised.status_code, raised.json()["error"]["type"]) == (422, "over_ceiling")


async def test_revoking_a_token_ends_its_stream_and_its_session(served, schools):
    token_id, token = await create_token(schools.east.space, SpaceRole.VIEWER)
    async with httpx.AsyncClient(base_url=served.url, trust_env=False, timeout=60) as http:
        await http.post("/sign-in", data={"token": token})
        path = f"/v1/jobs/{schools.east.job_id}/events"
        async with (
            http.stream("GET", path) as by_cookie,
            http.stream("GET", path, headers=bearer(token)) as sent,
        ):
            assert (by_cookie.status_code, sent.status_code) == (200, 200)
            await revoke_token(schools.east.space, token_id)
            await asyncio.gather(by_cookie.aread(), sent.aread())
        assert (await http.get("/v1/jobs")).status_code == 401
        assert (await http.get("/v1/jobs", headers=bearer(token))).status_code == 401


async def test_the_page_offers_what_the_role_may_do_and_leads_back_after_signing_in(page, schools):
    async def enter(token):
        await page.get_by_label("Access token").fill(token)
        await button(page, "Sign in").click()
        await expect(page.locator("#who")).to_be_visible()
        await page.wait_for_load_state()

    async def offered():
        return set(
            await page.locator("form[data-action]").evaluate_all("all => all.map(f => f.dataset.action)")
        )

    job = f"/jobs/{schools.east.job_id}"
    await expect(page.locator("#who")).to_have_count(0)
    await button(page, "Sign out").click()
    await expect(page.get_by_text("You are signed out.")).to_be_visible()
    await page.goto(job)
    await enter(schools.east.viewer)
    await expect(page.locator(".account")).to_contain_text("(east viewer) · Viewer Space east")
    assert await offered() == {"download"}
    await page.goto("/")
    assert await offered() == set()
    assert "Pick" not in await (await page.request.get("/bank")).text()
    await page.goto(f"{job}/results")
    await expect(page.get_by_text("No results have been added yet.")).to_be_visible()
    await expect(page.locator("main form")).to_have_count(0)

    await page.context.clear_cookies()
    await page.goto(job)
    await enter(schools.east.author)
    assert {"feedback", "edit", "approve", "reject"} & await offered() == {"feedback", "edit"}
    await check_screen(page, "author")

    await page.get_by_text("Feedback on the whole draft").click()
    await page.locator("#feedback-text").fill("Make it harder")
    await page.context.clear_cookies()
    await button(page.locator("#feedback"), "Send feedback").click()
    await page.get_by_role("link", name="Sign in").click()
    await enter(schools.east.author)
    await expect(page.locator("#feedback-text")).to_have_value("Make it harder")


async def test_the_page_offers_nobody_the_approval_of_their_own_work(served, schools):
    west = schools.west
    await save_space_rules(west.space, SpaceRules(separate_approver=True))
    edit = {"title": "Mine", "user_id": "ada"}
    edited = served.http.post(f"/v1/jobs/{west.job_id}/edit", json=edit, headers=bearer(west.approver))

    with httpx.Client(base_url=served.url, trust_env=False) as browser:
        for token, decisions in ((west.admin, {"approve", "reject"}), (west.approver, {"reject"})):
            browser.post("/sign-in", data={"token": token})
            page = browser.get(f"/jobs/{west.job_id}").text
            assert set(re.findall('data-action="(approve|reject)"', page)) == decisions
        assert "This is your own work" in page
        as_another = {"version": edited.json()["review"]["version"], "user_id": "bob"}
        answer = browser.post(f"/v1/jobs/{west.job_id}/approve", json=as_another)
    assert answer.json()["error"]["reason"] == "own_work"


async def test_only_the_operator_sees_a_model_servers_address(app, classroom, stand_in, database):
    sound = await classroom.pending("1 true/false")
    for schema in ("MultipleChoiceQuestions", "TrueFalseQuestions"):
        stand_in.on(schema, lambda call: Reply("no", status=401))
    failed = await classroom.run("2 multiple choice")
    await sound.execute_update("feedback", {"text": "Make question 1 harder"})
    request = (await find_job(database, sound.id)).request.model_dump(mode="json")
    request["endpoints"] = {"default": {"base_url": stand_in.url, "model": "stand-in"}}
    await database.write(jobs.update().where(jobs.c.id == sound.id).values(request=request))
    _, admin = await create_token(database, SpaceRole.ADMIN)

    for path in (f"{prefix}/jobs/{each}" for prefix in ("", "/v1") for each in (sound.id, failed.job_id)):
        seen = [
            (await visitor(app).get(path, headers=bearer(each))).text for each in (OPERATORS_TOKEN, admin)
        ]
        assert [stand_in.url in each for each in seen] == [True, False], path
        assert "The model server answered 401" in seen[1]
    exported = await visitor(app).get(f"/v1/jobs/{sound.id}/export?format=json", headers=bearer(admin))
    assert exported.is_success and stand_in.url not in exported.text


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Check the server at http://gpu:8/v1, or choose", "Check the server, or choose"),
        ("answered 307, a redirect to https://b.example/v1. Nothing", "answered 307, a redirect. Nothing"),
        ("started with a at http://a/v1, but it is now b at http://b.", "started with a, but it is now b."),
        ("this command has a at http://a and the", "this command has a and the"),
        ("See the syllabus at https://school.example.", "See the syllabus at https://school.example."),
    ],
)
def test_a_message_loses_only_a_model_servers_address(message, shown):
    assert as_shown_to(None, message) == shown


async def test_a_named_origin_may_call_the_codec_and_nothing_else(app, database, client, home):
    settings = Settings(home=home, api_token=OPERATORS_TOKEN, codec_origins="https://UI.example:443/")
    opened = create_app(Site(settings, database, Connection(settings, print, None, client), None))

    async def send(to, path, origin, token=OPERATORS_TOKEN):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-namespace"}
        answers = [
            await visitor(to).options(path, headers={"Origin": origin} | asking),
            await visitor(to).post(path, json={"payloads": []}, headers={"Origin": origin} | bearer(token)),
        ]
        return [(each.status_code, each.headers.get("access-control-allow-origin")) for each in answers]

    named = "https://ui.example"
    assert await send(opened, "/codec/decode", named) == [(200, named)] * 2
    assert await send(opened, "/codec/decode", named, "wrong") == [(200, named), (401, named)]
    assert await send(opened, "/codec/decode", "https://other.example") == [(403, None)] * 2
    assert (
        await send(opened, "/v1/jobs", named) == await send(app, "/codec/decode", named) == [(403, None)] * 2
    )
    with pytest.raises(ValueError, match="must be an origin"):
        Settings(codec_origins="*")
