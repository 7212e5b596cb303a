"""A real PostgreSQL for the tests: a container where a Docker engine answers, else the local programs."""

import os
import pwd
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import docker
import pytest

PASSWORD = "planted-database-password"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_postgres():
    """Yields the server's URL, without a database."""
    with _container() if _docker_answers() else _local() as address:
        yield f"postgresql://redraft:{PASSWORD}@{address}"


def _docker_answers():
    try:
        with closing(docker.from_env(version="1.44", timeout=3)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _container():
    from testcontainers.postgres import PostgresContainer

    with PostgresContainer("postgres:16-alpine", username="redraft", password=PASSWORD) as container:
        yield f"{container.get_container_host_ip()}:{container.get_exposed_port(5432)}"


@contextmanager
def _local():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("neither a Docker engine nor PostgreSQL's initdb is here")
    user = None
    if os.geteuid() == 0:
        # PostgreSQL refuses to run as root.
        user = "postgres" if any(each.pw_name == "postgres" for each in pwd.getpwall()) else "nobody"
    # pytest's own folders are closed to other users.
    with TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)
        run("initdb", "-Uredraft", "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "--no-locale", "-N")
        port = free_port()
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -c fsync=off")
        try:
            yield f"127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
