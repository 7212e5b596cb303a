"""Stored jobs as files: one to download, or a paper and its key on the disk."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from redraft.exchange.export import Exported, Format, Part, export
from redraft.exchange.export.printing import Printing
from redraft.exchange.export.saving import Saver, names_stream
from redraft.materials.figures.pictures import Picture
from redraft.materials.figures.queries import load_pictures
from redraft.questions.content import QuestionGroup
from redraft.review.document import JobDocument
from redraft.review.document_queries import job_document
from redraft.store.database import Database
from starter.client.requests import check_export, job_id_in, validated
from starter.client.results import ExportedFile


@dataclass(frozen=True)
class ExportOrder:
    """The jobs are read once, so that a paper and its key are of one version."""

    jobs: list[JobDocument]
    format: Format
    forms: int | None
    printing: Printing
    version_named: bool
    pictures: dict[str, Picture]

    def render(self) -> Exported:
        return export(
            self.jobs,
            self.format,
            self.forms,
            self.printing,
            version_named=self.version_named,
            pictures=self.pictures,
        )

    def save(self, home: Path, output: str, *, force: bool) -> ExportedFile:
        file, job_ids = self.render(), [job.job_id for job in self.jobs]
        saver = Saver(home, frozenset(job_ids), private=file.is_exam, force=force)
        warnings, key_path = list(file.warnings), None
        lacks_key = file.is_exam and self.format.for_print and not self.printing.part
        if lacks_key and not names_stream(output):
            key = replace(self, printing=self.printing.model_copy(update={"part": Part.KEY})).render()
            path, key_path = saver.save_with_key(file.data, key.data, output, file.file_name)
            warnings += key.warnings
        else:
            path = saver.save(file.data, output, file.file_name)
            if lacks_key:
                warnings.append(f"Only the paper went to {output}. Export the key with --part key.")
        return ExportedFile(
            path=path,
            key_path=key_path,
            format=self.format,
            jobs=job_ids,
            forms=self.forms,
            approved=file.approved,
            open_findings=file.findings,
            warnings=list(dict.fromkeys(warnings)),
            bytes=len(file.data),
        )


async def read_order(
    database: Database,
    job_ids: list[str],
    format: str,
    forms: int | None,
    version: int | None,
    paper: Mapping[str, object],
) -> ExportOrder:
    check_export(job_ids, format, forms, version)
    printing = validated(Printing, paper)
    jobs = [await job_document(database, job_id_in(database.space, each), version) for each in job_ids]
    figure_ids = [
        question.figure.figure_id
        for job in jobs
        for group in (job.final_result.content if job.final_result else [])
        if isinstance(group, QuestionGroup)
        for question in group.questions
        if question.figure
    ]
    pictures = await load_pictures(database, figure_ids)
    return ExportOrder(jobs, Format(format), forms, printing, bool(version), pictures)
