import sqlite3
from contextlib import closing

import httpx
import pytest
import sqlalchemy as sa
from structlog.testing import capture_logs

from redraft.settings import Settings
from redraft.store.tables import uploads
from starter.connection import Connection, connect_embedded
from starter.embedded.server import running_server
from starter.web.app import create_app
from starter.web.site import Site

TOKEN = "a-token-for-this-test"
JOB = {"unique_content_id": "m-1", "prompt": "a summary"}


@pytest.fixture
def visit(database, client):
    def browser(temporal=client, **given):
        settings = Settings(**given)
        app = create_app(Site(settings, database, Connection(settings, print, None, temporal), None))
        return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1:8000")

    return browser


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "Exams.school.example", "Origin": "https://exams.school.example"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example@localhost"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:8001"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, 403),
    ],
)
async def test_only_this_servers_own_names_and_pages_are_served(visit, headers, status):
    answer = await visit(allowed_hosts="a.example, exams.school.example").get("/v1/jobs", headers=headers)
    assert answer.status_code == status
    assert answer.headers["X-Content-Type-Options"] == "nosniff"
    policy = answer.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


async def test_every_route_needs_the_token(visit):
    http = visit(api_token=TOKEN)
    paths = (await http.get("/openapi.json", headers={"Authorization": f"Bearer {TOKEN}"})).json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    for method, path in [*routes, ("get", "/"), ("get", "/openapi.json")]:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xe9"}):
            answer = await http.request(method, path, headers=headers)
            assert (answer.status_code, answer.json()["error"]["type"]) == (401, "unauthorized")


async def test_a_browser_signs_in_for_a_cookie_that_scripts_and_other_sites_cannot_use(visit):
    http = visit(api_token=TOKEN)
    form = await http.get("/jobs/7?version=2", headers={"Accept": "text/html"})
    assert (form.status_code, 'value="/jobs/7?version=2"' in form.text) == (401, True)
    wrong = await http.post("/sign-in", data={"token": "wröng", "then": '/"><script>'})
    assert (wrong.status_code, "<script>" in wrong.text, len(http.cookies)) == (401, False, 0)

    answer = await http.post("/sign-in", data={"token": TOKEN, "then": "/jobs/7"})
    cookie = answer.headers["Set-Cookie"].lower()
    assert answer.headers["Location"] == "/jobs/7"
    assert "httponly" in cookie and "samesite=strict" in cookie and TOKEN not in cookie
    assert (await http.get("/v1/jobs")).status_code == 200


@pytest.mark.parametrize("then", ["//other.example", "/\\other.example", "https://other.example", "/\t/a"])
async def test_signing_in_never_leads_to_another_site(visit, then):
    answer = await visit(api_token=TOKEN).post("/sign-in", data={"token": TOKEN, "then": then})
    assert answer.headers["Location"] == "/"


async def test_an_endless_upload_is_cut_off_and_not_stored(visit, database, monkeypatch):
    monkeypatch.setattr("starter.web.guard.MAX_BYTES", 2**20)

    async def endless():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
        while True:
            yield b"a" * 2**16

    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    answer = await visit().post("/v1/materials", content=endless(), headers=headers)
    assert (answer.status_code, answer.json()["error"]["message"][:5]) == (413, "file:")
    assert not await database.rows(sa.select(uploads))


async def test_without_temporal_nothing_is_begun_and_reading_goes_on(visit, database, temporal_program, home):
    with running_server(temporal_program, home / "temporal") as server:
        http = visit(await connect_embedded(server.address))
    for answer in (
        await http.post("/v1/materials", files={"file": ("a.md", b"Some text.")}),
        await http.post("/v1/jobs", json=JOB),
    ):
        assert (answer.status_code, answer.json()["error"]["type"]) == (503, "unavailable")
    assert not await database.rows(sa.select(uploads))
    assert (await http.get("/v1/jobs")).json()["jobs"] == []


async def test_a_store_that_is_locked_or_broken_is_unavailable(visit, home, monkeypatch):
    http = visit()
    with closing(sqlite3.connect(home / "redraft.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as hurried:
            hurried.setattr("starter.web.api.checks.PROBE_SECONDS", 0.5)
            assert (await http.post("/v1/jobs", json=JOB)).status_code == 503
        other.execute("ALTER TABLE orchestration_jobs RENAME TO gone")
        other.execute("COMMIT")
    with capture_logs() as lines:
        assert "store" in (await http.get("/v1/jobs")).json()["error"]["message"]
    assert [line["kind"] for line in lines if line["event"] == "request_failed"] == ["unavailable"]
