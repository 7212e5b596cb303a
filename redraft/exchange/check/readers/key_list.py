"""The answer key at the end of a typed exam."""

import re
from collections import Counter
from collections.abc import Iterator

from redraft.errors import BadInput
from redraft.exchange.check.readers.entries import Entries
from redraft.exchange.check.readers.notes import LABELS, WORDS
from redraft.exchange.check.readers.typed_lines import (
    ANSWER,
    ANSWER_WORDS,
    GAP,
    HEADING,
    NUMBERED,
    WORTHS,
    Typed,
    bare_of,
    premises_of,
)
from redraft.questions.options import key_letters, plain


def _any(labels: Iterator[str]) -> str:
    return "|".join(re.escape(label.strip()).replace(r"\{\}", "([A-Z])") for label in labels)


_KEY_HEADING = re.compile(
    rf"(?:.{{0,200}}[—–:-] )?(?:{_any(words.key for words in WORDS)}|{ANSWER_WORDS})(?: key)?"
    r" ?(?:[:：]?|[:：]\s*(?P<rest>1[.):-]? ?[^\W\d]+[,;]?\s+2.*))",
    re.IGNORECASE,
)
_SHORT_KEYS = re.compile(
    r"(?<!\d)(\d{1,3})\s?[.):=-]?\s?([A-Za-z](?:[,/& ]{1,3}[A-Za-z]){0,25}"
    r"|(?i:true|false)|[①-⑨○×])(?:[,;\s]+|$)"
)
_PART = re.compile(r"(?:part|section) ([a-z]|\d+|[ivx]+)\b|([一二三四五六])、", re.IGNORECASE)
_IF_CHOSEN = re.compile(_any(words.if_chosen for words in WORDS))
_ACCEPTED = re.compile(rf"(?:{_any(words.paper.accepted for words in WORDS)}) ?[:：] ?(?:\((\d+)\) (.*))?")
_OF_THE_CHECKS = _any(
    label for words in WORDS for label in (words.rules_only, words.failure, words.warning, words.level)
)
_RUBRIC = _any(words.paper.rubric for words in WORDS)
_SAYS_NO_MORE = re.compile(rf"{_OF_THE_CHECKS}|(?:{_RUBRIC}) ?[:：]$|\(\d+\) .* → ")


def key_list(lines: list[str], questions: list[Typed]) -> tuple[int, list[str]]:
    """Where the questions end, and the lines of the key. It is the last such heading above a number.

    `questions` are those of all the lines, read as if there were no key.
    """
    answered = {question.key_at: place for place, question in enumerate(questions)}
    bare = [bare_of(line).lstrip("# ") for line in lines]
    for at in reversed(range(1, len(bare))):
        if heading := _KEY_HEADING.fullmatch(bare[at]):
            if at in answered and _is_own_answer(heading, questions, answered[at]):
                continue
            below = (
                re.match(r"(?:question |q|\D{1,20}\t|(?:part|section) \w+[.:] )?(\d+)", line, re.IGNORECASE)
                for line in bare[at + 1 : at + 20]
            )
            first = next(filter(None, below), None)
            if heading["rest"] or (first and first[1] == "1") or (first and not ANSWER.fullmatch(bare[at])):
                return at, [heading["rest"] or "", *lines[at + 1 :]]
    return len(lines), []


def _is_own_answer(heading: re.Match[str], questions: list[Typed], place: int) -> bool:
    """Whether a line such as `Answer: 1-C, 2-A` belongs to the question above it, not to the exam."""
    question, rest = questions[place], heading["rest"] or ""
    if any(len(later.options) > 1 or (rest and later.key) for later in questions[place + 1 :]):
        return True
    stem = "\n".join(question.stem)
    parts = max(len(premises_of(stem)), len(GAP.findall(stem))) if rest else 0
    if parts > 1 and parts == len(re.findall(r"\d+", rest)) != place + 1:
        return True
    is_single = parts > 1 or bool(re.match(r"answer ?[:：]", heading[0], re.IGNORECASE))
    return is_single and not question.marked and all(earlier.has_key for earlier in questions[:place])


def _part_name(title: str) -> str:
    """ "Part B: Writing" and "## Section B" are one part."""
    name = plain(title.lstrip("# "))
    labelled = _PART.match(name)
    return labelled[1] or labelled[2] if labelled else re.sub(r" ?\(.*", "", name).rstrip(":.")


