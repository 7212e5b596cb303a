"""What the extractive engine knows of each language's grammar."""

from redraft.skills.extractive.languages.chinese import SIMPLIFIED, TRADITIONAL
from redraft.skills.extractive.languages.english import ENGLISH
from redraft.skills.extractive.languages.grammar import Grammar
from redraft.skills.extractive.languages.korean import KOREAN


def grammar_of(language: str) -> Grammar:
    return {"zh-TW": TRADITIONAL, "zh-CN": SIMPLIFIED, "ko": KOREAN}.get(language, ENGLISH)
