"""Which question each column holds: by its text, else by its answers, and by its position last."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

from redraft.errors import BadInput
from redraft.exchange.export.forms import shuffled, without_letters
from redraft.materials.readers.cleaning import name_ranges
from redraft.questions.draft import Question
from redraft.questions.types.definition import AnswerShape
from redraft.results.answers import Marker
from redraft.results.headings import Holds
from redraft.results.parts import POSSIBLE, TELLING, Part

_AS_GOOD = 0.1
_FEWEST_TO_TELL_A_FORM = 3
_GIVE_ORDER = "give the order: for each column in turn, the number of its question in the job, as in 3,1,2"


class Papers:
    """The exam as the job has it, under the empty name, and as each form that an export makes of it."""

    def __init__(self, job_id: str, questions: list[Question]) -> None:
        self._job_id, self._questions = job_id, questions
        self._papers = {"": [Marker(question) for question in questions]}
        self.numbers = {question.id: number for number, question in enumerate(questions, 1)}

    def __getitem__(self, form: str) -> list[Marker]:
        if form not in self._papers:
            questions = [without_letters(question) for question in self._questions]
            self._papers[form] = list(
                map(Marker, shuffled(questions, self._job_id, ascii_uppercase.index(form)))
            )
        return self._papers[form]


@dataclass
class Matches:
    """Each marker has the letters of its part's form."""

    markers: dict[Part, Marker] = field(default_factory=dict)
    by_position: list[Part] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_order(text: str, questions: int) -> list[int]:
    """From `3,1,2` or `1-12`. A 0 passes over a column."""
    order: list[int] = []
    for part in filter(None, re.split(r"[\s,;]+", text[:5000])):
        if not (match := re.fullmatch(r"(\d{1,3})(?:[-–](\d{1,3}))?", part)):
            raise BadInput("The order should list the numbers of questions, such as 3,1,2 or 1-12.")
        order += range(int(match[1]), int(match[2] or match[1]) + 1)
    named = list(filter(None, order))
    if not named or max(named) > questions or len(set(named)) < len(named):
        raise BadInput(f"The order should name questions from 1 to {questions}, and each only once.")
    return order


def listed(numbers: Iterable[int]) -> str:
    """With runs as ranges: `1-3, 7`."""
    return ", ".join(name_ranges(numbers))


def columns(parts: Iterable[Part]) -> str:
    numbers = {part.column.number for part in parts}
    return f"the file's question{'s' * (len(numbers) > 1)} {listed(numbers)}"


def in_given_order(name: str, parts: list[Part], papers: Papers, order: list[int]) -> Matches:
    """With forms, the numbers are those of each student's own paper."""
    numbers = list(dict.fromkeys(part.column.number for part in parts))
    if len(order) != len(numbers):
        raise BadInput(f"The order names {len(order)} questions, and {name} has {len(numbers)}. 0 skips one.")
    given = dict(zip(numbers, order, strict=True))
    markers = {part: papers[part.form][at - 1] for part in parts if (at := given[part.column.number])}
    if unfit := [part for part, marker in markers.items() if not _fit(part, marker)]:
        raise BadInput(f"{name}: the text or the answers of {columns(unfit)} do not fit that order.")
    return Matches(markers)


def match(name: str, parts: list[Part], papers: Papers, earlier: Sequence[int]) -> Matches:
    """`earlier` is the order that the job's last results had, which serves a file of marks alone."""
    matches = Matches()
    for form in dict.fromkeys(part.form for part in parts):
        _Matching(name, [part for part in parts if part.form == form], papers, form, matches).run(earlier)
    if reworded := [part for part in matches.markers if part.reworded]:
        matches.warnings.append(f"The job words {columns(reworded)} a little differently.")
    if foreign := [part for part in parts if part not in matches.markers]:
        matches.warnings.append(f"Left out, as fitting no one question of this version: {columns(foreign)}.")
    if matches.by_position:
        matches.warnings.append(
            f"Only the position tells which question of the job is meant by {columns(matches.by_position)}. "
            f"If the students had another order, {_GIVE_ORDER}."
        )
    return matches


