import json
import subprocess
import sys

SCRIPT = """
import logging, structlog
from redraft.logs import configure_logging
configure_logging()
structlog.contextvars.bind_contextvars(job_id="job-1")
structlog.get_logger().info("ours")
logging.getLogger("temporalio.worker").warning("theirs")
"""


def test_redrafts_lines_and_its_libraries_carry_the_job_id():
    ran = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)

    lines = [json.loads(line) for line in ran.stderr.splitlines()]
    assert [(line["event"], line["job_id"]) for line in lines] == [("ours", "job-1"), ("theirs", "job-1")]
    assert not ran.stdout
