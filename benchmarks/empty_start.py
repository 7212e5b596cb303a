"""The least that a cold command could do: start the server on a new file, and run one empty workflow."""

import asyncio
import socket
import subprocess
import sys
import time

from temporalio import workflow
from temporalio.client import Client
from temporalio.worker import Worker


@workflow.defn
class Empty:
    @workflow.run
    async def run(self) -> None:
        pass


async def run_empty(port: int) -> None:
    while not listens(port):
        time.sleep(0.01)
    client = await Client.connect(f"127.0.0.1:{port}")
    async with Worker(client, task_queue="empty", workflows=[Empty]):
        await client.execute_workflow(Empty.run, id="empty", task_queue="empty")
        print("done", flush=True)


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    port, *command = sys.argv[1:]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            asyncio.run(run_empty(int(port)))
        finally:
            server.kill()
