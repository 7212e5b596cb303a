"""A QTI 1.2 package as Canvas imports it: a manifest, and an assessment and a meta file for each form."""

import io
import zipfile

from lxml import etree

from redraft.exchange.export.lms import Entry, add, by_category, entries_of, xml_bytes
from redraft.exchange.export.lms_text import paragraphs
from redraft.exchange.export.merging import ExportSet, Paper, one_line
from redraft.exchange.export.qti_items import add_fields, add_item
from redraft.exchange.export.words import NOT_APPROVED

_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_META_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_FIGURES = "figures"


def write(merged: ExportSet) -> bytes:
    manifest = _root(_PACKAGE, "manifest", identifier=f"m{merged.id}")
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    files = {"imsmanifest.xml": manifest}
    for paper, entries in entries_of(merged, f"%24IMS-CC-FILEBASE%24/{_FIGURES}"):
        quiz_id = f"q{merged.id}{paper.label or ''}"
        quiz_path, meta_path = f"{quiz_id}/{quiz_id}.xml", f"{quiz_id}/assessment_meta.xml"
        quiz = add(resources, "resource", identifier=quiz_id, type="imsqti_xmlv1p2")
        add(quiz, "file", href=quiz_path)
        add(quiz, "dependency", identifierref=f"{quiz_id}_meta")
        meta = add(resources, "resource", identifier=f"{quiz_id}_meta", type=_META_TYPE, href=meta_path)
        add(meta, "file", href=meta_path)
        marks = [merged.form_name(paper), "" if merged.approved else NOT_APPROVED]
        title = " — ".join(filter(None, [one_line(merged.title), *marks]))
        files[quiz_path] = _assessment(paper, entries, quiz_id, title)
        files[meta_path] = _meta(merged, paper, quiz_id, title)
    pictures = {
        f"{_FIGURES}/{each.file_name}": each
        for each in filter(None, map(merged.picture_of, merged.papers[0].draft.questions))
    }
    for path, picture in pictures.items():
        resource = add(resources, "resource", identifier=picture.figure_id, type="webcontent", href=path)
        add(resource, "file", href=path)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for path, root in files.items():
            package.writestr(zipfile.ZipInfo(path), xml_bytes(root), zipfile.ZIP_DEFLATED)
        for path, picture in pictures.items():
            package.writestr(zipfile.ZipInfo(path), picture.data)
    return buffer.getvalue()


def _root(namespace: str, tag: str, **attributes: str) -> etree._Element:
    return etree.Element(etree.QName(namespace, tag), attributes, nsmap={None: namespace})


def _meta(merged: ExportSet, paper: Paper, quiz_id: str, title: str) -> etree._Element:
    quiz = _root(_CANVAS, "quiz", identifier=quiz_id)
    add(quiz, "title", title)
    add(quiz, "description", "" if merged.approved else paragraphs([merged.words.notice]))
    # The switch is for the whole quiz, and would move "all of the above" too.
    add(quiz, "shuffle_answers", "false")
    add(quiz, "scoring_policy", "keep_highest")
    add(quiz, "quiz_type", "assignment")
    add(quiz, "points_possible", f"{sum(question.points for question in paper.draft.questions):.10g}")
    add(quiz, "allowed_attempts", "1")
    add(quiz, "available", "false")
    return quiz


def _assessment(paper: Paper, entries: list[Entry], quiz_id: str, title: str) -> etree._Element:
    root = _root(_QTI, "questestinterop")
    assessment = add(root, "assessment", ident=quiz_id, title=title)
    add_fields(add(assessment, "qtimetadata"), cc_maxattempts="1")
    top = add(assessment, "section", ident="root_section")
    # A form keeps the order of its printed twin.
    groups = {"": entries} if paper.label else by_category(entries)
    for place, (category, group) in enumerate(groups.items(), 1):
        section = add(top, "section", ident=f"{quiz_id}_s{place}", title=category) if len(groups) > 1 else top
        for entry in group:
            add_item(section, entry, f"{quiz_id}_{entry.number}")
    return root
