import os
import socket
import sqlite3
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import httpx
import pytest
import sqlalchemy as sa
from structlog.testing import capture_logs

from redraft.settings.loading import Settings
from redraft.store.tables import uploads
from starter.client.connection import Connection, connect_embedded
from starter.web.api.site import Site
from starter.web.app import create_app
from starter.web.credentials import server_token
from starter.web.sign_in import sign_in_link
from tests.temporal import running_server

TOKEN = "a-token-for-this-test"
JOB = {"unique_content_id": "m-1", "prompt": "a summary"}


@pytest.fixture
def visit(database, client):
    def browser(temporal=client, bearer=True, **given):
        settings = Settings(**given)
        app = create_app(Site(settings, database, Connection(settings, print, None, temporal), None))
        headers = {"Authorization": f"Bearer {server_token(settings).get_secret_value()}"} if bearer else {}
        return httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://127.0.0.1:8000", headers=headers
        )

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


@pytest.mark.parametrize("given", [{}, {"api_token": TOKEN}])
async def test_only_the_right_token_passes(visit, given):
    http = visit(bearer=False, **given)
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer rdt_\xe9"}):
        answer = await http.get("/v1/jobs", headers=headers)
        assert (answer.status_code, answer.json()["error"]["type"]) == (401, "unauthorized")
    assert (await visit(**given).get("/v1/jobs")).status_code == 200


async def test_a_browser_signs_in_for_a_cookie_that_scripts_and_other_sites_cannot_use(visit):
    http = visit(bearer=False, api_token=TOKEN)
    form = await http.get("/jobs/7?version=2", headers={"Accept": "text/html"})
    assert (form.status_code, 'value="/jobs/7?version=2"' in form.text) == (401, True)
    wrong = await http.post("/sign-in", data={"token": "wröng", "then": '/"><script>'})
    assert (wrong.status_code, "<script>" in wrong.text, len(http.cookies)) == (401, False, 0)

    answer = await http.post("/sign-in", data={"token": TOKEN, "then": "/jobs/7"})
    cookie = answer.headers["Set-Cookie"].lower()
    assert answer.headers["Location"] == "/jobs/7"
    assert "httponly" in cookie and "samesite=lax" in cookie and TOKEN not in cookie
    assert (await http.get("/v1/jobs")).status_code == 200


def test_the_link_signs_in_and_its_token_reaches_no_log(served):
    link = sign_in_link(served.url, Settings(home=served.home))
    with httpx.Client(base_url=served.url, trust_env=False, follow_redirects=True) as http:
        assert [http.get(url).status_code for url in ("/v1/jobs", link + "x", "/v1/jobs")] == [401] * 3
        assert http.get(link).url == f"{served.url}/"
        assert http.get("/v1/jobs").status_code == 200
    assert served.token in link and served.token not in served.log.read_text()
    assert TOKEN not in sign_in_link(served.url, Settings(api_token=TOKEN))


def test_a_cookie_that_another_port_was_shown_is_of_no_use_to_another_account(served):
    if not Path("/proc/net/tcp").exists():
        pytest.skip("only Linux says whose a connection is")
    me = os.geteuid()
    signed_in = served.http.get(sign_in_link(served.url, Settings(home=served.home)))
    served.http.cookies.clear()
    cookie = {"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]}

    def status(user, headers):
        connection = HTTPConnection(served.url.removeprefix("http://"))
        os.seteuid(user)
        try:
            connection.sock = socket.socket()
        finally:
            os.seteuid(me)
        with closing(connection):
            connection.sock.connect((connection.host, connection.port))
            connection.request("GET", "/v1/jobs", headers=headers)
            return connection.getresponse().status

    assert (status(me, cookie), status(me, cookie | {"X-Forwarded-For": "127.0.0.1"})) == (200, 401)
    # Only root can act as a second account.
    if me == 0:
        assert status(65534, cookie) == 401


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
            hurried.setattr("starter.web.api.preconditions.PROBE_SECONDS", 0.5)
            assert (await http.post("/v1/jobs", json=JOB)).status_code == 503
        other.execute("ALTER TABLE orchestration_jobs RENAME TO gone")
        other.execute("COMMIT")
    with capture_logs() as lines:
        assert "store" in (await http.get("/v1/jobs")).json()["error"]["message"]
    assert [line["kind"] for line in lines if line["event"] == "request_failed"] == ["unavailable"]
