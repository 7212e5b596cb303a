"""Rules on an item's parts: its evidence, its options and its key."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from redraft.questions.draft import Item, Question, Section
from redraft.questions.evidence import Passage
from redraft.questions.numerals import options_with_points
from redraft.questions.types import TYPES
from redraft.retrieval.quotes import find_quote
from redraft.text import width

# A key stands out when it passes the longest wrong option by both measures; width is in Latin letters.
LONG_KEY_RATIO = 1.8
LONG_KEY_MARGIN = 24

# A leading zero shows a code, such as the bits 01.
_NUMBER = r"(?:[1-9]\d{0,30}|0|(?=\.\d))(?:\.\d{1,30})?"
_VALUE = re.compile(rf"([$€£¥₩]?)([-+]?{_NUMBER})(?: ?/ ?([1-9]\d{{0,30}}))? ?(%?)([^\d.,/]{{0,20}})")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}")


def has_source(item: Item) -> bool:
    return bool(item.sources) and all(source.found or source.own for source in item.sources)


def on_own_word(item: Item) -> bool:
    """Such an item may go beyond the material, so no model judges it."""
    return bool(item.sources) and all(source.on_own_word for source in item.sources)


def has_key(question: Question) -> bool:
    return not invalid_key(question)


def distractors(question: Question) -> list[str]:
    return [option for letter, option in (question.options or {}).items() if letter not in question.keys]


def evidence(item: Item) -> str | None:
    if item.sources and all(source.found or source.withdrawn or source.own for source in item.sources):
        return None
    mend = "Copy a sentence from the material word for word, and say only what it supports."
    if not any(source.evidence.strip() for source in item.sources):
        return f"Nothing is quoted from the material. {mend}"
    faults = [
        f"The quote “{source.evidence}”"
        + (f" for point {number}" if isinstance(item, Section) else "")
        + " is not in the material."
        for number, source in enumerate(item.sources, 1)
        if not (source.found or source.withdrawn or source.own)
    ]
    return " ".join([*faults, mend])


def unquoted_edit(item: Item) -> str | None:
    if not (numbers := [str(n) for n, source in enumerate(item.sources, 1) if source.withdrawn]):
        return None
    what = "the key" if isinstance(item, Question) else "the text"
    if isinstance(item, Section):
        what = f"point{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
    return f"Since an edit, no quote supports {what}. Quote a sentence of the material that does."


def wrong_page(item: Item, passages: Sequence[Passage]) -> str | None:
    for source in item.sources:
        if source.stated_page is None or source.page_number in (None, source.stated_page):
            continue
        # A sentence may stand on several pages, and any of them is rightly cited.
        cited = [passage for passage in passages if passage.page_number == source.stated_page]
        if not find_quote(source.evidence, cited).found:
            return (
                f"The quote is on page {source.page_number}, not on page {source.stated_page}. "
                f"Cite page {source.page_number}."
            )
    return None


def empty_stem(question: Question) -> str | None:
    return None if question.text.strip() else "The question has no text. Write what it asks."


def option_count(question: Question) -> str | None:
    return TYPES[question.type].options_fault(question)


def letters_for_options(question: Question) -> str | None:
    options = question.options
    if not options or {option.strip(" .)") for option in options.values()} != set(options):
        return None
    return "The options are only their own letters. Write each answer out in words."


def invalid_key(question: Question) -> str | None:
    return TYPES[question.type].key_fault(question)


def equal_options(question: Question) -> str | None:
    options, letters = question.options or {}, dict[object, str]()
    texts = [_comparable(option) for option in options.values()]
    for letter, text, pointed in zip(options, texts, options_with_points(texts, question.text), strict=True):
        if text and (first := letters.setdefault(_value(pointed) or text, letter)) != letter:
            return f"Options {first} and {letter} are the same. Replace one with a different wrong answer."
    return None


def long_key(question: Question) -> str | None:
    if not question.options or not has_key(question):
        return None
    key = width(question.answer_text)
    longest = max(map(width, distractors(question)), default=key)
    if key < longest * LONG_KEY_RATIO or key < longest + LONG_KEY_MARGIN:
        return None
    return (
        "The right option is much longer than every wrong one, so it can be guessed. "
        "Shorten it, or give the wrong options as much detail."
    )


def _value(option: str) -> tuple[str, Fraction, str] | None:
    """One number with its currency and unit, however it is written: 0.5, 1/2, ½ or 50%."""
    text = re.sub(r"^\$(.+)\$$", r"\1", with_slashes(option))
    text = re.sub(r"(?<!\d)[¼-¾⅐-⅞]", lambda sign: unicodedata.normalize("NFKC", sign[0]), text)
    if not (match := _VALUE.fullmatch(text.replace("\u2044", "/").replace("−", "-"))):
        return None
    currency, number, divisor, percent, unit = match.groups()
    # 1/2x may be half of x, or the inverse of 2x.
    if divisor and text.endswith(divisor + unit) and unit:
        return None
    value = Fraction(number) / int(divisor or 1) / (100 if percent else 1)
    return currency, value, unit.strip()


def _comparable(option: str) -> str:
    """Signs, symbols and the case of short names are kept: -1 and 1, C and C++, `-r` and `-R` differ."""
    narrow = "".join(
        unicodedata.normalize("NFKC", character)
        if unicodedata.east_asian_width(character) == "F"
        else character
        for character in unicodedata.normalize("NFC", option)
    )
    words = narrow.split()
    if any(map(str.isalnum, narrow)):
        words[-1] = words[-1].removesuffix(".").removesuffix("。") or words[-1]
    folded = [
        word.casefold() if word.isalpha() and (len(word) > 2 or len(words) > 2) else word for word in words
    ]
    if len(folded) > 1 and folded[0].casefold() in ("a", "an", "the") and len(folded[1]) > 3:
        del folded[0]
    return " ".join(folded)


def with_slashes(text: str) -> str:
    """Each LaTeX fraction of two whole numbers as `1/2`."""
    return _LATEX_FRACTION.sub(r"\1/\2", text)