def _parts(questions: list[Typed]) -> dict[str, list[Typed]]:
    """By a title that only one part has, the questions from there until the numbers start again."""
    parts: dict[str, list[Typed]] = {}
    names = [set(map(_part_name, question.titles)) for question in questions]
    counts = Counter(name for each in names for name in each)
    run: list[Typed] = []
    for question, own in zip(questions, names, strict=True):
        if run and (question.number or 0) <= (run[-1].number or 0):
            run = []
        run.append(question)
        parts |= {name: run for name in own if counts[name] == 1}
    return parts


def give_keys(entries: Entries, questions: list[Typed], lines: list[str]) -> None:
    """Where each part starts again from 1, a key goes to the part that is named above it, else by order."""
    waiting: dict[int, list[Typed]] = {}
    for place, question in enumerate(questions, 1):
        waiting.setdefault(question.number or place, []).append(question)
    repeated = {number for number, same in waiting.items() if same[1:]}
    parts = {name: (run[0].line, run[-1].line) for name, run in _parts(questions).items()}
    last, unread, part, unknown, by_order = None, [], None, "", []
    for number, text in _keys(lines):
        same = waiting.get(number, []) if number is not None else []
        if part and number in repeated:
            same = [each for each in same if part[0] <= each.line <= part[1]]
        if number is not None and same:
            last = same[0]
            waiting[number].remove(last)
            by_order += [] if part else [last]
            _set(entries.file, number, last, answer[1] if (answer := ANSWER.fullmatch(text)) else text)
        elif number is None and (HEADING.fullmatch(text) or (repeated and _part_name(text) in parts)):
            last, part = None, parts.get(_part_name(text))
            unknown = unknown or ("" if part else text)
        elif number is not None or not (last and _add(last, text)):
            unread.append(text if number is None else f"{number}. {text}")
    doubted = [each for each in by_order if each.number in repeated]
    if doubted and (unknown or by_order != questions):
        cause = (
            f"“{unknown[:40]}” names no part of the exam" if unknown else "it does not follow the questions"
        )
        for question in doubted:
            question.doubts.append(
                f"Check its key: the number {question.number} is used twice, and the answer key was read in "
                f"its order, though {cause}."
            )
    if unread:
        entries.leave_out(f"Lines of the answer key were left out: “{' '.join(unread)[:500]}”")


def _keys(lines: list[str]) -> Iterator[tuple[int | None, str]]:
    rows = filter(None, map(bare_of, lines))
    for line in rows:
        if across := re.fullmatch(r"(\D*\t)?(\d{1,3}(?:\t\d{1,3}){2,}|1\t2)", line):
            # A table with the numbers in one row, and their keys in the next.
            keys = next(rows, "").split("\t")[bool(across[1]) :]
            yield from zip(map(int, across[2].split("\t")), keys, strict=False)
        elif (part := _PART.match(line)) and _SHORT_KEYS.match(rest := line[part.end() :].lstrip(".:–—- ")):
            yield None, part[0]
            yield from _keys([rest])
        elif not _SHORT_KEYS.sub("", line):
            yield from ((int(number), key) for number, key in _SHORT_KEYS.findall(line))
        elif line[0] != "(" and (numbered := NUMBERED.fullmatch(re.sub(r"^(\d+)\t", r"\1. ", line))):
            yield int(numbered[1] or numbered[2]), numbered[3]
        else:
            yield None, line


def _set(file: str, number: int, question: Typed, written: str) -> None:
    key = WORTHS[1].sub("", written).strip()
    meant = [key_letters(each, question.options) or plain(each) for each in (question.key or key, key)]
    if meant[0] != meant[1]:
        raise BadInput(
            f"{file}: question {number} has the key “{(question.key or '')[:40]}”, and the answer key "
            f"says “{key[:40]}”. Keep the right one."
        )
    question.key = key


def _add(question: Typed, line: str) -> bool:
    """Takes a line below a key, and says whether it could."""
    if chosen := _IF_CHOSEN.match(line):
        question.feedback[next(filter(None, chosen.groups()))] = line[chosen.end() :].strip()
    elif accepted := _ACCEPTED.match(line):
        if accepted[1]:
            gap = rf"(?<=\({accepted[1]}\) ).*?(?=; \(\d+\) |$)"
            question.key = re.sub(gap, lambda _: accepted[2], question.key or "", count=1)
    elif _SAYS_NO_MORE.match(line) or (
        line[1:2] == "." and question.options.get(line[0]) == line[2:].strip()
    ):
        pass
    elif line.startswith(tuple(LABELS)) or question.notes:
        question.notes.append(line)
    elif not question.options:
        question.key = f"{question.key}\n{WORTHS[1].sub('', line) if line[0] != '•' else line}"
    else:
        return False
    return True