def is_proportional(markers: dict[Part, Marker]) -> bool:
    """Whether the file's maxima are the job's points, on any scale and rounded to two decimals."""
    pairs = [(part.column.out_of or 0, marker.question.points) for part, marker in markers.items()]
    scale = sum(out_of for out_of, _ in pairs) / sum(points for _, points in pairs)
    return all(abs(out_of - scale * points) <= 0.006 + 0.02 * out_of for out_of, points in pairs)


def _fit(part: Part, marker: Marker) -> float:
    if part.named is None:
        return part.fit(marker)
    if marker.question.id not in part.named:
        return 0
    fit = part.fit(marker)
    return 0 if part.reworded and not fit else 2 * TELLING + fit


class _Matching:
    """Of the students who had one form."""

    def __init__(self, name: str, parts: list[Part], papers: Papers, form: str, matches: Matches) -> None:
        self._name, self._parts, self._papers, self._form, self._matches = name, parts, papers, form, matches
        self._paper = {marker.question.id: marker for marker in papers[form]}
        self._fits = {
            part: {name: fit for name, marker in self._paper.items() if (fit := _fit(part, marker))}
            for part in parts
        }
        self._placed: dict[Part, str] = {}
        self._taken: dict[str, set[int]] = defaultdict(set)

    def run(self, earlier: Sequence[int]) -> None:
        self._settle(least=TELLING)
        anchors = dict(self._placed)
        count = len({part.column.number for part in self._parts})
        likely = [part for part in self._parts if part in anchors or self._is_likely(part)]
        if 2 * len({part.column.number for part in likely}) < min(count, len(self._paper)) or not likely:
            raise BadInput(
                f"{self._name} seems to hold the results of another exam: the texts and answers of "
                f"{columns(set(self._parts) - set(likely))} fit no question of this one. "
                "If the job was changed after the exam, name the version that the students took."
            )
        if anchors and len(likely) + self._written() >= len(self._parts) and count == len(self._paper):
            self._settle(least=POSSIBLE, sole=True)
        if left := [part for part in self._parts if part not in self._placed and self._best(part)]:
            self._by_position(left, anchors, earlier)
        self._matches.markers |= {part: self._paper[name] for part, name in self._placed.items()}

    def _written(self) -> int:
        return sum(not marker.choices for marker in self._paper.values())

    def _is_likely(self, part: Part) -> bool:
        """Any words may be an essay, so those speak for the exam only at the place of such a question."""
        paper = list(self._paper.values())
        here = paper[part.column.number - 1 : part.column.number]
        return any(
            fit >= TELLING or self._paper[name].choices or self._paper[name] in here
            for name, fit in self._fits[part].items()
        )

    def _best(self, part: Part) -> dict[str, float]:
        """Among the questions that none of its students has in another column."""
        fits = self._fits[part]
        free = {name: fit for name, fit in fits.items() if self._taken[name].isdisjoint(part.students)}
        most = max(free.values(), default=0)
        return {name: fit for name, fit in free.items() if fit >= most - _AS_GOOD}

    def _settle(self, least: float, *, sole: bool = False) -> None:
        """Places each part that one question fits best, unless another part has as good a claim to it.

        True or false, like free text, fits anywhere. So it is placed only as the `sole` one that is left.
        """
        while True:
            best = {part: self._best(part) for part in self._parts if part not in self._placed}
            claims = {part: next(iter(each.items())) for part, each in best.items() if len(each) == 1}
            clear = {
                part: name
                for part, (name, fit) in claims.items()
                if fit >= least
                and (sole or part.named or self._paper[name].shape is not AnswerShape.TRUTH)
                and not any(
                    rival is not part
                    and theirs == name
                    and their_fit >= fit - _AS_GOOD
                    and not set(rival.students).isdisjoint(part.students)
                    for rival, (theirs, their_fit) in claims.items()
                )
            }
            if not clear:
                return
            # The strongest go first, since what they take may change the choice of the others.
            strongest = max(claims[part][1] for part in clear)
            for part, name in clear.items():
                if claims[part][1] > strongest - 0.5:
                    self._place(part, name)

    def _place(self, part: Part, name: str) -> None:
        self._placed[part] = name
        self._taken[name].update(part.students)

    def _by_position(self, left: list[Part], anchors: dict[Part, str], earlier: Sequence[int]) -> None:
        order = self._order(anchors, earlier)
        unclear = []
        for part in left:
            name, best = order.get(part.column.number), self._best(part)
            if name and (name in best or (name in self._fits[part] and not self._taken[name])):
                self._place(part, name)
                self._matches.by_position.append(part)
            elif len(best) > 1 and any(self._gives_marks(part, self._paper[each]) for each in best):
                unclear.append(part)
        if unclear:
            names = {name for part in unclear for name in self._best(part)}
            known = {part.column.number: self._papers.numbers[name] for part, name in self._placed.items()}
            so_far = ",".join(str(known.get(part.column.number, "?")) for part in self._parts)
            raise BadInput(
                f"{self._name} does not tell which of the job's questions "
                f"{listed(self._papers.numbers[name] for name in names)} are meant by {columns(unclear)}, "
                f"and the order is not the job's. Download it with the question text, or {_GIVE_ORDER}. "
                f"So far it is {so_far}."
            )

    def _gives_marks(self, part: Part, marker: Marker) -> bool:
        return marker.has_key or Holds.MARK in part.column.cells or part.holds_marks(marker)

    def _order(self, anchors: dict[Part, str], earlier: Sequence[int]) -> dict[int, str]:
        """Question ids by position, or none where the columns that are known contradict every order."""
        own = dict(enumerate(self._paper, 1))
        if not anchors:
            return self._unconfirmed(own, earlier)

        def agrees(order: dict[int, str]) -> bool:
            return all(order.get(part.column.number) == name for part, name in anchors.items())

        if agrees(own):
            return own
        if self._form or len(anchors) < _FEWEST_TO_TELL_A_FORM:
            return {}
        forms = (
            {at: each.question.id for at, each in enumerate(self._papers[form], 1)} for form in "ABCDEFGH"
        )
        agreeing = list(filter(agrees, forms))
        return agreeing[0] if agreeing and all(order == agreeing[0] for order in agreeing) else {}

    def _unconfirmed(self, own: dict[int, str], earlier: Sequence[int]) -> dict[int, str]:
        """With nothing but positions to go by, the count and the points must be the job's."""
        numbers = {part.column.number for part in self._parts}
        marked = {at for at, name in own.items() if self._paper[name].shape is not AnswerShape.TEXT}
        if not marked <= numbers <= own.keys():
            raise BadInput(
                f"{self._name} has {len(numbers)} questions and the job has {len(own)}, so it may hold the "
                f"results of another exam. If it is this one, {_GIVE_ORDER}, with 0 for a column to skip."
            )
        learned = sorted(earlier) == list(own) != list(earlier)
        if learned and not self._form and self._parts[0].from_lms:
            own = {at: own[number] for at, number in enumerate(earlier, 1)}
            self._matches.warnings.append("The questions were taken in the order of the job's last results.")
        markers = {part: self._paper[own[part.column.number]] for part in self._parts}
        maxima = {part.column.out_of for part in self._parts}
        if None not in maxima and len(maxima) > 1 and not is_proportional(markers):
            raise BadInput(
                f"{self._name} does not name its questions, and their points are not the job's in the job's "
                f"order. It may be of another exam. If not, read Moodle's Responses first, or {_GIVE_ORDER}."
            )
        return own
