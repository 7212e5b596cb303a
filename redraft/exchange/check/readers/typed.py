"""An exam as a person types it, of which Aiken is one form."""

import re
from itertools import pairwise, takewhile
from string import ascii_uppercase

from redraft.errors import BadInput
from redraft.exchange.check.readers.entries import Entries
from redraft.exchange.check.readers.entry import Entry
from redraft.exchange.check.readers.html_text import STRESS
from redraft.exchange.check.readers.key_list import give_keys, key_list
from redraft.exchange.check.readers.own_paper import questions_and_key
from redraft.exchange.check.readers.typed_keys import set_key
from redraft.exchange.check.readers.typed_lines import (
    ANSWER,
    HEADING,
    MAYBE_ANSWER,
    NUMBERED,
    WORTHS,
    Typed,
    bare_of,
)
from redraft.markup import Kind, pieces
from redraft.questions.options import plain

MAX_CHARACTERS = 1_000_000
_LONGEST_LINE = 6000
_LINES_AHEAD = 30

_NOTE = re.compile(r"(?:explanation|feedback|rationale|解析|해설) ?[:：]\s*(.*)", re.IGNORECASE)
_MARK = r"[*✓✔]|\[[xX]\]"
_OPTION = re.compile(
    rf"(?:- )?(?P<mark>{_MARK})? ?(?:[(（]?(?P<letter>[A-Za-zＡ-Ｚ])(?:[)）．、]|\.(?![a-z]\.))"
    r"|(?P<circled>[①-⑨]))"
    r"\s*(?P<text>.*?)(?P<last>(?<=[^*\s])\*|(?<=\S) \*|\s?[✓✔]|\s?\((?i:correct(?: answer)?)\))?"
)
_NEXT_OPTION = re.compile(rf"(?<=\s)(?={STRESS}?\*?(?:[(（]?[A-Za-z][.)）]\s|[(（][A-Z][)）]|[①-⑨]))")
_ROOM = re.compile(r"[-_=\s.…→]*|○ \S+\s+○ \S+")
_WIDE_GAP = re.compile(r"\(\d\d?\)\s(_{5,})")


def without_markdown(text: str) -> str:
    def unmarked(prose: str) -> str:
        prose = re.sub(
            r"\*\*(\S[^*\n]{0,500})\*\*", lambda bold: re.sub(r"(?<!\S)(?=\S)", STRESS, bold[1]), prose
        )
        return re.sub(r"\\([!-/:-@\[-`{-~]|(?=\n))", r"\1", prose)

    def described(image: re.Match[str]) -> str:
        return "[Image: {}]".format(re.sub(r"\\(?=[][])", "", image[1]))

    # A picture's data is far longer than any line of text.
    text = re.sub(r"!\[((?:\\.|[^\]\\\n]){0,2000})\]\(data:image/[\w+;,/=]*+\)", described, text)
    parts = pieces(text[: MAX_CHARACTERS + 1])
    return "".join(unmarked(each.typed) if each.kind is Kind.TEXT else each.typed for each in parts)


def read(entries: Entries, text: str) -> None:
    lines = text.split("\n")
    if len(text) > MAX_CHARACTERS or max(map(len, lines)) > _LONGEST_LINE:
        raise BadInput(f"{entries.file} is too long, or has a line of over {_LONGEST_LINE:,} characters.")
    lines = questions_and_key(entries, lines)
    end, keys = key_list(lines, _Paper(Entries(entries.file), lines).questions)
    paper = _Paper(entries, lines[:end])
    give_keys(entries, paper.questions, keys)
    for question in paper.questions:
        with entries.next(f"The question at line {question.line}") as entry:
            _fill(entry, question)


