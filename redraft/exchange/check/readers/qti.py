"""QTI 1.2, as one file or as the package that Canvas exports."""

import re
from collections import defaultdict

from redraft.errors import BadInput
from redraft.exchange.check.readers.entries import Entries
from redraft.exchange.check.readers.entry import BLANK, Answer, Entry, Unreadable, decimal
from redraft.exchange.check.readers.xml_file import parsed
from redraft.exchange.export.words import NOT_APPROVED
from redraft.materials.readers.markup import Element, tag_of
from redraft.materials.readers.zips import Zip
from redraft.questions.options import truth_value

ROOT = "questestinterop"
MAX_UNPACKED_BYTES = 100 * 2**20

_UNHELD = {
    "text_only_question": "it is a description, not a question",
    "calculated_question": "Redraft has no question whose numbers are drawn by a formula",
    "file_upload_question": "Redraft has no question that is answered with a file",
}

Scores = dict[str, dict[str, float]]
"""What each answer earns, by response."""


def read_package(entries: Entries, data: bytes) -> None:
    name, has_quiz = entries.file, False
    package = Zip(name, data, "the package")
    if sum(member.file_size for member in package.members) > MAX_UNPACKED_BYTES:
        raise BadInput(f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES // 2**20} MB. Split it.")
    for member in package.members:
        is_xml = member.filename.lower().endswith((".xml", ".qti", ".dat"))
        if is_xml and ROOT.encode() in (content := package.unpack(member, name))[:5000]:
            read(entries, parsed(f"{member.filename} in {name}", content))
            has_quiz = True
    if not has_quiz:
        raise BadInput(f"{name} holds no QTI 1.2 quiz. Redraft does not read QTI 2 or 3: export it as 1.2.")


def read(entries: Entries, root: Element) -> None:
    for assessment in root.iter("{*}assessment"):
        entries.title = entries.title or assessment.get("title", "").removesuffix(f" — {NOT_APPROVED}")
    if root.find(".//{*}sourcebank_ref") is not None:
        entries.leave_out("Questions that the quiz draws from a bank outside the file were left out.")
    for place, item in enumerate(root.iter("{*}item"), 1):
        with entries.next(f"Item {place} of the file") as entry:
            _read_item(entry, item)


def _read_item(entry: Entry, item: Element) -> None:
    about = {
        each.findtext("{*}fieldlabel", "").strip(): each.findtext("{*}fieldentry", "").strip()
        for each in item.iter("{*}qtimetadatafield")
    }
    entry.name, entry.idnumber = item.get("title", ""), item.get("ident", "")
    if own := re.fullmatch(r"(.*) \[(\S+/\S+)\]", entry.name[:300]):
        entry.name, entry.idnumber = own.groups()
    if cause := _UNHELD.get(kind := about.get("question_type", "")):
        raise Unreadable(cause)
    responses = [each for each in item.iterfind("{*}presentation//{*}*") if _is_response(each)]
    parts = item.iterfind("{*}presentation//{*}material")
    stem = [each for each in parts if not any(map(_is_response, each.iterancestors()))]
    entry.text = _text(entry, *stem) or _text(entry, *(each.find("{*}material") for each in responses[:1]))
    entry.worth(about.get("points_possible") or about.get("cc_weighting"))
    feedback = {each.get("ident", ""): _text(entry, each) for each in item.iter("{*}itemfeedback")}
    entry.notes = feedback.pop("general_fb", "")
    scores = _scores(item)
    if not responses:
        raise Unreadable(_UNHELD["text_only_question"])
    if item.find(".//{*}render_hotspot") is not None:
        raise Unreadable("Redraft has no question that is answered in a picture")
    if kind in ("fill_in_multiple_blanks_question", "multiple_dropdowns_question"):
        _gaps(entry, responses, scores, typed=kind.startswith("fill"))
    elif responses[0].find(".//{*}render_choice") is None:
        _typed(entry, item, responses, scores, kind)
    elif responses[1:] or kind == "matching_question":
        _matching(entry, responses, scores)
    else:
        _choice(entry, responses[0], scores, feedback)
    if any(feedback.values()):
        entry.lost.append("Its feedback for a right or a wrong response was left out.")


def _is_response(element: Element) -> bool:
    return tag_of(element) in ("response_lid", "response_str", "response_num", "response_grp", "response_xy")


def _text(entry: Entry, *parents: Element | None) -> str:
    texts = []
    for part in (each for parent in parents if parent is not None for each in parent.iter()):
        if (tag := tag_of(part)) in ("mattext", "matemtext", "mat_formattedtext"):
            is_html = "html" in (part.get("texttype") or part.get("type", "")).lower()
            texts.append(entry.plain(part.text, "html" if is_html else "plain"))
        elif tag in ("matimage", "mataudio", "matvideo"):
            entry.lost.append(f"Its {tag[3:]} was left out.")
    return "\n".join(filter(None, texts))


def _earned(condition: Element) -> float:
    return sum(
        decimal(each.text) * (-1 if each.get("action") == "Subtract" else 1)
        for each in condition.iterfind("{*}setvar")
        if re.fullmatch(r"\s*-?[\d.]+\s*", each.text or "")
    ) or float(any(each.text == "SCORE.max" for each in condition.iterfind("{*}setvar")))


def _scores(item: Element) -> Scores:
    scores: Scores = defaultdict(dict)
    for condition in item.iter("{*}respcondition"):
        for test in condition.iter("{*}varequal") if (earned := _earned(condition)) else []:
            if next(test.iterancestors("{*}not"), None) is None:
                scores[test.get("respident", "")][(test.text or "").strip()] = earned
    return scores


def _choices(entry: Entry, response: Element, scores: Scores) -> dict[str, Answer]:
    earned = scores[response.get("ident", "")]
    best = max([*earned.values(), 0]) or 1
    return {
        ident: Answer(_text(entry, label), round(100 * earned.get(ident, 0) / best, 2))
        for label in response.iter("{*}response_label")
        for ident in [label.get("ident", "")]
    }


def _choice(entry: Entry, response: Element, scores: Scores, feedback: dict[str, str]) -> None:
    choices, cardinality = _choices(entry, response, scores), response.get("rcardinality")
    options = [each._replace(feedback=feedback.pop(f"{ident}_fb", "")) for ident, each in choices.items()]
    if cardinality == "Ordered":
        entry.order([choices[ident].text for ident in scores[response.get("ident", "")] if ident in choices])
    elif sorted(each.text.lower() for each in options) == ["false", "true"]:
        key = next((truth_value(each.text) for each in options if each.percent > 0), None)
        entry.judge(key or "", *(each.feedback for each in options))
    else:
        entry.choose(options, several=cardinality == "Multiple")


def _matching(entry: Entry, responses: list[Element], scores: Scores) -> None:
    rows, offered = [], []
    for response in responses:
        choices = _choices(entry, response, scores).values()
        if not (right := next((each.text for each in choices if each.percent > 0), None)):
            raise Unreadable("a row of it has no match")
        rows.append((_text(entry, response.find("{*}material")), right))
        offered += [("", each.text) for each in choices]
    entry.match(rows + offered)


def _gaps(entry: Entry, responses: list[Element], scores: Scores, *, typed: bool) -> None:
    """A gap stands in the text as its name in brackets. Canvas accepts all that a typed one lists."""
    by_name = {f"[{_text(entry, each.find('{*}material'))}]": each for each in responses}
    names = re.compile("|".join(map(re.escape, by_name)))
    gaps = [list(_choices(entry, by_name[name], scores).values()) for name in names.findall(entry.text)]
    if not typed:
        offered = ", ".join(each.text for gap in gaps for each in gap)
        entry.lost.append(f"Its gaps are now typed in, where it offered: {offered}.")
    entry.text = names.sub(BLANK, entry.text)
    entry.fill([[_exact(each.text) for each in gap if typed or each.percent > 0] for gap in gaps])


def _typed(entry: Entry, item: Element, responses: list[Element], scores: Scores, kind: str) -> None:
    box = responses[0].find(".//{*}render_fib")
    is_number = box is not None and box.get("fibtype") in ("Decimal", "Integer", "Scientific")
    if is_number or kind == "numerical_question":
        entry.calculate([_number(each) for each in item.iter("{*}respcondition") if _earned(each) > 0])
    elif scores:
        earned = (scores[each.get("ident", "")] for each in responses)
        entry.fill([[_exact(text) for text, share in each.items() if share > 0] for each in earned])
    else:
        entry.is_free = True


def _exact(text: str) -> Answer:
    return Answer(text.replace("*", r"\*"), 100)


def _number(condition: Element) -> Answer:
    low, high, exact = (
        condition.findtext(f".//{{*}}{test}") or condition.findtext(f".//{{*}}{test}e")
        for test in ("vargt", "varlt", "varequal")
    )
    if not (low and high):
        return Answer(str(decimal(exact)), _earned(condition))
    value = decimal(exact) if exact else (decimal(low) + decimal(high)) / 2
    return Answer(f"{value:.15g}", _earned(condition), tolerance=f"{(decimal(high) - decimal(low)) / 2:.9g}")
