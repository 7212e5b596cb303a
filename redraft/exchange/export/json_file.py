"""JSON, with `content` in the shape that a job gives it."""

from pydantic_core import to_json

from redraft.exchange.export.merging import ExportSet
from redraft.questions.content import content_of


def write(merged: ExportSet) -> bytes:
    first = merged.papers[0]
    document: dict[str, object] = {
        "title": merged.title,
        "display_type": first.draft.display_type,
        "language": first.draft.language,
        "approved": merged.approved,
        "notice": None if merged.approved else merged.words.notice,
        "open_findings": merged.findings,
        "jobs": [
            {
                "job_id": origin.job_id,
                "title": origin.result.title,
                "version": origin.result.version,
                "review_state": origin.review_state,
                "approved": origin.approved,
            }
            for origin in merged.origins
        ],
    }
    if first.label:
        document["forms"] = [
            {"label": each.label, "content": content_of(each.draft, merged.checked_by)}
            for each in merged.papers
        ]
    else:
        document["content"] = content_of(first.draft, merged.checked_by)
    if pictures := list(filter(None, map(merged.picture_of, first.draft.questions))):
        document["figures"] = {each.figure_id: each.data_url for each in pictures}
    return to_json(document, indent=2) + b"\n"