class _Paper:
    """Sorts the lines into questions. Where they have no numbers, each is known by the options below it."""

    def __init__(self, entries: Entries, lines: list[str]) -> None:
        self._titles: list[str] = []
        self.questions: list[Typed] = []
        self._entries = entries
        self._loose: list[str] = []
        self._headings: list[str] = []
        self._bare = bare = list(map(bare_of, lines))
        firsts = sum(_label(_OPTION.fullmatch(line)) == "A" for line in bare)
        maybes = sum(bool(MAYBE_ANSWER.fullmatch(line)) for line in bare)
        sure = [bool(ANSWER.fullmatch(line)) and not MAYBE_ANSWER.fullmatch(line) for line in bare]
        answers = max(maybes, sum(now and not before for before, now in pairwise([False, *sure])))
        self._numbered = sum(bool(NUMBERED.fullmatch(line)) for line in bare) >= max(firsts, answers, 1)
        in_code, margin = False, ""
        for self._at, line in enumerate(lines):
            is_fence = bare[self._at].startswith("```")
            if is_fence and not in_code:
                margin = line[: len(line) - len(line.lstrip())]
            if in_code or is_fence:
                self._go_on(line.rstrip().removeprefix(margin), [])
                in_code ^= is_fence
            else:
                self._take(line, bare[self._at], bare[self._at + 1 : self._at + 3])
        self._leave_out()
        if self._headings:
            entries.leave_out(f"The headings were left out: {', '.join(self._headings)[:1000]}.")

    @property
    def _last(self) -> Typed | None:
        return self.questions[-1] if self.questions else None

    def _take(self, line: str, bare: str, following: list[str]) -> None:
        last = self._last
        if _ROOM.fullmatch(bare):
            self._loose += [""] if self._loose else []
        elif HEADING.fullmatch(bare):
            self._heading(bare.lstrip("# "))
        elif MAYBE_ANSWER.fullmatch(bare) and self._is_of_stem():
            self._go_on(bare, following)
        elif (answer := ANSWER.fullmatch(bare)) and (question := self._answered()):
            question.key, question.key_at = "" if answer[1].startswith("___") else answer[1], self._at
        elif answer and last and last.key and not (self._loose or last.notes):
            self._second_answer(last, answer[1])
        elif last and not self._loose and (note := _NOTE.fullmatch(bare)):
            last.notes.append(note[1])
            last.ended = True
        elif (numbered := NUMBERED.fullmatch(bare)) and self._starts(int(numbered[1] or numbered[2])):
            titles, self._titles = self._titles + list(filter(None, self._loose))[-3:], []
            self._leave_out()
            number = int(numbered[1] or numbered[2])
            self.questions.append(Typed(self._at + 1, number, [numbered[3]], titles=titles))
            if _label(_OPTION.fullmatch(next(filter(None, following), ""))) != "A":
                self._options_after_stem(line)
        elif not self._options(line):
            self._go_on(line.replace(STRESS, "").rstrip() if last and last.in_stem else bare, following)

    def _is_of_stem(self) -> bool:
        """Whether the question goes on below this line, to its options, its question mark or its answer."""
        last = self._last
        if not (any(self._loose) or (last and last.in_stem)):
            return False
        ahead = filter(None, self._bare[self._at + 1 : self._at + _LINES_AHEAD])
        below = list(takewhile(lambda line: not (NUMBERED.fullmatch(line) or HEADING.fullmatch(line)), ahead))
        for line in below if self._numbered else below[:1]:
            if _label(_OPTION.fullmatch(line)) == "A" or (self._numbered and line.endswith(("?", "？"))):
                return True
            if ANSWER.fullmatch(line) and not MAYBE_ANSWER.fullmatch(line):
                doubt = f"“{self._bare[self._at][:40]}” was kept in its text, as an answer follows."
                if last and last.in_stem:
                    last.doubts.append(doubt)
                else:
                    self._entries.leave_out(doubt)
                return True
        return False

    def _second_answer(self, question: Typed, text: str) -> None:
        """Beside an answer, a solution is its explanation."""
        if MAYBE_ANSWER.fullmatch(self._bare[self._at]):
            question.notes.append(text)
        elif MAYBE_ANSWER.fullmatch(self._bare[question.key_at or 0]):
            question.notes.append(question.key or "")
            question.key, question.key_at = text, self._at
        elif plain(text) != plain(question.key or ""):
            question.other_key = text

    def _options_after_stem(self, line: str) -> None:
        """Fewer than three would more likely be the parts of one question."""
        parts = _NEXT_OPTION.split(line)
        at = next((at for at, part in enumerate(parts) if _label(_OPTION.fullmatch(bare_of(part))) == "A"), 0)
        stem, options = NUMBERED.fullmatch(bare_of("".join(parts[:at]))), "".join(parts[at:])
        if stem and len(_side_by_side(options, "A")) > 2:
            self.questions[-1].stem = [stem[3]]
            self._options(options)

    def _heading(self, text: str) -> None:
        self._leave_out()
        self._titles.append(text)
        if self._last:
            self._last.ended = True
        if text and (self._entries.title or self._last):
            self._headings.append(f"“{text[:80]}”")
        elif text:
            self._entries.title = text

    def _starts(self, number: int) -> bool:
        last = self._last
        if not self._numbered:
            return False
        if (
            last
            and last.in_stem
            and number == last.listed + 1
            and (last.listed or number != (last.number or 0) + 1)
        ):
            last.listed = number
            return False
        return True

    def _answered(self) -> Typed | None:
        last = self._last
        if last and last.key is None and (self._numbered or not any(self._loose)):
            return last
        return self._from_loose()

    def _from_loose(self) -> Typed | None:
        """Above the first question, only the last paragraph is its stem."""
        if not (text := "\n".join(self._loose).strip()):
            return None
        above, _, stem = text.rpartition("\n\n") if not self._last and "```" not in text else ("", "", text)
        self._loose = above.split("\n")
        self._leave_out()
        numbered = NUMBERED.match(stem)
        start = numbered.start(3) if numbered else 0
        self.questions.append(
            Typed(self._at, int(numbered[1] or numbered[2]) if numbered else None, [stem[start:]])
        )
        return self._last

    def _options(self, line: str) -> bool:
        if not (label := _label(_OPTION.fullmatch(bare_of(line)))):
            return False
        question = self._last
        if label == "A" and not (question and question.in_stem):
            question = self._from_loose()
        elif label != "A" and not (
            question
            and question.options
            and question.key is None
            and label not in question.options
            and ord(label) - ord(max(question.options)) < 3
        ):
            return False
        if not question:
            return False
        for part in _side_by_side(line, label):
            option = _OPTION.fullmatch(bare_of(part))
            assert option
            question.options[at := _label(option)] = option["text"]
            if (option["last"] or "").endswith("*"):
                question.starred[at] = option["last"]
            if option["mark"] or (option["last"] and at not in question.starred):
                question.marked.append(at)
            words = part.split()
            question.stressed += [at] if all(STRESS in word for word in words[1:] or words) else []
        return True

    def _go_on(self, line: str, following: list[str]) -> None:
        last, after = self._last, next(filter(None, following), "")
        if not last or self._loose:
            self._loose.append(line)
        elif last.in_stem:
            last.stem.append(line)
        elif last.notes and self._numbered:
            last.notes.append(line)
        elif last.key is not None and self._numbered and not last.options and not last.ended:
            last.key = f"{last.key}\n{line}".strip()
        elif (
            last.options
            and last.key is None
            and not last.ended
            and (line[:1].islower() or ANSWER.fullmatch(after) or _label(_OPTION.fullmatch(after)) > "A")
        ):
            last.options[max(last.options)] += f" {line}"
        else:
            self._loose.append(line)

    def _leave_out(self) -> None:
        lines, self._loose = list(filter(None, self._loose)), []
        if lines and not (self._entries.title or self._last) and len(lines[0]) < 100 and "__" not in lines[0]:
            self._entries.title = lines.pop(0)
        if text := " ".join(lines):
            cut = text[:200] + "…" * (len(text) > 200)
            self._entries.leave_out(f"Text that belongs to no question was left out: “{cut}”")


