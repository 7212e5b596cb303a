"""Where the right option stands. Code decides this, since models favour one letter."""

import random
import re
import unicodedata
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from redraft.languages.papers import EXPORT_WORDS
from redraft.questions.numerals import options_with_points

LETTERS = "ABCDEF"
FEWEST_OPTIONS = 2
USUAL_OPTIONS = 4

_QUANTITY = re.compile(r"([^\d-]{0,4}?)(-?\d+(?:\.\d+)?)(\D{0,20})")
_LETTER = re.compile(r"(?:(?:option|answer)\s*:?\s*)?[(\[]?([a-z])(?:[).:\]、]\s*(.*))?", re.DOTALL)
_NUMBERED = re.compile(r"(\d{1,2})\W{0,4}([a-z])(?![a-z])")
_TRUE = {"true", "t", "yes", "o", "○", "對", "对", "是", "正確", "正确", "참"}
_FALSE = {"false", "f", "no", "x", "×", "錯", "错", "否", "非", "錯誤", "错误", "거짓"}
_TRUE |= {words.true.lower() for words in EXPORT_WORDS.values()}
_FALSE |= {words.false.lower() for words in EXPORT_WORDS.values()}


def spread_keys(choices: Sequence[str], count: int, seed: str) -> list[str]:
    """`count` keys in which each choice is used equally often, in no order that a student can guess."""
    draw = random.Random(seed)
    cycle = draw.sample(list(choices), len(choices))
    keys = [cycle[index % len(cycle)] for index in range(count)]
    draw.shuffle(keys)
    return keys


def quantities(options: Sequence[str], stem: str = "") -> list[float] | None:
    """The options' values if each is one number with the same unit."""
    texts = options_with_points([plain(option).replace("−", "-") for option in options], stem)
    matches = map(_QUANTITY.fullmatch, texts)
    found = [match for match in matches if match]
    units = {(match[1].strip(), match[3].strip(" .").removesuffix("s")) for match in found}
    return [float(match[2]) for match in found] if len(found) == len(options) and len(units) == 1 else None


def place(right: str, wrong: Sequence[str], letter: str, stem: str = "") -> tuple[dict[str, str], str]:
    """The lettered options and the key: `right` stands at `letter`, unless numbers must stay in order."""
    options = list(wrong[: len(LETTERS) - 1])
    position = min(LETTERS.index(letter), len(options))
    options.insert(position, right)
    order = list(range(len(options)))
    if values := quantities(options, stem):
        order.sort(key=values.__getitem__)
    lettered = {LETTERS[at]: options[index] for at, index in enumerate(order)}
    return lettered, LETTERS[order.index(position)]


def scattered(texts: Sequence[str], seed: str) -> tuple[dict[str, str], list[str]]:
    """Lettered options, and the letter that each text took. Their order tells nothing of the given one."""
    draw, given = random.Random(seed), list(range(len(texts)))
    order = draw.sample(given, len(given))
    while len(given) > 2 and order in (given, given[::-1]):
        draw.shuffle(order)
    options = {letter: texts[index] for letter, index in zip(ascii_uppercase, order, strict=False)}
    return options, [ascii_uppercase[order.index(index)] for index in given]


def key_letters(answer: str, options: Mapping[str, str]) -> list[str] | None:
    """The letters in `A, C`, `ac`, `C → A → B` or `1-C 2-A`, in their order. None for anything else."""
    if letter := key_letter(answer, options) if plain(answer) in map(plain, options.values()) else None:
        return [letter]
    numbered = _NUMBERED.findall(plain(answer))
    if sorted(int(number) for number, _ in numbered) != list(range(1, len(numbered) + 1)):
        return None
    ordered = "".join(letter for _, letter in sorted(numbered, key=lambda pair: int(pair[0])))
    letters = list((ordered or re.sub(r"\band\b|\W", "", plain(answer))).upper())
    return letters if letters and set(letters) <= options.keys() else None


def key_letter(answer: str, options: Mapping[str, str]) -> str | None:
    """The letter that `answer` means, be it `B`, `b)`, `Ｂ`, `B. text` or the option's text."""
    if answer in options:
        return answer
    folded = plain(answer)
    for letter, option in options.items():
        if plain(option).rstrip(".。") == folded.rstrip(".。"):
            return letter
    match = _LETTER.fullmatch(folded)
    return match[1].upper() if match and match[1].upper() in options else None


def truth_value(answer: str) -> str | None:
    """`True` or `False`, however the known languages spell it."""
    folded = plain(answer).rstrip(".。")
    return "True" if folded in _TRUE else "False" if folded in _FALSE else None


def plain(text: str) -> str:
    """Blind to case, spacing and full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
