"""Rules on a question's options as a set: what lets a student choose without knowing."""

import re
from fractions import Fraction

from redraft.critics.form import distractors, has_key, long_key
from redraft.languages import in_any_language
from redraft.languages.cues import ItemCues
from redraft.questions.draft import Question
from redraft.questions.numerals import options_with_points
from redraft.questions.options import plain
from redraft.text import CJK_RUN, terms, width

# Two options are uneven when one passes the other by both measures; width is in Latin letters.
UNEVEN_RATIO = 2.0
UNEVEN_MARGIN = 8

_CUES = in_any_language(
    ItemCues(
        label=r"(?<![a-z\d])(?:[ivx]{1,4}|[a-e]|[1-9])(?![a-z\d])", joining=r"[,、&().。\s]", also="[,;、]"
    )
)
_ALL = re.compile(_CUES.all_above)
_NONE = re.compile(_CUES.none_above)
_LABEL = re.compile(_CUES.label)
_ONLY_LABELS = re.compile(f"(?:{_CUES.label}|{_CUES.joining})++")
_OWN_LABEL = re.compile(r"^\(?[a-h][).] ?")
_NUMBER = re.compile(r"((?:(?<![\w)])-)?(?:\d{1,40}(?:\.\d{1,20})?|\.\d{1,20})(?:/[1-9]\d{0,9})?)")


def all_of_the_above(question: Question) -> str | None:
    if not (letter := _first(question, _ALL) or _naming_all_others(question)):
        return None
    return (
        f"Option {letter} is “all of the above”, which a student can pick or rule out with half the "
        "knowledge. Replace it with an answer of its own, and keep one option right."
    )


def none_of_the_above(question: Question) -> str | None:
    if not (letter := _first(question, _NONE)):
        return None
    return (
        f"Option {letter} is “none of the above”, which does not show that a student knows the answer. "
        "Replace it with an answer of its own."
    )


def combined_options(question: Question) -> str | None:
    options = list(_options(question).values())
    if not any(_lists_labels(option, question) for option in options) and not _recombine(options):
        return None
    return (
        "The options are combinations of the same parts, so knowing one part rules several out. "
        "Give each option one answer, or ask a true/false question about each part."
    )


def numbers_out_of_order(question: Question) -> str | None:
    """Options are compared only where they read the same but for one number, so never across units."""
    series: dict[tuple[str, str], list[Fraction]] = {}
    for option in options_with_points(list(_options(question).values()), question.text):
        match _NUMBER.split(option.replace("−", "-").replace("⁄", "/")):
            case [before, number, after]:
                top, _, bottom = number.partition("/")
                frame = (before.strip(), after.strip(" .。").removesuffix("s"))
                series.setdefault(frame, []).append(Fraction(top) / int(bottom or 1))
    if all(values in (sorted(values), sorted(values, reverse=True)) for values in series.values()):
        return None
    return (
        "The numbers in the options are out of order, which slows reading. List them from least to greatest."
    )


def uneven_options(question: Question) -> str | None:
    """Lengths are held against the key's, since only there can they point to the answer."""
    widths = {letter: width(option) for letter, option in plain_options(question).items() if option}
    if not (key := widths.get(question.answer)) or long_key(question):
        return None
    farthest = max(widths, key=lambda letter: max(widths[letter] / key, key / widths[letter]))
    shortest, longest = sorted([question.answer, farthest], key=widths.__getitem__)
    if widths[longest] < max(widths[shortest] * UNEVEN_RATIO, widths[shortest] + UNEVEN_MARGIN):
        return None
    return (
        f"Option {longest} is much longer than option {shortest}, and students take length as a hint. "
        "Give all options about the same length and detail."
    )


def stem_word_in_key(question: Question) -> str | None:
    if not question.options or not has_key(question):
        return None
    echoed = set(terms(question.text)) - set(terms("\n".join(distractors(question))))
    word = next((term for term in terms(question.answer_text) if term in echoed and _says_much(term)), None)
    if word is None:
        return None
    spelt = next(
        (each for each in re.findall(r"[A-Za-z]+", question.answer_text) if terms(each) == [word]), word
    )
    return (
        f"“{spelt}” stands in the question and in the right option alone, which points to it. "
        "Reword the right option, or use the word in a wrong one too."
    )


def plain_options(question: Question) -> dict[str, str]:
    """The options that answer by themselves: "all of the above" and its like have their own rules."""
    return {
        letter: option
        for letter, option in _options(question).items()
        if not (_ALL.search(option) or _NONE.search(option) or _ONLY_LABELS.fullmatch(option))
    }


def _says_much(term: str) -> bool:
    if CJK_RUN.match(term):
        # A pair that holds a particle or a verb's ending is grammar, and no word.
        return len(term) == 2 and not re.search(_CUES.no_word, term)
    return len(term) > 3 and term.isalpha()


def _options(question: Question) -> dict[str, str]:
    """In one form, and without the letters that an author may have typed before all of them."""
    options = {letter: plain(option) for letter, option in (question.options or {}).items()}
    if all(map(_OWN_LABEL.match, options.values())):
        return {letter: _OWN_LABEL.sub("", option) for letter, option in options.items()}
    return options


def _first(question: Question, pattern: re.Pattern[str]) -> str | None:
    return next((letter for letter, option in _options(question).items() if pattern.search(option)), None)


def _naming_all_others(question: Question) -> str | None:
    options = _options(question)
    for letter, option in options.items():
        others = {other.casefold() for other in options if other != letter}
        denies = re.search(_CUES.denial, option)
        if set(_LABEL.findall(option)) == others and _lists_labels(option, question) and not denies:
            return letter
    return None


def _lists_labels(option: str, question: Question) -> bool:
    """Whether the option only names other options or numbered statements, as "I and III only" does."""
    labels = _LABEL.findall(option)
    if len(set(labels)) < 2 or not _ONLY_LABELS.fullmatch(option):
        return False
    # Where the stem calls its own things A, B and C, an option that lists those names no other option.
    if all(
        label in "abcde" and re.search(rf"\w {label.upper()}\b(?![.)])", question.text) for label in labels
    ):
        return False
    if not any(map(str.isdigit, labels)):
        return bool(re.search(f"[,、]|{_CUES.conjunction}|{_CUES.bare_label}", option))
    # "2 and 3" may be the roots of an equation, unless the stem numbers its statements.
    return all(
        re.search(rf"(?:^|[\s(（:：]){n}[.)）、](?!\d)|{mark}", question.text)
        for n, mark in enumerate("①②", 1)
    )


def _recombine(options: list[str]) -> bool:
    """Whether most options are lists, and each of those is made mainly of the others' parts."""
    parts = [{part.strip(" .。") for part in re.split(_CUES.also, option)} - {""} for option in options]
    lists = [
        own
        for at, own in enumerate(parts)
        if len(own) > 1
        and not any(_NUMBER.fullmatch(part.strip("()[]$% ")) for part in own)
        and 2 * len(own & set[str]().union(*parts[:at], *parts[at + 1 :])) > len(own)
    ]
    return len(lists) > 1 and 2 * len(lists) >= len(options)
