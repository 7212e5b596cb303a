"""What feedback says besides its intent: the operation, the field, the subjects and the parameters.

`plain` is the text as the cues see it, with `¤` for each item named.
"""

import re

from redraft.languages import LANGUAGES, NUMBER, captured, value_of
from redraft.questions.style import Detail, Style, Tone
from redraft.review.feedback.cues import CUES
from redraft.review.parse import Intent, Operation, TargetField

_ABOUT = f"(?i){CUES.about}"
_TOPIC = f"(?i){CUES.topic}"
_UNITS = {unit: size for language in LANGUAGES for unit, size in language.length_units.items()}
_LIMIT = f"({NUMBER}) ?{CUES.counter}?({'|'.join(_UNITS)})"
_TONES = [
    (Tone.NEUTRAL, CUES.neutral),
    (Tone.FORMAL, f"{CUES.excess}{CUES.casual}|{CUES.too_casual}"),
    (Tone.FRIENDLY, CUES.excess + CUES.formal),
    (Tone.FORMAL, CUES.formal),
    (Tone.FRIENDLY, f"{CUES.casual}|{CUES.friendly}"),
]
_FIELDS = [
    (TargetField.EVIDENCE, CUES.evidence),
    (TargetField.ANSWER, CUES.answer),
    (TargetField.QUESTION, CUES.question),
]


def operation_of(plain: str) -> tuple[Operation, int]:
    """The operation, and how many questions to add: one where no number is given."""
    if re.search(CUES.replace, plain):
        return Operation.REPLACE, 0
    if adding := re.search(CUES.add, plain):
        number = re.fullmatch(NUMBER, captured(adding))
        return Operation.ADD, max(1, value_of(number[0])) if number else 1
    return Operation.REMOVE if re.search(CUES.remove, plain) else Operation.REVISE, 0


def options_of(text: str, operation: Operation) -> list[str]:
    """The options that are to change, by lower-case text. One that is a reason, or the new key, is not."""
    if operation is not Operation.REVISE:
        text = re.split(f"{CUES.because}|[,.;:。]", text)[0]
    if operation is Operation.ADD or re.search(CUES.other_key, text):
        return []
    named = " ".join(match[0] for match in re.finditer(CUES.option, text))
    return sorted({letter.upper() for letter in re.findall(r"(?<![a-z])[a-d](?![a-z])", named)})


def level_step_of(plain: str) -> int:
    return bool(re.search(CUES.harder, plain)) - bool(re.search(CUES.easier, plain))


def field_of(plain: str, intent: Intent) -> TargetField:
    reworded = intent in (Intent.OTHER, Intent.IMPROVE_CLARITY, Intent.REMOVE_REDUNDANCY) and "¤" in plain
    default = TargetField.QUESTION if reworded else TargetField.ANSWER
    return next((field for field, words in _FIELDS if re.search(words, plain)), default)


def subjects_of(text: str) -> tuple[str, list[str]]:
    """The words that pick an item out, and the subjects to turn to, as the person wrote them."""
    picked = re.search(_ABOUT, text)
    about = captured(picked) if picked else ""
    named = ("".join(groups).strip() for groups in re.findall(_TOPIC, re.sub(_ABOUT, ";", text, count=1)))
    return about, [topic for topic in named if not re.fullmatch(CUES.no_topic, topic, re.IGNORECASE)]


def style_of(plain: str, intent: Intent) -> Style:
    limit = None if intent is Intent.ADD_DETAIL else re.search(_LIMIT, plain)
    length = (
        value_of(limit[1]) * next(_UNITS[unit] for unit in _UNITS if re.match(unit, limit[2])) if limit else 0
    )
    tone = None
    if intent is Intent.CHANGE_TONE:
        tone = next((tone for tone, words in _TONES if re.search(words, plain)), None)
    if intent in (Intent.CHANGE_TONE, Intent.IMPROVE_CLARITY) and not tone and re.search(CUES.simple, plain):
        tone = Tone.SIMPLE
    detail = {Intent.SHORTEN_ANSWER: Detail.BRIEF, Intent.ADD_DETAIL: Detail.DETAILED}.get(intent)
    return Style(max_length=length if length > 0 else None, detail_level=detail, tone=tone)
