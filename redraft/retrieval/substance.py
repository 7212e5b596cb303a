"""How much a passage gives to ask about."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from redraft.languages import in_any_language
from redraft.languages.cues import MaterialCues
from redraft.questions.evidence import Passage
from redraft.text import CJK, fold, sentences, terms

_CODE = re.compile(r"```.*?```", re.DOTALL)
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\W\d_]{{2,}}")
_CUES = in_any_language(MaterialCues())
_NO_STATEMENT = re.compile(rf"https?://|www\.|[?？:：]\W*$|^{_CUES.caption} ?\d")
_FULL_STOP = re.compile(r"[.。!！][\"”’」)）]*$")
_CHATTER = re.compile(f"{_CUES.chatter}|[!！]$")
_SIGNPOST = re.compile(_CUES.signpost, re.IGNORECASE)
# These only lower a passage's worth, so some may head real teaching, as "intelligence test" does.
_ASIDE = re.compile(rf"(?i)[\W\d]*(?:{_CUES.exercises}|{_CUES.aside})\W*")


@dataclass(frozen=True)
class Substance:
    passage: Passage
    statements: int
    """How many statements it makes that no earlier passage has made."""
    worth: float


def weigh(passages: Sequence[Passage]) -> list[Substance]:
    """Worth grows with new, whole statements, and with terms that the rest of the material shares."""
    return list(_weighed(tuple(passages)))


# A course gives many jobs, and weighing it is most of their retrieval.
@lru_cache(maxsize=16)
def _weighed(passages: tuple[Passage, ...]) -> list[Substance]:
    vocabularies = [set(terms(_CODE.sub("", passage.text))) for passage in passages]
    spread = Counter(term for vocabulary in vocabularies for term in vocabulary)
    seen: set[str] = set()
    weighed = []
    for passage, vocabulary in zip(passages, vocabularies, strict=True):
        parts = sentences(_CODE.sub("", passage.text))
        values = []
        for sentence in parts:
            if (value := _value(sentence)) and (folded := fold(sentence)) not in seen:
                seen.add(folded)
                values.append(value)
        shared = sum(min(1, math.log(spread[term], 5)) for term in vocabulary) / max(1, len(vocabulary))
        worth = math.sqrt(sum(values)) * (0.5 + shared) * (0.5 + len(values) / max(1, len(parts)))
        weighed.append(Substance(passage, len(values), worth * _teaching_share(passage, parts)))
    return weighed


def _teaching_share(passage: Passage, parts: list[str]) -> float:
    """Less than 1 for exercises, questions, code and talk of the course, above all at the opening."""
    if passage.exercise or _ASIDE.fullmatch(passage.heading):
        return 0.15
    signposts = [bool(_SIGNPOST.search(sentence)) for sentence in parts]
    prose = sum(
        len(part)
        for part, signpost in zip(parts, signposts, strict=True)
        if not (signpost or part[-1] in "?？")
    )
    share = (prose / max(1, len(passage.text))) ** 2
    return max(0.1, share / 2 if any(signposts[:1]) else share)


def _value(sentence: str) -> float:
    words = _WORD.findall(sentence)
    if len(words) < 3 or _NO_STATEMENT.search(sentence) or sum(map(len, words)) < 0.5 * len(sentence):
        return 0
    whole = bool(_FULL_STOP.search(sentence))
    if len(words) < 5 and not whole:
        return 0
    return min(len(words), 20) * (1 if whole else 0.6) * (0.3 if _CHATTER.search(sentence) else 1)
