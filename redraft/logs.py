"""One log on standard error, for Redraft's lines and its libraries' alike.

A log cannot be erased, so it holds no material, request or feedback. An error's message may quote those.
"""

import logging
import re
import sys
import traceback

import structlog
from structlog.typing import EventDict, ExcInfo, Processor, WrappedLogger

from redraft.errors import CostLimit, OtherProvider, Unavailable
from redraft.ids import job_of

# These log every request at INFO, with URLs that may hold a password.
_CHATTY = ("httpx", "httpx2", "httpcore", "openai", "alembic", "bm25s")
# Their messages tell of the installation alone. Any other is in the job's record and its history.
_WORDLESS_KINDS = (Unavailable.kind, CostLimit.kind, OtherProvider.kind)


def configure_logging() -> None:
    """Lines for a person on a terminal, and otherwise one JSON object a line.

    Each carries what was bound with `structlog.contextvars`, such as an activity's `job_id`.
    """
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
    )
    rendering: Processor = (
        structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback, repr_native_str=True)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer(ensure_ascii=False)
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[*shared, structlog.stdlib.add_logger_name, _name_the_job, _without_fields],
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.ExceptionRenderer(_frames),
                _without_words,
                rendering,
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.INFO, force=True)
    logging.getLogger("temporalio.activity").addFilter(_is_news)
    logging.captureWarnings(True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)


def _is_news(record: logging.LogRecord) -> bool:
    """A step's expected failure has its own line, which the SDK would repeat with a traceback."""
    return not record.exc_info or type(record.exc_info[1]).__name__ != "ApplicationError"


def _name_the_job(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    """Temporal's own lines know their workflow, whose id is the job's or begins with it."""
    for name in ("temporal_workflow", "temporal_activity"):
        if details := getattr(event["_record"], name, None):
            event.setdefault("job_id", job_of(details.get("workflow_id", "")))
    return event


def _without_fields(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    """The SDK's core appends a workflow's whole failure to its line."""
    if (core := getattr(event["_record"], "temporal_log", None)) and "failure" in core.fields:
        event["event"] = core.message
    return event


def _frames(exc_info: ExcInfo) -> str:
    """A traceback with each error's type, and without its message."""
    chain: list[BaseException] = []
    error: BaseException | None = exc_info[1]
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "\n".join(
        f"Traceback:\n{''.join(traceback.format_tb(each.__traceback__))}{type(each).__qualname__}"
        for each in reversed(chain)
    )


def _without_words(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    if "kind" in event and event["kind"] not in _WORDLESS_KINDS:
        event.pop("cause", None)
    if event.get("logger") in ("py.warnings", "asyncio"):
        # A warning's text, and the lines that show a task with its error, may quote a value.
        event["event"] = re.split(r"(?<=Warning): |\n", event["event"], maxsplit=1)[0]
    return event