def _label(option: re.Match[str] | None) -> str:
    if not option or not option["text"]:
        return ""
    return plain(option["letter"]).upper() if option["letter"] else chr(64 + int(plain(option["circled"])))


def _side_by_side(line: str, label: str) -> list[str]:
    """Options on one line, as long as each has the next letter."""
    first, *rest = _NEXT_OPTION.split(line.strip())
    parts = [first]
    if len(rest) > 2 * len(ascii_uppercase):
        return [line]
    for part in rest:
        if _label(_OPTION.fullmatch(bare_of(parts[-1]))) and _label(_OPTION.fullmatch(bare_of(part))) == chr(
            ord(label) + len(parts)
        ):
            parts.append(part)
        else:
            parts[-1] += part
    return parts


def _settle_stars(question: Typed) -> None:
    """Beside a key that is given in another way, a star at an option's end is its own, as in `char*`."""
    stars, count = question.starred, len(question.options)
    marks = next((each for each in (question.marked, question.stressed) if 0 < len(each) < count), [])
    if question.key and not marks:
        question.marked = [at for at, star in stars.items() if star != "*"]
        stars = {at: star for at, star in stars.items() if star == "*"}
    elif not marks and len(stars) < count:
        question.marked, stars = list(stars), {}
    elif marks and not question.key and (others := [at for at in stars if at not in marks]):
        question.doubts.append(
            f"The star that ends option {', '.join(others)} was read as text, not as a key."
        )
    elif marks is question.stressed and marks == list(stars):
        stars = {}
    question.options |= {at: question.options[at] + star for at, star in stars.items()}


def _fill(entry: Entry, question: Typed) -> None:
    entry.number, entry.notes = question.number, "\n".join(question.notes)
    entry.text = _WIDE_GAP.sub(r"\1", "\n".join(question.stem).strip())
    for pattern in WORTHS:
        # Several marks are those of the question's parts, and stay in its text.
        if (worth := pattern.search(entry.text)) and len(pattern.findall(entry.text)) == 1:
            entry.worth(worth["points"])
            entry.text = pattern.sub("", entry.text)
            break
    _settle_stars(question)
    entry.lost += question.doubts
    # Where every option has the mark, it is a bullet or a style.
    marks = (each for each in (question.marked, question.stressed) if 0 < len(each) < len(question.options))
    marked = ", ".join(next(marks, []))
    set_key(entry, dict(sorted(question.options.items())), question.key or marked)
    if question.other_key:
        entry.unset_key(f"it has two answers, “{(question.key or '')[:40]}” and “{question.other_key[:40]}”")
    if question.feedback:
        entry.fields["option_feedback"] = question.feedback
    if marked and question.key and entry.fields.get("options") and entry.fields["answer"] not in (marked, ""):
        entry.lost.append(
            f"Option {marked} is marked, but the key says “{question.key[:40]}”, which was taken."
        )
    if re.search(r"\[Image: |!\[", "\n".join([entry.text, *question.options.values()])):
        entry.lost.append("Its image was left out.")
