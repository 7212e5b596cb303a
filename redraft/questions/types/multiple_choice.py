"""Multiple choice: two to six options, of which one is right."""

import re
from collections.abc import Mapping
from functools import cache
from typing import ClassVar, Self

from pydantic import Field, create_model, model_validator

from redraft.questions.draft import Question
from redraft.questions.options import FEWEST_OPTIONS, LETTERS, USUAL_OPTIONS, key_letter, place
from redraft.questions.types.definition import NO_KEY, AnswerShape, Fields, TypeDefinition, Written

_LABEL = re.compile(r"[(（]?[A-Fa-fＡ-Ｆａ-ｆ][).:）．：、]\s*(?=\S)")


class MultipleChoice(Written):
    question: str
    working: str = ""
    right_answer: str
    mistakes: list[str] = Field(default_factory=list)
    wrong_answers: list[str]
    explanation: str

    options: ClassVar[int] = USUAL_OPTIONS

    @model_validator(mode="after")
    def _options_as_plain_text(self) -> Self:
        """Models may letter the options, list the right one among the wrong, or key it by letter."""
        wrong, right = self.wrong_answers, self.right_answer.strip()
        lettered = bool(wrong) and all(_LABEL.match(option) for option in wrong)
        if lettered:
            wrong = [_LABEL.sub("", option, count=1) for option in wrong]
            right = _LABEL.sub("", right, count=1) if _LABEL.match(right) else right
        # Beside options with no letters, a bare "C" may be the answer itself: the language, or the vitamin.
        bare = right in list(LETTERS) and right not in wrong and not lettered
        listed = dict(zip(LETTERS, wrong, strict=False))
        if len(wrong) == self.options and not bare and (letter := key_letter(right, listed)):
            right = wrong.pop(LETTERS.index(letter))
        self.wrong_answers, self.right_answer = wrong, right
        return self

    def worded(self, key: str | None) -> Fields:
        wrong = self.wrong_answers
        options, answer = place(
            self.right_answer, wrong[: self.options - 1], key or LETTERS[0], self.question
        )
        said = dict(zip(wrong, self.mistakes, strict=True)) if len(wrong) == len(self.mistakes) else {}
        feedback = {at: said[text] for at, text in options.items() if at != answer and text in said}
        return {"text": self.question, "options": options, "answer": answer, "option_feedback": feedback}


@cache
def _written_with(options: int) -> type[MultipleChoice]:
    # Asked of the server, but not insisted on: another count is for the rules to catch and have repaired.
    wrong = Field(json_schema_extra={"minItems": options - 1, "maxItems": options - 1})
    written = create_model("MultipleChoice", __base__=MultipleChoice, wrong_answers=(list[str], wrong))
    written.options = options
    return written


class MultipleChoiceType(TypeDefinition):
    label = "Multiple choice"
    headings: ClassVar[Mapping[str, str]] = {"zh-TW": "選擇題", "zh-CN": "选择题", "ko": "객관식"}
    flag = "mc"
    request_words = (
        r"\b(?:multi(?:ple)?[ -]?choices?|mcq?s?)\b"
        r"|[單单][選选][題题]?|[選选][擇择][題题]?|객관식(?: ?[45]지 ?선다형?)?|(?:[45]지 ?)?선다형?"
    )
    usual_share = 3

    written = MultipleChoice
    instructions = """\
Write multiple choice: the `question`, and its `right_answer` in words. Then {wrong} `mistakes` that a \
student who half learned this would really make (confusing it with a neighbouring idea, reversing it, \
skipping a step), each as one short sentence of feedback to that student. Then the {wrong} `wrong_answers` \
that they lead to, in order: each a direct answer to the question, in the form of the right one.
Exactly one option is right, by the passages and in fact. All sound equally reasonable, careful and \
specific, and match in grammar and length: make one wrong answer the longest. None is silly, extreme, or \
plainly bad practice. The key is never the odd one out: not the only broad, hedged, positive or sensible \
option, nor the one that echoes the question. Best are wrong answers that are true of a neighbouring idea \
in the passages. Each option is short and says one thing: none answers two questions at once, combines \
others, or is all or none of the above."""
    example = """"question": "A baker stirs yeast into water at 70 °C. Why does the dough stay flat?", \
"working": "Yeast dies above 60 °C, and 70 °C is hotter.", "right_answer": "The heat killed the yeast", \
"mistakes": ["Yeast makes gas only once it has flour to feed on.", "Heat does not use up sugar.", "Gluten \
forms later, in kneading."], "wrong_answers": ["The gas escaped too early", "The heat used up the sugar", \
"The gluten set too soon"]"""
    extractable = True

    shape = AnswerShape.CHOICE
    option_counts = range(FEWEST_OPTIONS, len(LETTERS) + 1)
    shuffles_options = True
    blind_solve = (
        'the letter of every option that rightly answers the question as it is worded, such as ["C"].'
    )

    def keys(self, options: int = USUAL_OPTIONS) -> tuple[str, ...]:
        return tuple(LETTERS[:options])

    def asking(self, options: int) -> tuple[str, type[Written]]:
        wrong = ("one", "two", "three", "four", "five")[options - FEWEST_OPTIONS]
        return self.instructions.format(wrong=wrong), _written_with(options)

    def key_fault(self, question: Question) -> str | None:
        if question.answer in self.choices(question):
            return None
        mend = "Make the right answer one of them, and give its letter."
        return (
            f"The key “{question.answer}” is none of the options. {mend}"
            if question.answer.strip()
            else NO_KEY
        )


DEFINITION = MultipleChoiceType()
