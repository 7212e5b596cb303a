"""Counts as people write them in English, Chinese and Korean."""

import re

_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_UNITS = {word: value for value, word in enumerate(f"{_ENGLISH} sixteen seventeen eighteen nineteen".split())}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
_KOREAN = {"한": 1, "하나": 1, "두": 2, "둘": 2, "세": 3, "셋": 3, "네": 4, "넷": 4, "다섯": 5, "여섯": 6}
_KOREAN |= {
    "일곱": 7,
    "여덟": 8,
    "아홉": 9,
    "열": 10,
    "스무": 20,
    "스물": 20,
    "서른": 30,
    "마흔": 40,
    "쉰": 50,
}
_WORDS = _UNITS | _TENS | _KOREAN | {"ninety": 90, "dozen": 12}
_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"兩": 2, "两": 2}
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000}


def _any_of(words: dict[str, int]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


NUMBER = (
    r"(?:(?<![\d.,a-z])(?:(?<![^\s])-)?\d{1,3}(?:,\d{3})+|(?<![\d.a-wyz])(?:(?<![^\s])-)?\d{1,9}(?![\d]|\.\d)"
    rf"|\b(?:(?:{_any_of(_TENS)}|ninety)[ -](?:one|two|three|four|five|six|seven|eight|nine)"
    rf"|(?:(?:a|one|two|three) )?hundred|(?:a )?dozen|{_any_of(_UNITS | _TENS)}|ninety)\b"
    rf"|(?<![가-힣])(?:{_any_of(_KOREAN)}){{1,2}}(?= ?(?:문제|문항|개|줄|가지|문장|[^가-힣]|$))"
    r"|[零一二兩两三四五六七八九十百千]{1,7})"
)


def value_of(number: str) -> int:
    """The value of text that `NUMBER` matched."""
    if number[-1].isdecimal():
        return int(number.replace(",", ""))
    if number[0] in _HAN_DIGITS | _HAN_POWERS:
        total = digit = 0
        for character in number:
            if character in _HAN_POWERS:
                total, digit = total + (digit or 1) * _HAN_POWERS[character], 0
            else:
                digit = _HAN_DIGITS[character]
        return total + digit
    value = sum(_WORDS[word] for word in re.findall(_any_of(_WORDS), number))
    return (value or 1) * 100 if number.endswith("hundred") else value
